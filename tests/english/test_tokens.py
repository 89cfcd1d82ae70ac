import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch import batching
from toplabel_torch.corpus.cleaning import clean
from toplabel_torch.corpus.splitting import split_sentences
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import norms, tokenize


def spelled(texts):
    return [*tokenize(pa.array(texts, pa.string()))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's NOT the 'best'.", "it 's not the ' best ' ."),
        ("dont Didnt cant won’t ain't cannot did'nt", "do not did not can not will not is not can not did not"),
        ("it 's bad , do n't , Im sure they've", "it 's bad , do not , i am sure they have"),
        ("Café naïve well-made lid/handle", "café naïve well-made lid / handle"),
        ("good - but (loud); why?! slow--very, sad—yes...", "good - but ( loud ) ; why ? slow - very , sad - yes ..."),
        ("$1,200 for 3.5qt at 10:30, 2nd", "$ 1,200 for 3.5qt at 10:30 , 2nd"),
        ("love😀😀it 👍🏽 ❤️ 👩\u200d🍳", "love 😀 😀 it 👍 ❤ 👩\u200d🍳"),
        ("want ant front", "want ant front"),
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
def test_a_column_has_the_tokens_of_its_texts(texts):
    assert spelled(texts) == [norms(text or "") for text in texts]


@pytest.mark.parametrize(
    "address", ["@acme_help", "https://example.com/a-b?c=1&d=it's", "www.example.com", "ann@example.com", "t.co/3xy"]
)
def test_a_handle_or_a_link_is_one_token_with_no_content(address):
    assert norms(f"Ask ({address}).") == ["ask", "(", address, ")", "."]
    assert not is_content(address)
