"""`jst.randomness` for Numba. It is written in LLVM because Numba widens 32-bit arithmetic to 64 bits."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from toplabel_torch.jst.kernels.lanes import INDEX, INDICES, VECTOR, lanes, row_pointer
from toplabel_torch.jst.randomness import MULTIPLIER_1, MULTIPLIER_2


def _mix(builder: Any, x: Any) -> Any:
    for shift, multiplier in ((16, MULTIPLIER_1), (15, MULTIPLIER_2)):
        x = builder.mul(builder.xor(x, builder.lshr(x, x.type(shift))), x.type(multiplier))
    return builder.xor(x, builder.lshr(x, x.type(16)))


def _uniform(builder: Any, stream: Any, salt: Any, result: Any) -> Any:
    bits = builder.lshr(_mix(builder, builder.xor(stream, salt)), stream.type(8))
    return builder.fmul(builder.sitofp(bits, result), result(2.0**-24))


@intrinsic
def mix(_: Any, x: Any) -> Any:
    return types.uint32(types.uint32), lambda _, builder, __, arguments: _mix(builder, *arguments)


@intrinsic
def uniform(_: Any, stream: Any, salt: Any) -> Any:
    """Both arguments come from `mix`."""
    signature = types.float32(types.uint32, types.uint32)
    return signature, lambda _, builder, __, arguments: _uniform(builder, arguments[0], arguments[1], ir.FloatType())


@intrinsic
def uniforms(_: Any, streams: Any, salt: Any) -> Any:
    """`uniform` for each lane. `streams` is a uint32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = row_pointer(context, builder, signature, (arguments[0], INDEX(0)))
        stream = builder.bitcast(builder.load(pointer, align=4, typ=VECTOR), INDICES)
        salt = builder.insert_element(INDICES(None), arguments[1], INDEX(0))
        return _uniform(builder, stream, builder.shuffle_vector(salt, salt, INDICES(None)), VECTOR)

    return lanes(streams, types.uint32), emit
