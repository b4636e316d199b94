"""LAPACK beside OpenBLAS, CuPy and cuSOLVER, and another user's calls beside a long solve."""

import concurrent.futures
import ctypes
import functools
import os
import secrets
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import cupy
import lapack_cases as cases
import numpy as np
from common import Array, Row, Table, Tables, own_daemon, repeat, time_once_ms
from lapack_cases import Case, Results, job, solve_with
from libraries import Gpublas

CROSSOVER_SIZES = (128, 256, 512, 1024)
RESIDENT_SIZES = (4096, 8192)
# OpenBLAS's threads spin for a while after a call, and would take the cores of whatever follows.
SETTLE_S = 0.15


def time_solver(case: Case, solver: Callable[..., Results], first: list[float]) -> list[float]:
    """Checks the last result, and adds the uncounted first call's time to `first`."""
    copies = [each.copy("F") for each in case.inputs]
    results: list[Array] = []

    def once() -> float:
        for copy, given in zip(copies, case.inputs, strict=True):
            np.copyto(copy, given)
        results.clear()
        first.append(time_once_ms(lambda: results.extend(solver(*copies))))
        return first[-1]

    time.sleep(SETTLE_S)
    samples = repeat(once)
    del first[1:]
    error = case.residual(*case.inputs, *results)
    if not error < 1e-7:
        raise RuntimeError(f"a result is off by {error}")
    return samples


def from_host(solver: Callable[..., Results]) -> Callable[..., Results]:
    """Like the others, CuPy gets to reuse its outputs on the host."""
    outputs: list[Array] = []

    def run(*inputs: Array) -> Results:
        results = solver(*map(cupy.asarray, inputs))
        if not outputs:
            outputs.extend(each.get(order="A") for each in results)
        return tuple(each.get(out=out) for each, out in zip(results, outputs, strict=True))

    return run


def compare(case: Case, with_cupy: bool) -> Row:
    row: Row = {"gpublas, first call": []}
    row["gpublas"] = time_solver(case, case.gpublas, row["gpublas, first call"])
    row["OpenBLAS"] = time_solver(case, case.openblas, [])
    if with_cupy and case.cupy:
        row["CuPy"] = time_solver(case, from_host(case.cupy), [])
    return row


def large_problems(ours: Gpublas) -> Table:
    def centred(data: Array) -> Array:
        return data - data.mean(axis=0)

    random = cases.random
    problems: dict[str, Callable[[], Case]] = {
        "gesv 8000": lambda: cases.gesv(ours, 8000),
        "potrf 8000": lambda: cases.potrf(ours, 8000),
        "getrf and getri 4000": lambda: cases.inverse(ours, 4000),
        "geqrf and orgqr 4000": lambda: cases.qr(ours, 4000),
        "syevd 4000": lambda: cases.syevd(ours, 4000),
        "gesdd 3000": lambda: cases.gesdd(ours, random(3000, 3000)),
        "gesdd 3000, rank 300": lambda: cases.gesdd(ours, random(3000, 300) @ random(300, 3000)),
        "gesdd 1500 x 30000, centred": lambda: cases.gesdd(ours, centred(random(1500, 30000))),
        "gelsd 20000 x 2000": lambda: cases.gelsd(ours, 20000, 2000),
        "geev 2000": lambda: cases.geev(ours, 2000),
    }
    return {name: compare(make(), True) for name, make in problems.items()}


def small_problems(ours: Gpublas) -> Table:
    problems: dict[str, Callable[[Gpublas, int], Case]] = {
        "gesv": cases.gesv,
        "potrf": cases.potrf,
        "getrf and getri": cases.inverse,
        "geqrf and orgqr": cases.qr,
        "syevd": cases.syevd,
        "gesdd": lambda ours, n: cases.gesdd(ours, cases.random(n, n)),
        "gelsd, twice as tall,": lambda ours, n: cases.gelsd(ours, 2 * n, n),
        "geev": cases.geev,
    }
    return {
        f"{name} {n}": compare(make(ours, n), False)
        for name, make in problems.items()
        for n in CROSSOVER_SIZES
    }


class Cusolver:
    """In this process, with its workspace allocated beforehand. A call includes the synchronize."""

    def __init__(self) -> None:
        major = cupy.cuda.runtime.runtimeGetVersion() // 1000 - 1
        self.library, self.handle = ctypes.CDLL(f"libcusolver.so.{major}"), ctypes.c_void_p()
        self.must(self.library.cusolverDnCreate(ctypes.byref(self.handle)))

    @staticmethod
    def must(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"cuSOLVER failed with status {status}")

    def bind(self, routine: str, a: Array) -> Callable[[], None]:
        values, info = cupy.empty(len(a)), cupy.empty(1, np.int32)
        double, lower, with_vectors, n = 1, 0, 1, ctypes.c_int64(len(a))
        matrix, at = (double, ctypes.c_void_p(a.data.ptr), n), ctypes.c_void_p(values.data.ptr)
        shared: tuple[object, ...] = {
            "getrf": (n, n, *matrix),
            "potrf": (lower, n, *matrix),
            "geqrf": (n, n, *matrix, double, at),
            "syevd": (with_vectors, lower, n, *matrix, double, at),
        }[routine]
        sizes = ctypes.c_size_t(), ctypes.c_size_t()
        query = getattr(self.library, f"cusolverDnX{routine}_bufferSize")
        self.must(query(self.handle, None, *shared, double, *map(ctypes.byref, sizes)))
        arrays = cupy.empty(sizes[0].value, np.uint8), np.empty(sizes[1].value, np.uint8), values

        def call() -> None:
            device, host = (
                ctypes.c_void_p(arrays[0].data.ptr),
                ctypes.c_void_p(arrays[1].ctypes.data),
            )
            pivots = [at] if routine == "getrf" else []
            work = device, sizes[0], host, sizes[1], ctypes.c_void_p(info.data.ptr)
            function = getattr(self.library, f"cusolverDnX{routine}")
            self.must(function(self.handle, None, *shared, *pivots, double, *work))
            self.must(int(info.get()[0]))

        return call


def time_after(prepare: Callable[[], object], run: Callable[[], object]) -> float:
    prepare()
    cupy.cuda.Device().synchronize()
    return time_once_ms(run)


def resident_problems(ours: Gpublas) -> Table:
    theirs, table = Cusolver(), {}
    for n in RESIDENT_SIZES:
        given = cases.symmetric(n, 4 * n**0.5)
        kept, a, values = ours.upload(given), ours.allocate(given.nbytes), ours.allocate(8 * n)
        their_kept, their_a = cupy.asarray(given), cupy.asarray(given)
        restore = functools.partial(ours.call, "memcpy", a, kept, given.nbytes)
        their_restore = functools.partial(cupy.copyto, their_a, their_kept)
        calls: dict[str, tuple[object, ...]] = {
            "getrf": (n, n, a, n, values),
            "potrf": ("lower", n, a, n),
            "geqrf": (n, n, a, n, values),
            "syevd": (job("V"), "lower", n, a, n, values),
        }
        for name, arguments in calls.items():
            run = functools.partial(solve_with, ours, "d" + name, *arguments)
            table[f"{name} {n}"] = {
                "gpublas": repeat(functools.partial(time_after, restore, run)),
                "cuSOLVER": repeat(
                    functools.partial(time_after, their_restore, theirs.bind(name, their_a))
                ),
            }
    return table


def latencies_ms(ours: Gpublas, n: int, seconds: float) -> Row:
    a, c = np.ones((n, n)), np.zeros((n, n))
    call = ours.bind("dgemm", ["plain", "plain", n, n, n, 1.0, a, n, a, n, 0.0, c, n])
    call()
    samples, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        samples.append(time_once_ms(call))
    if not (c == n).all():
        raise RuntimeError("a product is wrong")
    shares = {"median": 50, "99th percentile": 99, "longest": 100}
    return {name: [float(np.percentile(samples, share))] for name, share in shares.items()}


def solve_until(solver: Gpublas, started: threading.Event, stop: threading.Event) -> None:
    n = RESIDENT_SIZES[-1]
    given = cases.symmetric(n)
    kept, a, w = solver.upload(given), solver.allocate(given.nbytes), solver.allocate(8 * n)
    started.set()
    while not stop.is_set():
        solver.call("memcpy", a, kept, given.nbytes)
        solve_with(solver, "dsyevd", job("V"), "lower", n, a, n, w)


def beside_a_solve(ours: Gpublas, solver: Gpublas) -> Table:
    table = {f"dgemm {n}, alone": latencies_ms(ours, n, 1) for n in (32, 4096)}
    started, stop = threading.Event(), threading.Event()
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solve_until, solver, started, stop)
        try:
            started.wait(60)
            for n in (32, 4096):
                table[f"dgemm {n}, beside syevd 8192"] = latencies_ms(ours, n, 3)
        finally:
            stop.set()
        solving.result()
    return table


def run(build: Path) -> Tables:
    """The other user is one who has a token."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.NamedTemporaryFile("w") as token:
        print(secrets.token_hex(16), "solver", file=token, flush=True)
        with own_daemon(build, "--listen", address, "--token-file", token.name):
            ours = Gpublas(build)
            with mock.patch.dict(os.environ, GPUBLAS_SERVER=address, GPUBLAS_TOKEN_FILE=token.name):
                solver = Gpublas(build)
            return {
                "solvers": large_problems(ours),
                "small solvers": small_problems(ours),
                "resident solvers": resident_problems(ours),
                "beside a solve": beside_a_solve(ours, solver),
            }
