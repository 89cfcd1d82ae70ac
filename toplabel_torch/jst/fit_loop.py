"""The fit loop that Gibbs sampling and variational inference share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit, Model
from toplabel_torch.jst.priors import NO_LABEL, Priors
from toplabel_torch.jst.randomness import sweep_key, uniform

TRACE_EVERY = 25


class Fitter(ABC):
    """The state of a fit. Call `start_at_random`, `start_from` or `restore`, and then `run`."""

    def __init__(self, priors: Priors, backend: Backend, seed: int) -> None:
        self.device, self.seed = backend.device, seed
        self.alpha, self.gamma = (p.mean(0, keepdim=True).to(self.device) for p in (priors.alpha, priors.gamma))
        self.alpha_is_shared = len(priors.alpha) == 1
        self.beta = priors.beta.to(self.device).contiguous()
        self.sweeps = 0
        self.trace: list[tuple[int, float]] = []  # (sweep, log likelihood a token)

    def run(self, sweeps: int, alpha_every: int = 0, on_sweep: Callable[[Self], None] | None = None) -> Self:
        """Go on until `sweeps` are done in all. A shared alpha is re-estimated every `alpha_every`."""
        while self.sweeps < sweeps:
            self.sweep()
            if alpha_every and self.alpha_is_shared and self.sweeps % alpha_every == 0:
                self.set_alpha(self.estimate_alpha())
            if self.sweeps % TRACE_EVERY == 0 or self.sweeps in (1, sweeps):
                self.trace.append((self.sweeps, self.log_likelihood()))
            if on_sweep:
                on_sweep(self)
        return self

    def set_alpha(self, alpha: Tensor) -> None:
        self.alpha = alpha.to(self.device)

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs to go on as if the fit had never stopped. A subclass adds its own."""
        trace = torch.tensor(self.trace, dtype=torch.float64)
        return {"alpha": self.alpha.cpu(), "sweeps": torch.tensor(self.sweeps), "trace": trace}

    def restore(self, state: dict[str, Tensor]) -> Self:
        self.sweeps = int(state["sweeps"])
        self.trace = [(int(sweep), value) for sweep, value in state["trace"].tolist()]
        if self.alpha_is_shared:
            self.set_alpha(state["alpha"])
        return self

    def model(self) -> Model:
        return Model(self.phi().cpu(), self.alpha.cpu(), self.gamma.cpu())

    def _random_topics(self, documents: Documents, streams: Tensor, word_labels: Tensor | None) -> Tensor:
        """(tokens,) int16. A lexicon word starts in its own sentiment, so that the sentiments keep their meaning."""
        n_topics = self.alpha.shape[1]
        draws = uniform(streams[documents.owners()], documents.positions(), sweep_key(self.seed, 0))
        topics = (draws * n_topics).short()
        if word_labels is None:
            return topics
        labels, per_sentiment = word_labels.to(topics)[documents.words], n_topics // self.gamma.shape[1]
        return torch.where(labels == NO_LABEL, topics, labels * per_sentiment + topics % per_sentiment)

    @abstractmethod
    def start_at_random(self, word_labels: Tensor | None = None) -> Self:
        """`word_labels` (words,) holds each lexicon word's sentiment, and NO_LABEL for the other words."""

    @abstractmethod
    def start_from(self, topics: Tensor) -> Self:
        """`topics` holds one for each token."""

    @abstractmethod
    def sweep(self) -> None:
        """One iteration, which it counts in `sweeps`."""

    @abstractmethod
    def estimate_alpha(self) -> Tensor:
        """(1, topics): Minka's fixed-point estimate, from the documents' present topic counts."""

    @abstractmethod
    def log_likelihood(self) -> float:
        """The figure that the trace records, averaged over tokens."""

    @abstractmethod
    def phi(self) -> Tensor:
        """(words, topics): Eq. 1."""

    @abstractmethod
    def fit(self) -> Fit:
        """The model, with each document's topic distribution."""
