"""Copies of arrays, between the host and the GPU and on the GPU."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ._array import Array, connection_of, uninitialised
from ._call import call, layout_of, leading_dimension
from ._connection import Connection, Memory, with_connection
from ._dtypes import FLOATING, check_device, dtype_of, type_constant
from ._errors import ArgumentError, DTypeError
from ._launch import launch
from ._library import COLUMN_MAJOR, ROW_MAJOR, TYPES, library
from ._shapes import dense_strides, reshaped_strides

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from ._array import DType, Host, Input, Operand

T = TypeVar("T")


class SharedMemory:
    """The base of an ndarray that lies in memory which the GPU copies directly."""

    def __init__(self, memory: Memory, size: int) -> None:
        self.memory = memory
        self.__array_interface__ = {
            "version": 3,
            "shape": (size,),
            "typestr": "|u1",
            "data": (memory.address, False),
        }


def supported(dtype: DType) -> DType:
    if dtype.char not in TYPES:
        raise DTypeError(
            f"the GPU computes in float32, float64, complex64 or complex128, and not in {dtype}"
        )
    return np.dtype(dtype.char)


def operand_of(x: ArrayLike | Array) -> Operand:
    if isinstance(x, np.ma.MaskedArray if "ma" in vars(np) else ()):
        raise DTypeError("a masked array would lose its mask; pass its filled() instead")
    return x if isinstance(x, Array) else np.asarray(x)


def with_strides(x: Operand, shape: Iterable[int], strides: Iterable[int]) -> Operand:
    if isinstance(x, Array):
        return x._view(shape, strides)
    return np.lib.stride_tricks.as_strided(x, tuple(shape), tuple(strides))


def merged(x: Operand, axes: int) -> Operand | None:
    """Gives a view in which the first axes are one, if their strides allow that."""
    length = math.prod(x.shape[:axes])
    stride = reshaped_strides(x.shape[:axes], x.strides[:axes], (length,))
    return with_strides(x, (length, *x.shape[axes:]), stride + x.strides[axes:]) if stride else None


def is_readable(x: Operand) -> bool:
    """Says whether the library can use this matrix, or stack of them, where it is."""
    is_plain = isinstance(x, Array) or (x.dtype.isnative and x.flags.aligned)
    return (
        is_plain
        and min(x.strides) >= 0
        and layout_of(x) is not None
        and all(s % x.itemsize == 0 for s in x.strides)
    )


def _copy_matrix(connection: Connection, to: Operand, source: Operand) -> None:
    layout, (rows, cols) = layout_of(to) or 0, to.shape
    ld = leading_dimension(source, layout)
    if ld and source.dtype == to.dtype:
        height, width = (rows, cols) if layout == ROW_MAJOR else (cols, rows)
        call(
            connection,
            "memcpy_2d",
            np.dtype("f"),
            dst=to,
            dst_pitch=(leading_dimension(to, layout) or 0) * to.itemsize,
            src=source,
            src_pitch=ld * to.itemsize,
            width=width * to.itemsize,
            height=height,
        )
        return
    own_layout = layout if ld else layout_of(source) or 0
    call(
        connection,
        "convert",
        np.dtype("f"),
        m=rows,
        n=cols,
        type_a=TYPES[source.dtype.char],
        layout_a=own_layout,
        a=source,
        lda=leading_dimension(source, own_layout),
        type_b=TYPES[to.dtype.char],
        layout_b=layout,
        b=to,
        ldb=leading_dimension(to, layout),
    )


def _is_contiguous(x: Operand) -> bool:
    dense = dense_strides(x.shape, x.itemsize)
    return all(n == 1 or a == b for n, a, b in zip(x.shape, x.strides, dense, strict=True))


def _as_matrix(x: Operand) -> Operand | None:
    """Gives the array as a matrix that `memcpy_2d` and `convert` can take, if it is one."""
    matrix = merged(x, x.ndim - 1) if x.ndim >= 2 else x[(..., *[None] * (2 - x.ndim))]
    return matrix if matrix is not None and is_readable(matrix) else None


def cast_into(to: Array, source: Array) -> None:
    """Queues a copy between resident arrays of one shape, which do not overlap."""
    launch("cast", [source, to], type_a=type_constant(source.dtype), type_c=type_constant(to.dtype))


def _copy_directly(connection: Connection, to: Operand, source: Operand) -> bool:
    """Copies in one call of a routine that takes arrays on the host, if there is one."""
    is_same_type = source.dtype == to.dtype
    if is_same_type and to.ndim != 2 and _is_contiguous(to) and _is_contiguous(source):
        call(connection, "memcpy", np.dtype("f"), dst=to, src=source, bytes=to.nbytes)
        return True
    matrix, given = _as_matrix(to), _as_matrix(source)
    if matrix is None or given is None:
        return False
    is_plain = is_same_type and leading_dimension(given, layout_of(matrix) or 0)
    if not (is_plain or {source.dtype, to.dtype} <= FLOATING):
        return False
    _copy_matrix(connection, matrix, given)
    return True


def copy_into(connection: Connection, to: Operand, source: Operand) -> None:
    """The shapes are equal. A target on the host must be a new array."""
    if to.size == 0 or _copy_directly(connection, to, source):
        return
    if isinstance(source, np.ndarray):
        is_by_columns = to.ndim == 2 and layout_of(to) == COLUMN_MAJOR
        source = np.array(source, to.dtype, order="F" if is_by_columns else "C")
        if _copy_directly(connection, to, source):
            return
        source = resident_copy(connection, source, to.dtype, ROW_MAJOR)
    if isinstance(to, Array):
        cast_into(to, source)
        return
    is_by_columns = to.ndim == 2 and layout_of(to) == COLUMN_MAJOR
    dense = uninitialised(connection, to.shape, to.dtype, COLUMN_MAJOR if is_by_columns else None)
    cast_into(dense, source)
    copy_into(connection, to, dense)


def require_imaginary_parts_fit(given: DType, wanted: DType) -> None:
    if given.kind == "c" and wanted.kind not in "cb":
        raise DTypeError(f"converting {given} to {wanted} would drop the imaginary parts")


def resident_copy(
    connection: Connection, x: Operand, dtype: DType, layout: int | None = None
) -> Array:
    """Without a layout, the copy keeps that of `x`, so that nothing is transposed on the way."""
    require_imaginary_parts_fit(x.dtype, dtype)
    copy = uninitialised(
        connection, x.shape, dtype, layout or (layout_of(x) if x.ndim == 2 else ROW_MAJOR)
    )
    copy_into(connection, copy, x)
    return copy


def to_host(x: Array, layout: int | None = ROW_MAJOR, dtype: DType | None = None) -> Host:
    """A matrix is transposed on the GPU, which is far faster at that."""
    if x.ndim == 2 and layout and not leading_dimension(x, layout):
        x = resident_copy(x._connection, x, dtype or x.dtype, layout)
    fetched = np.empty(x.shape, dtype or x.dtype, order="F" if layout == COLUMN_MAJOR else "C")
    copy_into(x._connection, fetched, x)
    return fetched


def fetch(x: Array) -> Host:
    """A matrix keeps its order."""
    return to_host(x, layout_of(x) if x.ndim == 2 else ROW_MAJOR)


def fetch_element(x: Array) -> Any:
    """Fetches the first element in one round trip. A loop does this to test for convergence."""
    element = ctypes.create_string_buffer(x.itemsize)
    words = element, ctypes.c_void_p(x._address), ctypes.c_int64(x.itemsize)
    x._connection.call(library.gpublas_memcpy, *words, is_sure=True)
    return np.frombuffer(element.raw, x.dtype).item()


def _shared_connection(x: object) -> Connection | None:
    while x is not None and not isinstance(x, SharedMemory):
        x = getattr(x, "base", None)
    return x.memory.connection if x is not None and x.memory.connection.is_usable else None


def run_on(operands: Iterable[Operand], work: Callable[[Connection], T]) -> T:
    """Does the work on the connection that holds the operands, if one does."""
    operands = list(operands)
    if resident := [x for x in operands if isinstance(x, Array)]:
        return work(connection_of(*resident))
    return with_connection(work, is_disposable=not any(map(_shared_connection, operands)))


def astype(x: Input, dtype: DTypeLike, /, *, copy: bool = True, device: object = None) -> Array:
    """Gives the array in another type. A float loses its fraction on the way to an integer."""
    check_device(device)
    wanted = dtype_of(dtype)
    if not isinstance(x, Array):
        return asarray(x, dtype=wanted)
    if x.dtype == wanted and not copy:
        return x
    require_imaginary_parts_fit(x.dtype, wanted)
    converted = uninitialised(x._connection, x.shape, wanted, layout_of(x) if x.ndim == 2 else None)
    cast_into(converted, x)
    return converted


def asarray(
    obj: Input, /, dtype: DTypeLike = None, *, device: object = None, copy: bool | None = None
) -> Array:
    """Puts an array, a number or nested lists on the GPU, unless it is there already."""
    if isinstance(obj, Array) and device is None and not copy and dtype is None:
        return obj
    check_device(device)
    is_plain_python = isinstance(obj, list | tuple | int | float | complex)
    x = np.asarray(obj, dtype) if is_plain_python else operand_of(obj)
    wanted = dtype_of(x.dtype if dtype is None else dtype)
    if copy is False and not (isinstance(x, Array) and x.dtype == wanted):
        raise ArgumentError("copy is False, but this needs a copy")
    if isinstance(x, Array):
        return astype(x, wanted, copy=bool(copy))
    return with_connection(
        lambda connection: resident_copy(connection, x, wanted), is_disposable=False
    )
