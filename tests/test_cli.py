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
