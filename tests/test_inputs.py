"""Untidy input, followed through to a finished run."""

import html
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS

SAMPLE = pd.read_csv(DEMO_REVIEWS).head(120).drop(columns="product")
TEXTS = SAMPLE["text"].tolist()


def analyze(reviews, **settings):
    return tl.analyze(reviews, progress=False, device="cpu", methods="sentence", sweeps=5, ratings=False, **settings)


def topics(result):
    return [(t.sentiment, list(t.words), result.labelling.title(t.id)) for t in result.labelling.topics]


def rewritten(change):
    return lambda path: SAMPLE.assign(text=SAMPLE["text"].map(change)).to_csv(path, index=False)


def write_folder(path):
    path.mkdir()
    (path / ".Rhistory").write_text("setwd('reviews')")
    for row, text in enumerate(TEXTS):
        (path / f"{row:03}.txt").write_text(text, "utf-8")


WRITERS = {
    "excel.csv": lambda path: SAMPLE.to_csv(path, sep=";", index=False, encoding="utf-16"),
    "amazon.jsonl.gz": lambda path: SAMPLE.rename(columns={"text": "reviewText"}).to_json(
        path, orient="records", lines=True
    ),
    "replies.parquet": SAMPLE.assign(developerResponse="Please write to our help desk.").to_parquet,
    "titled.xlsx": lambda path: SAMPLE.to_excel(path, index=False, startrow=2),
    "lines.txt": lambda path: path.write_text("\n".join(TEXTS), "utf-8-sig", newline="\r\n"),
    "folder": write_folder,
    "markup.csv": rewritten(lambda text: f"<p>{html.escape(text)}<br /></p>"),
    "curly.csv": rewritten(lambda text: text.replace("'", "’")),
    "glued.csv": rewritten(lambda text: re.sub(r"(?<=[a-z]{2}\.) (?=[A-Z][a-z])", "", text)),
}


@pytest.fixture(scope="module")
def plain():
    return analyze(TEXTS)


@pytest.mark.parametrize("name", WRITERS)
def test_same_reviews_saved_another_way_give_the_same_topics(plain, tmp_path, name):
    WRITERS[name](tmp_path / name)
    result = analyze(tmp_path / name)
    assert topics(result) == topics(plain)
    pd.testing.assert_frame_equal(result.sentences, plain.sentences)


@pytest.mark.parametrize(
    ("status", "added"),
    [
        ("empty", [None, "", "N/A", "12345", "it is the"]),
        ("duplicate", [TEXTS[0].upper(), TEXTS[1].replace(".", "!")] * 10),
        ("other_language", ["Der Akku ist nicht sehr gut und ich bin enttäuscht.", "电池很快就没电了，非常失望。"]),
    ],
)
def test_rows_set_aside_keep_their_place_and_change_no_topic(plain, status, added):
    result = analyze([*TEXTS[:5], *added, *TEXTS[5:]])
    statuses = plain.documents["status"].tolist()
    assert result.documents["status"].tolist() == [*statuses[:5], *[status] * len(added), *statuses[5:]]
    assert topics(result) == topics(plain)


def test_giant_review_gives_no_giant_label():
    result = analyze([*TEXTS, "the battery died and the sound is awful " * 500])
    assert max(len(text.split()) for text in result.sentences["text"]) <= 80


def test_negated_praise_is_a_complaint():
    added = [f"The {part} is not dependable." for part in ("case", "cable", "hinge", "strap", "button", "charger")]
    result = analyze([*added, *TEXTS])
    assert set(result.documents["sentiment"][: len(added)]) == {"negative"}
    assert not any("dependable" in words for _, words, _ in topics(result))


@pytest.mark.parametrize(
    ("reviews", "cause"), [(TEXTS[:19] * 2, "Too few reviews"), (["it is the", ""] * 20, "no usable review")]
)
def test_corpus_too_small_to_model_says_so(reviews, cause):
    with pytest.raises(tl.InputError, match=cause):
        analyze(reviews)


def test_too_many_topics_are_refused():
    with pytest.raises(tl.SettingsError, match="1000"):
        analyze(TEXTS, topics=1001)


def test_apply_takes_one_review_but_not_only_blanks(plain):
    assert len(plain.apply(TEXTS[:1], progress=False).documents) == 1
    with pytest.raises(tl.InputError):
        plain.apply(["", None], progress=False)


def test_apply_and_label_model_take_any_source():
    table = pd.DataFrame({"a": TEXTS[:60], "b": TEXTS[60:], "text": "Not this column of sentences."})
    result = analyze(table, text_column=["a", "b"])
    assert result.columns == {"text": "a, b"}
    for source in (lambda: io.StringIO(table.to_csv())), (lambda: pa.table(table)):
        assert result.apply(source(), progress=False).sentences["text"].equals(result.sentences["text"])
        labelled = tl.label_model(np.eye(2), source(), ["battery", "sound"], text_column=["a", "b"], methods="sentence")
        assert "battery" in labelled["sentence"][0].lower()
    assert result.apply([(TEXTS[0], 5), (TEXTS[1], 2)], progress=False).documents["rating"].tolist() == [5, 2]
