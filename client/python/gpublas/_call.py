"""Calls any routine of the routine table, with arguments by name."""

from __future__ import annotations

import ctypes
import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from ._connection import Connection
from ._library import COLUMN_MAJOR, ROW_MAJOR, library
from ._routines import FAMILIES

if TYPE_CHECKING:
    from ._array import Operand

# A call with no more elements than this ends sooner than anyone can press Ctrl-C.
BRIEF_ELEMENTS = 1 << 16


def address_of(x: Operand) -> int:
    return x.ctypes.data if isinstance(x, np.ndarray) else x._address


def leading_dimension(x: Operand, layout: int) -> int | None:
    """Gives it for the last two axes, or None if BLAS cannot read them in this layout."""
    major, minor = (-2, -1) if layout == ROW_MAJOR else (-1, -2)
    least = max(x.shape[minor], 1)
    if x.size == 0:
        return least
    if x.shape[minor] > 1 and x.strides[minor] != x.itemsize:
        return None
    if x.shape[major] == 1:
        return least
    ld, remainder = divmod(x.strides[major], x.itemsize)
    return ld if ld >= least and remainder == 0 else None


def layout_of(x: Operand) -> int | None:
    return next((each for each in (ROW_MAJOR, COLUMN_MAJOR) if leading_dimension(x, each)), None)


@functools.cache
def _bind(family: str, precision: str) -> tuple[Any, list[tuple[str, str]]]:
    names, arguments = FAMILIES[family]
    function = getattr(library, "gpublas_" + names["fdFD".index(precision)])
    return function, [(each[0], each[2:]) for each in arguments.split()]


def _scalar(value: complex, precision: str, is_real: bool) -> Any:
    real = ctypes.c_float if precision in "fF" else ctypes.c_double
    return real(value.real) if is_real or precision in "fd" else (real * 2)(value.real, value.imag)


def _stride(array: Operand | None, layout: int) -> int | None:
    if array is None or array.ndim == 1:
        return 1 if array is None or array.size < 2 else array.strides[0] // array.itemsize
    return leading_dimension(array, layout)


def arguments_of(family: str, dtype: np.dtype[Any], given: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Gives the routine's function and its arguments after the handle. An array's stride is that of
    the array, unless it is given. An array that is not given is NULL, and a letter may be given as
    a string."""
    function, arguments = _bind(family, dtype.char)
    array, words = None, list[Any]()
    for kind, name in arguments:
        value = given.get(name)
        if name == "info":
            words.append(ctypes.byref(given[name]))
        elif kind == "a":
            array = value
            words.append(None if array is None else ctypes.c_void_p(address_of(array)))
        elif kind in "sr":
            words.append(_scalar(given[name], dtype.char, kind == "r"))
        elif kind == "l" and value is None:
            words.append(ctypes.c_int64(_stride(array, given.get("layout", 0)) or 0))
        else:
            words.append(ctypes.c_int64(ord(value) if isinstance(value, str) else given[name]))
    return function, words


def work_of(given: dict[str, Any]) -> int:
    """Counts a call's elements. A product's arithmetic takes as long as moving some more."""
    elements: int = sum(getattr(value, "size", 0) for value in given.values())
    return elements + int(
        given["c"].size * given["k"] // 64 if "k" in given and "c" in given else 0
    )


def call(
    connection: Connection,
    family: str,
    dtype: np.dtype[Any],
    must_finish: bool = False,
    may_queue: bool = False,
    **given: Any,
) -> int:
    """For a routine of LAPACK, this returns `info`."""
    given["info"] = info = ctypes.c_int64()
    function, words = arguments_of(family, dtype, given)
    if may_queue:
        connection.queue(function, words, work_of(given))
    elif work_of(given) <= BRIEF_ELEMENTS:
        connection.call(function, *words)
    else:
        connection.call_interruptibly(function, words, given, must_finish)
    return info.value
