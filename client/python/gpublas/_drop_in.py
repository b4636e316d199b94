"""What the replacements share: the drop-in's choice of a side, its report, and the way back to the
original function. NumPy may be only half imported when this is."""

from __future__ import annotations

import ctypes
import functools
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ._accelerate import DROP_IN
from ._errors import Error

if TYPE_CHECKING:
    from ._array import DType, Host
    from ._lapack import Solver

T = TypeVar("T")

# A matrix with fewer elements than this goes straight to the original.
LEAST_ELEMENTS = 1 if os.environ.get("GPUBLAS_OFFLOAD") == "always" else 320 * 320
# The report has this many rows for each of NumPy and SciPy.
ROWS_EACH = 32


class Declined(Error):
    """The original function must take this call, so that it warns or fails in its own way."""


@functools.cache
def hooks() -> ctypes.CDLL:
    """A drop-in that is loaded already is the one that reports. Otherwise this loads the package's
    own, where every library that is loaded later will find it."""
    drop_in = ctypes.CDLL(None)
    if not hasattr(drop_in, "gpublas_drop_in_would_gain"):
        drop_in = ctypes.CDLL(DROP_IN, os.RTLD_GLOBAL)
    drop_in.gpublas_drop_in_would_gain.restype = ctypes.c_bool
    return drop_in


def would_gain(
    routine: str, dtype: DType, a: Host, right_hand_sides: int, with_vectors: bool
) -> bool:
    """`routine` is the real name, without its first letter, of the LAPACK routine that is most
    alike."""
    stem = routine.replace("syev", "heev") if dtype.kind == "c" else routine
    name = "sdcz"["fdFD".index(dtype.char)] + stem
    sizes = map(ctypes.c_int64, (*a.shape, right_hand_sides))
    return bool(hooks().gpublas_drop_in_would_gain(name.encode(), *sizes, with_vectors))


def attempt(work: Callable[[Solver], T], a: Host, dtype: DType) -> T | None:
    """Gives None after any trouble. Nothing may raise a floating-point warning of its own."""
    import numpy as np

    from ._copies import run_on
    from ._lapack import Solver

    try:
        with np.errstate(all="ignore"):
            return run_on([a], lambda connection: work(Solver(connection, a, dtype)))
    except (Error, MemoryError):
        return None


def offload(row: int, name: str, work: Callable[[Solver], T], a: Host, dtype: DType) -> T | None:
    start_ns = time.perf_counter_ns()
    result = attempt(work, a, dtype)
    if result is not None:
        elapsed_ns = ctypes.c_int64(time.perf_counter_ns() - start_ns)
        hooks().gpublas_drop_in_count(row, name.encode(), elapsed_ns)
    return result


def count_on_host(name: str, start_ns: int) -> None:
    """Shows in the report, if there is one, that gpublas.linalg left a call to NumPy."""
    if "GPUBLAS_REPORT_TABLE" in os.environ:
        elapsed_ns = ctypes.c_int64(time.perf_counter_ns() - start_ns)
        hooks().gpublas_drop_in_count_not_finite(2 * ROWS_EACH, name.encode(), elapsed_ns)


def require_clear_rank(values: Any, rcond: float, epsilon: float) -> None:
    """As in the drop-in, a rank that rounding errors decide is left to the program's own LAPACK."""
    cut_off = rcond * values[0] if 0 < rcond < 1 else 0
    if (abs(values - cut_off) < 2 * len(values) ** 0.5 * epsilon * values[0]).any():
        raise Declined
