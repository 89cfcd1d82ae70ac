"""Three kernels for one sweep of blocked Gibbs, and the contract that they share."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Protocol, cast

import torch
from torch import Tensor

from toplabel_torch.errors import SettingsError
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.randomness import Key

KERNELS = ("torch", "numba", "triton")
MAX_TOPICS = 4096
# A drawn phi below exp(LOG_NEGLIGIBLE) of its topic's largest cell becomes zero. It is too small to move a
# float32 sum of weights, and products of such cells are denormal, which processors handle slowly.
LOG_NEGLIGIBLE = -50.0


@dataclass(frozen=True)
class Shard:
    """Documents, longest first, with all that a kernel needs to resample them. Under 2**31 tokens."""

    documents: Documents
    topics: Tensor  # (tokens,) int16: the state of the chain
    streams: Tensor  # (documents,) int64: the id of each document's random number stream
    alpha: Tensor  # (documents or 1, topics) float32
    gamma: Tensor  # (documents or 1, sentiments) float32

    def document_counts(self) -> Tensor:
        """n[d,l,z], as (documents, topics) float32."""
        return self.documents.bincount(self.topics, self.alpha.shape[1])

    def add_to(self, counts: Tensor) -> None:
        """Add each token to its cell of a (words, topics) table."""
        cells = self.documents.words.long() * counts.shape[1] + self.topics
        counts.view(-1).scatter_add_(0, cells, counts.new_ones(1).expand(len(cells)))


class Kernel(Protocol):
    def draw_phi(self, counts: Tensor, beta: Tensor, key: Key) -> Tensor:
        """Draw each column of phi from Dirichlet(counts + beta). All three are (words, topics)."""

    def resample(self, shard: Shard, phi: Tensor, key: Key, counts: Tensor | None = None) -> None:
        """Redraw `shard.topics` in place, each document's tokens in order, and add them to `counts`.

        With the token itself left out of n, sentiment l and topic z are drawn in proportion to
        phi[w,l,z] * (n[d,l,z] + alpha[d,l,z]) / (n[d,l] + sum_z alpha[d,l,z]) * (n[d,l] + gamma[d,l]).
        """


@dataclass(frozen=True)
class Backend:
    """A device and the kernel to run on it."""

    device: torch.device
    name: str

    @property
    def kernel(self) -> Kernel:
        return cast(Kernel, import_module(f"{__name__}.{self.name}_kernel"))

    def __str__(self) -> str:
        return f"the {self.name} kernel on {self.device}"


def choose_backend(device: str = "auto", kernel: str = "auto") -> Backend:
    """Resolve "auto" to the fastest choice, and refuse what this machine cannot run."""
    if kernel not in (*KERNELS, "auto"):
        raise SettingsError(f"Unknown kernel {kernel!r}. Choose auto, {', '.join(KERNELS)}.")
    has_triton = find_spec("triton") is not None
    if device == "auto":
        # Numba on the CPU outruns plain PyTorch on a GPU on all but huge corpora.
        wants_gpu = kernel == "torch" or (kernel != "numba" and has_triton)
        device = "cuda" if wants_gpu and torch.cuda.is_available() else "cpu"
    kind, _, number = device.partition(":")
    if kind not in ("cpu", "cuda") or (number and not number.isdecimal()):
        raise SettingsError(f"Unknown device {device!r}. Choose auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        found = torch.cuda.device_count() or "no"
        raise SettingsError(f"Cannot use device {device!r}: PyTorch {torch.__version__} sees {found} GPU(s).")
    if kernel == "auto":
        kernel = "numba" if kind == "cpu" else "triton" if has_triton else "torch"
    if (kernel, kind) in (("numba", "cuda"), ("triton", "cpu")):
        raise SettingsError(f"The {kernel} kernel does not run on device {device!r}.")
    if kernel == "triton" and not has_triton:
        raise SettingsError("The triton kernel needs Triton: pip install triton.")
    return Backend(torch.device(device), kernel)
