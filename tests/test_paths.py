from pathlib import Path

import pytest

import toplabel_torch as tl
from toplabel_torch.paths import user_path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(tmp_path)
    yield home
    assert not (tmp_path / "~").exists()


def test_a_name_that_only_starts_with_a_tilde_is_kept():
    assert user_path("~$reviews.xlsx") == Path("~$reviews.xlsx")


def test_runs_are_saved_and_loaded_at_home(home):
    tl.analyze(tl.DEMO_REVIEWS, "paper", sweeps=2, methods="sentence", progress=False, output="~/run")
    tl.load("~/run").save("~/copy")
    assert tl.load(home / "copy").summaries() == tl.load(home / "run").summaries()


def test_clusters_labels_pairs_and_weights_are_found_at_home(home):
    (home / "all.jsonl").write_text(
        '{"id": 1, "sentences": ["The fan is loud."], "references": ["fan"], "labels": [{"text": "fan"}], '
        '"premise": "loud fan", "hypothesis": "fan"}'
    )
    assert len(tl.label_clusters("~/all.jsonl")) == 1
    assert tl.evaluate("~/all.jsonl", "~/all.jsonl")["r_f1"].tolist() == [100]
    assert tl.entailment.read_pairs("~/all.jsonl").pairs == [("loud fan", "fan")]
    tl.entailment.classifier_for(tl.load_settings()).save("~/weights.json")
    assert tl.entailment.EntailmentClassifier.load("~/weights.json").names
