"""Shared arrays, named matrices, and facts about the daemon."""

from __future__ import annotations

import ctypes
import math
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._array import Array, new
from ._call import layout_of, leading_dimension
from ._connection import Connection, Memory, with_connection
from ._copies import SharedMemory, copy_into, operand_of
from ._dtypes import dtype_of, type_constant
from ._errors import ArgumentError, DTypeError
from ._library import COLUMN_MAJOR, ROW_MAJOR, VIEW_TYPES, Info, MatrixDescription, library
from ._shapes import dense_strides

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from ._array import Host

MADV_DOFORK = 11
# A named matrix of each of these types opens with this dtype, and with this many parts on a last
# axis.
NAMED_TYPES = {code: (char, 1) for char, code in VIEW_TYPES.items()} | {
    205: ("f", 4),
    206: ("d", 4),
}


def info() -> dict[str, int | str]:
    """Gives the daemon's device and speeds, and this user's quotas and their use."""
    about = with_connection(lambda c: c.info(), is_disposable=False)
    values = {field[0]: getattr(about, field[0]) for field in Info._fields_[1:]}
    return {key: os.fsdecode(x) if isinstance(x, bytes) else x for key, x in values.items()}


def shared_empty(
    shape: int | Sequence[int], dtype: DTypeLike = float, order: Literal["C", "F"] = "C"
) -> Host:
    """Gives an ndarray that the GPU copies from and to directly. A forked child shares its
    memory."""
    element, sizes = np.dtype(dtype), tuple(map(int, np.atleast_1d(shape)))
    if element.hasobject:
        raise DTypeError("shared memory cannot hold Python objects")
    size = math.prod(sizes) * element.itemsize
    if min(sizes, default=0) < 0 or size >= 1 << 63:
        raise ArgumentError(f"{sizes} cannot be the shape of an array")
    memory = with_connection(
        lambda c: Memory.allocate(c, library.gpublas_host_alloc, size), is_disposable=False
    )
    # The library hides these pages from a forked child, where using the ndarray would then crash.
    ctypes.CDLL(None).madvise(memory.pointer, ctypes.c_size_t(size), MADV_DOFORK)
    return np.ndarray(sizes, element, np.asarray(SharedMemory(memory, size)), order=order)


def _encoded(name: str) -> bytes:
    if "\0" in name:
        raise ArgumentError(f"the name {name!r} holds a null character")
    return os.fsencode(name)


def _description(x: Array, public: bool) -> MatrixDescription:
    """An array that is no matrix or vector is described as one long row, with its shape beside."""
    is_shaped = x.ndim not in (1, 2)
    matrix = (
        x._view((1, x.size), (0, x.itemsize)) if is_shaped else x[:, None] if x.ndim == 1 else x
    )
    layout = COLUMN_MAJOR if x.ndim == 1 else layout_of(matrix) or ROW_MAJOR
    about = MatrixDescription(
        ctypes.sizeof(MatrixDescription),
        type_constant(x.dtype),
        layout,
        *matrix.shape,
        leading_dimension(matrix, layout),
    )
    about.flags = (
        about.PUBLIC * bool(public) | about.VECTOR * (x.ndim == 1) | about.SHAPED * is_shaped
    )
    about.axes, about.shape[: x.ndim] = x.ndim, x.shape
    return about


def publish(name: str, a: ArrayLike | Array, *, public: bool = False) -> None:
    """Keeps a copy of an array on the GPU after this program ends, until it is removed or the
    daemon stops. With `public`, other users may open it as "USER/NAME"."""
    x = operand_of(a)
    if x.ndim > MatrixDescription.MOST_AXES:
        raise ArgumentError(f"a named array has at most 32 axes, and this one has {x.ndim}")

    # Publishing makes a whole buffer read-only, so the copy gets one of its own.
    def work(connection: Connection) -> None:
        own = new(connection, x.shape, dtype_of(x.dtype), layout_of(x) if x.ndim == 2 else None)
        copy_into(connection, own, x)
        about = ctypes.byref(_description(own, public))
        connection.call(
            library.gpublas_publish, _encoded(name), ctypes.c_void_p(own._address), about
        )

    work(x._connection) if isinstance(x, Array) else with_connection(work, is_disposable=False)


def open(name: str) -> Array:
    """Gives a named array, read-only and with no copy. Quaternions have the shape (rows, cols,
    4)."""
    about = MatrixDescription(size=ctypes.sizeof(MatrixDescription))

    def work(connection: Connection) -> Memory:
        memory = Memory(connection)
        connection.call(
            library.gpublas_open, _encoded(name), ctypes.byref(memory.pointer), ctypes.byref(about)
        )
        return memory

    memory = with_connection(work, is_disposable=False)
    memory.is_read_only = True
    if about.type not in NAMED_TYPES:
        raise DTypeError(f"{name} holds 16-bit numbers, which this package does not compute with")
    char, parts = NAMED_TYPES[about.type]
    dtype: np.dtype[Any] = np.dtype(char)
    if about.flags & about.SHAPED:
        shape = (*about.shape[: about.axes], *[parts][: parts - 1])
        return Array(memory, memory.address, shape, dense_strides(shape, dtype.itemsize), dtype)
    step = dtype.itemsize * parts
    strides = (step, step * about.ld) if about.layout == COLUMN_MAJOR else (step * about.ld, step)
    whole = Array(
        memory, memory.address, (about.rows, about.cols, parts), (*strides, dtype.itemsize), dtype
    )
    matrix = whole[..., 0] if parts == 1 else whole
    return matrix[:, 0] if about.flags & MatrixDescription.VECTOR else matrix


def remove(name: str) -> None:
    """Removes one of this user's names. Programs that have the matrix open keep it."""
    with_connection(lambda c: c.call(library.gpublas_remove, _encoded(name)), is_disposable=False)
