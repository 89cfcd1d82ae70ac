import re

import pandas as pd
import pyarrow as pa
import pytest

import toplabel_torch as tl
from toplabel_torch.corpus import splitting
from toplabel_torch.corpus.boundaries import WEIGHTS, mark_starts
from toplabel_torch.corpus.splitting import split_sentences

TABLE = pd.read_csv(tl.DEMO_REVIEWS)
BARE = [re.sub(r"[^\w ]", "", text).lower() for text in TABLE["text"]]


def split(*texts):
    return split_sentences(pa.array(texts))[1].to_pylist()


@pytest.mark.parametrize(
    "marked",
    [
        "the room was very clean|the staff were friendly",
        "Great location near the station|Breakfast was cold|The staff in Paris were rude",
        "THE ROOM WAS VERY CLEAN|THE STAFF WERE FRIENDLY",
        "Nice!\n|the room was very clean|the staff were friendly",
        "i love the way that it sounds on the train",
    ],
)
def test_missing_stops_are_found(marked):
    assert split(marked.replace("|", " ")) == marked.replace("\n", "").split("|")


def test_a_long_run_on_among_punctuated_sentences_is_cut():
    run_on = "The room was very clean " + "the staff were friendly we had a great time it was close to the beach " * 3
    first, *middle, last = split(f"We came in May. {run_on.strip()}. Book it.")
    assert (first, last) == ("We came in May.", "Book it.") and len(middle) > 2


def test_ordinary_text_never_meets_the_model(monkeypatch):
    monkeypatch.delattr(splitting, "mark_starts")
    split("I love it. The sound is rich, and the case is small", "Great value", "It broke on the very first day.")


def test_no_character_is_lost_or_changed():
    texts = [*BARE, "", "  ", " it  broke\tso 😀 i sent it back \u2003 it isn't good  ", "\x1c é 好"]
    marked = mark_starts(pa.array(texts, pa.large_string()), "|", 0.1).to_pylist()
    assert [text.replace("|", "") for text in marked] == texts != marked


def test_a_review_is_split_the_same_whatever_the_other_rows():
    texts = [*BARE[:60], "Great location Breakfast was cold The staff were rude", *BARE[60:]]
    assert split(*texts) == [sentence for text in texts for sentence in split(text)]


def test_reviews_without_marks_keep_most_of_their_counts(demo):
    bare = tl.analyze(TABLE.assign(text=BARE), methods="sentence", progress=False)
    assert bare.topics["reviews"].sum() >= 0.7 * demo.topics["reviews"].sum()


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 1_000_000
