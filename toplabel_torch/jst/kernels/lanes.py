"""A Numba type for LANES float32 values, which LLVM lowers to whatever vectors the processor has.

Numba vectorises loops, but it cannot keep a running sum in registers across them, nor turn rows into lanes
without slow gather instructions. In a 2-D float32 array of width LANES, each row is one such value.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
FLOAT, INDEX = ir.FloatType(), ir.IntType(32)
VECTOR, INDICES = ir.VectorType(FLOAT, LANES), ir.VectorType(INDEX, LANES)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Lanes) -> None:
        super().__init__(manager, numba_type, VECTOR)


lanes = Lanes()


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INDEX, len(picks)), picks))


def row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [arguments[1]], source_etype=VECTOR)


@intrinsic
def zeros(_: Any) -> Any:
    return lanes(), lambda *_: ir.Constant(VECTOR, None)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(row_pointer(context, builder, signature, arguments), align=4, typ=VECTOR)

    return lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], row_pointer(context, builder, signature, arguments), align=4)

    return types.none(array, types.intp, lanes), emit


@intrinsic
def gather_four(_: Any, flat: Any, starts: Any, column: Any) -> Any:
    """Four values; lane i of value j is `flat[starts[i] + column + j]`. `starts` is int64."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, start = (context.make_array(signature.args[i])(context, builder, arguments[i]).data for i in (0, 1))
        data, quad = builder.gep(data, [arguments[2]]), ir.VectorType(FLOAT, 4)

        def quads(of_lanes: range) -> Any:
            if len(of_lanes) > 1:
                half = len(of_lanes) // 2
                return _shuffle(builder, quads(of_lanes[:half]), quads(of_lanes[half:]), [*range(8 * half)])
            address = builder.gep(data, [builder.load(builder.gep(start, [INDEX(of_lanes[0])]))])
            return builder.load(builder.bitcast(address, quad.as_pointer()), align=4, typ=quad)

        def zip_quads(first: Any, second: Any, picks: list[int]) -> Any:
            return _shuffle(builder, first, second, [at + pick for at in range(0, LANES, 4) for pick in picks])

        # A 4 x 4 transpose inside each group of four lanes, where shuffles are cheapest.
        a, b, c, d = (quads(range(lane, LANES, 4)) for lane in range(4))
        columns = []
        for j in (0, 2):
            ab, cd = (zip_quads(x, y, [j, LANES + j, j + 1, LANES + j + 1]) for x, y in ((a, b), (c, d)))
            columns += [zip_quads(ab, cd, [i, i + 1, LANES + i, LANES + i + 1]) for i in (0, 2)]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(lanes, 4)(flat, starts, types.intp), emit


@intrinsic
def count_at_most(_: Any, array: Any, rows: Any, limit: Any, out: Any) -> Any:
    """Fill the int32 array `out` with the number of the first `rows` rows that do not exceed `limit`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        count = cgutils.alloca_once_value(builder, INDICES(None))
        with cgutils.for_range(builder, arguments[1]) as loop:
            row = builder.load(
                row_pointer(context, builder, signature, (arguments[0], loop.index)), align=4, typ=VECTOR
            )
            minus_one = builder.sext(builder.fcmp_ordered("<=", row, arguments[2]), INDICES)
            builder.store(builder.sub(builder.load(count), minus_one), count)
        data = context.make_array(signature.args[3])(context, builder, arguments[3]).data
        builder.store(builder.load(count), builder.bitcast(data, INDICES.as_pointer()), align=4)

    return types.none(array, types.intp, lanes, out), emit


def _define(symbol: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return lanes(lanes, lanes), lambda _, builder, __, arguments: instruction(builder, *arguments)

    @overload(symbol)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares this signature with the lambda's.
        return (lambda left, right: apply(left, right)) if left == right == lanes else None


_define(operator.add, partial(ir.IRBuilder.fadd, flags=["contract"]))
_define(operator.mul, partial(ir.IRBuilder.fmul, flags=["contract"]))
_define(operator.truediv, ir.IRBuilder.fdiv)
