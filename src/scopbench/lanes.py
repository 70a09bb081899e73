"""Vectors for numba kernels: 32 bytes of one kind of number, such as eight float32 lanes.

numba does not vectorise loops that carry values from one step to the next. These few operations
use LLVM's own vector types, so they name no instruction set. Vectors also have `+` and `*`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import DTypeLike

_BYTES = 32
_INT = ir.IntType(32)


def width(dtype: DTypeLike) -> int:
    """The number of lanes in a vector of this kind."""
    return _BYTES // np.dtype(dtype).itemsize


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.width = dtype, width(dtype.name)
        super().__init__(name=f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_Lanes(array_type.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _pick(builder: Any, vector: Any, sources: list[int]) -> Any:
    """The given lanes of a vector, and zero for a lane that it does not have."""
    count = vector.type.count
    picks = [source if 0 <= source < count else count for source in sources]
    zeros = ir.Constant(vector.type, None)
    return builder.shuffle_vector(vector, zeros, ir.Constant(ir.VectorType(_INT, count), picks))


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes from `array.flat[offset]` on. Bounds are not checked."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return (_Lanes(array.dtype)(array, types.intp), build) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write the lanes from `array.flat[offset]` on. Bounds are not checked."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    signature = types.void(array, types.intp, _Lanes(array.dtype))
    return (signature, build) if array.layout == "C" else None


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """The value in every lane. Its type decides the vector's."""
    lanes = _Lanes(value)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zeros = ir.Constant(context.get_value_type(lanes), None)
        return _pick(builder, builder.insert_element(zeros, args[0], _INT(0)), [0] * lanes.width)

    return lanes(value), build


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, for floats."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type, [args[0].type] * 3)
        name = f"llvm.fmuladd.v{a.width}f{a.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return a(a, a, a), build


@intrinsic(prefer_literal=True)
def shift(_: Any, vector: Any, places: Any) -> Any:
    """Move each value up a constant number of lanes, or down if negative. Zeros fill in."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _pick(builder, args[0], [n - places.literal_value for n in range(vector.width)])

    return (vector(vector, places), build) if isinstance(places, types.IntegerLiteral) else None


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, for floats."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, distance = args[0], vector.width
        while distance := distance // 2:
            partners = [lane ^ distance for lane in range(vector.width)]
            sums = builder.fadd(sums, _pick(builder, sums, partners))
        return builder.extract_element(sums, _INT(0))

    return vector.dtype(vector), build


def _define(operation: Callable[[Any, Any], Any]) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        instruction = ("f" if isinstance(a.dtype, types.Float) else "") + operation.__name__

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args)

        return a(a, a), build

    def implementation(a: Any, b: Any) -> Any:
        return apply(a, b)

    @overload(operation)
    def on_lanes(a: Any, b: Any) -> Any:
        return implementation if isinstance(a, _Lanes) and a == b else None


_define(operator.add)
_define(operator.mul)
