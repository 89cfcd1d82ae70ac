"""A corpus's distinct clauses, in an order that depends only on their text.

The model works on these. So a repeated clause is judged once, any prefix is a fair sample, and re-sorting the file
changes nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from toplabel_torch.batching import map_chunks
from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.english.tokens import Tokens

UNUSED = -1
FULL_VOICE = 20  # A review with more clauses than this shares this much weight among them.
MIN_VOICES = 2.5  # The weight that a subject or a topic needs: three clauses, or seven copies of one.


@dataclass(frozen=True)
class Clauses:
    corpus: Corpus
    firsts: np.ndarray  # (clauses,): the first sentence that has each one's text
    of_sentence: np.ndarray  # (sentences,): each one's clause, or UNUSED

    @classmethod
    def of(cls, corpus: Corpus) -> "Clauses":
        used = np.flatnonzero(corpus.usable & (np.diff(corpus.tokens.offsets) > 0))
        digests = np.concatenate(map_chunks(lambda texts, _: _digests(texts), corpus.texts))[used]
        _, firsts, clauses = np.unique(digests, return_index=True, return_inverse=True)
        of_sentence = np.full(len(corpus.rows), UNUSED, np.int32)
        of_sentence[used] = clauses
        return cls(corpus, used[firsts], of_sentence)

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def used(self) -> np.ndarray:
        """The sentences that have a clause."""
        return np.flatnonzero(self.of_sentence != UNUSED)

    @cached_property
    def weights(self) -> np.ndarray:
        """(clauses,): how much each may shape the topics. Neither repeats nor one long review can swamp the rest."""
        rows = self.corpus.rows[self.used]
        voices = np.bincount(self.of_sentence[self.used], np.minimum(1, FULL_VOICE / np.bincount(rows)[rows]))
        return np.minimum(voices, np.sqrt(voices)).astype(np.float32)

    @cached_property
    def headings(self) -> np.ndarray:
        """(clauses, 2): the share of each one's uses that stand under a heading of praise, and of complaint."""
        own, signs = self.of_sentence[self.used], self.corpus.headings[self.used]
        shares = [np.bincount(own, np.sign(signs) == sign) / np.bincount(own) for sign in (1, -1)]
        return np.column_stack(shares).astype(np.float32)

    def tokens(self, chosen: np.ndarray | slice) -> Tokens:
        return self.corpus.tokens.select(self.firsts[chosen])

    def texts(self, chosen: np.ndarray | slice) -> list[str]:
        return self.corpus.texts.take(self.firsts[chosen]).to_pylist()


def _digests(texts: pa.Array) -> np.ndarray:
    return pd.util.hash_array(texts.to_numpy(zero_copy_only=False), categorize=False)
