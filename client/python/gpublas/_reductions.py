"""The array API's reductions and running totals. The module's own `sum`, `min`, `max`, `any` and
`all` hide Python's."""

from __future__ import annotations

import builtins
import functools
import math
from typing import TYPE_CHECKING, Any

from ._array import Array, connection_of, uninitialised
from ._copies import asarray, astype
from ._dtypes import BOOLEAN, DOUBLE, dtype_of, function_types, type_constant
from ._errors import ArgumentError
from ._launch import Launch, launch
from ._manipulation import concat, contiguous_copy, expand_dims, moveaxis, part, reshape
from ._map import binary, fill, unary
from ._pool import allocate
from ._routines import FUNCTIONS
from ._shapes import Axes, Shape, axes_of, axis_of, dense_strides, reshaped_strides

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._array import DType, Input

# The daemon reduces no longer an axis if all its strides are 0.
MOST_REPEATED = 1 << 24


@functools.lru_cache(1024)
def _plan(
    name: str, dtype: DType, shape: Shape, axes: Shape, *strides: Shape
) -> tuple[Launch, Shape, Shape, DType] | None:
    """Gives the call and its result's form, or None if the axes cannot be taken as one."""
    reduced = sorted(axes, key=lambda axis: -abs(strides[0][axis]))
    kept = [axis for axis in range(len(shape)) if axis not in axes]
    lengths, kept_shape = (tuple(shape[axis] for axis in each) for each in (reduced, kept))
    length = math.prod(lengths)
    layouts: list[Any] = [None, None]
    for i, own in enumerate(strides):
        along = reshaped_strides(lengths, tuple(own[axis] for axis in reduced), (length,))
        if along is None:
            return None
        layouts[i] = (*(own[axis] for axis in kept), *along), dtype.itemsize
    if length > MOST_REPEATED and not builtins.any(each[0][-1] for each in layouts if each):
        return None
    if length == 0 and name in ("min", "max", "argmin", "argmax"):
        raise ArgumentError(f"there is no {name} of no elements, and the shape is {shape}")
    result = function_types(name, dtype)[1]
    result_strides = dense_strides(kept_shape, result.itemsize)
    layouts.append(((*result_strides, 0), result.itemsize))
    integers = {"reduction": FUNCTIONS[name][0], "type": type_constant(dtype)}
    call = Launch("reduce", (*kept_shape, length), layouts, **integers)
    return call, kept_shape, result_strides, result


def reduce(name: str, axes: Shape, x: Array, y: Array | None = None) -> Array:
    """Applies one of the daemon's reductions. `y` has the shape and type of `x`."""
    strides = (x.strides,) if y is None else (x.strides, y.strides)
    plan = _plan(name, x.dtype, x.shape, axes, *strides)
    if plan:
        call, shape, result_strides, dtype = plan
        block = allocate(connection_of(x, y), math.prod(shape) * dtype.itemsize)
        result = Array(block, block.address, shape, result_strides, dtype)
        call.run(x._connection, (x, y, result))
        return result
    if len(axes) == 1:
        return reduce(name, axes, contiguous_copy(x), y)
    # The longest axis goes first. The others then end up last in its result, where they are one.
    order = [axis for axis in range(x.ndim) if axis not in axes]
    order += sorted(axes, key=lambda axis: x.shape[axis])
    first = reduce(
        name, (x.ndim - 1,), x._permuted(order), None if y is None else y._permuted(order)
    )
    rest = tuple(range(x.ndim - len(axes), first.ndim))
    return astype(reduce(name if y is None else "sum", rest, first), first.dtype, copy=False)


def _reduction(name: str, x: Array, axis: Axes, keepdims: bool) -> Array:
    axes = axes_of(axis, x.ndim)
    result = reduce(name, axes, x)
    return expand_dims(result, axes) if keepdims else result


def _addends(x: Input, dtype: DTypeLike) -> Array:
    """The daemon widens integers to 64 bits by itself."""
    x = asarray(x)
    if dtype is None or dtype_of(dtype) == function_types("sum", x.dtype)[1]:
        return x
    return astype(x, dtype, copy=False)


def _in_type(x: Array, dtype: DTypeLike) -> Array:
    return x if dtype is None else astype(x, dtype, copy=False)


def sum(
    x: Input, /, *, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    return _in_type(_reduction("sum", _addends(x, dtype), axis, keepdims), dtype)


def prod(
    x: Input, /, *, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    return _in_type(_reduction("prod", _addends(x, dtype), axis, keepdims), dtype)


def min(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduction("min", asarray(x), axis, keepdims)


def max(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduction("max", asarray(x), axis, keepdims)


def _position(name: str, x: Array, axis: int | None, keepdims: bool) -> Array:
    if axis is not None:
        return _reduction(name, x, axis_of(axis, x.ndim), keepdims)
    return reshape(reduce(name, (0,), reshape(x, -1)), (1,) * x.ndim * keepdims)


def argmin(x: Input, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """Gives the first position of the least element, or of a NaN."""
    return _position("argmin", asarray(x), axis, keepdims)


def argmax(x: Input, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """Gives the first position of the greatest element, or of a NaN."""
    return _position("argmax", asarray(x), axis, keepdims)


def count_nonzero(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduction("sum", asarray(x, BOOLEAN), axis, keepdims)


def any(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return astype(count_nonzero(x, axis=axis, keepdims=keepdims), BOOLEAN)


def all(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return astype(_reduction("prod", asarray(x, BOOLEAN), axis, keepdims), BOOLEAN)


def floating(x: Input) -> Array:
    x = asarray(x)
    return x if x.dtype.kind in "fc" else astype(x, DOUBLE)


def _count(x: Array, axis: Axes) -> int:
    return math.prod(x.shape[each] for each in axes_of(axis, x.ndim))


def mean(x: Input, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    x = floating(x)
    total = _reduction("sum", x, axis, keepdims)
    # A complex division would let a NaN in one part spread to the other.
    parts = total._parts() if x.dtype.kind == "c" else total
    parts /= _count(x, axis)
    return total


def var(
    x: Input, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """This takes two passes, so a large mean costs no accuracy."""
    x = floating(x)
    axes, freedom = axes_of(axis, x.ndim), _count(x, axis) - correction
    centre = mean(x, axis=axes, keepdims=True)._broadcast(x.shape)
    result = reduce("squared_distance", axes, x, centre)
    result /= freedom if freedom > 0 else math.nan
    return expand_dims(result, axes) if keepdims else result


def std(
    x: Input, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    return unary("sqrt", var(x, axis=axis, correction=correction, keepdims=keepdims))


def _scan(name: str, x: Array, axis: int | None, include_initial: bool) -> Array:
    if axis is None and x.ndim > 1:
        raise ArgumentError(f"an array of shape {x.shape} needs an axis")
    x = reshape(x, -1) if axis is None else x
    along = axis_of(axis or 0, x.ndim)
    n = x.shape[along]
    shape = (*x.shape[:along], n + include_initial, *x.shape[along + 1 :])
    result = uninitialised(x._connection, shape, function_types(name, x.dtype)[1])
    if include_initial:
        fill(part(result, along, 0, 1), int(name == "prod"))
    totals = part(result, along, include_initial, n + include_initial)
    arrays = [moveaxis(each, along, -1) for each in (x, totals)]
    launch("scan", arrays, reduction=FUNCTIONS[name][0], type=type_constant(x.dtype))
    return result


def cumulative_sum(
    x: Input, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    return _in_type(_scan("sum", _addends(x, dtype), axis, include_initial), dtype)


def cumulative_prod(
    x: Input, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    return _in_type(_scan("prod", _addends(x, dtype), axis, include_initial), dtype)


def diff(
    x: Input, /, *, axis: int = -1, n: int = 1, prepend: Any = None, append: Any = None
) -> Array:
    """Gives the differences of neighbours, `n` times over."""
    x = asarray(x)
    along = axis_of(axis, x.ndim)
    if n < 0:
        raise ArgumentError(f"n is {n}, must not be negative")
    if prepend is not None or append is not None:
        arrays = [asarray(each) for each in (prepend, x, append) if each is not None]
        edge = (*x.shape[:along], 1, *x.shape[along + 1 :])
        x = concat([each if each.ndim else each._broadcast(edge) for each in arrays], axis=along)
    for _ in range(builtins.min(n, x.shape[along])):
        later, earlier = (part(x, along, i, x.shape[along] - 1 + i) for i in (1, 0))
        x = binary("not_equal" if x.dtype == BOOLEAN else "subtract", later, earlier)
    return x
