"""Whose words a phrase sounds like: a logistic regression on word vectors, fitted by training/voices.py."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from scipy.special import softmax

from toplabel_torch.english.tokens import Tokens, norms
from toplabel_torch.resources.vectors import unit, word_vectors

WEIGHTS = Path(__file__).parents[1] / "data" / "voices.safetensors"


class Voice(IntEnum):
    CUSTOMER = 0
    SITE = 1
    REPLY = 2


def voices(phrases: Sequence[str]) -> np.ndarray:
    """(phrases, voices): probabilities."""
    if not phrases:
        return np.empty((0, len(Voice)))
    return softmax(features(phrases) @ _model()["weights"] + _model()["bias"], axis=1)


def features(phrases: Sequence[str]) -> np.ndarray:
    """The usual mean vector, and one in which "your", "we" and ":" weigh as much as any other word."""
    tokens = Tokens.of([norms(phrase) or ["."] for phrase in phrases])
    counts = csr_array((np.ones(len(tokens.ids)), tokens.ids, tokens.offsets))
    vectors = word_vectors(tokens.words)
    return np.c_[unit(counts @ vectors), unit(counts @ unit(vectors))]


@cache
def _model() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
