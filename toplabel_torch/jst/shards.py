"""A corpus cut into shards for the kernels. Those that do not fit on the device stream through it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.kernels import Shard
from toplabel_torch.jst.priors import Priors, rows_of

# Limits on working memory: sorting a shard takes a few int64 a token, and its counts (documents, topics) cells.
SHARD_TOKENS = {"cpu": 2**23, "cuda": 2**27}
SHARD_CELLS = {"cpu": 2**25, "cuda": 2**29}


class Shards:
    """Owns the chain's topic assignments, and gives them back in the order of the corpus."""

    def __init__(
        self,
        documents: Documents,
        priors: Priors,
        streams: Tensor,
        device: torch.device,
        device_bytes: int | None = None,
    ) -> None:
        """`device_bytes` bounds what stays on a GPU between sweeps. It defaults to half its free memory."""
        self.device = device
        self.n_tokens, self.n_documents, self.n_topics = len(documents.words), len(documents), priors.n_topics
        budget = _free_bytes(device) // 2 if device_bytes is None else device_bytes
        max_tokens = min(SHARD_TOKENS[device.type], max(1, _free_bytes(device) // 128))
        max_documents = max(1, min(SHARD_CELLS[device.type], max_tokens * 4) // priors.n_topics)
        self._parts: list[tuple[slice, slice, Tensor, Shard]] = []
        for rows, tokens, run in documents.chunks(max_tokens, max_documents):
            run = run.to(device)
            order = run.lengths.argsort(descending=True, stable=True)
            run, _ = run.select(order)
            alpha, gamma = (rows_of(rows_of(p, rows).to(device), order) for p in (priors.alpha, priors.gamma))
            topics = torch.zeros_like(run.words, dtype=torch.int16)
            shard = Shard(run, topics, streams[rows].to(device)[order], alpha.contiguous(), gamma.contiguous())
            budget -= sum(t.nbytes for t in (run.words, run.offsets, topics, shard.streams, alpha, gamma))
            if budget < 0 and device.type == "cuda":
                shard = _moved(shard, lambda tensor: tensor.cpu().pin_memory())
            self._parts.append((rows, tokens, order.cpu(), shard))

    def __iter__(self) -> Iterator[Shard]:
        """Each shard on the device. Changes to its topics are kept."""
        for *_, stored in self._parts:
            shard = _moved(stored, lambda tensor: tensor.to(self.device, non_blocking=True))
            yield shard
            if shard.topics is not stored.topics:
                stored.topics.copy_(shard.topics, non_blocking=True)

    def set_alpha(self, alpha: Tensor) -> None:
        self._parts = [(*part[:3], replace(part[3], alpha=alpha)) for part in self._parts]

    def set_topics(self, topics: Tensor) -> None:
        for (_, tokens, order, _), shard in zip(self._parts, self, strict=True):
            shard.topics[_sorted_places(shard, order)] = topics[tokens].to(self.device, torch.int16)

    def topics(self) -> Tensor:
        """(tokens,) on the CPU."""
        topics = torch.empty(self.n_tokens, dtype=torch.int16)
        for (_, tokens, order, _), shard in zip(self._parts, self, strict=True):
            topics[tokens] = shard.topics[_sorted_places(shard, order)].cpu()
        return topics

    def by_document(self, compute: Callable[[Shard], Tensor]) -> Tensor:
        """(documents, topics) on the CPU, from a function that gives a row for each of a shard's documents."""
        table = torch.empty(self.n_documents, self.n_topics)
        for (rows, _, order, _), shard in zip(self._parts, self, strict=True):
            table[rows][order] = compute(shard).cpu()
        return table


def _sorted_places(shard: Shard, order: Tensor) -> Tensor:
    """Where each token, taken in the order of the corpus, lies in the shard."""
    return shard.documents.select(order.to(shard.topics.device).argsort())[1]


def _moved(shard: Shard, move: Callable[[Tensor], Tensor]) -> Shard:
    documents = Documents(move(shard.documents.words), move(shard.documents.offsets))
    return Shard(documents, *map(move, (shard.topics, shard.streams, shard.alpha, shard.gamma)))


def _free_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return 2**62
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + cached
