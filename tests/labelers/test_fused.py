import random
import subprocess
import sys

import pytest

from toplabel_torch.english.tokens import norms
from toplabel_torch.labelers.fused.claims import claims
from toplabel_torch.labelers.fused.ranking import fused
from toplabel_torch.records import Cluster, Label, Sentence, Topic
from toplabel_torch.settings import load_settings

SETTINGS = load_settings()
STAFF = [
    "The staff was friendly.",
    "the staff was friendly and the pool was warm",
    "The staff was helpful.",
    "Overall, the staff was helpful!",
]


def members(texts):
    return tuple(Sentence(10 + at, text) for at, text in enumerate(texts))


def labels_of(texts, settings=SETTINGS):
    return fused([Cluster(0, members(texts))], settings)[0]


def topic(texts, sentiment):
    return Topic(0, members(texts), sentiment=sentiment, words={"room": 1.0}, coherence=0.0, relevant=(), covering=())


def test_joins_what_different_sentences_say():
    label = labels_of(STAFF)[0]
    assert (label.text, label.kind) == ("The staff was friendly and helpful.", "fused")
    assert sorted(label.sources) == [10, 11, 12, 13]


def test_restores_capitals():
    label = labels_of(["the USB port doesn't work .", "Sadly, the USB port doesn't work!"])[0]
    assert (label.text, label.kind) == ("The USB port does not work.", "fused")


@pytest.mark.parametrize("seed", range(25))
def test_keeps_negation_and_subjects_and_adds_no_word(seed):
    rng = random.Random(seed)
    qualities = ["clean", "comfortable", "dirty", "friendly", "noisy", "safe"]
    facts = {(noun, quality): rng.random() < 0.4 for noun in ("room", "lobby") for quality in rng.sample(qualities, 3)}

    def said():
        (noun, quality), negated = rng.choice([*facts.items()])
        return f"the {noun} {rng.choice(['was not', 'wasn’t']) if negated else 'was'} {quality}"

    texts = [" and ".join(said() for _ in range(rng.randint(1, 2))) + "." for _ in range(30)]
    labels = labels_of(texts)
    assert {label.kind for label in labels} == {"fused"}
    for label in labels:
        words = norms(label.text.lower())
        negated = False  # A negation reaches to the end of the label.
        for word in words:
            negated |= word == "not"
            assert word not in qualities or facts[words[1], word] == negated
        assert len(label.sources) > 1
        assert set(words) - {","} <= {word for source in label.sources for word in norms(texts[source - 10])}


@pytest.mark.parametrize(
    "text",
    [
        "The room is quiet if the bar is shut.",
        "I don't think that the bed is soft and the room is quiet.",
        "They said it is new, the room is quiet.",
        "The room is quiet, but only at noon.",
        "The room is quiet?",
    ],
)
def test_takes_nothing_that_a_sentence_does_not_assert(text):
    assert claims([Sentence(0, text)]) == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["The staff was friendly.", "Friendly staff!", "Helpful staff and food.", "The staff is helpful"],
            "friendly and helpful",
        ),
        (["It is easy to clean.", "Very easy to clean!"], "It is easy to clean."),
        (["The lid broke after a week.", "The lid broke within two months."], "The lid broke."),
        (["The pillows were soft.", "The sheets and pillows were soft."], "The pillows were soft."),
    ],
)
def test_fragments_support_a_clause(texts, expected):
    label = labels_of(texts)[0]
    assert expected in label.text
    assert (label.kind, len(label.sources)) == ("fused", len(texts))


@pytest.mark.parametrize(
    "text",
    [
        "This is not a quiet room.",
        "We would have a quiet room.",
        "I wanted a view and a quiet room.",
    ],
)
def test_implies_nothing_that_is_denied_or_wished(text):
    assert not any(claim.about == ("room",) for claim in claims([Sentence(0, text)]))


def test_only_sentences_that_agree_echo_a_point():
    echoes = ["Nobody minds a voice so clear", "Is the voice clear?", "I would not call the voice clear."]
    assert labels_of(["The voice is clear.", *echoes])[0].kind == "quoted"
    label = labels_of(["The voice is clear.", *echoes, "I find the voice clear.", "How clear the voice is!"])[0]
    assert (label.text, label.sources) == ("The voice is clear.", (10, 14, 15))


def test_leaves_out_anecdotes_and_dangling_pronouns():
    texts = [
        "The pool is awful.",
        "The pool was terrible.",
        "The pool has hurt the children.",
        "The pool is bad for them.",
    ]
    assert [label.text for label in labels_of(texts)] == ["The pool is awful."]


def test_does_not_join_opposites():
    texts = [f"The room was {word}{end}" for word in ("clean", "dirty", "small", "large") for end in (".", " and old.")]
    for label in labels_of(texts):
        words = set(norms(label.text))
        assert not {"clean", "dirty"} <= words
        assert not {"small", "large"} <= words


def test_topics_keep_their_polarity_and_differ():
    texts = [f"The room was {word}{end}" for word in ("clean", "comfortable", "dirty") for end in ".!"]
    found = fused([topic(texts, sentiment) for sentiment in ("negative", "positive", "positive")], SETTINGS)
    first = [labels[0].text for labels in found]
    assert first[0] == "The room was dirty."
    assert sorted(first[1:]) == ["The room was clean.", "The room was comfortable."]


@pytest.mark.parametrize("seed", range(3))
def test_always_ends_and_quotes_when_it_cannot_fuse(seed):
    rng = random.Random(seed)
    run_on = " ".join(rng.choices(norms(" ".join(STAFF)), k=1500))
    for texts in (["Great value", "Nice room", "!"], STAFF[:1], STAFF[:1] * 50, [run_on]):
        labels = labels_of(texts)
        assert labels
        assert all(label.kind == "quoted" and label.text in texts for label in labels)
    assert labels_of([]) == []
    assert fused([], SETTINGS) == []


@pytest.mark.parametrize("seed", range(10))
def test_word_salad_gets_a_label(seed):
    rng = random.Random(seed)
    words = norms("It's the lid , I don't love it and they were very good to use but works well . café 3.5 -")
    assert labels_of([" ".join(rng.choices(words, k=rng.randint(1, 7))) for _ in range(300)])


def test_the_default_path_imports_nothing_heavy():
    code = "import sys, toplabel_torch.labelers.fused.ranking; assert not {'torch', 'nltk', 'sklearn'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_neural_check_keeps_only_what_the_sources_entail():
    from toplabel_torch.labelers.fused.checking import checked

    settings = load_settings("neural", device="cpu")
    true, false = (Label(f"The staff was {word}.", (0, 1), "fused") for word in ("friendly and helpful", "rude"))
    kept = checked([(2.0, false), (1.0, true)], {0: STAFF[0], 1: STAFF[2]}, settings)
    assert [label for _, label in kept] == [true]
    assert labels_of(STAFF, settings)[0].text == true.text
