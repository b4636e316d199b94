"""The array API's functions that make arrays. All but `from_dlpack` fill them on the GPU."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._array import Array, uninitialised
from ._connection import Connection, with_connection
from ._copies import asarray, astype
from ._dtypes import BOOLEAN, DOUBLE, INDEX, check_device, dtype_of, promoted
from ._errors import ArgumentError
from ._manipulation import broadcast_arrays, contiguous_copy, reshape
from ._map import array_or_number, as_type, assign, fill, select
from ._reductions import cumulative_sum
from ._shapes import shape_of

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._array import Input


def full(
    shape: int | Sequence[int], fill_value: Any, *, dtype: DTypeLike = None, device: object = None
) -> Array:
    check_device(device)
    value = array_or_number(fill_value)
    own_type = value.dtype if isinstance(value, Array) else promoted(type(value))
    sizes, wanted = shape_of(shape), dtype_of(own_type if dtype is None else dtype)

    def make(connection: Connection) -> Array:
        result = uninitialised(connection, sizes, wanted)
        assign(result, value)
        return result

    return with_connection(make, is_disposable=False)


def zeros(shape: int | Sequence[int], *, dtype: DTypeLike = None, device: object = None) -> Array:
    return full(shape, 0.0, dtype=dtype, device=device)


def ones(shape: int | Sequence[int], *, dtype: DTypeLike = None, device: object = None) -> Array:
    return full(shape, 1.0, dtype=dtype, device=device)


def empty(shape: int | Sequence[int], *, dtype: DTypeLike = None, device: object = None) -> Array:
    """The elements are whatever this program last kept in that memory."""
    check_device(device)
    sizes, wanted = shape_of(shape), dtype_of(dtype)
    return with_connection(lambda c: uninitialised(c, sizes, wanted), is_disposable=False)


def empty_like(x: Array, /, *, dtype: DTypeLike = None, device: object = None) -> Array:
    return empty(x.shape, dtype=x.dtype if dtype is None else dtype, device=device)


def full_like(
    x: Array, /, fill_value: Any, *, dtype: DTypeLike = None, device: object = None
) -> Array:
    return full(x.shape, fill_value, dtype=x.dtype if dtype is None else dtype, device=device)


def zeros_like(x: Array, /, *, dtype: DTypeLike = None, device: object = None) -> Array:
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DTypeLike = None, device: object = None) -> Array:
    return full_like(x, 1, dtype=dtype, device=device)


def positions(count: int) -> Array:
    """Gives 0, 1, 2 and so on."""
    steps = full((), True, dtype=BOOLEAN)._broadcast(shape_of(max(count - 1, 0)))
    return cumulative_sum(steps, include_initial=True)[:count]


def _wrapped(value: int) -> int:
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def arange(
    start: Any,
    /,
    stop: Any = None,
    step: Any = 1,
    *,
    dtype: DTypeLike = None,
    device: object = None,
) -> Array:
    check_device(device)
    given = (0, start, step) if stop is None else (start, stop, step)
    start, stop, step = (x.item() if isinstance(x, Array | np.generic) else x for x in given)
    if step == 0:
        raise ArgumentError("step must not be 0")
    is_whole = all(isinstance(x, int) for x in (start, stop, step))
    wanted = dtype_of(dtype if dtype is not None else INDEX if is_whole else DOUBLE)
    count = -((start - stop) // step) if is_whole else math.ceil((stop - start) / step)
    result = positions(max(count, 0))
    if is_whole and wanted.kind in "iu":
        start, step = _wrapped(start), _wrapped(step)
    else:
        result = astype(result, DOUBLE)
    result *= step
    result += start
    return astype(result, wanted, copy=False)


def linspace(
    start: Any,
    stop: Any,
    /,
    num: int,
    *,
    dtype: DTypeLike = None,
    device: object = None,
    endpoint: bool = True,
) -> Array:
    check_device(device)
    start, stop = (x.item() if isinstance(x, Array | np.generic) else x for x in (start, stop))
    (count,) = shape_of(num)
    result = astype(positions(count), promoted(DOUBLE, type(start), type(stop)))
    # With halves, the distance between two finite numbers cannot overflow.
    scale = 1 if cmath.isfinite(stop - start) else 2
    result *= (stop / scale - start / scale) / max(count - endpoint, 1)
    result += start / scale
    result *= scale
    result[:1] = start
    if endpoint and count > 1:
        result[-1] = stop
    return astype(result, result.dtype if dtype is None else dtype, copy=False)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike = None,
    device: object = None,
) -> Array:
    result = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype=dtype, device=device)
    fill(result[max(-k, 0) :, max(k, 0) :].diagonal(), 1)
    return result


def meshgrid(*arrays: Input, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    if indexing not in ("xy", "ij"):
        raise ArgumentError(f"indexing is {indexing!r}, must be 'xy' or 'ij'")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    lines = [
        reshape(x, [asarray(x).size if each == axis else 1 for each in range(len(axes))])
        for x, axis in zip(arrays, axes, strict=True)
    ]
    return tuple(map(contiguous_copy, broadcast_arrays(*lines)))


def _triangle(x: Array, k: int, is_lower: bool) -> Array:
    if x.ndim < 2:
        raise ArgumentError(f"an array of shape {x.shape} has no matrix to take a triangle of")
    rows, cols = x.shape[-2:]
    edge, columns = positions(rows)[:, None] + sorted((-rows, k, cols))[1], positions(cols)
    mask = columns <= edge if is_lower else columns >= edge
    result = uninitialised(x._connection, x.shape, x.dtype)
    return select(as_type(x, mask, BOOLEAN), x, as_type(x, 0, x.dtype), result)


def tril(x: Input, /, *, k: int = 0) -> Array:
    return _triangle(asarray(x), k, True)


def triu(x: Input, /, *, k: int = 0) -> Array:
    return _triangle(asarray(x), k, False)


def from_dlpack(x: Any, /, *, device: object = None, copy: bool | None = None) -> Array:
    """Takes a resident array, or any library's array on the host."""
    if isinstance(x, Array):
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("an array must be copied to reach the GPU")
    return asarray(x if isinstance(x, np.ndarray) else np.from_dlpack(x), device=device)
