"""Documents as flat tensors."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor


@dataclass(frozen=True)
class Documents:
    """Document d holds the word ids `words[offsets[d]:offsets[d + 1]]`."""

    words: Tensor  # (tokens,) int32
    offsets: Tensor  # (documents + 1,) int64, from 0

    @classmethod
    def from_lengths(cls, words: Tensor, lengths: Tensor) -> "Documents":
        return cls(words.to(torch.int32), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Tensor:
        return self.offsets.diff()

    def owners(self) -> Tensor:
        """The document of each token."""
        return torch.repeat_interleave(self.lengths, output_size=len(self.words))

    def positions(self) -> Tensor:
        """The place of each token in its document."""
        return torch.arange(len(self.words), device=self.words.device) - self.offsets[self.owners()]

    def to(self, device: torch.device) -> "Documents":
        return Documents(self.words.to(device, non_blocking=True), self.offsets.to(device, non_blocking=True))

    def select(self, chosen: Tensor) -> tuple["Documents", Tensor]:
        """The chosen documents in the order given, and where each of their tokens came from."""
        lengths = self.lengths[chosen]
        offsets = offsets_of(lengths)
        tokens = torch.repeat_interleave(self.offsets[chosen] - offsets[:-1], lengths)
        tokens += torch.arange(len(tokens), device=tokens.device)
        return Documents(self.words[tokens], offsets), tokens

    def chunks(self, max_tokens: int, max_documents: int) -> Iterator[tuple[slice, slice, "Documents"]]:
        """Consecutive chunks of whole documents, each with its slice of the documents and of the tokens."""
        marks = torch.arange(0, len(self.words) + 1, max_tokens, device=self.offsets.device)
        cuts = torch.searchsorted(self.offsets, marks).tolist()
        for first, last in pairwise(sorted({*cuts, *range(0, len(self), max_documents), len(self)})):
            tokens = slice(int(self.offsets[first]), int(self.offsets[last]))
            chunk = Documents(self.words[tokens], self.offsets[first : last + 1] - tokens.start)
            yield slice(first, last), tokens, chunk

    def bincount(self, columns: Tensor, width: int, weights: Tensor | None = None) -> Tensor:
        """(documents, width): the number, or summed weight, of each document's tokens in each column."""
        if weights is None:
            weights = torch.ones(1, device=columns.device).expand(len(columns))
        cells = self.owners() * width + columns
        return weights.new_zeros(len(self) * width).scatter_add_(0, cells, weights).view(len(self), width)


def offsets_of(lengths: Tensor) -> Tensor:
    return torch.nn.functional.pad(lengths.cumsum(0), (1, 0))
