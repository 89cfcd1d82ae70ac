"""Stochastic variational inference for JST. The only module that imports Pyro.

The guide has Dirichlets for each document's pi and theta, and a point for phi. A step solves a minibatch's
Dirichlets by coordinate ascent, then moves phi along the ELBO's gradient, scaled so that a full step is EM's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag

from toplabel_torch.errors import SettingsError
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fit_loop import Fitter
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import Priors, count_histogram, minka_update, rows_of, topic_shares
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.jst.randomness import sweep_key, uniform

try:
    import pyro
    from pyro.distributions import Delta, Dirichlet
    from pyro.infer import TraceMeanField_ELBO
except ImportError as error:
    raise SettingsError("Variational inference needs the 'pyro' extra: pip install 'toplabel_torch[pyro]'.") from error

BATCH_TOKENS = 2**13
SWEEPS_AN_EPOCH = 32  # A sweep takes enough minibatch steps for an epoch to last at most this many sweeps.
LOCAL_STEPS = 8
DELAY, FORGETTING_RATE = 3, 0.6  # The learning rate of sweep s is (s + DELAY) ** -FORGETTING_RATE.
ALPHA_BATCHES = 8
# These keep pi * theta * phi above zero and clear of float32's denormals, which processors handle slowly.
LOG_SHARE_FLOOR, PHI_FLOOR = -20.0, 1e-19


@dataclass(frozen=True)
class Batch:
    """Some of a corpus's documents, with their priors."""

    ids: Tensor  # (documents,): their places in the corpus
    corpus_size: int
    documents: Documents
    priors: Priors

    @cached_property
    def owners(self) -> Tensor:
        return self.documents.owners()

    def plate(self) -> pyro.plate:
        return pyro.plate("documents", self.corpus_size, subsample=self.ids)

    def concentrations(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        """Of pi (documents, sentiments) and theta (documents, sentiments, topics), given n[d,l,z]."""
        by_sentiment = (self.priors.n_sentiments, -1)
        return (
            counts.unflatten(1, by_sentiment).sum(2) + self.priors.gamma,
            (counts + self.priors.alpha).unflatten(1, by_sentiment),
        )


def model(batch: Batch, *_: Tensor) -> None:
    """JST, with each token's sentiment and topic summed out."""
    priors, documents = batch.priors, batch.documents
    with pyro.plate("topics", priors.n_topics):
        phi = pyro.sample("phi", phi_prior(priors.beta))
    with batch.plate():
        pi = pyro.sample("pi", Dirichlet(priors.gamma, validate_args=False))
        alpha = priors.alpha.unflatten(1, (priors.n_sentiments, -1))
        theta = pyro.sample("theta", Dirichlet(alpha, validate_args=False).to_event(1))
        # Unlike those of indexing, an embedding's gradients add up in the same order on every run.
        by_topic = embedding(batch.owners, _joint(pi, theta)) * embedding(documents.words, phi.T)
        pyro.factor("words", torch.segment_reduce(by_topic.sum(1).log(), "sum", offsets=documents.offsets))


def guide(batch: Batch, phi: Tensor, counts: Tensor) -> None:
    """`phi` is (words, topics), and `counts` (documents, topics) is what the Dirichlets add to their priors."""
    with pyro.plate("topics", batch.priors.n_topics):
        pyro.sample("phi", Delta(phi.T, event_dim=1, validate_args=False))
    with batch.plate():
        pi, theta = batch.concentrations(counts)
        pyro.sample("pi", AveragedDirichlet(pi, validate_args=False))
        pyro.sample("theta", AveragedDirichlet(theta, validate_args=False).to_event(1))


def phi_prior(beta: Tensor) -> Dirichlet:
    """Adding one makes the MAP estimate equal Eq. 1, counts + beta. With beta below one there is no mode."""
    return Dirichlet(beta.T + 1, validate_args=False)


class AveragedDirichlet(Dirichlet):
    """Its every draw is exp E[log x].

    Summing the assignments out at that point gives the mean-field bound under their best distribution,
    exactly. Real draws from such small concentrations are too noisy to learn from.
    """

    def rsample(self, sample_shape: object = ()) -> Tensor:
        return _geometric_mean(self.concentration)


def elbo(batch: Batch, phi: Tensor, counts: Tensor) -> Tensor:
    """The whole corpus's bound, as estimated from the batch."""
    return -TraceMeanField_ELBO(max_plate_nesting=1).differentiable_loss(model, guide, batch, phi, counts)


def local_counts(batch: Batch, phi: Tensor, steps: int = LOCAL_STEPS) -> Tensor:
    """The guide's `counts`, by coordinate ascent on the ELBO. Each update has a closed form."""
    documents, priors = batch.documents, batch.priors
    words, token_phi = documents.words.long(), embedding(documents.words, phi)
    counts = phi.new_zeros(len(documents), priors.n_topics)
    # Start from the prior's mean. Its geometric mean is near zero for a small alpha, whose topic would go unused.
    weights = topic_shares(counts, priors.alpha, priors.gamma)
    for _ in range(steps):
        inverse = 1 / (embedding(batch.owners, weights) * token_phi).sum(1)
        counts = weights * embedding_bag(words, phi, documents.offsets[:-1], mode="sum", per_sample_weights=inverse)
        weights = _joint(*map(_geometric_mean, batch.concentrations(counts)))
    return counts


def _geometric_mean(concentration: Tensor) -> Tensor:
    expected_log = concentration.digamma() - concentration.sum(-1, keepdim=True).digamma()
    return expected_log.clamp_min(LOG_SHARE_FLOOR).exp()


def _joint(pi: Tensor, theta: Tensor) -> Tensor:
    return (pi[:, :, None] * theta).flatten(1)


class Variational(Fitter):
    """The corpus stays where it is, and each minibatch is copied to the device."""

    def __init__(
        self, documents: Documents, priors: Priors, backend: Backend, seed: int, group: ProcessGroup = ALONE
    ) -> None:
        if group.size > 1:
            raise SettingsError("Variational inference runs in one process.")
        super().__init__(priors, backend, seed)
        self.documents, self.priors = documents, priors
        self.weights = self.beta.clone()  # (words, topics): expected counts + beta
        # Every step updates the whole of phi, so a batch has at least as many tokens as the vocabulary has words.
        self.n_batches = min(max(len(documents.words) // max(BATCH_TOKENS, len(self.beta)), 1), len(documents))
        generator = torch.Generator().manual_seed(sweep_key(seed, 0).document)
        self.order = torch.randperm(len(documents), generator=generator).to(documents.offsets.device)

    def start_at_random(self, word_labels: Tensor | None = None) -> Self:
        return self._start(lambda batch, _: self._random_topics(batch.documents, batch.ids, word_labels))

    def start_from(self, topics: Tensor) -> Self:
        return self._start(lambda _, tokens: topics[tokens.to(topics.device)].to(self.device))

    def _start(self, topics_of: Callable[[Batch, Tensor], Tensor]) -> Self:
        counts = torch.zeros_like(self.beta, dtype=torch.int64)
        for batch, tokens in map(self._batch, range(self.n_batches)):
            cells = batch.documents.words.long() * self.priors.n_topics + topics_of(batch, tokens)
            counts.view(-1).scatter_add_(0, cells, torch.ones_like(cells))
        self.weights = (counts + self.beta) * (self.beta > 0)
        return self

    def state(self) -> dict[str, Tensor]:
        return super().state() | {"weights": self.weights.cpu()}

    def restore(self, state: dict[str, Tensor]) -> Self:
        self.weights = state["weights"].to(self.device)
        return super().restore(state)

    def _batch(self, number: int) -> tuple[Batch, Tensor]:
        """The batches repeat after `n_batches`."""
        return self._gather(self.order[number % self.n_batches :: self.n_batches])

    def _gather(self, ids: Tensor) -> tuple[Batch, Tensor]:
        """Also gives the places of the batch's tokens in the corpus."""
        documents, tokens = self.documents.select(ids)
        alpha = self.alpha if self.alpha_is_shared else self.priors.alpha[ids]
        priors = Priors(alpha.to(self.device), rows_of(self.priors.gamma, ids).to(self.device), self.beta)
        return Batch(ids.to(self.device), len(self.documents), documents.to(self.device), priors), tokens

    def phi(self) -> Tensor:
        return self.weights / self.weights.sum(0).clamp_min(1e-30)

    def _floored_phi(self) -> Tensor:
        return self.phi().clamp_min(PHI_FLOOR)

    def _e_step(self, n_batches: int) -> Iterator[tuple[Batch, Tensor]]:
        """The first batches, each with its documents' expected counts."""
        phi = self._floored_phi()
        for batch, _ in map(self._batch, range(min(n_batches, self.n_batches))):
            yield batch, local_counts(batch, phi)

    @torch.enable_grad()
    def step(self, batch: Batch, rate: float) -> None:
        phi = self._floored_phi()
        counts = local_counts(batch, phi)
        (gradient,) = torch.autograd.grad(elbo(batch, phi.requires_grad_(), counts), phi)
        # phi times its gradient is the corpus's expected counts + beta: the natural gradient's target.
        self.weights = self.weights.lerp(phi.detach() * gradient * (self.beta > 0), rate)

    def sweep(self) -> None:
        steps = ceil(self.n_batches / SWEEPS_AN_EPOCH)
        kept = 1 - (self.sweeps + DELAY) ** -FORGETTING_RATE
        for number in range(self.sweeps * steps, (self.sweeps + 1) * steps):
            self.step(self._batch(number)[0], 1 - kept ** (1 / steps))
        self.sweeps += 1

    def estimate_alpha(self) -> Tensor:
        """Minka's update, on the expected counts of a sample of documents, rounded at random."""
        counts = torch.cat([counts for _, counts in self._e_step(ALPHA_BATCHES)])
        rows, columns = (torch.arange(size, device=self.device) for size in counts.shape)
        by_topic = (counts + uniform(rows[:, None], columns, sweep_key(self.seed, self.sweeps))).floor()
        by_sentiment = by_topic.unflatten(1, (self.priors.n_sentiments, -1)).sum(2)
        longest = int(by_sentiment.max())
        return minka_update(self.alpha, count_histogram(by_topic, longest), count_histogram(by_sentiment, longest))

    def log_likelihood(self) -> float:
        """The lower bound on log p(words | phi) a token, over a fixed sample of documents."""
        # The sample spans all minibatches, because phi fits the most recent ones best.
        (batch, _), phi = self._gather(self.order[: len(self.order) // self.n_batches]), self._floored_phi()
        bound = elbo(batch, phi, local_counts(batch, phi)) - phi_prior(self.beta).log_prob(phi.T).sum()
        return float(bound) * len(batch.ids) / batch.corpus_size / max(len(batch.documents.words), 1)

    def fit(self) -> Fit:
        shares = torch.empty(len(self.documents), self.priors.n_topics)
        for batch, counts in self._e_step(self.n_batches):
            shares[batch.ids.cpu()] = topic_shares(counts, batch.priors.alpha, batch.priors.gamma).cpu()
        return Fit(self.model(), shares, None, self.trace)
