"""From a table of reviews to sentences and tokens."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.text.clauses import split_clauses
from toplabel_torch.text.cleaning import clean
from toplabel_torch.text.splitting import split_sentences
from toplabel_torch.text.tokens import Tokens, tokenize
from toplabel_torch.text.triage import Status, triage


@dataclass(frozen=True)
class Corpus:
    """Every review and every sentence, in reading order. A sentence's id is its place."""

    reviews: pd.DataFrame  # status, original, rating, date, group
    rows: np.ndarray  # (sentences,): the review of each
    texts: pa.Array  # (sentences,)
    tokens: Tokens  # a span for each sentence

    @cached_property
    def usable(self) -> np.ndarray:
        """(sentences,): those of reviews that were not set aside."""
        return (self.reviews["status"].to_numpy() == Status.OK)[self.rows]

    @cached_property
    def first_sentences(self) -> np.ndarray:
        """(reviews + 1,): review r has the sentences from entry r up to entry r + 1."""
        return np.searchsorted(self.rows, np.arange(len(self.reviews) + 1))


def prepare(reviews: pd.DataFrame, clauses: bool = False) -> Corpus:
    """Takes the text and title columns out of `reviews`, so that a large corpus is not held twice."""
    texts = _with_titles(clean(pa.array(reviews.pop("text"))), clean(pa.array(reviews.pop("title"))))
    rows, texts = split_sentences(texts)
    if clauses:
        rows, texts = split_clauses(rows, texts)
    corpus = Corpus(reviews, rows, texts, tokenize(texts))
    status, original = triage(replace(corpus.tokens, offsets=corpus.tokens.offsets[corpus.first_sentences]))
    return replace(corpus, reviews=reviews.assign(status=status, original=original))


def _with_titles(texts: pa.Array, titles: pa.Array) -> pa.Array:
    """A title is a review's first sentence, unless the site only repeated the start of the text."""
    if not pc.max(pc.binary_length(titles)).as_py():
        return texts
    starts = pc.utf8_slice_codeunits(texts, 0, pc.max(pc.utf8_length(titles)).as_py()).to_pylist()
    own = [not start.startswith(title.rstrip(".… ")) for start, title in zip(starts, titles.to_pylist(), strict=True)]
    return pc.if_else(own, pc.binary_join_element_wise(titles, texts, pa.scalar("\n", texts.type)), texts)
