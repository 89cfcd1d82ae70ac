"""Keeps the labels of different clusters apart."""

from collections.abc import Sequence

import numpy as np

from toplabel_torch.english.similarity import text_vectors

SAME_POINT = 0.55  # The cosine above which a label starts to repeat another.


def repetition(texts: Sequence[str], taken: Sequence[str]) -> np.ndarray:
    """(texts,): from 0 for one unlike every label already taken, to 1 for a copy."""
    if not (texts and taken):
        return np.zeros(len(texts))
    closest = (text_vectors(texts) @ text_vectors(taken).T).max(1)
    return np.maximum(closest - SAME_POINT, 0) / (1 - SAME_POINT)
