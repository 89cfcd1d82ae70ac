"""What every model gives."""

from dataclasses import dataclass, replace

import numpy as np

from toplabel_torch.records import Topic

NO_TOPIC = -1


@dataclass(frozen=True)
class Assignments:
    topics: np.ndarray  # (sentences,): a topic's id, or NO_TOPIC
    scores: np.ndarray  # (sentences,): how well each speaks for its topic
    polarity: np.ndarray  # (reviews,): above zero for praise
    expected: np.ndarray  # (sentences,): those that should have a topic, such as opinions and not plain facts
    also: np.ndarray | None = None  # (sentences, a few): the further topics of each, padded with NO_TOPIC

    def renumbered(self, numbers: np.ndarray) -> "Assignments":
        """Topic k becomes `numbers[k]`, which may be NO_TOPIC. A sentence that loses its topic loses the others too."""
        table = np.append(numbers, NO_TOPIC).astype(np.int16)
        topics = table[self.topics]
        also = None if self.also is None else np.where(topics[:, None] == NO_TOPIC, NO_TOPIC, table[self.also])
        return replace(self, topics=topics, also=also)


@dataclass(frozen=True)
class Fitted:
    assignments: Assignments
    topics: list[Topic]
    trace: list[tuple[int, float]]
