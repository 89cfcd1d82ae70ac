"""Which reviews to model, and which to set aside as empty, copied or in another language."""

from enum import IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.corpus.copies import originals
from toplabel_torch.corpus.languages import may_be_foreign, other_languages, totals
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens


class Status(IntEnum):
    """`status.name.lower()` is the spelling in the results."""

    OK = 0
    EMPTY = 1
    DUPLICATE = 2
    OTHER_LANGUAGE = 3


def triage(tokens: Tokens, sentences: pa.LargeListArray, details: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each review's `status` (int8), the row of its `original`, and its `language`, which is "" for English.

    Each argument has one entry a review. Only a review that would be OK can be a DUPLICATE.
    """
    empty = totals(tokens, np.array([*map(is_content, tokens.words)], float)) == 0
    language = _languages(tokens, sentences)
    status = np.select([language != "", empty], [Status.OTHER_LANGUAGE, Status.EMPTY], Status.OK)
    original = originals(tokens, details, status == Status.OK)
    status[original != np.arange(len(status))] = Status.DUPLICATE
    return {"status": status.astype(np.int8), "original": original, "language": language}


def _languages(tokens: Tokens, sentences: pa.LargeListArray) -> np.ndarray:
    """Only the doubtful reviews are put together again, so that the corpus is not held twice."""
    doubtful, names = may_be_foreign(tokens), np.full(len(tokens), "", object)
    texts = pc.binary_join(sentences.filter(doubtful), pa.scalar(" ", sentences.type.value_type))
    names[doubtful] = other_languages(texts)
    return names
