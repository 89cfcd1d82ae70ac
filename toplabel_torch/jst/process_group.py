"""The processes that torchrun started, over torch.distributed. Rank 0 is the leader."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

# Long, because the other ranks wait while the leader prepares the priors. A crashed rank is still noticed at once.
TIMEOUT = timedelta(days=1)


@dataclass(frozen=True)
class ProcessGroup:
    """The default is one process alone."""

    rank: int = 0
    size: int = 1

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def share(self, count: int) -> slice:
        """This process's contiguous part of `count` items."""
        return slice(count * self.rank // self.size, count * (self.rank + 1) // self.size)

    def all_reduce(self, tensor: Tensor) -> None:
        """Every process ends with the sum."""
        if self.size > 1:
            distributed.all_reduce(tensor)

    def gather(self, mine: Any) -> list[Any]:
        """The leader gets each rank's value, in rank order. The others get an empty list."""
        if not self.is_leader:
            distributed.send_object_list([mine], 0, device=torch.device("cpu"))
            return []
        return [mine, *map(self._receive, range(1, self.size))]

    def scatter(self, parts: Sequence[Any]) -> Any:
        """Each process gets its own of the leader's `parts`."""
        if not self.is_leader:
            return self._receive(0)
        for rank in range(1, self.size):
            distributed.send_object_list([parts[rank]], rank, device=torch.device("cpu"))
        return parts[0]

    def _receive(self, rank: int) -> Any:
        box = [None]
        distributed.recv_object_list(box, rank, device=torch.device("cpu"))
        return box[0]


ALONE = ProcessGroup()


@contextmanager
def init_process_group(device: torch.device) -> Iterator[ProcessGroup]:
    """Under torchrun, joins the other processes and makes this one's GPU the current one."""
    if "TORCHELASTIC_RUN_ID" not in os.environ or os.environ["WORLD_SIZE"] == "1":
        yield ALONE
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=TIMEOUT)
    yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    # Not in a `finally`: after an error other ranks may have exited, and this call would wait for them.
    distributed.destroy_process_group()
