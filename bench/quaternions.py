"""qgemm beside the same two methods in CuPy, and how accurate those are."""

import functools
from pathlib import Path

import cupy
import numpy as np
from common import Array, Row, Table, Tables, own_daemon, repeat, time_once_ms
from libraries import ROW_MAJOR, Call, Gpublas

SIZE = 3000
METHODS = {"direct": 221, "eight": 222}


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


def qgemm(ours: Gpublas, like: Array, method: str, a: object, b: object, c: object) -> Call:
    n, routine = SIZE, "sqgemm" if like.dtype == np.float32 else "dqgemm"
    arguments = "plain", "plain", n, n, n, 1.0, a, n, b, n, 0.0, c, n, METHODS[method]
    return ours.bind(routine, arguments, ROW_MAJOR)


def time_ms(run: Call) -> list[float]:
    return repeat(lambda: time_once_ms(run))


def errors_by_part(result: Array, exact: Array) -> Array:
    """Each of the four parts' relative errors, in the Frobenius norm."""
    squares = ((cupy.asarray(result) - exact) ** 2).sum(axis=(0, 1))
    return cupy.sqrt(squares / (exact**2).sum(axis=(0, 1))).get()


def exact_product(a: Array, b: Array) -> Array:
    return with_cupy("direct", cupy.asarray(a, np.float64), cupy.asarray(b, np.float64))


def measure_one(ours: Gpublas, method: str, a: Array, b: Array) -> Row:
    exact, c = exact_product(a, b), np.full_like(a, np.nan)

    def check(result: Array) -> None:
        if not errors_by_part(result, exact).max() < 200 * np.finfo(a.dtype).eps:
            raise RuntimeError(f"a {a.dtype} product by the method {method} is wrong")
        c.fill(np.nan)

    times = {}
    from_host: dict[str, Call] = {
        "gpublas from host": qgemm(ours, a, method, a, b, c),
        "CuPy from host": functools.partial(with_cupy_from_host, method, a, b, c),
    }
    for label, run in from_host.items():
        times[label] = time_ms(run)
        check(c)
    resident = [ours.upload(m) for m in (a, b, c)]
    times["gpublas resident"] = time_ms(qgemm(ours, a, method, *resident))
    ours.call("memcpy", c, resident[2], c.nbytes)
    check(c)
    for pointer in resident:
        ours.call("free", pointer)
    resident_cupy = functools.partial(with_cupy, method, cupy.asarray(a), cupy.asarray(b))
    times["CuPy resident"] = time_ms(resident_cupy)
    check(resident_cupy())
    return times


def measure_accuracy(ours: Gpublas, a: Array, b: Array) -> Table:
    table: Table = {}
    c = np.empty_like(a)
    for small in (1, 1e-2, 1e-4):
        weights = np.array([1, small, small, small], a.dtype)
        x, y = a * weights, b * weights
        row = table[f"i, j and k parts of size {small:g}"] = {}
        for method in METHODS:
            qgemm(ours, a, method, x, y, c)()
            row[method] = [float(errors_by_part(c, exact_product(x, y)).max())]
    return table


def run(build: Path) -> Tables:
    times = {}
    with own_daemon(build):
        ours = Gpublas(build)
        for dtype in (np.float64, np.float32):
            a, b = (cupy.random.uniform(-1, 1, (SIZE, SIZE, 4), dtype).get() for _ in range(2))
            for method in METHODS:
                times[f"{a.dtype}, {method}"] = measure_one(ours, method, a, b)
        accuracy = measure_accuracy(ours, a, b)
        ours.call("close")
    return {"qgemm": times, "qgemm accuracy": accuracy}
