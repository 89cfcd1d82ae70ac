import subprocess
import sys
from types import SimpleNamespace

import pytest

from toplabel_torch.english.statements import statements
from toplabel_torch.english.words import join
from toplabel_torch.labelers.phrase import choosing
from toplabel_torch.labelers.phrase.choosing import phrase
from toplabel_torch.labelers.phrase.wording import wordings
from toplabel_torch.records import Cluster, Sentence, Topic
from toplabel_torch.settings import load_settings

SETTINGS = load_settings()
CHAT = [
    "Hello, how can I help you?",
    "Um, I need a visa application for my trip.",
    "Have you made a visa application before?",
    "No, I have not. My sister lent me a pen.",
    "Then send the visa application to the embassy, please.",
]


def sentences(texts):
    return tuple(Sentence(10 + place, text) for place, text in enumerate(texts))


def topic(sentiment, texts):
    return Topic(0, sentences(texts), sentiment=sentiment, words={}, coherence=0, relevant=(), covering=())


def firsts(*clusters):
    return [labels[0].text for labels in phrase(clusters, SETTINGS)]


def said(sentence):
    return {join(words) for statement in statements([sentence])[0] for words in wordings(statement)}


@pytest.mark.parametrize(
    ("sentence", "opinion"),
    [
        ("The staff were very friendly.", "friendly staff"),
        ("It stopped working after a week.", "stopped working"),
        ("It is really not worth the money!", "not worth the money"),
        ("So easy to clean.", "easy to clean"),
        ("It doesnt work.", "does not work"),
        ("The battery does not last.", "battery does not last"),
        ("The buttons are too small.", "buttons too small"),
    ],
)
def test_a_sentence_gives_up_its_opinion(sentence, opinion):
    assert opinion in said(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The tarp wasn’t very sturdy.",
        "The tarp was never sturdy.",
        "This is not a sturdy tarp.",
        "I don't think the tarp is sturdy.",
        "It is hardly a sturdy tarp.",
        "A sturdy tarp it is not.",
        "I wish the tarp were sturdy.",
        "Is this a sturdy tarp?",
    ],
)
def test_what_is_denied_or_wished_is_never_stated(sentence):
    assert all({"not", "never", "hardly"} & set(text.split()) for text in said(sentence) if "sturdy" in text)


def test_a_label_has_its_topics_polarity():
    texts = ["The staff were friendly."] * 3 + ["The staff were rude."] * 3
    assert firsts(topic("positive", texts)) == ["friendly staff"]
    assert firsts(topic("negative", texts)) == ["rude staff"]


def test_opinions_on_one_head_merge():
    texts = ["The room was clean."] * 4 + ["The room was comfortable."] * 3
    [[label, *_]] = phrase([topic("positive", texts)], SETTINGS)
    assert label.text == "clean and comfortable room"
    assert sorted(label.sources) == list(range(10, 17))


def test_praise_and_blame_do_not_merge():
    texts = ["The staff were friendly.", "The staff were rude."] * 3
    assert firsts(Cluster(0, sentences(texts)))[0] in ("friendly staff", "rude staff")


def test_two_topics_do_not_share_a_label():
    shared = ["It stopped working."] * 4
    first, second = firsts(topic("negative", shared * 2), topic("negative", shared + ["The lid is flimsy."] * 3))
    assert (first, second) == ("stopped working", "flimsy lid")


def test_what_the_first_label_entails_leaves_the_list(monkeypatch):
    cluster = topic("negative", ["The room was filthy."] * 9 + ["The room was dirty.", "The fan was noisy."])
    for verdict, expected in ((False, True), (True, False)):
        classifier = SimpleNamespace(entails=lambda pairs, verdict=verdict: [verdict] * len(pairs))
        monkeypatch.setattr(choosing, "classifier_for", lambda _, classifier=classifier: classifier)
        texts = [label.text for label in phrase([cluster], SETTINGS)[0]]
        assert ("dirty room" in texts) == expected
        assert "noisy fan" in texts


@pytest.mark.parametrize("marked", [True, False])
def test_a_conversation_is_named_by_its_subject(marked):
    [labels] = phrase([Cluster(0, sentences(CHAT), marked)], SETTINGS)
    assert labels[0].text == "visa application"
    assert labels[0].sources == (11, 12, 14)
    assert len(labels) <= 5


def test_a_subject_keeps_its_negation():
    turns = ["Is there a problem?", "Yes, there is no hot water.", "No hot water at all?", "No hot water."]
    [labels] = phrase([Cluster(0, sentences(turns), True)], SETTINGS)
    assert [label.text for label in labels if "water" in label.text] == ["no hot water"]


def test_a_cluster_with_no_opinion_is_named_by_its_subject():
    assert firsts(topic("neutral", ["The invoice.", "An invoice."])) == ["invoice"]
    assert firsts(topic("positive", ["Excellent!", "Excellent."])) == ["excellent"]


def test_a_cluster_with_no_content_has_no_label():
    assert phrase([Cluster(0, sentences(["Um, yeah.", "..."]), flag) for flag in (True, False)], SETTINGS) == [[], []]


def test_the_default_path_imports_no_heavy_library():
    code = (
        "import sys; from toplabel_torch.pipeline.clusters import label_clusters;"
        f"label_clusters([{CHAT}, ['The room was clean.', 'A dirty room.']]);"
        "assert not {'torch', 'sklearn', 'nltk'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
