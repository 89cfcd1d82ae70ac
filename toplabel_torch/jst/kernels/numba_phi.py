"""The draw of phi on the CPU. On a small corpus, a scalar gamma sampler would cost more than the sweep."""

import numpy as np
from numba import float32, njit, prange

from toplabel_torch.jst.kernels import LOG_NEGLIGIBLE
from toplabel_torch.jst.kernels.numba_math import exp, inlined, log, sin
from toplabel_torch.jst.kernels.numba_random import mix, uniform

REJECTED = np.float32(np.inf)
IMPOSSIBLE = np.float32(-np.inf)
STRIP_WORDS = 32  # A loop covers this many rows of the table, since one row is too short to vectorise.
PARTS = 32  # Fixed, so that sums are rounded the same way for any number of threads.


@inlined
def open_unit(cell: int, key: int) -> float32:
    """Uniform on (0, 1), for logarithms."""
    return max(uniform(cell, mix(key)), float32(2.0**-25))


@inlined
def try_log_gamma(shape: float32, cell: int, key: int) -> float32:
    """One attempt at log Gamma(shape), as Gamma(shape + 1) * U ** (1 / shape) (Marsaglia and Tsang 2000)."""
    angle = (open_unit(cell, key) - float32(0.5)) * float32(np.pi)
    normal = np.sqrt(float32(-2) * log(open_unit(cell, key + 1))) * sin(angle)
    d = shape + float32(2 / 3)
    step = normal / np.sqrt(float32(9) * d)
    log_root = log(max(float32(1) + step, float32(1e-9)))
    # For a large count the acceptance test's terms nearly cancel, so a small step uses their Taylor series.
    series = step * step * step * step * (float32(-3 / 4) + step * (float32(3 / 5) - step * float32(1 / 2)))
    whole = float32(3) * (log_root - step) + step * step * (float32(1.5) - step)
    accepted = (step > float32(-1)) & (log(open_unit(cell, key + 2)) < d * (series if abs(step) < 0.03125 else whole))
    value = log(d) + float32(3) * log_root + log(open_unit(cell, key + 3)) / shape
    return value if accepted else REJECTED


@njit(error_model="numpy", fastmath={"contract"})
def draw_logs(counts: np.ndarray, beta: np.ndarray, out: np.ndarray, first: int, key: int, top: np.ndarray) -> None:
    # Cells count up from mix(key) and their draws from key, or the two hashes would cancel in the first cells.
    first += mix(key)
    for i in range(len(out)):
        out[i] = try_log_gamma(float32(counts[i]) + beta[i], mix(first + i), key)
    for i in range(len(out)):
        attempt = key
        while out[i] == REJECTED:
            attempt += 4
            out[i] = try_log_gamma(float32(counts[i]) + beta[i], mix(first + i), attempt)
    for i in range(len(out)):
        top[i] = max(top[i], out[i])


@njit(error_model="numpy", fastmath={"contract"})
def exponentiate(out: np.ndarray, top: np.ndarray, total: np.ndarray) -> None:
    for i in range(len(out)):
        relative = out[i] - top[i]
        out[i] = exp(relative) if relative > float32(LOG_NEGLIGIBLE) else float32(0)
        total[i] += out[i]


@njit(error_model="numpy")
def scale(out: np.ndarray, factor: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] *= factor[i]


@njit
def strips(part: int, cells: int, width: int) -> range:
    n_strips = -(-cells // width)
    return range(n_strips * part // PARTS * width, n_strips * (part + 1) // PARTS * width, width)


@njit(error_model="numpy")
def column_tops(tops: np.ndarray, n_topics: int) -> np.ndarray:
    """Each topic's largest value, repeated over the width of a strip."""
    top = np.full(n_topics, IMPOSSIBLE)
    for row in tops.reshape(-1, n_topics):
        for k in range(n_topics):
            top[k] = max(top[k], row[k])
    return np.array([top[k] for _ in range(STRIP_WORDS) for k in range(n_topics)])


@njit(error_model="numpy")
def column_factors(totals: np.ndarray, n_topics: int) -> np.ndarray:
    """One over each topic's sum, repeated over the width of a strip."""
    total = np.zeros(n_topics)
    for row in totals.reshape(-1, n_topics):
        for k in range(n_topics):
            total[k] += row[k]
    return np.array([float32(1 / max(total[k], 1)) for _ in range(STRIP_WORDS) for k in range(n_topics)])


@njit(parallel={"prange": True, "numpy": False, "setitem": False, "reduction": False, "fusion": False}, cache=True)
def draw(counts: np.ndarray, beta: np.ndarray, phi: np.ndarray, n_topics: int, key: int) -> None:
    """Fill `phi`. The three tables are flat views of (words, topics)."""
    width = STRIP_WORDS * n_topics
    tops, totals = np.full((PARTS, width), IMPOSSIBLE), np.zeros((PARTS, width), np.float32)
    for part in prange(PARTS):
        for at in strips(np.int64(part), len(phi), width):
            draw_logs(counts[at : at + width], beta[at : at + width], phi[at : at + width], at, key, tops[part])
    top = column_tops(tops, n_topics)
    for part in prange(PARTS):
        for at in strips(np.int64(part), len(phi), width):
            exponentiate(phi[at : at + width], top, totals[part])
    factor = column_factors(totals, n_topics)
    for part in prange(PARTS):
        for at in strips(np.int64(part), len(phi), width):
            scale(phi[at : at + width], factor)
