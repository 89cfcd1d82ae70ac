"""The plain objects that labelers take and return. A labeler never sees a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from toplabel_torch.settings import Settings

SIGNS = {"positive": 1, "negative": -1, "neutral": 0}
SENTIMENTS = tuple(SIGNS)


@dataclass(frozen=True)
class Sentence:
    """`score` orders the list that holds the sentence; higher is better."""

    id: int
    text: str
    score: float = 0.0


@dataclass(frozen=True)
class Cluster:
    """Sentences about one thing. In a conversation they are its turns, in order."""

    id: int | str
    sentences: tuple[Sentence, ...]
    conversation: bool = False


@dataclass(frozen=True, kw_only=True)
class Topic(Cluster):
    """A cluster with a model's view of it. `sentences` is a shortlist of members, the best label first."""

    id: int = field(kw_only=False)
    sentiment: str
    words: dict[str, float]  # The top words, best first, each with its phi.
    coherence: float  # The mean NPMI of the pairs of its top ten words.
    relevant: tuple[Sentence, ...]  # The best of the corpus by Barawi's Eq. 2.
    covering: tuple[Sentence, ...]  # The best of the corpus by Eq. 5.
    subject: str | None = None  # Its name, which the default model gives and the paper's does not.
    general: bool = False  # Whether it gathers overall verdicts, such as "Great product".


@dataclass(frozen=True)
class Label:
    """`sources` are sentence ids, the main one first. `kind` is "quoted", "fused" or "phrase"."""

    text: str
    sources: tuple[int, ...] = ()
    kind: str = "phrase"
    fit: float | None = None  # In a run: its mean cosine to its topic's members.

    @classmethod
    def quoting(cls, sentence: Sentence) -> "Label":
        return cls(sentence.text, (sentence.id,), "quoted")


# Clusters come together, so that a label can set its own apart. Each gets its labels, best first.
Labeler: TypeAlias = Callable[[Sequence[Cluster], "Settings"], list[list[Label]]]
