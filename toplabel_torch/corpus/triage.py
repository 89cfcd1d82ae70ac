"""Which reviews to model, and which to set aside as empty, copied or in another language."""

from enum import IntEnum
from hashlib import blake2b
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.corpus.languages import may_be_foreign, other_languages, totals
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens


class Status(IntEnum):
    """`status.name.lower()` is the spelling in the results."""

    OK = 0
    EMPTY = 1
    DUPLICATE = 2
    OTHER_LANGUAGE = 3


def triage(tokens: Tokens, sentences: pa.LargeListArray) -> tuple[np.ndarray, np.ndarray]:
    """Each review's Status (int8), and the row of its first copy. Both arguments have one entry a review.

    Only a review that would be OK can be a DUPLICATE; every other review is its own original.
    """
    empty = totals(tokens, np.array([*map(is_content, tokens.words)], float)) == 0
    status = np.select([_in_other_language(tokens, sentences), empty], [Status.OTHER_LANGUAGE, Status.EMPTY], Status.OK)
    rows = np.arange(len(status))
    original = np.where(status == Status.OK, _first_copies(tokens), rows)
    status[original != rows] = Status.DUPLICATE
    return status.astype(np.int8), original


def _in_other_language(tokens: Tokens, sentences: pa.LargeListArray) -> np.ndarray:
    """Only the doubtful reviews are put together again, so that the corpus is not held twice."""
    foreign = may_be_foreign(tokens)
    texts = pc.binary_join(sentences.filter(foreign), pa.scalar(" ", sentences.type.value_type))
    foreign[foreign.copy()] = other_languages(texts) != ""
    return foreign


def _first_copies(tokens: Tokens) -> np.ndarray:
    """The first row with the same letters and digits in the same order. Digests keep the table small."""
    letters = np.array(["".join(filter(str.isalnum, word)) for word in tokens.words], object)
    first: dict[bytes, int] = {}
    original = np.empty(len(tokens), np.int64)
    for row, (start, end) in enumerate(pairwise(tokens.offsets.tolist())):
        review = "".join(letters[tokens.ids[start:end]])
        original[row] = first.setdefault(blake2b(review.encode(), digest_size=16).digest(), row)
    return original
