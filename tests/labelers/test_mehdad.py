import json

import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.labelers import labeler
from toplabel_torch.labelers.mehdad.extracting import MAX_KEYPHRASES, WORDINGS, extract
from toplabel_torch.labelers.mehdad.keyphrase_filter import train_file
from toplabel_torch.labelers.mehdad.systems import entailment_graph
from toplabel_torch.pipeline.clusters import label_clusters
from toplabel_torch.records import Cluster, Sentence
from toplabel_torch.settings import load_settings

METHODS = ["mehdad", "extraction", "entailment", "aggregation", "freq", "lead"]
SETTINGS = load_settings()
PRINTER = ["The office printer jams.", "Our old office printer is slow.", "A printer needs toner."]


def cluster(texts):
    return Cluster(0, tuple(Sentence(i, text) for i, text in enumerate(texts)))


@pytest.mark.parametrize("method", METHODS)
def test_labels_name_the_subject_and_cite_it(method):
    first = label_clusters([PRINTER], method)[0][0]
    assert "printer" in first.text
    assert "printer" in PRINTER[first.sources[0]]


@pytest.mark.parametrize("method", METHODS)
def test_quoted_mail_and_signatures_are_not_labels(method):
    mail = (
        "Hi Bob,\n> Zebra crossings are being painted outside the zebra\n> house all week, so take the zebra\n"
        "printer jams, um, daily\n\nRegards,\nAnn Lee\nzebra keeper"
    )
    said = " ".join(label.text for label in label_clusters([{"sentences": [mail], "conversation": True}], method)[0])
    assert "printer" in said
    assert not {"zebra", "bob", "ann", "um", "regards"} & set(said.lower().split())


@pytest.mark.parametrize("method", METHODS)
def test_negation_stays(method):
    assert [label.text for label in label_clusters([["It is not loud."]], method)[0]] == ["not loud"]


@pytest.mark.parametrize("method", METHODS)
def test_a_cluster_that_says_nothing_has_no_labels(method):
    odd = [cluster(texts) for texts in ([], [""], ["?!", "12"], ["it is", "Um, yeah."])]
    assert labeler(method)(odd, SETTINGS) == [[]] * len(odd)
    assert labeler(method)([], SETTINGS) == []


def test_a_keyword_gives_way_to_its_chunk():
    found = {phrase.text for phrase in extract([cluster(["The big grey printer."])], SETTINGS)[0]}
    assert "big grey printer" in found
    assert "printer" not in found


def test_the_pool_does_not_grow_with_the_cluster():
    large = cluster(f"The printer{i % 40} has a slow tray{i}." for i in range(300))
    assert len(extract([large], SETTINGS)[0]) <= MAX_KEYPHRASES * WORDINGS


def test_the_graph_marks_the_phrases_that_entailment_keeps():
    graph = entailment_graph(cluster(PRINTER), SETTINGS)
    kept = {text for text, kept in graph.nodes(data="kept") if kept}
    assert kept == {label.text for label in label_clusters([PRINTER], "entailment")[0]}
    assert len(kept) < len(graph)


def test_weights_trained_on_late_keyphrases_prefer_the_late_phrase(tmp_path):
    data, weights = tmp_path / "data.jsonl", tmp_path / "weights.json"
    rows = [
        {"text": f"apple{i}, pear{i}, plum{i}, fig{i}", "keyphrases": [f"fig{i}"], "split": "train"} for i in range(9)
    ]
    for i, row in enumerate(rows):
        row["text"] = "grape, " * i + row["text"]
    rows += [{"text": "apple, pear", "keyphrases": ["apple"], "split": "test"}] * 50
    data.write_text("\n".join(map(json.dumps, rows)))
    train_file(data, weights, SETTINGS)
    fruit = [["apple, pear, plum, melon, lime, fig"]]
    assert label_clusters(fruit, "extraction")[0][0].text == "apple"
    assert label_clusters(fruit, "extraction", keyphrase_weights=weights)[0][0].text == "fig"


def test_training_needs_a_keyphrase_that_occurs(tmp_path):
    (tmp_path / "data.jsonl").write_text('{"text": "apple, pear", "keyphrases": ["fig"]}\n')
    with pytest.raises(InputError, match="must hold"):
        train_file(tmp_path / "data.jsonl", tmp_path / "weights.json", SETTINGS)


@pytest.mark.parametrize("content", ["", "[]", '{"edges": {}, "log_ratios": {}}'])
def test_other_files_are_refused_as_weights(tmp_path, content):
    (tmp_path / "weights.json").write_text(content)
    with pytest.raises(InputError, match="not keyphrase weights"):
        label_clusters([PRINTER], "extraction", keyphrase_weights=tmp_path / "weights.json")
