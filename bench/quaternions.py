"""qgemm beside the same two methods in CuPy, and how accurate those are."""

import ctypes
import functools
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from report import print_table, spread

SIZE = 3000
METHODS = {"direct": 221, "eight": 222}
ROW_MAJOR, NO_TRANS = 101, 111

Array = Any  # NumPy's or CuPy's


def direct(a: list[Array], b: list[Array]) -> list[Array]:
    return [
        a[0] @ b[0] - a[1] @ b[1] - a[2] @ b[2] - a[3] @ b[3],
        a[0] @ b[1] + a[1] @ b[0] + a[2] @ b[3] - a[3] @ b[2],
        a[0] @ b[2] - a[1] @ b[3] + a[2] @ b[0] + a[3] @ b[1],
        a[0] @ b[3] + a[1] @ b[2] - a[2] @ b[1] + a[3] @ b[0],
    ]


def hadamard(q: list[Array]) -> list[Array]:
    s, d, t, e = q[0] + q[1], q[0] - q[1], q[2] + q[3], q[2] - q[3]
    return [s + t, d + e, s - t, d - e]


def eight(a: list[Array], b: list[Array]) -> list[Array]:
    h = hadamard([x @ y for x, y in zip(hadamard(a), hadamard(b), strict=True)])
    return [
        2 * (a[0] @ b[0]) - h[0] / 4,
        h[1] / 4 - 2 * (a[3] @ b[2]),
        h[2] / 4 - 2 * (a[1] @ b[3]),
        h[3] / 4 - 2 * (a[2] @ b[1]),
    ]


def with_cupy(method: str, a: Array, b: Array) -> Array:
    planes = [[cupy.ascontiguousarray(m[..., i]) for i in range(4)] for m in (a, b)]
    product = cupy.stack((direct if method == "direct" else eight)(*planes), axis=2)
    cupy.cuda.Device().synchronize()
    return product


def with_cupy_from_host(method: str, a: Array, b: Array, c: Array) -> None:
    with_cupy(method, cupy.asarray(a), cupy.asarray(b)).get(out=c)


class Gpublas:
    def __init__(self, build: Path) -> None:
        self.library = ctypes.CDLL(str(build / "lib/libgpublas.so.1"))
        self.library.gpublas_last_error.restype = ctypes.c_char_p
        self.handle = ctypes.c_void_p()
        self.check(self.library.gpublas_connect(None, ctypes.byref(self.handle)))

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.gpublas_last_error().decode())

    def call(self, name: str, *arguments: object) -> None:
        pointers = (x.ctypes if isinstance(x, np.ndarray) else x for x in arguments)
        self.check(getattr(self.library, f"gpublas_{name}")(self.handle, *pointers))

    def upload(self, array: Array) -> ctypes.c_void_p:
        pointer, size = ctypes.c_void_p(), ctypes.c_int64(array.nbytes)
        self.call("device_alloc", size, ctypes.byref(pointer))
        self.call("memcpy", pointer, array, size)
        return pointer

    def qgemm(self, dtype: Any, method: str, a: object, b: object, c: object) -> None:
        real, n = np.ctypeslib.as_ctypes_type(dtype), ctypes.c_int64(SIZE)
        self.call(
            "sqgemm" if dtype == np.float32 else "dqgemm", ROW_MAJOR, NO_TRANS, NO_TRANS, n, n, n,
            real(1), a, n, b, n, real(0), c, n, METHODS[method],
        )  # fmt: skip


def time_ms(run: Callable[[], object], repeats: int) -> list[float]:
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        run()
        times.append((time.perf_counter() - start) * 1000)
    return times[1:]


def errors_by_part(result: Array, exact: Array) -> Array:
    """Each of the four parts' relative errors, in the Frobenius norm."""
    squares = ((cupy.asarray(result) - exact) ** 2).sum(axis=(0, 1))
    return cupy.sqrt(squares / (exact**2).sum(axis=(0, 1))).get()


def exact_product(a: Array, b: Array) -> Array:
    return with_cupy("direct", cupy.asarray(a, np.float64), cupy.asarray(b, np.float64))


def measure_one(
    ours: Gpublas, method: str, a: Array, b: Array, repeats: int
) -> dict[str, list[float]]:
    exact, c = exact_product(a, b), np.full_like(a, np.nan)

    def check(result: Array) -> None:
        if not errors_by_part(result, exact).max() < 200 * np.finfo(a.dtype).eps:
            raise RuntimeError(f"a {a.dtype} product by the method {method} is wrong")
        c.fill(np.nan)

    times = {}
    for label, run in {
        "CuPy from host": functools.partial(with_cupy_from_host, method, a, b, c),
        "gpublas from host": functools.partial(ours.qgemm, a.dtype, method, a, b, c),
    }.items():
        times[label] = time_ms(run, repeats)
        check(c)
    resident_cupy = functools.partial(with_cupy, method, cupy.asarray(a), cupy.asarray(b))
    times["CuPy resident"] = time_ms(resident_cupy, repeats)
    check(resident_cupy())
    resident = [ours.upload(m) for m in (a, b, c)]
    times["gpublas resident"] = time_ms(lambda: ours.qgemm(a.dtype, method, *resident), repeats)
    ours.call("memcpy", c, resident[2], ctypes.c_int64(c.nbytes))
    check(c)
    for pointer in resident:
        ours.call("free", pointer)
    return times


def measure_accuracy(ours: Gpublas, a: Array, b: Array) -> None:
    rows, c = [], np.empty_like(a)
    for small in (1, 1e-2, 1e-4):
        weights = np.array([1, small, small, small], a.dtype)
        x, y = a * weights, b * weights
        rows.append([f"{small:g}"])
        for method in METHODS:
            ours.qgemm(a.dtype, method, x, y, c)
            rows[-1].append(f"{errors_by_part(c, exact_product(x, y)).max():.1e}")
    print_table(["size of the i, j and k parts", *METHODS], rows)


def measure(build: Path, repeats: int) -> dict[str, Any]:
    ours, random = Gpublas(build), np.random.default_rng(2)
    results, rows = {}, []
    for dtype in (np.float64, np.float32):
        a, b = (random.uniform(-1, 1, (SIZE, SIZE, 4)).astype(dtype) for _ in range(2))
        for method in METHODS:
            name = f"{a.dtype}, {method}"
            times = results[name] = measure_one(ours, method, a, b, repeats)
            ms = [statistics.median(each) for each in times.values()]
            ratios = f"{ms[0] / ms[1]:.1f}x", f"{ms[2] / ms[3]:.2f}x"
            rows.append([name, *map(spread, times.values()), *ratios])
    print_table(["qgemm", *times, "speed-up from host", "speed-up resident"], rows)
    measure_accuracy(ours, a, b)
    ours.call("close")
    return results
