"""Work through a column of text a few megabytes at a time, on every core."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Result = TypeVar("Result")

CHUNK_BYTES = 4 << 20
# A chunk in flight needs about ten times its size, so threads are what bounds scratch memory.
MAX_THREADS = 8


def spans(sizes: np.ndarray, budget: int) -> list[tuple[int, int]]:
    """Runs of rows whose sizes add up to about `budget`. There is always one, even with no rows."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // budget)) + 1
    return list(pairwise([0, *cuts.tolist(), len(sizes)]))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each of these runs starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def map_chunks(function: Callable[[pa.Array, int], Result], texts: pa.Array) -> list[Result]:
    """`function(chunk, first_row)` for each chunk, in order. Chunks are large strings with no nulls."""
    texts = texts.cast(pa.large_string())

    def run(span: tuple[int, int]) -> Result:
        chunk = texts[span[0] : span[1]].fill_null("")
        return function(chunk.combine_chunks() if isinstance(chunk, pa.ChunkedArray) else chunk, span[0])

    sizes = pc.binary_length(texts).fill_null(0).to_numpy()
    with ThreadPoolExecutor(min(pa.cpu_count(), MAX_THREADS)) as pool:
        return list(pool.map(run, spans(sizes, CHUNK_BYTES)))


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts hold a match of the RE2 `pattern`."""
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def update(texts: pa.Array, chosen: np.ndarray, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a costly `change` to the chosen rows alone."""
    if not chosen.any():
        return texts
    return pc.replace_with_mask(texts, chosen, change(texts.filter(chosen)))


def each(change: Callable[[str], str]) -> Callable[[pa.Array], pa.Array]:
    """A change to one string as a change to a column."""
    return lambda texts: pa.array([change(text) for text in texts.to_pylist()], texts.type)
