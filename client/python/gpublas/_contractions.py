"""The array API's products and norms that are made of element-wise work, reductions and matmul."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _elementwise as elementwise
from . import _reductions as reductions
from ._array import Array
from ._copies import asarray, astype
from ._dtypes import promoted
from ._errors import ArgumentError
from ._manipulation import broadcast_arrays, expand_dims, moveaxis, reshape, roll
from ._products import matmul
from ._shapes import Axes, axes_of, axis_of

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._array import Input


def _vectors(x1: Input, x2: Input, axis: int) -> tuple[Array, ...]:
    """Gives two arrays in one type and shape, with the axis of their vectors last."""
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if a.shape[-1] != b.shape[-1]:
        raise ArgumentError(f"the vectors have the lengths {a.shape[-1]} and {b.shape[-1]}")
    dtype = promoted(a.dtype, b.dtype)
    return broadcast_arrays(astype(a, dtype, copy=False), astype(b, dtype, copy=False))


def vecdot(x1: Input, x2: Input, /, *, axis: int = -1) -> Array:
    """Gives the dot products of the vectors along an axis. `x1` is conjugated."""
    a, b = asarray(x1), asarray(x2)
    if not (axis == -1 and a.shape == b.shape != () and a.dtype == b.dtype):
        a, b = _vectors(a, b, axis)
    return reductions.reduce("dot", (a.ndim - 1,), a, b)


def tensordot(x1: Input, x2: Input, /, *, axes: int | Sequence[Sequence[int]] = 2) -> Array:
    """Sums over pairs of axes. A count stands for the last of `x1` and the first of `x2`."""
    a, b = asarray(x1), asarray(x2)
    given = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    of_a, of_b = axes_of(given[0], a.ndim), axes_of(given[1], b.ndim)
    a, b = moveaxis(a, of_a, range(-len(of_a), 0)), moveaxis(b, of_b, range(len(of_b)))
    rows, summed = a.shape[: a.ndim - len(of_a)], a.shape[a.ndim - len(of_a) :]
    if summed != b.shape[: len(of_b)]:
        raise ArgumentError(f"the axes to sum have the lengths {summed} and {b.shape[: len(of_b)]}")
    cols, depth = b.shape[len(of_b) :], math.prod(summed)
    product = matmul(reshape(a, (math.prod(rows), depth)), reshape(b, (depth, math.prod(cols))))
    return reshape(product, rows + cols)


def outer(x1: Input, x2: Input, /) -> Array:
    a, b = asarray(x1), asarray(x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ArgumentError(f"outer takes two vectors, and not {a.shape} and {b.shape}")
    return a[:, None] * b


def cross(x1: Input, x2: Input, /, *, axis: int = -1) -> Array:
    a, b = _vectors(x1, x2, axis)
    if a.shape[-1] != 3:
        raise ArgumentError(f"cross takes vectors of length 3, and not {a.shape[-1]}")
    turned = a * roll(b, -1, axis=-1) - roll(a, -1, axis=-1) * b
    return moveaxis(roll(turned, -1, axis=-1), -1, axis)


def diagonal(x: Input, /, *, offset: int = 0) -> Array:
    """Gives a view of one diagonal of each matrix. A positive offset is above the main one."""
    x = asarray(x)
    axis_of(-2, x.ndim)
    corner = x[..., max(-offset, 0) :, max(offset, 0) :]
    return corner._view(
        (*x.shape[:-2], min(corner.shape[-2:])), (*x.strides[:-2], sum(corner.strides[-2:]))
    )


def trace(x: Input, /, *, offset: int = 0, dtype: DTypeLike = None) -> Array:
    return reductions.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def vector_norm(x: Input, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    x = reductions.floating(x)
    axes = axes_of(axis, x.ndim)
    sizes = x if ord == 2 else abs(x)
    if ord == 2:
        norm = elementwise.sqrt(elementwise.real(reductions.reduce("dot", axes, x, x)))
    elif ord == 0:
        norm = astype(reductions.count_nonzero(sizes, axis=axes), sizes.dtype)
    elif math.isinf(ord) and (ord < 0 or x.size > 0):
        norm = reductions.reduce("max" if ord > 0 else "min", axes, sizes)
    elif ord in (1, math.inf):
        norm = reductions.sum(sizes, axis=axes)
    else:
        norm = reductions.sum(sizes**ord, axis=axes) ** (1 / ord)
    return expand_dims(norm, axes) if keepdims else norm
