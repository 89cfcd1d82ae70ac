"""Candidate n-grams and their three features (Mehdad et al. 2013, section 2.1)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from toplabel_torch.labelers.mehdad.passages import Passage, Stems

MAX_WORDS = 5
FEATURES = ("tfidf", "first_position", "length")

# Each n-gram's occurrences in a document, as (passage, start), in order.
Candidates = dict[Stems, list[tuple[int, int]]]


def candidates(document: Sequence[Passage]) -> Candidates:
    """The n-grams that start and end with a content word. None crosses a mark, or stutters."""
    found: Candidates = {}
    for place, (_, _, stems, content) in enumerate(document):
        for start in (at for at, counts in enumerate(content) if counts):
            for last in range(start, min(start + MAX_WORDS, len(stems))):
                if not stems[last] or stems[last] in stems[start:last]:
                    break
                if content[last]:
                    found.setdefault(stems[start : last + 1], []).append((place, start))
    return found


def features(documents: Sequence[Sequence[Passage]], pools: Sequence[Candidates]) -> list[np.ndarray]:
    """(candidates, FEATURES) for each document. The documents are each other's background for IDF."""
    frequency = Counter(stems for pool in pools for stems in pool)
    tables = []
    for document, pool in zip(documents, pools, strict=True):
        offsets = np.cumsum([0, *(len(passage.words) for passage in document)]).tolist()
        rows = [(len(at), frequency[stems], offsets[at[0][0]] + at[0][1], len(stems)) for stems, at in pool.items()]
        count, spread, first, length = np.array(rows, float).reshape(-1, 4).T
        tfidf = count * np.log((len(documents) + 1) / spread)
        # As shares of the document's best and of its length, the features carry from an article to a short chat.
        tables.append(np.column_stack([tfidf / tfidf.max(initial=0), first / offsets[-1], length]))
    return tables
