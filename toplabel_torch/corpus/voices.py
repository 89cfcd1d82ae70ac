"""Whose words a phrase sounds like: a logistic regression on words and their vectors, fitted by training/voices.py."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array, hstack
from scipy.special import softmax

from toplabel_torch.batching import offsets_of
from toplabel_torch.english.tokens import Tokens, norms
from toplabel_torch.resources.vectors import unit, word_vectors

WEIGHTS = Path(__file__).parents[1] / "data" / "voices.safetensors"
BUCKETS = 2**14


class Voice(IntEnum):
    CUSTOMER = 0
    SITE = 1
    REPLY = 2


def voices(phrases: Sequence[str]) -> np.ndarray:
    """(phrases, voices): probabilities."""
    if not phrases:
        return np.empty((0, len(Voice)))
    return softmax(features(phrases) @ _model()["weights"] + _model()["bias"], axis=1)


def features(phrases: Sequence[str]) -> csr_array:
    """The mean word vector, one in which "your", "we" and ":" weigh as much as any word, and the exact wording."""
    words = [norms(phrase) or ["."] for phrase in phrases]
    tokens = Tokens.of(words)
    counts = csr_array((np.ones(len(tokens.ids)), tokens.ids, tokens.offsets))
    vectors = word_vectors(tokens.words)
    means = np.c_[unit(counts @ vectors), unit(counts @ unit(vectors))]
    return hstack([csr_array(means), _hashed_wording(words)], format="csr")


def _hashed_wording(phrases: list[list[str]]) -> csr_array:
    """(phrases, BUCKETS): the words and the pairs of words, in rows of unit length. Final stops tell nothing."""
    rows = []
    for phrase in phrases:
        words = [word for word in phrase if word not in ".!"]
        terms = [*words, *map(" ".join, pairwise(["<", *words, ">"]))]
        rows.append(sorted({crc32(term.encode()) % BUCKETS for term in terms}))
    sizes = np.array([*map(len, rows)])
    return csr_array(((sizes**-0.5).repeat(sizes), np.concatenate(rows), offsets_of(sizes)), (len(rows), BUCKETS))


@cache
def _model() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
