import json
import subprocess
import sys

import pandas as pd
import pytest

from toplabel_torch.cli import DEMO_REVIEWS


def toplabel(*arguments):
    command = [sys.executable, "-m", "toplabel_torch", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_papers_model_writes_the_three_files_and_prints_its_topics(tmp_path):
    methods = ["sentence", "sent-label", "top-prob", "centroid"]
    options = [f"--method={method}" for method in methods]
    done = toplabel(
        "run", DEMO_REVIEWS, "--config", "paper", "--topics", 3, "--device", "cpu", *options, "-o", tmp_path
    )
    assert "numba kernel" in done.stderr
    assert "Love" in done.stdout and "Hate" in done.stdout

    topics = json.loads((tmp_path / "topics.json").read_text("utf-8"))["topics"]
    sentences, documents = (pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("sentences", "documents"))
    assert [topic["sentiment"] for topic in topics] == ["positive"] * 3 + ["negative"] * 3
    assert documents["row"].tolist() == [*range(320)]
    for topic in topics:
        assert topic["reviews"] == sentences["row"][sentences["topic"] == topic["id"]].nunique() > 0
        assert topic["labels"]["sentence"] == topic["labels"]["sent-label"]
        for method in methods:
            assert topic["labels"][method]["text"] == sentences["text"][topic["labels"][method]["sources"][0]]


def test_text_column_may_be_repeated_and_apply_reuses_it(tmp_path):
    texts = pd.read_csv(DEMO_REVIEWS)["text"]
    table = pd.DataFrame({"a": texts[:40], "b": texts[40:80].tolist(), "text": texts[80:120].tolist()})
    table.to_csv(file := tmp_path / "survey.csv", index=False)
    options = "--text-column=a", "--text-column=b", "--method=sentence", "--sweeps=2"
    fitted = toplabel("run", file, *options, "-o", tmp_path / "run")
    for done in fitted, toplabel("apply", tmp_path / "run", file, "-o", tmp_path / "new"):
        assert done.returncode == 0
        assert "not read: 'text'" in done.stderr


def test_the_demo_then_apply_relabel_and_report(tmp_path):
    run, new = tmp_path / "run", tmp_path / "new"
    assert "Hate" in toplabel("demo", "-o", run).stdout
    assert "already holds a run" in toplabel("demo", "-o", run).stderr
    (tmp_path / "july.txt").write_text("The hinge cracked.\nHorrible chemical odour, toxic fumes.\n")
    applied = toplabel("apply", run, tmp_path / "july.txt", "-o", new)
    assert "50.0% of the opinions fit no topic" in applied.stderr and "toxic fumes" in applied.stderr
    assert toplabel("relabel", run, "--method", "lead").returncode == 0
    topics = json.loads((run / "topics.json").read_text("utf-8"))["topics"]
    assert all([*topic["labels"]] == ["sentence", "fused", "phrase", "lead"] for topic in topics)
    (run / "report.html").unlink()
    toplabel("report", run)
    assert "They love" in (run / "report.html").read_text("utf-8")


def test_label_then_evaluate(tmp_path):
    clusters, labels = tmp_path / "clusters.jsonl", tmp_path / "labels.jsonl"
    sentences = ["The staff were friendly.", "Very friendly staff.", "We liked the friendly staff."]
    clusters.write_text(json.dumps({"id": "a", "sentences": sentences, "references": ["friendly staff"]}))
    labels.write_text(toplabel("label", clusters, "--method", "phrase").stdout)
    scores = json.loads(toplabel("evaluate", labels, clusters, "--against", labels).stdout)
    assert (scores["r_f1@1"], scores["p_values"]["r_f1@1"]) == (100, 1)


def test_train_then_entail(tmp_path):
    things, weights = ["battery", "case", "screen", "cable", "button", "speaker"], tmp_path / "weights.json"
    rows = [(f"the {kind} {a}", f"the {b}", a == b) for kind in ("small", "old") for a in things for b in things]
    pd.DataFrame(rows, columns=["premise", "hypothesis", "label"]).to_csv(tmp_path / "pairs.csv", index=False)
    assert toplabel("train", "entailment", tmp_path / "pairs.csv", "-o", weights).returncode == 0
    assert "already exists" in toplabel("train", "entailment", tmp_path / "pairs.csv", "-o", weights).stderr
    (tmp_path / "new.csv").write_text("premise,hypothesis\nthe red lid,the lid\nthe red lid,the pump\n")
    lines = toplabel("entail", tmp_path / "new.csv", "--set", f"entailment_weights={weights}").stdout.splitlines()
    assert [json.loads(line)["entails"] for line in lines] == [True, False]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "colour=red"], "Unknown setting 'colour'"),
        (["--method", "magic"], "Unknown label method"),
        (["--device", "cuda:99"], "GPU"),
        ([], "Too few reviews"),
    ],
)
def test_bad_input_gets_a_short_message_and_status_2(tmp_path, options, cause):
    (tmp_path / "few.txt").write_text("Great sound.\nPoor battery.\n")
    done = toplabel("run", tmp_path / "few.txt", "-o", tmp_path / "out", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()
