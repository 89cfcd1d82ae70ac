"""From a table of reviews to sentences and tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import offsets_of
from toplabel_torch.corpus.authorship import LeftOut, cut_addresses, left_out_of
from toplabel_torch.corpus.boilerplate import NO_BOILERPLATE, Boilerplate, find_boilerplate
from toplabel_torch.corpus.cleaning import clean, without_entities
from toplabel_torch.corpus.forms import cut_forms, cut_lists
from toplabel_torch.corpus.pieces import FIELDS, Pieces
from toplabel_torch.corpus.triage import Status, triage
from toplabel_torch.english.tokens import Tokens


@dataclass(frozen=True)
class Corpus:
    """Every review and every sentence, in reading order. A sentence's id is its place."""

    reviews: pd.DataFrame  # status, original, language, rating, date, group
    rows: np.ndarray  # (sentences,): the review of each
    texts: pa.Array  # (sentences,)
    tokens: Tokens  # a span for each sentence
    left_out: np.ndarray  # (sentences,) int8: a LeftOut
    headings: np.ndarray  # (sentences,) int8: 1 under a heading of praise, -1 under one of complaint, else 0
    boilerplate: Boilerplate

    @cached_property
    def usable(self) -> np.ndarray:
        """(sentences,): what customers wrote, in reviews that were not set aside."""
        return (self.reviews["status"].to_numpy() == Status.OK)[self.rows] & (self.left_out == LeftOut.KEPT)

    @cached_property
    def first_sentences(self) -> np.ndarray:
        """(reviews + 1,): review r has the sentences from entry r up to entry r + 1."""
        return np.searchsorted(self.rows, np.arange(len(self.reviews) + 1))


class Part(NamedTuple):
    """A run of reviews, split up as far as it can be without the others."""

    reviews: pd.DataFrame
    pieces: Pieces


def prepare(reviews: pd.DataFrame, clauses: bool = False, known: Boilerplate = NO_BOILERPLATE) -> Corpus:
    return assemble([split_up(reviews, clauses)], known)


def split_up(reviews: pd.DataFrame, clauses: bool) -> Part:
    """The text is taken out of the table, so that it is not held twice."""
    pieces = cut_forms(cut_addresses(Pieces.of(_pop_cells(reviews), clauses)))
    codes, groups = reviews["group"].factorize()
    plain = pd.array(without_entities(pa.array(groups.tolist(), pa.large_string())), groups.dtype)
    return Part(reviews.assign(group=plain.take(codes, allow_fill=True)), pieces)


def assemble(parts: Sequence[Part], known: Boilerplate = NO_BOILERPLATE) -> Corpus:
    """Join the parts, find what no customer wrote, and give each review its status. `known` is an earlier run's."""
    reviews = pd.concat([part.reviews for part in parts], ignore_index=True)
    first_rows = np.cumsum([0, *(len(part.reviews) for part in parts[:-1])])
    pieces, boilerplate = find_boilerplate(Pieces.joined([part.pieces for part in parts], first_rows), known)
    left_out, headings = left_out_of(pieces, boilerplate)
    pieces, sources = cut_lists(pieces, (headings != 0) & (left_out == LeftOut.KEPT))
    left_out, headings = left_out[sources], headings[sources]
    verdicts = triage(*_by_review(pieces, left_out == LeftOut.KEPT, len(reviews)), reviews[["date", "rating", "group"]])
    pa.default_memory_pool().release_unused()
    return Corpus(reviews.assign(**verdicts), pieces.rows, pieces.texts, pieces.tokens, left_out, headings, boilerplate)


def _by_review(pieces: Pieces, kept: np.ndarray, reviews: int) -> tuple[Tokens, pa.LargeListArray]:
    """The tokens and the sentences that each review's customer wrote."""
    firsts = np.searchsorted(pieces.rows[kept], np.arange(reviews + 1))
    ids, offsets = pieces.tokens.ids[kept.repeat(pieces.sizes)], offsets_of(pieces.sizes[kept])[firsts]
    return Tokens(pieces.tokens.words, ids, offsets), pa.LargeListArray.from_arrays(firsts, pieces.texts.filter(kept))


def _pop_cells(reviews: pd.DataFrame) -> pa.Array:
    """The clean text of each field of the first review, then of the second, and so on."""
    blank = pa.nulls(len(reviews), pa.large_string())
    fields = {name: clean(pa.array(reviews.pop(name)) if name in reviews else blank) for name in FIELDS}
    fields["title"] = _own_titles(fields["text"], fields["title"])
    order = np.arange(len(FIELDS) * len(reviews)).reshape(len(FIELDS), -1).T.ravel()
    return pa.concat_arrays([*fields.values()]).take(order)


def _own_titles(texts: pa.Array, titles: pa.Array) -> pa.Array:
    """A title is a review's first sentence, unless the site only repeated the start of the text."""
    if not pc.max(pc.binary_length(titles)).as_py():
        return titles
    starts = pc.utf8_slice_codeunits(texts, 0, pc.max(pc.utf8_length(titles)).as_py()).to_pylist()
    own = [not start.startswith(title.rstrip(".… ")) for start, title in zip(starts, titles.to_pylist(), strict=True)]
    return pc.if_else(own, titles, "")
