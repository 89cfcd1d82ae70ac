"""The approximate randomisation test (Yeh 2000)."""

import numpy as np
from numpy.typing import ArrayLike

from toplabel_torch.errors import InputError


def randomisation_test(first: ArrayLike, second: ArrayLike, rounds: int = 10_000, seed: int = 0) -> float:
    """The two-sided p-value of the difference between two systems' mean scores on the same items."""
    if np.shape(first) != np.shape(second) or np.ndim(first) != 1:
        raise InputError("The test needs two lists of scores, one for each item, in the same order.")
    differences, rng = np.subtract(first, second, dtype=float), np.random.default_rng(seed)
    observed = abs(differences.sum()) - 1e-9
    as_large = sum(abs(rng.choice((-1, 1), len(differences)) @ differences) >= observed for _ in range(rounds))
    return float(as_large + 1) / (rounds + 1)
