"""Counter-based random numbers: a hash of (seed, sweep, document, position), the same on any thread or device.

Each kernel has its own implementation of `uniform`, and the tests check that the three agree.
"""

from typing import NamedTuple

import numpy as np
from torch import Tensor

# The multipliers of Chris Wellons's lowbias32 integer hash.
MULTIPLIER_1, MULTIPLIER_2 = 0x7FEB352D, 0x846CA68B
LOW_32 = 0xFFFFFFFF


class Key(NamedTuple):
    """One sweep's randomness. Each part is below 2**31."""

    document: int
    position: int
    phi: int


def sweep_key(seed: int, sweep: int) -> Key:
    return Key(*(np.random.SeedSequence([seed, sweep]).generate_state(3) >> 1).tolist())


def mix(x: Tensor) -> Tensor:
    """Scramble the low 32 bits of an int64 tensor."""
    x = x & LOW_32
    x = ((x ^ (x >> 16)) * MULTIPLIER_1) & LOW_32
    x = ((x ^ (x >> 15)) * MULTIPLIER_2) & LOW_32
    return x ^ (x >> 16)


def uniform(streams: Tensor, positions: Tensor, key: Key) -> Tensor:
    """Float32 in [0, 1). It has 24 bits, so `uniform * total` never rounds up to `total`."""
    return (mix(mix(streams + key.document) ^ mix(positions + key.position)) >> 8) * 2.0**-24
