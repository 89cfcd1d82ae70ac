"""Stochastic variational inference for JST. The only module that imports Pyro.

The guide has Dirichlets for each document's pi and theta, and a point for phi. A step solves a minibatch's
Dirichlets by coordinate ascent, then moves phi along the ELBO's gradient, scaled so that a full step is EM's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import torch
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag

from toplabel_torch.errors import SettingsError
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.gibbs import TRACE_EVERY
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit, Model
from toplabel_torch.jst.priors import NO_LABEL, Priors, count_histogram, minka_update, rows_of, topic_shares
from toplabel_torch.jst.randomness import sweep_key, uniform

try:
    import pyro
    from pyro.distributions import Delta, Dirichlet
    from pyro.infer import TraceMeanField_ELBO
except ImportError as error:
    raise SettingsError("Variational inference needs the 'pyro' extra: pip install 'toplabel_torch[pyro]'.") from error

BATCH_TOKENS = 2**13
SWEEPS_A_PASS = 32  # At most: a sweep is one step, or as many as it takes to keep this pace.
LOCAL_STEPS = 8
DELAY, FORGETTING = 3, 0.6  # Sweep s replaces (s + DELAY) ** -FORGETTING of what is known about phi.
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
    """The added one puts the mode at Eq. 1, counts + beta, where a beta below one would leave no mode."""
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
    # The prior's mean: its geometric mean would shut out a topic with a small alpha before any word is read.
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


class Variational:
    """The fit's state. `start` it, then `run` it. The corpus stays where it is, and minibatches visit the device."""

    def __init__(self, documents: Documents, priors: Priors, backend: Backend, seed: int) -> None:
        self.documents, self.priors, self.device, self.seed = documents, priors, backend.device, seed
        self.alpha, self.gamma = (p.mean(0, keepdim=True).to(self.device) for p in (priors.alpha, priors.gamma))
        self.alpha_is_shared = len(priors.alpha) == 1
        self.beta = priors.beta.to(self.device).contiguous()
        self.weights = self.beta.clone()  # (words, topics): expected counts + beta
        # A step also touches every word's row, which a batch smaller than the vocabulary would not repay.
        self.n_batches = min(max(len(documents.words) // max(BATCH_TOKENS, len(self.beta)), 1), len(documents))
        generator = torch.Generator().manual_seed(sweep_key(seed, 0).document)
        self.order = torch.randperm(len(documents), generator=generator).to(documents.offsets.device)
        self.sweeps = 0
        self.trace: list[tuple[int, float]] = []

    def start_at_random(self, word_labels: Tensor | None = None) -> "Variational":
        """Any topic for each token, but a lexicon word begins in its own sentiment, or the labels drift."""
        n_topics, key = self.priors.n_topics, sweep_key(self.seed, 0)
        per_sentiment = n_topics // self.priors.n_sentiments

        def draw(batch: Batch, _: Tensor) -> Tensor:
            topics = (uniform(batch.ids[batch.owners], batch.documents.positions(), key) * n_topics).long()
            if word_labels is None:
                return topics
            labels = word_labels.to(topics)[batch.documents.words]
            return torch.where(labels == NO_LABEL, topics, labels * per_sentiment + topics % per_sentiment)

        return self._start(draw)

    def start_from(self, topics: Tensor) -> "Variational":
        """`topics` holds one for each token."""
        return self._start(lambda _, tokens: topics[tokens.to(topics.device)].to(self.device))

    def _start(self, topics_of: Callable[[Batch, Tensor], Tensor]) -> "Variational":
        counts = torch.zeros_like(self.beta, dtype=torch.int64)
        for batch, tokens in map(self._batch, range(self.n_batches)):
            cells = batch.documents.words.long() * self.priors.n_topics + topics_of(batch, tokens)
            counts.view(-1).scatter_add_(0, cells, torch.ones_like(cells))
        self.weights = (counts + self.beta) * (self.beta > 0)
        return self

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs to go on as if the fit had never stopped."""
        return {
            "weights": self.weights.cpu(),
            "alpha": self.alpha.cpu(),
            "sweeps": torch.tensor(self.sweeps),
            "trace": torch.tensor(self.trace, dtype=torch.float64),
        }

    def restore(self, state: dict[str, Tensor]) -> "Variational":
        self.weights, self.alpha = state["weights"].to(self.device), state["alpha"].to(self.device)
        self.sweeps = int(state["sweeps"])
        self.trace = [(int(sweep), value) for sweep, value in state["trace"].tolist()]
        return self

    def _batch(self, number: int) -> tuple[Batch, Tensor]:
        """The batches repeat after `n_batches`."""
        return self._gather(self.order[number % self.n_batches :: self.n_batches])

    def _gather(self, ids: Tensor) -> tuple[Batch, Tensor]:
        """Also gives the places of the batch's tokens in the corpus."""
        documents, tokens = self.documents.select(ids)
        alpha = self.alpha if self.alpha_is_shared else self.priors.alpha[ids]
        priors = Priors(alpha.to(self.device), rows_of(self.priors.gamma, ids).to(self.device), self.beta)
        return Batch(ids.to(self.device), len(self.documents), documents.to(self.device), priors), tokens

    def _phi(self, floor: float = PHI_FLOOR) -> Tensor:
        return (self.weights / self.weights.sum(0).clamp_min(1e-30)).clamp_min(floor)

    def _solved(self, n_batches: int) -> Iterator[tuple[Batch, Tensor]]:
        """The first batches, each with its documents' expected counts."""
        phi = self._phi()
        for batch, _ in map(self._batch, range(min(n_batches, self.n_batches))):
            yield batch, local_counts(batch, phi)

    @torch.enable_grad()
    def step(self, batch: Batch, rate: float) -> None:
        phi = self._phi()
        counts = local_counts(batch, phi)
        (gradient,) = torch.autograd.grad(elbo(batch, phi.requires_grad_(), counts), phi)
        # phi times its gradient is the corpus's expected counts + beta: the natural gradient's target.
        self.weights = self.weights.lerp(phi.detach() * gradient * (self.beta > 0), rate)

    def sweep(self) -> None:
        steps = ceil(self.n_batches / SWEEPS_A_PASS)
        kept = 1 - (self.sweeps + DELAY) ** -FORGETTING
        for number in range(self.sweeps * steps, (self.sweeps + 1) * steps):
            self.step(self._batch(number)[0], 1 - kept ** (1 / steps))
        self.sweeps += 1

    def run(
        self, sweeps: int, alpha_every: int = 0, on_sweep: Callable[["Variational"], None] | None = None
    ) -> "Variational":
        """Go on until `sweeps` are done in all. A shared alpha is re-estimated every `alpha_every`."""
        while self.sweeps < sweeps:
            self.sweep()
            if alpha_every and self.alpha_is_shared and self.sweeps % alpha_every == 0:
                self.update_alpha()
            if self.sweeps % TRACE_EVERY == 0 or self.sweeps in (1, sweeps):
                self.trace.append((self.sweeps, self.log_likelihood()))
            if on_sweep:
                on_sweep(self)
        return self

    def update_alpha(self) -> None:
        """Minka's update, on the expected counts of a sample of documents, rounded at random."""
        counts = torch.cat([counts for _, counts in self._solved(ALPHA_BATCHES)])
        rows, columns = (torch.arange(size, device=self.device) for size in counts.shape)
        by_topic = (counts + uniform(rows[:, None], columns, sweep_key(self.seed, self.sweeps))).floor()
        by_sentiment = by_topic.unflatten(1, (self.priors.n_sentiments, -1)).sum(2)
        longest = int(by_sentiment.max())
        self.alpha = minka_update(
            self.alpha, count_histogram(by_topic, longest), count_histogram(by_sentiment, longest)
        )

    def log_likelihood(self) -> float:
        """The lower bound on log p(words | phi) a token, over a fixed sample of documents."""
        # The sample draws evenly on all batches, since phi favours the latest.
        (batch, _), phi = self._gather(self.order[: len(self.order) // self.n_batches]), self._phi()
        bound = elbo(batch, phi, local_counts(batch, phi)) - phi_prior(self.beta).log_prob(phi.T).sum()
        return float(bound) * len(batch.ids) / batch.corpus_size / max(len(batch.documents.words), 1)

    def model(self) -> Model:
        return Model(self._phi(floor=0).cpu(), self.alpha.cpu(), self.gamma.cpu())

    def fit(self) -> Fit:
        shares = torch.empty(len(self.documents), self.priors.n_topics)
        for batch, counts in self._solved(self.n_batches):
            shares[batch.ids.cpu()] = topic_shares(counts, batch.priors.alpha, batch.priors.gamma).cpu()
        return Fit(self.model(), shares, None, self.trace)
