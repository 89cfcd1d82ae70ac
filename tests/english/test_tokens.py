from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch import batching
from toplabel_torch.corpus.cleaning import clean
from toplabel_torch.corpus.splitting import split_sentences
from toplabel_torch.english.tokens import tokenize


def spelled(texts):
    tokens = tokenize(pa.array(texts, pa.string()))
    return [[tokens.words[i] for i in tokens.ids[start:end]] for start, end in pairwise(tokens.offsets)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's NOT the 'best'.", "it's not the best"),
        ("dont Didnt cant don’t", "don't didn't can't don't"),
        ("Café naïve well-made lid/handle", "café naïve well made lid handle"),
        (
            "good - but (loud); why?! slow--very, sad—yes:",
            "good - but ( loud ) ; why ? ! slow - very , sad - yes :",
        ),
        ("$1,200 for 3.5qt at 10:30, 2nd", "1,200 for 3.5qt at 10:30 , 2nd"),
        ("love😀😀it 👍🏽 ❤️ 👩\u200d🍳", "love 😀 😀 it 👍 ❤ 👩\u200d🍳"),
        ("... * ", ""),
    ],
)
def test_text_has_these_tokens(text, expected):
    assert spelled([text]) == [expected.split()]


def test_chunking_changes_nothing(monkeypatch):
    texts = pa.chunked_array([[f"Pan {i % 7} broke.<br>Item{i}, too!", None, ""] for i in range(30)])

    def run():
        rows, sentences = split_sentences(clean(texts))
        tokens = tokenize(sentences)
        assert (tokens.ids.dtype, tokens.offsets.dtype) == (np.int32, np.int64)
        return (
            rows.tolist(),
            sentences.to_pylist(),
            tokens.words,
            tokens.ids.tolist(),
            tokens.offsets.tolist(),
        )

    whole = run()
    monkeypatch.setattr(batching, "CHUNK_BYTES", 100)
    assert run() == whole


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.none() | st.text(), max_size=6))
def test_each_row_is_tokenized_alone_and_in_order(texts):
    assert spelled(texts) == [spelled([text])[0] for text in texts]
