import textwrap

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.corpus.cleaning import clean


def cleaned(text):
    return clean(pa.array([text], pa.string()))[0].as_py()


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("Nice lid<br />Bad handle", "Nice lid\nBad handle"),
        ('<p>A <b>great</b> <a href="/x?a=1">pan</a>.</p>', "A great pan."),
        ("Good&lt;br&gt;Cheap", "Good\nCheap"),
        ("&#34;Salt&#x22; &amp;amp; pepper, it&amp;#39;s &quot;fine&quot;", '"Salt" & pepper, it\'s "fine"'),
        ("[[VIDEOID:ab12]] Get the [[ASIN:B001 steel kettle]] too", "Get the steel kettle too"),
        ("<style>p {color: red}</style>Fine<!-- note -->", "Fine"),
    ],
)
def test_markup_goes_and_its_text_stays(raw, plain):
    assert cleaned(raw) == plain


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("\ufeff“It isn’t quiet”", '"It isn\'t quiet"'),
        ("The café isn’t open".encode().decode("cp1252"), "The café isn't open"),
        ("It isn\x92t open", "It isn't open"),
        ("It isn\ufffdt open\ufffd", "It isn't open"),
        ("too\xa0 loud\tand\x00slow\u200b ", "too loud and slow"),
        ("cafe\u0301", "café"),
    ],
)
def test_damaged_characters_are_mended(raw, plain):
    assert cleaned(raw) == plain


@pytest.mark.parametrize(
    "glued", ["good.|It works", "GREAT!|The best", "gave it 5.|I would", "nice.|the lid", "why?|nobody knows"]
)
def test_glued_sentences_get_their_space(glued):
    assert cleaned(glued.replace("|", "")) == glued.replace("|", " ")


@pytest.mark.parametrize(
    "text",
    [
        "3.5 stars from amazon.com, or Amazon.Com, in the U.S.A. for a Ph.D.",
        "a < b and c > d, I <3 it, a <b and c> d <grin>",
        "pens&notes at AT&T; see shop.com/item?id=4",
        "LOVE it 👍🏽 👩\u200d🍳 naïve São Paulo",
        "None of it works",
    ],
)
def test_the_writers_own_text_is_untouched(text):
    assert cleaned(text) == text


@pytest.mark.parametrize("text", [None, " ", "nan", "NULL", " N/A ", "#N/A", "None", "#NAME?", "<NA>", "<br>"])
def test_missing_values_become_empty(text):
    assert cleaned(text) == ""


@pytest.mark.parametrize("width", range(40, 80, 3))
def test_hard_wrapped_lines_are_joined(width):
    text = "We booked seven nights near Hyde Park Corner because friends who visit London often told us " * 3
    assert cleaned(textwrap.fill(text, width).replace("\n", "\r\n")) == text.strip()


def test_a_list_keeps_its_lines():
    text = "Pros:\ngood price\nfast shipping\n\nCons:\n- loud"
    assert cleaned(text) == text


FRAGMENTS = st.sampled_from(["<br>", "<", ">", "&amp;", "&#0;", "&#xd800;", "\n", "Ã©", "[[", ".", " ", "a"])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.none() | st.lists(FRAGMENTS | st.text(max_size=4)).map("".join), max_size=6))
def test_each_row_is_cleaned_alone_and_in_order(texts):
    assert clean(pa.array(texts, pa.string())).to_pylist() == [cleaned(text) for text in texts]
