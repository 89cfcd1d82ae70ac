"""What every model gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.records import Topic
from toplabel_torch.settings import Settings

NO_TOPIC = -1


@dataclass(frozen=True)
class Filing:
    topics: np.ndarray  # (sentences,): a topic's id, or NO_TOPIC
    polarity: np.ndarray  # (reviews,): above zero for praise
    expected: np.ndarray  # (sentences,): those that should have a topic, such as opinions and not plain facts


class Filer(Protocol):
    def file(self, corpus: Corpus, settings: Settings) -> Filing:
        """Put new reviews under the fitted topics."""


@dataclass(frozen=True)
class Fitted:
    filer: Filer
    filing: Filing
    topics: list[Topic]
    trace: list[tuple[int, float]]
