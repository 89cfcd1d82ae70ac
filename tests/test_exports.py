"""Model-written files with the faults of real exports. exports/cases.json gives the right result for each."""

import json
import re
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import toplabel_torch as tl

FOLDER = Path(__file__).parent / "exports"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@cache
def run(name):
    return tl.analyze(FOLDER / name, progress=False, device="cpu")


def filed(result, side=None):
    sides = result.sentences["topic"].map(result.topics["sentiment"])
    return result.sentences[sides.notna() if side is None else sides == side]


def rows_on(result, first, end, side=None):
    return len({*filed(result, side)["row"]}.intersection(range(first, end)))


def shown(result):
    topics = result.topics
    return [
        *topics["headline"],
        *topics["words"].str[:10].explode(),
        *topics[[*result.settings.methods]].stack().dropna(),
    ]


def holds(texts, pattern):
    return any(re.search(pattern, text) for text in texts)


# Rows count from 0, and a range is [first, end).
CHECKS = {
    "rows": lambda r, n: len(r.documents) == n,
    "rated": lambda r, n: r.documents["rating"].count() == n,
    "status": lambda r, v: r.documents["status"][v[1] : v[2]].eq(v[0]).mean() >= 0.9,
    "has_text": lambda r, texts: all(holds(r.sentences["text"], re.escape(text)) for text in texts),
    "unrated_or_note": lambda r, v: r.documents["rating"].isna().sum() == v[0],
    "never_in_sentences": lambda r, pattern: not holds(r.sentences["text"], pattern),
    "never_filed": lambda r, pattern: not holds(filed(r)["text"], pattern),
    "never_on_side": lambda r, v: not holds(filed(r, v[1])["text"], v[0]),
    "never_in_topics": lambda r, pattern: not holds(shown(r), f"(?i){pattern}"),
    "rows_unfiled": lambda r, v: not rows_on(r, *v),
    "wrong_side": lambda r, v: rows_on(r, *v[:3]) <= v[3],
    "on_side": lambda r, v: rows_on(r, *v[:3]) >= v[3],
    "topics_like_base": lambda r, share: len(r.topics) >= share * len(run("base.csv").topics),
    "counts_like_base": lambda r, share: r.topics["reviews"].sum() >= share * run("base.csv").topics["reviews"].sum(),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_export_gives_its_right_result(case):
    result = run(case["file"])
    assert [name for name, value in case["check"].items() if not CHECKS[name](result, value)] == [], case["right"]


def test_one_long_review_does_not_shape_the_topics():
    files = sorted((FOLDER.parents[1] / "training/written").glob("*.txt"))
    clauses = [line[2:] for file in files for line in file.read_text("utf-8").splitlines() if line[:1] in ("+", "-")]
    long = pd.DataFrame({"text": [". ".join(clauses)[:100_000]], "rating": 3})
    result = tl.analyze(pd.concat([pd.read_csv(FOLDER / "base.csv"), long]), progress=False, device="cpu")
    found, wanted = ({*each.topics["headline"]} for each in (result, run("base.csv")))
    assert len(found & wanted) >= 0.75 * len(found | wanted)
