import json

import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.evaluation import evaluate, r_f1, randomisation_test


def test_r_f1_averages_precision_and_recall_over_candidates_with_clipped_stems():
    precision, recall = (1 / 2 + 2 / 3) / 2, (1 / 3 + 2 / 3) / 2
    found = r_f1(["batteries and batteries", "the short battery warranty"], "short battery life")
    assert found == pytest.approx(2 * precision * recall / (precision + recall))


def test_semantic_r_f1_accepts_synonyms_and_hypernyms_once_each():
    assert r_f1(["automobile"], "car") == 0
    assert r_f1(["automobile"], "car", semantic=True) == r_f1(["rodent"], "rat", semantic=True) == 1
    assert r_f1(["automobile auto"], "car", semantic=True) == pytest.approx(2 / 3)
    assert r_f1(["banana"], "car", semantic=True) == 0


def test_randomisation_matches_the_exact_sign_test():
    assert randomisation_test([1] * 5, [0] * 5) == pytest.approx(2 / 2**5, abs=0.01)
    assert randomisation_test([1, 2, 3], [1, 2, 3]) == 1


def test_files_are_joined_by_id_and_a_missing_cluster_scores_zero(tmp_path):
    labels, clusters = tmp_path / "labels.jsonl", tmp_path / "clusters.jsonl"
    labels.write_text(json.dumps({"id": "b", "labels": [{"text": "loud fan"}, {"text": "price"}]}))
    clusters.write_text("\n".join(json.dumps({"id": id, "references": ["a loud fan"]}) for id in "ab"))
    assert evaluate(labels, clusters)[["r_f1@1", "r_f1@5"]].to_numpy().tolist() == [[0, 0], [100, 50]]
    with pytest.raises(InputError, match="references"):
        evaluate(labels, labels)


def test_a_bare_string_is_one_candidate():
    assert r_f1("a b", "a b") == 1
    assert r_f1("loud fan", "fan") == r_f1(["loud fan"], "fan")
