"""A NumPy program that knows nothing of gpublas. For each line "JOB SIZE" that it reads, it does
the job for a while, checks it and prints the mean time in ms. Its argument, if any, is a LAPACK."""

import ctypes
import functools
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
Job = tuple[Callable[[], Any], Callable[[Any], Array], Array]  # the work, then its result times x

LEAST_S = 0.2


@functools.lru_cache(1)
def data(size: int) -> tuple[Array, Array]:
    random = np.random.default_rng(size)
    return random.uniform(-1, 1, (size, size)), random.uniform(-1, 1, size)


def times(*factors: Array) -> Array:
    """From the right, where a vector stands, and without BLAS."""
    return functools.reduce(lambda vector, matrix: np.einsum("ij,j", matrix, vector), factors[::-1])


def call_lapack(name: str, *arguments: Any) -> None:
    info = ctypes.c_int()
    words = [
        ctypes.byref(ctypes.c_int(each)) if isinstance(each, int) else getattr(each, "ctypes", each)
        for each in arguments
    ]
    getattr(ctypes.CDLL(sys.argv[1]), f"{name}_")(*words, ctypes.byref(info), ctypes.c_size_t(1))
    if info.value != 0:
        raise RuntimeError(f"{name} gave {info.value}")


def lapack_job(name: str, a: Array, x: Array) -> Job:
    n = len(x)
    if name == "dgesv":
        b, factors, pivots = times(a, x), np.array(a, order="F"), np.zeros(n, np.int32)
        return lambda: call_lapack(name, n, 1, factors, n, pivots, b, n), lambda _: b, x
    upper = np.tril(a).T
    np.fill_diagonal(upper, n)
    expected = times(upper, x) + times(upper.T, x) - n * x
    return (
        lambda: call_lapack(name, b"U", n, upper, n),
        lambda _: times(upper.T, upper, x),
        expected,
    )


def numpy_job(name: str, a: Array, x: Array) -> Job:
    if name == "a @ b":
        b = a[::-1].copy()
        return lambda: a @ b, lambda c: times(c, x), times(a, b, x)
    if name == "qr":
        return lambda: np.linalg.qr(a), lambda f: times(*f, x), times(a, x)
    if name == "svd":
        return lambda: np.linalg.svd(a), lambda f: times(f[0] * f[1], f[2], x), times(a, x)
    s = a + a.T
    return lambda: np.linalg.eigh(s), lambda f: times(f[1] * f[0], f[1].T, x), times(s, x)


def time_ms(name: str, size: int) -> float:
    is_in_place = len(sys.argv) > 1
    work, apply, expected = (lapack_job if is_in_place else numpy_job)(name, *data(size))
    start, calls = time.perf_counter(), 0
    while calls == 0 or (not is_in_place and time.perf_counter() - start < LEAST_S):
        result, calls = work(), calls + 1
    elapsed_s = time.perf_counter() - start
    if not np.abs(apply(result) - expected).max() < 1e-7 * np.abs(expected).max():
        raise RuntimeError(f"{name} {size} is wrong")
    return elapsed_s * 1000 / calls


if __name__ == "__main__":
    for line in sys.stdin:
        job, _, size = line.strip().rpartition(" ")
        print(time_ms(job, int(size)), flush=True)
