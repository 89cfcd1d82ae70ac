from collections import Counter
from math import log

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures

from toplabel_torch.errors import InputError
from toplabel_torch.labelers.barawi.aletras import Collection, aletras
from toplabel_torch.labelers.barawi.mei import discriminated, mei, pmi, t_scores
from toplabel_torch.records import Label, Sentence, Topic
from toplabel_torch.settings import load_settings

SETTINGS = load_settings()


def topic(first_id, words, *texts):
    sentences = tuple(Sentence(number, text) for number, text in enumerate(texts, first_id))
    return Topic(first_id, sentences, sentiment="negative", words=words, coherence=0, relevant=(), covering=())


BATTERY = topic(0, {"battery": 0.5, "charge": 0.2}, "Battery life is short.", "I hate the battery life.", "It is bad.")
BROKEN = topic(10, {"not work": 0.6}, "It does not work well.", "They do not work well.", "The lid is bad.")


def with_collection(tmp_path, table):
    (tmp_path / "pages.csv").write_text(table)
    return SETTINGS.replace(collection=tmp_path / "pages.csv")


def test_mei_finds_each_topics_bigram_and_keeps_its_negation():
    assert mei([BATTERY, BROKEN], SETTINGS) == [
        [Label("battery life", (0, 1), "phrase")],
        [Label("not work", (10, 11), "phrase")],
    ]


def test_mei_keeps_apart_clusters_whose_sentences_share_ids():
    screen = topic(0, {"screen": 0.5}, "Nice touch screen.", "The touch screen is dim.", "It is good.")
    best = [labels[0] for labels in mei([BATTERY, screen], SETTINGS)]
    assert best == [Label("battery life", (0, 1), "phrase"), Label("touch screen", (0, 1), "phrase")]


def test_t_scores_agree_with_nltk():
    found = t_scores({("a", "b"): 8}, Counter(a=20, b=30, c=950))
    assert found["a", "b"] == pytest.approx(BigramAssocMeasures.student_t(8, (20, 30), 1000))


def test_pmi_compares_shared_sentences_with_chance():
    assert pmi(set("ab"), [set("bcd"), set("e")], 10) == pytest.approx([log(0.1 / (0.2 * 0.3)), 0])


def test_a_bigram_that_suits_every_topic_loses_to_a_distinctive_one():
    assert discriminated(np.array([[1.0, 0.8], [1.0, 0.0], [1.0, 0.0]]))[0] == pytest.approx([0.3, 0.8])


@pytest.mark.parametrize("method", [mei, aletras])
def test_a_topic_with_nothing_to_go_on_gets_no_label(method):
    assert method([], SETTINGS) == []
    assert method([topic(0, {"zzyzx": 1.0}, "It is."), topic(1, {})], SETTINGS) == [[], []]


def test_search_prefers_rare_words_and_matches_stems():
    pages = Collection.of([("A", "red lid"), ("B", "red pan"), ("C", "old kettles"), ("D", "blue cup")])
    assert pages.search({"red": 1.0, "kettle": 1.0}) == ["C", "A", "B"]


def test_aletras_ranks_the_chunks_of_the_titles_found(tmp_path):
    settings = with_collection(tmp_path, "title,text\nThe history of battery life,A charge fades.\nGardens,Roses.\n")
    assert aletras([BATTERY], settings) == [[Label("battery life", (0, 1), "phrase"), Label("history", (), "phrase")]]


def test_a_collection_needs_titles(tmp_path):
    with pytest.raises(InputError, match="title"):
        aletras([BATTERY], with_collection(tmp_path, "name,text\nGardens,Roses.\n"))


def test_aletras_searches_wordnet_by_default():
    [labels] = aletras([BATTERY], SETTINGS)
    assert len(labels) == 3
    assert "battery" in labels[0].text
