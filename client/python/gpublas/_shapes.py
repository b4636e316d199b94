"""Arithmetic on shapes, axes and strides. Strides are in bytes, as in NumPy."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TypeAlias

from ._errors import ArgumentError, IndexingError

Shape: TypeAlias = tuple[int, ...]
Axes: TypeAlias = int | Sequence[int] | None


def integers(given: int | Sequence[int]) -> Shape:
    return tuple(map(operator.index, given if isinstance(given, Sequence) else [given]))


def shape_of(given: int | Sequence[int]) -> Shape:
    shape = integers(given)
    if min(shape, default=0) < 0 or math.prod(n for n in shape if n) >= 1 << 58:
        raise ArgumentError(f"{shape} cannot be the shape of an array")
    return shape


def axis_of(given: int, ndim: int) -> int:
    """Counts a negative axis from the end."""
    axis = operator.index(given)
    if not -ndim <= axis < ndim:
        raise IndexingError(f"axis {axis} is out of range for an array with {ndim} axes")
    return axis % ndim


def axes_of(given: Axes, ndim: int) -> Shape:
    """None stands for every axis."""
    if given is None:
        return tuple(range(ndim))
    axes = tuple(axis_of(each, ndim) for each in integers(given))
    if len(set(axes)) < len(axes):
        raise ArgumentError(f"the axes {given} name one axis twice")
    return axes


def dense_strides(shape: Shape, itemsize: int, order: Sequence[int] | None = None) -> Shape:
    """`order` lists the axes from the slowest to the fastest. The default is C's."""
    strides = [0] * len(shape)
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis] = itemsize
        itemsize *= shape[axis]
    return tuple(strides)


def broadcast_shapes(*shapes: Sequence[int]) -> Shape:
    """Gives the shape to which arrays of these shapes broadcast."""
    result = [1] * max(map(len, shapes), default=0)
    for shape in shapes:
        for axis, n in enumerate(shape, len(result) - len(shape)):
            if n != 1 and result[axis] not in (1, n):
                raise ArgumentError(f"the shapes {' and '.join(map(str, shapes))} do not broadcast")
            result[axis] = result[axis] if n == 1 else n
    return tuple(result)


def broadcast_strides(shape: Shape, strides: Shape, to: Shape) -> Shape:
    if broadcast_shapes(shape, to) != to:
        raise ArgumentError(f"the shape {shape} does not broadcast to {to}")
    kept = (0 if n == 1 else stride for n, stride in zip(shape, strides, strict=True))
    return (0,) * (len(to) - len(shape)) + tuple(kept)


def reshaped_strides(shape: Shape, strides: Shape, to: Shape) -> Shape | None:
    """Gives the strides with which the same elements, in C's order, have another shape. It gives
    None if there are none, as when the rows that would be joined have gaps between them."""
    if 0 in shape:
        return (0,) * len(to)
    axes = [(n, stride) for n, stride in zip(shape, strides, strict=True) if n > 1]
    result, left, stride = [], 1, 0
    for n in reversed(to):
        while left % n != 0:
            length, next_stride = axes.pop()
            if left > 1 and next_stride != stride * left:
                return None
            left, stride = left * length, stride if left > 1 else next_stride
        result.append(stride)
        left, stride = left // n, stride * n
    return tuple(reversed(result))


def byte_range(shape: Shape, strides: Shape, itemsize: int) -> tuple[int, int]:
    """Gives where an array starts and ends in memory, counted from its first element."""
    reaches = [(n - 1) * stride for n, stride in zip(shape, strides, strict=True)]
    return sum(each for each in reaches if each < 0), itemsize + sum(
        each for each in reaches if each > 0
    )
