from pathlib import Path

import pytest
from typer.testing import CliRunner

import toplabel_torch as tl
from toplabel_torch.cli import app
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


def test_inputs_configs_and_the_files_that_settings_name_are_found_at_home(home):
    (home / "reviews.csv").write_bytes(tl.DEMO_REVIEWS.read_bytes())
    (home / "words.csv").write_text("good,positive\nbad,negative\n")
    (home / "base.toml").write_text('lexicon = "~/words.csv"\nsweeps = 2\nmethods = ["sentence"]')
    (home / "mine.toml").write_text('base = "~/base.toml"')
    result = tl.analyze("~/reviews.csv", "~/mine.toml", progress=False)
    assert result.settings.lexicon == home / "words.csv"
    assert len(result.apply([Path("~/reviews.csv")], progress=False).documents) == 320
    for name in ("lexicon", "collection", "entailment_weights", "keyphrase_weights", "verbocean", "paraphrases"):
        assert getattr(tl.load_settings(**{name: "~/file"}), name) == home / "file"


def test_commands_read_and_write_at_home(demo, home):
    demo.save(home / "run")
    rows = (f"loud fan {n},fan {n},yes\nfan {n},red lid {n},no\n" for n in range(10))
    (home / "pairs.csv").write_text("premise,hypothesis,label\n" + "".join(rows))
    train = ["train", "entailment", "~/pairs.csv", "--output=~/new/weights.json"]
    for command in (["report", "~/run"], ["apply", "~/run", str(tl.DEMO_REVIEWS), "--output=~/applied"], train):
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    assert (home / "applied/run.json").exists()
    assert "already exists" in str(CliRunner().invoke(app, train).exception)
