"""Texts as vectors, for comparing their meanings."""

from collections.abc import Iterable

import numpy as np

from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.resources.vectors import unit, word_vectors


def text_vectors(texts: Iterable[str]) -> np.ndarray:
    """(texts, width), at unit length. Capitals, marks and the spelling of contractions make no difference."""
    return unit(word_vectors([" ".join(filter(is_word, norms(text))) for text in texts]))
