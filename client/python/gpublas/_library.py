"""Loads libgpublas, and turns its statuses into exceptions. ctypes releases the GIL in each
call."""

from __future__ import annotations

import ctypes
import os

from . import _errors

NATIVE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_native")
ROW_MAJOR, COLUMN_MAJOR = 101, 102
NO_TRANSPOSE, TRANSPOSE, ADJOINT = 111, 112, 113
UPPER, LOWER = 121, 122
NON_UNIT, UNIT = 131, 132
LEFT, RIGHT = 141, 142
# These are the values of gpublas_type, by NumPy's character for the type.
TYPES = {"f": 201, "d": 202, "F": 203, "D": 204}
VIEW_TYPES = TYPES | dict(zip("lB?bhiHIL", range(210, 219), strict=True))
ASCENDING, DESCENDING = 231, 232

ARGUMENT, NO_MEMORY, NO_DAEMON, LOST = 1, 4, 8, 11
FATAL = range(LOST, 15)
EXCEPTIONS: dict[int, type[_errors.Error]] = {
    **dict.fromkeys([ARGUMENT, 2, 3, 5], _errors.ArgumentError),
    NO_MEMORY: _errors.OutOfMemoryError,
    NO_DAEMON: _errors.NoDaemonError,
    **dict.fromkeys(FATAL, _errors.ConnectionLostError),
    15: _errors.NotFoundError,
    16: _errors.AccuracyError,
}

library = ctypes.CDLL(os.path.join(NATIVE, "libgpublas.so.1"))
library.gpublas_last_error.restype = library.gpublas_version.restype = ctypes.c_char_p
library.gpublas_async.restype = ctypes.c_void_p


def version() -> str:
    return str(library.gpublas_version(), "ascii")


def last_error(status: int) -> tuple[type[_errors.Error], str]:
    """Gives the class and the message of an exception, on the thread that got the status. An
    exception that was kept in a variable would form a cycle with its traceback, and hold on to GPU
    memory."""
    message = os.fsdecode(library.gpublas_last_error())
    if status == ARGUMENT and message.endswith(("holds a NaN", "holds an infinity")):
        return _errors.NotFiniteError, message
    return EXCEPTIONS.get(status, _errors.Error), message


def connect(*options: bytes) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    texts = (ctypes.c_char_p * (len(options) + 1))(*options)
    status = library.gpublas_connect_with(None, texts, ctypes.byref(handle))
    if status == 0:
        return handle
    message = last_error(status)[1]
    if status == NO_DAEMON and "gpublasd" not in message:
        message += "; start one with `gpublasd &`, or name one in GPUBLAS_SERVER"
    raise _errors.NoDaemonError(message)


def _texts(**lengths: int) -> list[tuple[str, type[ctypes.Array[ctypes.c_char]]]]:
    return [(name, ctypes.c_char * length) for name, length in lengths.items()]


class MatrixDescription(ctypes.Structure):
    """This is gpublas_matrix."""

    PUBLIC, VECTOR, SHAPED, MOST_AXES = 1, 2, 4, 32
    _fields_ = (
        ("size", ctypes.c_size_t),
        *((name, ctypes.c_int) for name in ("type", "layout")),
        *((name, ctypes.c_int64) for name in ("rows", "cols", "ld")),
        ("flags", ctypes.c_uint32),
        *_texts(owner=72, name=72),
        ("axes", ctypes.c_int64),
        ("shape", ctypes.c_int64 * MOST_AXES),
    )


class Info(ctypes.Structure):
    """This is gpublas_info."""

    _fields_ = (
        ("size", ctypes.c_size_t),
        *_texts(backend=16, device_name=128, libraries=160, backend_note=256),
        *_texts(daemon_version=24, instance=24, address=256),
        *(
            (name, ctypes.c_int32)
            for name in ("protocol_version", "compute_major", "compute_minor")
        ),
        *(
            (name, ctypes.c_int64)
            for name in (
                "memory_bytes quota_bytes used_bytes resident_quota_bytes pinned_quota_bytes "
                "pinned_used_bytes inline_quota_bytes inline_used_bytes upload_bytes_per_s "
                "download_bytes_per_s sgemm_flops_per_s dgemm_flops_per_s "
                "emulated_from emulated_flops_per_s"
            ).split()
        ),
    )
