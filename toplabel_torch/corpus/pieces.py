"""Sentences with their places in the review, while they are still being cut up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import matches, offsets_of
from toplabel_torch.corpus.clauses import split_clauses
from toplabel_torch.corpus.splitting import CUT, cut, split_sentences
from toplabel_torch.english.tokens import Tokens, is_address, tokenize

# The columns of text, in reading order, each with the polarity that its name gives it.
FIELDS = {"title": 0, "text": 0, "pros": 1, "cons": -1}


@dataclass(frozen=True)
class Pieces:
    """Each array has an entry for each piece, in reading order."""

    cells: np.ndarray  # row * len(FIELDS) + field
    opens_line: np.ndarray
    texts: pa.Array
    tokens: Tokens

    @classmethod
    def of(cls, cells: pa.Array, clauses: bool) -> "Pieces":
        """From clean texts, with one for each field of each review."""
        by_cell = pc.split_pattern(cells, "\n")
        lines, texts = split_sentences(by_cell.flatten())
        if clauses:
            lines, texts = split_clauses(lines, texts)
        return cls(pc.list_parent_indices(by_cell).to_numpy()[lines], starts_of(lines), texts, tokenize(texts))

    @classmethod
    def joined(cls, parts: Sequence["Pieces"], first_rows: np.ndarray) -> "Pieces":
        if len(parts) == 1:
            return parts[0]
        words = pd.Index(sorted({word for part in parts for word in part.tokens.words}))
        ids = [words.get_indexer(part.tokens.words).astype(np.int32)[part.tokens.ids] for part in parts]
        return cls(
            np.concatenate([part.cells + row * len(FIELDS) for part, row in zip(parts, first_rows, strict=True)]),
            np.concatenate([part.opens_line for part in parts]),
            pa.concat_arrays([part.texts for part in parts]),
            Tokens(words.tolist(), np.concatenate(ids), offsets_of(np.concatenate([part.sizes for part in parts]))),
        )

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.cells // len(FIELDS)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.tokens.offsets)

    @cached_property
    def opens_cell(self) -> np.ndarray:
        return starts_of(self.cells)

    @cached_property
    def closes_line(self) -> np.ndarray:
        return np.roll(self.opens_line, -1)

    @cached_property
    def has_more(self) -> np.ndarray:
        """Whether another piece follows in the same cell."""
        return ~np.roll(self.opens_cell, -1)

    @cached_property
    def has_colon(self) -> np.ndarray:
        return self.holding(":".__eq__)

    @cached_property
    def has_address(self) -> np.ndarray:
        return self.holding(is_address)

    def holding(self, test: Callable[[str], bool]) -> np.ndarray:
        """The pieces with a token that passes the test. This is much faster than a search of their texts."""
        found = np.zeros(len(self), bool)
        found[self.tokens.offsets.searchsorted(np.flatnonzero(self.tokens.where(test)), "right") - 1] = True
        return found

    def matching(self, pattern: str, among: np.ndarray) -> np.ndarray:
        if among.all():
            return matches(self.texts, pattern)
        found = among.copy()
        found[among] = matches(self.texts.filter(among), pattern)
        return found

    def cut(self, pattern: str, among: np.ndarray) -> "Pieces":
        """Cut at the space between the pattern's two groups. No token holds a space, so only their offsets change."""
        chosen = self.matching(pattern, among)
        if not chosen.any():
            return self
        marked = pc.replace_substring_regex(self.texts.filter(chosen), pattern, rf"\1{CUT}\2")
        cut_from, parts = cut(marked, np.flatnonzero(chosen))
        sources = np.sort(np.append(np.flatnonzero(~chosen), cut_from), kind="stable")
        sizes, places, new = self.sizes[sources], sources.copy(), chosen[sources]
        sizes[new], places[new] = np.diff(tokenize(parts).offsets), len(self) + np.arange(len(parts))
        texts = pa.concat_arrays([self.texts, parts]).take(places)
        tokens = Tokens(self.tokens.words, self.tokens.ids, offsets_of(sizes))
        return Pieces(self.cells[sources], self.opens_line[sources] & starts_of(sources), texts, tokens)


def starts_of(runs: np.ndarray) -> np.ndarray:
    """Where each run of equal numbers starts. None of them is negative."""
    return np.diff(runs, prepend=-1) != 0


def latest(marked: np.ndarray) -> np.ndarray:
    """For each place, the last marked place up to it, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def onward(marked: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each marked place, and those after it up to the next of `starts`."""
    return latest(marked) >= latest(starts)


def right_after(marked: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The places that come right after a marked one, and are not among `starts`."""
    return np.roll(marked, 1) & ~starts
