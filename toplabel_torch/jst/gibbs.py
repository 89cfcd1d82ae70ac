"""Blocked Gibbs sampling for JST (Lin and He 2009; Barawi et al., section 3.1).

A sweep draws phi from its Dirichlet conditional. Given phi the documents are independent, so they are
resampled in parallel with theta and pi integrated out. For fixed priors this is exact.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.kernels import Backend, Shard
from toplabel_torch.jst.model import Fit, Model
from toplabel_torch.jst.priors import NO_LABEL, Priors, count_histogram, minka_update, topic_shares
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.jst.randomness import sweep_key, uniform
from toplabel_torch.jst.shards import Shards

TRACE_EVERY = 25


class Chain:
    """The sampler's state. `start` it, then `run` it."""

    def __init__(
        self, documents: Documents, priors: Priors, backend: Backend, seed: int,
        device_bytes: int | None = None, group: ProcessGroup = ALONE,
    ) -> None:  # fmt: skip
        """In a process group, each process holds its own run of the documents, in the order of their ranks."""
        self.kernel, self.seed, self.group = backend.kernel, seed, group
        sizes = torch.zeros(group.size, 3, dtype=torch.int64)
        sizes[group.rank] = torch.tensor([len(documents), len(documents.words), int(documents.lengths.max())])
        group.all_reduce(sizes)
        streams = torch.arange(len(documents)) + sizes[: group.rank, 0].sum()
        self.shards = Shards(documents, priors, streams, backend.device, device_bytes)
        self.alpha, self.gamma = (p.mean(0, keepdim=True).to(backend.device) for p in (priors.alpha, priors.gamma))
        self.alpha_is_shared = len(priors.alpha) == 1
        self.beta = priors.beta.to(backend.device).contiguous()
        self.n_tokens, self.longest = int(sizes[:, 1].sum()), int(sizes[:, 2].max())
        self.counts = torch.zeros_like(self.beta, dtype=torch.int32 if self.n_tokens < 2**31 else torch.int64)
        self.sweeps = 0
        self.trace: list[tuple[int, float]] = []

    def start_at_random(self, word_labels: Tensor | None = None) -> "Chain":
        """Any topic for each token, but a lexicon word begins in its own sentiment, or the labels drift."""
        n_topics, key = self.alpha.shape[1], sweep_key(self.seed, 0)
        per_sentiment = n_topics // self.gamma.shape[1]
        for shard in self.shards:
            documents = shard.documents
            topics = (uniform(shard.streams[documents.owners()], documents.positions(), key) * n_topics).short()
            if word_labels is not None:
                labels = word_labels.to(topics)[documents.words]
                topics = torch.where(labels == NO_LABEL, topics, labels * per_sentiment + topics % per_sentiment)
            shard.topics.copy_(topics)
        return self._recount()

    def start_from(self, topics: Tensor) -> "Chain":
        """`topics` holds one for each token."""
        self.shards.set_topics(topics)
        return self._recount()

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs to go on as if the chain had never stopped."""
        trace = torch.tensor(self.trace, dtype=torch.float64)
        return {
            "topics": self.shards.topics(),
            "alpha": self.alpha.cpu(),
            "sweeps": torch.tensor(self.sweeps),
            "trace": trace,
        }

    def restore(self, state: dict[str, Tensor]) -> "Chain":
        self.sweeps, self.trace = (
            int(state["sweeps"]),
            [(int(sweep), value) for sweep, value in state["trace"].tolist()],
        )
        if self.alpha_is_shared:
            self.set_alpha(state["alpha"])
        return self.start_from(state["topics"])

    def _recount(self) -> "Chain":
        self.counts.zero_()
        for shard in self.shards:
            shard.add_to(self.counts)
        self.group.all_reduce(self.counts)
        return self

    def sweep(self) -> None:
        self.sweeps += 1
        key = sweep_key(self.seed, self.sweeps)
        phi = self.kernel.draw_phi(self.counts, self.beta, key)
        self.counts.zero_()
        for shard in self.shards:
            self.kernel.resample(shard, phi, key, self.counts)
        self.group.all_reduce(self.counts)

    def run(self, sweeps: int, alpha_every: int = 0, on_sweep: Callable[["Chain"], None] | None = None) -> "Chain":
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
        n_topics, n_sentiments = self.alpha.shape[1], self.gamma.shape[1]
        histograms = torch.zeros(n_topics + n_sentiments, self.longest + 1, dtype=torch.int64, device=self.beta.device)
        for shard in self.shards:
            counts = shard.document_counts()
            histograms[:n_topics] += count_histogram(counts, self.longest)
            histograms[n_topics:] += count_histogram(counts.unflatten(1, (n_sentiments, -1)).sum(2), self.longest)
        self.group.all_reduce(histograms)
        self.set_alpha(minka_update(self.alpha, histograms[:n_topics], histograms[n_topics:]))

    def set_alpha(self, alpha: Tensor) -> None:
        self.alpha = alpha.to(self.beta.device)
        self.shards.share_alpha(self.alpha)

    def log_likelihood(self) -> float:
        """log p(words | topics) a token, with phi integrated out."""
        cells = self.counts.view(-1).nonzero()[:, 0]
        beta = self.beta.view(-1)[cells].double()
        beta_sum = self.beta.sum(0, dtype=torch.float64).clamp_min(1e-30)
        by_cell = torch.lgamma(self.counts.view(-1)[cells] + beta) - torch.lgamma(beta)
        by_topic = torch.lgamma(self.counts.sum(0) + beta_sum) - torch.lgamma(beta_sum)
        return float(by_cell.sum() - by_topic.sum()) / max(self.n_tokens, 1)

    def model(self) -> Model:
        weights = self.counts + self.beta
        phi = weights / weights.sum(0, dtype=torch.float64).float().clamp_min(1e-30)
        return Model(phi.cpu(), self.alpha.cpu(), self.gamma.cpu())

    def fit(self) -> Fit:
        def shares(shard: Shard) -> Tensor:
            return topic_shares(shard.document_counts(), shard.alpha, shard.gamma)

        return Fit(self.model(), self.shards.by_document(shares), self.shards.topics(), self.trace)
