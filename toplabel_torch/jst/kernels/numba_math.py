"""Branch-free float32 functions for Numba. Unlike the C library's, a loop over them vectorises."""

import numpy as np
from numba import float32, int32, njit

inlined = njit(forceinline=True, error_model="numpy", fastmath={"contract"})

LOG_2 = np.log(2)
# Taylor coefficients, highest power first. On the ranges used, each is exact to float32's precision.
ATANH = tuple(map(np.float32, [2 / 9, 2 / 7, 2 / 5, 2 / 3, 2]))
EXP = tuple(map(np.float32, [1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1, 1]))
SIN = tuple(map(np.float32, [-1 / 39916800, 1 / 362880, -1 / 5040, 1 / 120, -1 / 6, 1]))
ROOT_HALF_BITS = np.float32(0.5**0.5).view(np.int32)


@inlined
def polynomial(coefficients: tuple[np.float32, ...], x: float32) -> float32:
    value = coefficients[0]
    for coefficient in coefficients[1:]:
        value = value * x + coefficient
    return value


@inlined
def log(x: float32) -> float32:
    """For positive, normal x."""
    bits = np.float32(x).view(np.int32)
    exponent = int32(int32(bits - ROOT_HALF_BITS) >> 23)
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    ratio = (mantissa - float32(1)) / (mantissa + float32(1))
    return float32(exponent) * float32(LOG_2) + ratio * polynomial(ATANH, ratio * ratio)


@inlined
def exp(x: float32) -> float32:
    """For x between -80 and 0."""
    exponent = int32(x * float32(1 / LOG_2) - float32(0.5))
    return polynomial(EXP, x - float32(exponent) * float32(LOG_2)) * np.int32((exponent + 127) << 23).view(np.float32)


@inlined
def sin(x: float32) -> float32:
    """For x between -pi / 2 and pi / 2."""
    return x * polynomial(SIN, x * x)
