"""Every labeler, and entailment, reads negation and the user's lexicon the same way."""

import pytest

import toplabel_torch as tl
from toplabel_torch.english.tokens import norms
from toplabel_torch.entailment import classifier_for
from toplabel_torch.labelers import METHODS, labeler
from toplabel_torch.records import Sentence, Topic

SPELLINGS = ["is not", "isn't", "isnt", "ain't", "was never"]
FRAMES = [
    "The room {} clean.",
    "Sadly, the room {} clean!",
    "The room {} clean at all.",
    "We found that the room {} clean when we came back in the evening.",
]


def topic(texts, sentiment):
    sentences = tuple(Sentence(at, text) for at, text in enumerate(texts))
    return Topic(0, sentences, sentiment=sentiment, words={"room": 1.0}, coherence=0, relevant=(), covering=())


def meaning(text):
    return [{"was": "is", "never": "not"}.get(norm, norm) for norm in norms(text)]


@pytest.mark.parametrize("method", METHODS)
def test_every_spelling_of_a_negation_gives_the_same_label(method):
    def first(spelling):
        clusters = [[frame.format(spelling) for frame in FRAMES], ["The staff were kind.", "Kind staff, good coffee."]]
        return meaning(tl.label_clusters(clusters, method)[0][0].text)

    plain, *others = map(first, SPELLINGS)
    assert others == [plain] * len(others)
    # Aletras's labels are a dictionary's entries, and one of those is "clean room".
    assert "clean" not in plain or "not" in plain or method == "aletras"


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_negation_entails_the_same(spelling):
    premise = f"the room {spelling} clean"
    pairs = [(premise, "the room is not clean"), (premise, "clean room"), ("the room is clean", premise)]
    assert classifier_for(tl.load_settings()).entails(pairs).tolist() == [True, False, False]


def test_not_bad_is_no_complaint():
    texts = ["The room was not bad.", "The room was bad."]
    for sentiment, expected in zip(("positive", "negative"), texts, strict=True):
        assert labeler("sentence")([topic(texts, sentiment)], tl.load_settings())[0][0].text == expected


@pytest.mark.parametrize("method", ["sentence", "fused", "phrase"])
def test_the_users_lexicon_decides_what_is_praise(method, tmp_path):
    texts = [f"The room was {word}{end}" for word in ("sick", "wicked") for end in ".!"]
    for praised, blamed in (("sick", "wicked"), ("wicked", "sick")):
        (path := tmp_path / f"{praised}.csv").write_text(f"word,polarity\n{praised},positive\n{blamed},negative\n")
        [[label, *_]] = labeler(method)([topic(texts, "positive")], tl.load_settings(lexicon=path))
        assert praised in label.text and blamed not in label.text
