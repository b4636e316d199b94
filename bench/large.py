"""One call at a time, by size: from ordinary memory, from pinned memory, and resident."""

import ctypes
import functools
import itertools
import resource
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import cupy
import cupyx
import numpy as np
import page_faults
from cases import Case
from common import Array, Row, Table, Tables, own_daemon, repeat, time_once_ms
from libraries import Call, Cublas, CublasXt, Gpublas, nvblas_variants

LARGEST = 16384
SHAPES = [*((1 << power,) * 3 for power in range(6, 15)), (40000, 300, 784), (5000, 10000, 10000)]
OTHERS, OTHERS_SIZE = ("sgemm", "zgemm", "dsyrk", "dtrsm"), 8192
LARGEST_ON_CPU, LARGEST_SHORT = 4096, 1024
SETTLE_S = 0.2  # for OpenBLAS's threads to stop spinning; NVBLAS gives them small calls
ARENA_BYTES = 3 * 8 * LARGEST**2


def measure(case: Case, run: Call, c: Array) -> list[float]:
    return repeat(lambda: case.time_ms(run, c))


def measure_best(case: Case, settings: Iterable[Call], c: Array) -> list[float]:
    """The setting is chosen by trial runs, which do not count."""

    def trial_ms(run: Call) -> float:
        first_ms = case.time_ms(run, c)
        return first_ms if first_ms > 300 else min(first_ms, case.time_ms(run, c))

    return measure(case, min(settings, key=trial_ms), c)


def place(case: Case, arena: Array) -> list[Array]:
    """Copies of A and B, and room for C, in that memory."""
    arrays, start = [], 0
    for model in (case.a, case.b, case.c):
        part = arena[start : start + model.nbytes]
        arrays.append(part.view(model.dtype).reshape(model.shape, order="F"))
        start += model.nbytes
    arrays[0][:], arrays[1][:] = case.a, case.b
    return arrays


def with_cupy(case: Case) -> None:
    (cupy.asarray(case.b.T) @ cupy.asarray(case.a.T)).get(out=case.c.T)


class Bench:
    def __init__(self, build: Path) -> None:
        self.ours, self.cublas = Gpublas(build), Cublas()
        self.nvblas = nvblas_variants()
        self.xt = {tile: CublasXt(tile) for tile in (512, 1024, 2048, 4096, 8192)}
        self.shared = self.ours.shared(ARENA_BYTES)
        self.pinned = cupyx.empty_pinned(ARENA_BYTES, np.uint8)

    def usual_way_ms(self, case: Case) -> float:
        """malloc, copy, cuBLAS, copy. Freeing is left out of the time."""
        cuda, hosts = cupy.cuda.runtime, (case.a, case.b, case.c)
        pointers: list[int] = []

        def run() -> None:
            pointers.extend(cuda.malloc(host.nbytes) for host in hosts)
            for pointer, host in zip(pointers, hosts[:2], strict=False):
                cuda.memcpy(pointer, host.ctypes.data, host.nbytes, cuda.memcpyHostToDevice)
            self.cublas.bind(case.routine, case.arguments(*map(ctypes.c_void_p, pointers)))()
            cuda.memcpy(case.c.ctypes.data, pointers[2], case.c.nbytes, cuda.memcpyDeviceToHost)

        elapsed_ms = case.time_ms(run, case.c)
        for pointer in pointers:
            cuda.free(pointer)
        return elapsed_ms

    def fresh_output_ms(self, case: Case, allocate: Callable[[Array], Array]) -> float:
        c = allocate(case.c)
        elapsed_ms = time_once_ms(self.ours.bind(case.routine, case.arguments(case.a, case.b, c)))
        case.check(c)
        return elapsed_ms

    def after_cpu_call_ms(self, case: Case) -> float:
        """OpenBLAS's threads then spin on every core, as in a program that uses both."""
        run = self.ours.bind(case.routine, case.arguments(case.a, case.b, case.c))
        case.prepare(case.c)
        np.matmul(*np.ones((2, 256, 256)))
        elapsed_ms = time_once_ms(run)
        case.check(case.c)
        return elapsed_ms

    def ordinary(self, case: Case) -> Row:
        arguments = case.arguments(case.a, case.b, case.c)
        nvblas = (each.bind(case.routine, arguments) for each in self.nvblas)
        row = {
            "gpublas": measure(case, self.ours.bind(case.routine, arguments), case.c),
            "NVBLAS": measure_best(case, nvblas, case.c),
        }
        time.sleep(SETTLE_S)
        if case.routine == "dgemm":
            row["CuPy"] = measure(case, functools.partial(with_cupy, case), case.c)
            row["malloc, copy, cuBLAS, copy"] = repeat(lambda: self.usual_way_ms(case))
            row["gpublas, fresh C"] = repeat(lambda: self.fresh_output_ms(case, np.empty_like))
            row["gpublas, fresh C from malloc"] = repeat(
                lambda: self.fresh_output_ms(case, page_faults.unadvised_like)
            )
            row["gpublas, after a CPU call"] = repeat(lambda: self.after_cpu_call_ms(case))
        if case.routine == "dgemm" and case.m * case.n * case.k <= LARGEST_ON_CPU**3:
            on_cpu = functools.partial(np.matmul, case.b.T, case.a.T, out=case.c.T)
            row["NumPy on the CPU"] = measure(case, on_cpu, case.c)
        time.sleep(SETTLE_S)
        return row

    def from_pinned(self, case: Case) -> Row:
        ours, theirs = place(case, self.shared), place(case, self.pinned)
        tiles = [tile for tile in self.xt if case.k <= 8 * tile <= max(8 * case.m, 4096)]
        xt = (self.xt[tile].bind(case.routine, case.arguments(*theirs)) for tile in tiles)
        return {
            "gpublas": measure(case, self.ours.bind(case.routine, case.arguments(*ours)), ours[2]),
            "cuBLASXt": measure_best(case, xt, theirs[2]),
        }

    def ever_different(self, case: Case, arrays: list[ctypes.c_void_p]) -> Call:
        """Each call has another alpha, so neither side can reuse what it made for the last."""
        given = case.arguments(*arrays)
        calls = itertools.cycle(
            [self.ours.bind("dgemm", (*given[:5], 2.0 + i, *given[6:])) for i in range(64)]
        )
        return lambda: next(calls)()

    def resident(self, case: Case) -> Row:
        """The two take turns, so that both meet the same clocks. Calls follow back to back."""
        case.prepare(case.c)
        hosts = case.a, case.b, case.c
        ours, theirs = [self.ours.upload(x) for x in hosts], [cupy.asarray(x.T) for x in hosts]
        runs = {
            "gpublas": self.ours.bind(case.routine, case.arguments(*ours)),
            "cuBLAS": self.cublas.bind(case.routine, case.arguments(*theirs)),
        }
        if case.routine == "dgemm" and case.m * case.n * case.k <= LARGEST_SHORT**3:
            runs = {"gpublas, no call repeated": self.ever_different(case, ours), **runs}
        row: Row = {label: [] for label in runs}
        for _ in range(3):
            for label, run in runs.items():
                run()
                count = min(int(100 / time_once_ms(run)) + 1, 50)
                row[label] += [time_once_ms(run) for _ in range(count)]
        self.ours.call("memcpy", case.c, ours[2], case.c.nbytes)
        case.check(case.c)
        case.prepare(case.c)
        case.check(theirs[2].get(out=case.c.T).T)
        for pointer in ours:
            self.ours.call("free", pointer)
        return {"gpublas": row.pop("gpublas"), **row}

    def copy_rates(self) -> Row:
        """In GB/s, between cudaHostAlloc's memory and the device."""
        size, cuda = 1 << 28, cupy.cuda.runtime
        device, host = cupy.empty(2 * size, np.uint8), self.pinned.ctypes.data
        streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
        copies = [(device.data.ptr, host), (host + size, device.data.ptr + size)]

        def copy(*ways: int) -> None:
            for way in ways:
                cuda.memcpyAsync(*copies[way], size, cuda.memcpyDefault, streams[way].ptr)
            cuda.deviceSynchronize()

        def rates(*ways: int) -> list[float]:
            return [size / 1e6 / ms for ms in repeat(lambda: time_once_ms(lambda: copy(*ways)))]

        return {"up": rates(0), "down": rates(1), "each, both at once": rates(0, 1)}


def schedule_bound_ms(case: Case, resident: Row, rates: Row) -> float:
    """docs/performance.md explains it."""
    up_rate, down_rate = (statistics.median(rates[way]) * 1e6 for way in ("up", "down"))
    kernel = min(map(statistics.median, resident.values()))
    up = (case.a.nbytes + case.b.nbytes) / up_rate
    bound = kernel + up**2 / (4 * kernel) if up < 2 * kernel else up
    return float(max(bound, case.c.nbytes / down_rate))


def first_calls(build: Path) -> Row:
    """A new connection makes its slots and threads in its first call. The first connection of all
    also finds a daemon that has yet to take its memory and load its kernels."""
    case = Case("dgemm", *[OTHERS_SIZE] * 3)
    case.c.fill(0)
    first, second, mib = [], [], []
    for _ in range(4):
        ours, before = Gpublas(build), resident_mib()
        run = ours.bind("dgemm", case.arguments(case.a, case.b, case.c))
        first.append(case.time_ms(run, case.c))
        mib.append(resident_mib() - before)
        second.append(case.time_ms(run, case.c))
        ours.call("close")
    return {
        "first on a new daemon": first[:1],
        "first on a new connection": first[1:],
        "second": second,
        "MiB beyond its arrays": mib,
    }


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def capped(build: Path, case: Case) -> list[float]:
    with own_daemon(build, "--device-memory", "2G"):
        ours = Gpublas(build)
        arrays = place(case, ours.shared(ARENA_BYTES))
        samples = measure(case, ours.bind(case.routine, case.arguments(*arrays)), arrays[2])
        ours.call("close")
    return samples


def run(build: Path) -> Tables:
    ordinary: Table = {}
    pinned: Table = {}
    resident: Table = {}
    with own_daemon(build):
        first = first_calls(build)
        bench = Bench(build)
        rates = bench.copy_rates()
        for shape in SHAPES:
            case = Case("dgemm", *shape)
            ordinary[case.name] = bench.ordinary(case)
            pinned[case.name] = bench.from_pinned(case)
            resident[case.name] = bench.resident(case)
            pinned[case.name]["schedule bound"] = [
                schedule_bound_ms(case, resident[case.name], rates)
            ]
            if case.m == LARGEST:
                pinned[case.name]["gpublas in 2 GiB"] = capped(build, case)
        for routine in OTHERS:
            case = Case(routine, *[OTHERS_SIZE] * 3)
            ordinary[case.name] = bench.ordinary(case)
        case = Case("dgemv", OTHERS_SIZE, 1, OTHERS_SIZE)
        resident[case.name] = bench.resident(case)
        bench.ours.call("close")
    return {
        "copies": {"GB/s": rates},
        "page faults": page_faults.table(),
        "ordinary": ordinary,
        "pinned": pinned,
        "resident": resident,
        "first large call": {f"dgemm {OTHERS_SIZE}": first},
    }
