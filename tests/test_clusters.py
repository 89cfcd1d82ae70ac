import json

import pandas as pd
import pytest

import toplabel_torch as tl
from toplabel_torch.entailment import read_pairs
from toplabel_torch.pipeline.clusters import read_clusters

BATTERY = ["The battery died after a week.", "My battery died after a month.", "The battery died quickly."]
SOUND = ['The sound is "rich", and warm.', "The café sound is rich 😀"]
FRAME = pd.DataFrame({"id": ["007", "8"], "sentences": [BATTERY, SOUND], "conversation": [False, True]})
JSON_CELLS = FRAME.assign(sentences=FRAME["sentences"].map(json.dumps))
WRITERS = {
    "array.json": lambda path: FRAME.to_json(path, orient="records"),
    "lines.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "table.parquet": FRAME.to_parquet,
    "python_cells.csv": lambda path: FRAME.to_csv(path, index=False),
    "json_cells.csv": lambda path: JSON_CELLS.to_csv(path, index=False),
    "semicolons.csv": lambda path: JSON_CELLS.rename(columns=str.title).to_csv(path, sep=";", encoding="utf-16"),
    "empty_rows_below.csv": lambda path: JSON_CELLS.reindex(range(4)).to_csv(path, index=False),
    "book.xlsx": lambda path: JSON_CELLS.to_excel(path, index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_clusters_read_the_same_however_they_are_saved(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert read_clusters(tmp_path / name) == read_clusters(FRAME.to_dict("records"))


@pytest.mark.parametrize("ids", [[7, "007"], [7, None], [2**60 + 1, None], ["7", "007"]])
def test_ids_come_out_as_they_went_in(tmp_path, ids):
    path = tmp_path / "clusters.jsonl"
    path.write_text("".join(json.dumps({"id": id, "sentences": BATTERY}) + "\n" for id in ids))
    assert json.dumps([cluster.id for cluster in read_clusters(path)]) == json.dumps([ids[0], ids[1] or 1])


def test_parquet_ids_stay_whole_beside_a_gap(tmp_path):
    FRAME.assign(id=pd.array([7, None], "Int64")).to_parquet(tmp_path / "clusters.parquet")
    assert json.dumps([cluster.id for cluster in read_clusters(tmp_path / "clusters.parquet")]) == "[7, 1]"


def test_any_value_but_a_no_marks_a_conversation():
    yes, no = [True, "Bmr003", "yes", 1, 12], [False, None, "", " No ", "FALSE", 0, 0.0, float("nan")]
    clusters = read_clusters({"sentences": BATTERY, "conversation": value} for value in yes + no)
    assert [cluster.conversation for cluster in clusters] == [True] * len(yes) + [False] * len(no)


def test_empty_row_inside_a_table_keeps_its_place(tmp_path):
    JSON_CELLS.reindex([0, 9, 1]).to_csv(tmp_path / "clusters.csv", index=False)
    assert [len(cluster.sentences) for cluster in read_clusters(tmp_path / "clusters.csv")] == [3, 0, 2]
    (tmp_path / "pairs.csv").write_text("premise,hypothesis\nIt broke.,It failed.\n,\nSo loud.,Noisy.\n,\n,\n")
    assert read_pairs(tmp_path / "pairs.csv").pairs == [("It broke.", "It failed."), ("", ""), ("So loud.", "Noisy.")]


@pytest.mark.parametrize("method", ["sentence", "fused", "phrase", "centroid"])
def test_each_cluster_gets_labels_from_its_own_sentences(method):
    battery, empty, sound = tl.label_clusters([["", None, *BATTERY], [" "], iter(SOUND)], method=method)
    assert "battery" in battery[0].text.lower()
    assert {source for label in battery for source in label.sources} <= {2, 3, 4}
    assert empty == []
    assert "sound" in sound[0].text.lower()


def test_markup_and_half_an_emoji_stay_out_of_labels():
    [labels] = tl.label_clusters([["It <b>isn&#39;t</b> loud enough.\ud83d<br />"]], method="sentence")
    assert labels[0].text == "It isn't loud enough."


def test_bad_requests_name_the_cause():
    with pytest.raises(tl.InputError, match="cluster 1 needs a list of sentences"):
        tl.label_clusters(BATTERY)
    with pytest.raises(tl.InputError, match="cluster 2 needs a list of sentences"):
        tl.label_clusters([{"sentences": BATTERY}, {"text": "It broke."}])
    with pytest.raises(tl.SettingsError, match="Unknown label method"):
        tl.label_clusters([BATTERY], method="best")


def test_the_users_own_classifier_prunes_the_phrases():
    class Everything:
        def entails(self, pairs):
            return [True] * len(pairs)

    class Nothing:
        def entails(self, pairs):
            return [False] * len(pairs)

    cluster = ["The battery life is short.", "The battery charger is slow.", "I need a new battery pack."]
    kept = [len(tl.label_clusters([cluster], "entailment", entailment=each)[0]) for each in (Everything(), Nothing())]
    assert kept[0] < kept[1]
