"""Which reviews to model, and which to set aside as empty, copied or in another language."""

from enum import IntEnum
from hashlib import blake2b
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from toplabel_torch.batching import spans
from toplabel_torch.corpus.languages import ENGLISH, foreignness, words_in_other_script
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens, is_word

_CHUNK_TOKENS = 1 << 20


class Status(IntEnum):
    """`status.name.lower()` is the spelling in the results."""

    OK = 0
    EMPTY = 1
    DUPLICATE = 2
    OTHER_LANGUAGE = 3


def triage(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Each review's Status (int8), and the row of its first copy. `tokens` has one span a review.

    Only a review that would be OK can be a DUPLICATE; every other review is its own original.
    """
    content, *language = _totals(tokens, np.array([_evidence(word) for word in tokens.words]).reshape(-1, 6))
    status = np.select([_is_foreign(*language), content == 0], [Status.OTHER_LANGUAGE, Status.EMPTY], Status.OK)
    rows = np.arange(len(status))
    original = np.where(status == Status.OK, _first_copies(tokens), rows)
    status[original != rows] = Status.DUPLICATE
    return status.astype(np.int8), original


def _evidence(word: str) -> tuple[float, ...]:
    """Whether a token is content, then its share of each argument of `_is_foreign`."""
    content, foreign, script = is_content(word), foreignness(word), words_in_other_script(word)
    latin = not script and any(map(str.isalpha, word))
    return content, latin, word in ENGLISH, foreign, foreign == 1, script


def _is_foreign(
    latin: np.ndarray, english: np.ndarray, foreign: np.ndarray, certain: np.ndarray, script: np.ndarray
) -> np.ndarray:
    """Hints alone never decide, and a review that is half English is kept."""
    enough = (foreign >= np.minimum(2, latin)) & (foreign >= 0.1 * latin)
    return (script > latin / 2) & (script > 2 * english) | (certain > 0) & enough & (foreign > 2 * english)


def _totals(tokens: Tokens, values: np.ndarray) -> np.ndarray:
    """Sum (words, features) over each review's tokens, giving (features, reviews)."""
    totals = []
    for start, end in spans(np.diff(tokens.offsets), _CHUNK_TOKENS):
        offsets = tokens.offsets[start : end + 1]
        ids = tokens.ids[offsets[0] : offsets[-1]]
        counts = csr_array((np.ones(len(ids)), ids, offsets - offsets[0]), (end - start, len(values)))
        totals.append(counts @ values)
    return np.concatenate(totals).T


def _first_copies(tokens: Tokens) -> np.ndarray:
    """The first row with the same words in the same order. Digests keep the table small."""
    spellings: dict[str, int] = {}
    keys = np.array(
        [-1 if not is_word(w) else spellings.setdefault(w.replace("'", ""), i) for i, w in enumerate(tokens.words)],
        np.int32,
    )
    first: dict[bytes, int] = {}
    original = np.empty(len(tokens.offsets) - 1, np.int64)
    for row, (start, end) in enumerate(pairwise(tokens.offsets.tolist())):
        review = keys.take(tokens.ids[start:end])
        original[row] = first.setdefault(blake2b(review[review >= 0].data, digest_size=16).digest(), row)
    return original
