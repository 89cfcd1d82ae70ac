"""What the paper's features miss: near-synonyms by static vectors, the reverse direction, negation and length."""

from collections.abc import Sequence
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from toplabel_torch.entailment.features import Pair
from toplabel_torch.entailment.terms import CACHED_PHRASES, analyse
from toplabel_torch.resources.vectors import unit, word_vectors


class _Profile(NamedTuple):
    content: frozenset[str]
    directions: np.ndarray  # (terms, 256)
    weights: np.ndarray  # (terms,): the vectors' lengths, which grow with how much a word says.
    mass: float
    centre: np.ndarray
    negated: bool
    is_wish: bool


class AlignmentFeatures:
    """Each content word is aligned with the nearest one on the other side."""

    names: Sequence[str] = (
        "cosine",
        "aligned",
        "worst_aligned",
        "unaligned_mass",
        "reverse_aligned",
        "reverse_overlap",
        "negation_mismatch",
        "premise_length",
        "hypothesis_length",
        "all_shared",
        "none_shared",
        "cosine_squared",
        "aligned_squared",
        "aligned_but_negated",
        "premise_wish",
        "hypothesis_wish",
        "cosine_with_one_wish",
    )

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        rows = [_row(_profile(premise), _profile(hypothesis)) for premise, hypothesis in pairs]
        return np.array(rows, float).reshape(-1, len(self.names))


def nearest_cosines(premise: str, hypothesis: str) -> list[float]:
    """For each content word of the hypothesis."""
    return (_profile(premise).directions @ _profile(hypothesis).directions.T).max(0).tolist()


def _row(premise: _Profile, hypothesis: _Profile) -> list[float]:
    cosines = premise.directions @ hypothesis.directions.T
    forward, backward = cosines.max(0), cosines.max(1)
    aligned, cosine = float(forward @ hypothesis.weights), float(premise.centre @ hypothesis.centre)
    shared, mismatch = len(premise.content & hypothesis.content), premise.negated != hypothesis.negated
    return [
        cosine,
        aligned,
        forward.min(),
        log1p(hypothesis.mass * max(1 - aligned, 0)),
        backward @ premise.weights,
        shared / (len(premise.content) or 1),
        mismatch,
        log1p(len(premise.content)),
        log1p(len(hypothesis.content)),
        # The SVM is linear, so what bends must be a column.
        shared == len(hypothesis.content),
        shared == 0,
        cosine**2,
        aligned**2,
        aligned * mismatch,
        premise.is_wish,
        hypothesis.is_wish,
        cosine * (premise.is_wish != hypothesis.is_wish),
    ]


@lru_cache(CACHED_PHRASES)
def _profile(text: str) -> _Profile:
    phrase = analyse(text)
    vectors = np.array([_vector(term.word) for term in phrase.terms] or [_vector("")])
    lengths = np.linalg.norm(vectors, axis=1)
    mass = float(lengths.sum())
    content = frozenset(term.stem for term in phrase.terms)
    centre = unit(vectors.sum(0))
    return _Profile(content, unit(vectors), lengths / (mass or 1), mass, centre, phrase.negated, phrase.is_wish)


@lru_cache(1 << 15)
def _vector(word: str) -> np.ndarray:
    return word_vectors([word])[0]
