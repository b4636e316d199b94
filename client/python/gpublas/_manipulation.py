"""The array API's functions that change an array's shape, or join arrays. Those that can, give
views."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._array import Array, connection_of, uninitialised
from ._copies import asarray, cast_into
from ._dtypes import promoted
from ._errors import ArgumentError
from ._shapes import (
    Axes,
    axes_of,
    axis_of,
    broadcast_shapes,
    integers,
    reshaped_strides,
    shape_of,
)

if TYPE_CHECKING:
    from ._array import Input


def part(x: Array, axis: int, start: int, stop: int) -> Array:
    """Gives a view of a range along one axis."""
    shape = (*x.shape[:axis], stop - start, *x.shape[axis + 1 :])
    return x._view(shape, x.strides, start * x.strides[axis])


def contiguous_copy(x: Array) -> Array:
    copy = uninitialised(x._connection, x.shape, x.dtype)
    cast_into(copy, x)
    return copy


def reshape(x: Input, /, shape: int | Sequence[int], *, copy: bool | None = None) -> Array:
    """One size may be -1, which stands for what the others leave."""
    x, sizes = asarray(x), integers(shape)
    known = -math.prod(sizes)
    if sizes.count(-1) == 1 and known > 0:
        sizes = tuple(x.size // known if n == -1 else n for n in sizes)
    if min(sizes, default=0) < 0 or math.prod(sizes) != x.size:
        raise ArgumentError(f"an array of shape {x.shape} cannot be given the shape {shape}")
    strides = None if copy else reshaped_strides(x.shape, x.strides, sizes)
    if strides is not None:
        return x._view(sizes, strides)
    if copy is False:
        raise ArgumentError("copy is False, but this array's strides make a copy necessary")
    return reshape(contiguous_copy(x), sizes)


def broadcast_to(x: Input, /, shape: Sequence[int]) -> Array:
    return asarray(x)._broadcast(shape_of(shape))


def broadcast_arrays(*arrays: Input) -> tuple[Array, ...]:
    given = [asarray(x) for x in arrays]
    shape = broadcast_shapes(*(x.shape for x in given))
    return tuple(x._broadcast(shape) for x in given)


def expand_dims(x: Input, /, axis: int | Sequence[int] = 0) -> Array:
    x = asarray(x)
    shape, strides = list(x.shape), list(x.strides)
    for each in sorted(axes_of(axis, x.ndim + len(integers(axis)))):
        shape.insert(each, 1)
        strides.insert(each, 0)
    return x._view(shape, strides)


def squeeze(x: Input, /, axis: int | Sequence[int]) -> Array:
    x = asarray(x)
    axes = axes_of(axis, x.ndim)
    if any(x.shape[each] != 1 for each in axes):
        raise ArgumentError(f"only an axis of length 1 can be removed, and the shape is {x.shape}")
    return x._permuted(each for each in range(x.ndim) if each not in axes)


def permute_dims(x: Input, /, axes: Sequence[int]) -> Array:
    x = asarray(x)
    if len(axes) != x.ndim:
        raise ArgumentError(f"{axes} must name each of the {x.ndim} axes")
    return x._permuted(axes_of(axes, x.ndim))


def matrix_transpose(x: Input, /) -> Array:
    return asarray(x).mT


def moveaxis(x: Input, source: int | Sequence[int], destination: int | Sequence[int], /) -> Array:
    x = asarray(x)
    moved, places = axes_of(source, x.ndim), axes_of(destination, x.ndim)
    if len(moved) != len(places):
        raise ArgumentError(f"{len(moved)} axes cannot move to {len(places)} places")
    order = [axis for axis in range(x.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved, strict=True)):
        order.insert(place, axis)
    return x._permuted(order)


def flip(x: Input, /, *, axis: Axes = None) -> Array:
    x = asarray(x)
    axes = axes_of(axis, x.ndim)
    return x[tuple(slice(None, None, -1 if each in axes else 1) for each in range(x.ndim))]


def unstack(x: Input, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(moveaxis(x, axis, 0))


def concat(arrays: Sequence[Input], /, *, axis: int | None = 0) -> Array:
    """With no axis, the arrays are flattened first."""
    given = [reshape(x, -1) if axis is None else asarray(x) for x in arrays]
    if not given:
        raise ArgumentError("there must be at least one array to join")
    along, shapes = axis_of(axis or 0, given[0].ndim), [x.shape for x in given]
    if len({(len(each), each[:along], each[along + 1 :]) for each in shapes}) > 1:
        raise ArgumentError(f"the shapes {shapes} may differ only along axis {along}")
    shape = (*shapes[0][:along], sum(each[along] for each in shapes), *shapes[0][along + 1 :])
    result = uninitialised(connection_of(*given), shape, promoted(*(x.dtype for x in given)))
    start = 0
    for x in given:
        cast_into(part(result, along, start, start + x.shape[along]), x)
        start += x.shape[along]
    return result


def stack(arrays: Sequence[Input], /, *, axis: int = 0) -> Array:
    return concat([expand_dims(x, axis) for x in arrays], axis=axis)


def roll(x: Input, /, shift: int | Sequence[int], *, axis: Axes = None) -> Array:
    """With no axis, the array is rolled as if it were flat."""
    result = x = asarray(x)
    if axis is None:
        return reshape(roll(reshape(x, -1), sum(integers(shift)), axis=0), x.shape)
    axes, shifts = [axis_of(each, x.ndim) for each in integers(axis)], integers(shift)
    if len(shifts) not in (1, len(axes)):
        raise ArgumentError(f"there are {len(shifts)} shifts for {len(axes)} axes")
    for along, distance in zip(axes, shifts * len(axes), strict=False):
        n = x.shape[along]
        cut = -distance % max(n, 1)
        result = concat([part(result, along, cut, n), part(result, along, 0, cut)], axis=along)
    return x.copy() if result is x else result


def tile(x: Input, repetitions: Sequence[int], /) -> Array:
    x, counts = asarray(x), shape_of(repetitions)
    x = expand_dims(x, range(len(counts) - x.ndim))
    counts = (1,) * (x.ndim - len(counts)) + counts
    spread = x._view(
        (n for pair in zip(counts, x.shape, strict=True) for n in pair),
        (each for stride in x.strides for each in (0, stride)),
    )
    return reshape(spread, [a * b for a, b in zip(counts, x.shape, strict=True)], copy=True)
