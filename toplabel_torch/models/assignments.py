"""What every model gives."""

from dataclasses import dataclass

import numpy as np

from toplabel_torch.records import Topic

NO_TOPIC = -1


@dataclass(frozen=True)
class Assignments:
    topics: np.ndarray  # (sentences,): a topic's id, or NO_TOPIC
    scores: np.ndarray  # (sentences,): how well each speaks for its topic
    polarity: np.ndarray  # (reviews,): above zero for praise
    expected: np.ndarray  # (sentences,): those that should have a topic, such as opinions and not plain facts


@dataclass(frozen=True)
class Fitted:
    assignments: Assignments
    topics: list[Topic]
    trace: list[tuple[int, float]]
