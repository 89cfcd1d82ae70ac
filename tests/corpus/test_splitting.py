import time

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.corpus.splitting import MAX_WORDS, split_sentences


def split(text):
    return split_sentences(pa.array([text]))[1].to_pylist()


@pytest.mark.parametrize(
    "marked",
    [
        "It broke.|Why?|Nobody knows!!!|Avoid",
        "it broke.|i sent it back!|never again",
        "mr . grant is dull . . . and slow .|is it good ? !|no .",
        "I waited... and waited...|Nothing came.",
        'He said "Go away."|We left (at last!) and ate.',
        "Dr. Lee got the 3.5 qt. pan at 9 a.m. on Dec. 5 for room no. 7.|It rusted.",
        "We stayed near St. Pancras with J. Smith.|Then on 42nd St.|The noise was awful.",
        "Pots, pans, etc.|Everything stuck.",
        "So good!!!|i want more.|Trust me.|It was ok...|I left.",
        "1. Too loud.|2. Too big.",
        "Love it! 😀|Would buy again.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert split(marked.replace("|", " ")) == marked.split("|")


def test_a_newline_ends_a_sentence():
    assert split("good price\n\nfast shipping") == ["good price", "fast shipping"]


def test_sentences_never_span_rows_and_blank_rows_have_none():
    rows, sentences = split_sentences(pa.array(["Ask Dr. ", None, " ", "!!!", "Who. Me"]))
    assert rows.tolist() == [0, 3, 4, 4]
    assert sentences.to_pylist() == ["Ask Dr.", "!!!", "Who.", "Me"]


def test_a_run_on_is_cut_at_commas():
    pieces = split("the lid of this pan never fits, " * 40)
    assert len(pieces) == 4
    assert all(piece.endswith("fits,") for piece in pieces)


@pytest.mark.parametrize("length", [MAX_WORDS, MAX_WORDS + 1, 1500])
def test_a_run_on_with_no_pauses_is_still_cut(length):
    sizes = [len(piece.split()) for piece in split("word " * length)]
    assert sum(sizes) == length
    assert max(sizes) <= MAX_WORDS
    assert (len(sizes) == 1) == (length == MAX_WORDS)


@pytest.mark.parametrize("space", ["\x85", "\xa0", "\u2028", "\u3000"])
def test_an_odd_space_before_a_stop_is_a_plain_one(space):
    assert split(f"Plan A{space}.") == ["Plan A ."]


def test_a_flood_of_quotation_marks_is_quick():
    start = time.process_time()
    split("»'A'" * 25_000)
    assert time.process_time() - start < 5


FRAGMENTS = st.sampled_from([". ", "! ", "\n", " ", "Mr", "1", '"', "word " * 50])
TEXTS = st.lists(FRAGMENTS | st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=3)).map("".join)


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=5))
def test_nothing_is_lost_or_reordered(texts):
    rows, sentences = split_sentences(pa.array(texts, pa.string()))
    rebuilt = [""] * len(texts)
    for row, sentence in zip(rows, sentences.to_pylist(), strict=True):
        assert 0 < len(sentence.split()) <= MAX_WORDS
        rebuilt[row] += "".join(sentence.split())
    assert rows.tolist() == sorted(rows)
    assert rebuilt == ["".join(text.split()) for text in texts]
