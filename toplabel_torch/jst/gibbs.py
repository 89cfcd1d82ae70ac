"""Blocked Gibbs sampling for JST (Lin and He 2009; Barawi et al., section 3.1).

A sweep draws phi from its Dirichlet conditional. Given phi the documents are independent, so they are
resampled in parallel with theta and pi integrated out. For fixed priors this is exact.
"""

from typing import Self

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fit_loop import Fitter
from toplabel_torch.jst.kernels import Backend, Shard
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import Priors, count_histogram, minka_update, topic_shares
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.jst.randomness import sweep_key
from toplabel_torch.jst.shards import Shards


class Chain(Fitter):
    """A Markov chain whose state is a topic for each token."""

    def __init__(
        self, documents: Documents, priors: Priors, backend: Backend, seed: int,
        device_bytes: int | None = None, group: ProcessGroup = ALONE,
    ) -> None:  # fmt: skip
        """In a process group, each process holds a contiguous range of the documents, in rank order."""
        super().__init__(priors, backend, seed)
        self.kernel, self.group = backend.kernel, group
        sizes = torch.zeros(group.size, 3, dtype=torch.int64)
        sizes[group.rank] = torch.tensor([len(documents), len(documents.words), int(documents.lengths.max())])
        group.all_reduce(sizes)
        streams = torch.arange(len(documents)) + sizes[: group.rank, 0].sum()
        self.shards = Shards(documents, priors, streams, backend.device, device_bytes)
        self.n_tokens, self.longest = int(sizes[:, 1].sum()), int(sizes[:, 2].max())
        self.counts = torch.zeros_like(self.beta, dtype=torch.int32 if self.n_tokens < 2**31 else torch.int64)

    def start_at_random(self, word_labels: Tensor | None = None) -> Self:
        for shard in self.shards:
            shard.topics.copy_(self._random_topics(shard.documents, shard.streams, word_labels))
        return self._recount()

    def start_from(self, topics: Tensor) -> Self:
        self.shards.set_topics(topics)
        return self._recount()

    def state(self) -> dict[str, Tensor]:
        return super().state() | {"topics": self.shards.topics()}

    def restore(self, state: dict[str, Tensor]) -> Self:
        return super().restore(state).start_from(state["topics"])

    def _recount(self) -> Self:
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

    def estimate_alpha(self) -> Tensor:
        n_topics, n_sentiments = self.alpha.shape[1], self.gamma.shape[1]
        histograms = torch.zeros(n_topics + n_sentiments, self.longest + 1, dtype=torch.int64, device=self.device)
        for shard in self.shards:
            counts = shard.document_counts()
            histograms[:n_topics] += count_histogram(counts, self.longest)
            histograms[n_topics:] += count_histogram(counts.unflatten(1, (n_sentiments, -1)).sum(2), self.longest)
        self.group.all_reduce(histograms)
        return minka_update(self.alpha, histograms[:n_topics], histograms[n_topics:])

    def set_alpha(self, alpha: Tensor) -> None:
        super().set_alpha(alpha)
        self.shards.set_alpha(self.alpha)

    def log_likelihood(self) -> float:
        """log p(words | topics) a token, with phi integrated out."""
        cells = self.counts.view(-1).nonzero()[:, 0]
        beta = self.beta.view(-1)[cells].double()
        beta_sum = self.beta.sum(0, dtype=torch.float64).clamp_min(1e-30)
        by_cell = torch.lgamma(self.counts.view(-1)[cells] + beta) - torch.lgamma(beta)
        by_topic = torch.lgamma(self.counts.sum(0) + beta_sum) - torch.lgamma(beta_sum)
        return float(by_cell.sum() - by_topic.sum()) / max(self.n_tokens, 1)

    def phi(self) -> Tensor:
        weights = self.counts + self.beta
        return weights / weights.sum(0, dtype=torch.float64).float().clamp_min(1e-30)

    def fit(self) -> Fit:
        def shares(shard: Shard) -> Tensor:
            return topic_shares(shard.document_counts(), shard.alpha, shard.gamma)

        return Fit(self.model(), self.shards.by_document(shares), self.shards.topics(), self.trace)
