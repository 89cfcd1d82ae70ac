"""A fitted JST, whichever way it was inferred."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class Model:
    """All that is needed to infer new documents' topics. The tensors are on the CPU."""

    phi: Tensor  # (words, topics): Eq. 1, each column sums to one
    alpha: Tensor  # (1, topics)
    gamma: Tensor  # (1, sentiments)

    @property
    def n_topics(self) -> int:
        return self.phi.shape[1]

    @property
    def n_sentiments(self) -> int:
        return self.gamma.shape[1]


@dataclass(frozen=True)
class Fit:
    """A model, with the topics of its training documents."""

    model: Model
    shares: Tensor  # (documents, topics): the document-topic distribution, p(l, z | d)
    topics: Tensor | None  # (tokens,): the last Gibbs sample; None for variational inference
    trace: list[tuple[int, float]]  # (sweep, log likelihood a token)
