"""From a table of reviews to sentences and tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import offsets_of
from toplabel_torch.corpus.clauses import split_clauses
from toplabel_torch.corpus.cleaning import clean, without_entities
from toplabel_torch.corpus.splitting import split_sentences
from toplabel_torch.corpus.triage import Status, triage
from toplabel_torch.english.tokens import Tokens, tokenize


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
    return assemble([split_up(reviews, clauses)])


def split_up(reviews: pd.DataFrame, clauses: bool) -> Corpus:
    """Reviews with no status yet. Their text is taken out of the table, so that it is not held twice."""
    texts = _with_titles(clean(pa.array(reviews.pop("text"))), clean(pa.array(reviews.pop("title"))))
    rows, texts = split_sentences(texts)
    if clauses:
        rows, texts = split_clauses(rows, texts)
    codes, groups = reviews["group"].factorize()
    plain = pd.array(without_entities(pa.array(groups.tolist(), pa.large_string())), groups.dtype)
    return Corpus(reviews.assign(group=plain.take(codes, allow_fill=True)), rows, texts, tokenize(texts))


def assemble(parts: Sequence[Corpus]) -> Corpus:
    """Join runs of reviews that were split up apart, and give each review its status."""
    corpus = parts[0]
    if len(parts) > 1:
        firsts = np.cumsum([0, *(len(part.reviews) for part in parts[:-1])])
        corpus = Corpus(
            pd.concat([part.reviews for part in parts], ignore_index=True),
            np.concatenate([part.rows + first for part, first in zip(parts, firsts, strict=True)]),
            pa.concat_arrays([part.texts for part in parts]),
            _joined([part.tokens for part in parts]),
        )
    sentences = pa.LargeListArray.from_arrays(corpus.first_sentences, corpus.texts)
    status, original = triage(replace(corpus.tokens, offsets=corpus.tokens.offsets[corpus.first_sentences]), sentences)
    pa.default_memory_pool().release_unused()
    return replace(corpus, reviews=corpus.reviews.assign(status=status, original=original))


def _joined(parts: Sequence[Tokens]) -> Tokens:
    words = pd.Index(sorted({word for part in parts for word in part.words}))
    ids = [words.get_indexer(part.words).astype(np.int32)[part.ids] for part in parts]
    return Tokens(
        words.tolist(), np.concatenate(ids), offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    )


def _with_titles(texts: pa.Array, titles: pa.Array) -> pa.Array:
    """A title is a review's first sentence, unless the site only repeated the start of the text."""
    if not pc.max(pc.binary_length(titles)).as_py():
        return texts
    starts = pc.utf8_slice_codeunits(texts, 0, pc.max(pc.utf8_length(titles)).as_py()).to_pylist()
    own = [not start.startswith(title.rstrip(".… ")) for start, title in zip(starts, titles.to_pylist(), strict=True)]
    return pc.if_else(own, pc.binary_join_element_wise(titles, texts, pa.scalar("\n", texts.type)), texts)
