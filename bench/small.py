"""Many processes making resident 64-cubed dgemm calls: through gpublas, each with a context of its
own, and under MPS. caller.c is the program that they run."""

import contextlib
import functools
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cupy
import numpy as np
from common import Caller, Row, Tables, own_daemon, time_once_ms
from libraries import Gpublas

CLIENTS, CROWD, IN_FLIGHT = 12, 48, 64
ROUNDS, ROUND_MS = 3, 180
HOG_SIZE, BESIDE_MS, PAUSE_US = 16384, 4000, 1000


@contextlib.contextmanager
def callers(
    program: Path, count: int, environment: dict[str, str] | None = None
) -> Iterator[list[Caller]]:
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(Caller([program], environment)) for _ in range(count)]
        for each in started:
            each.hear()
        yield started


@contextlib.contextmanager
def own_mps() -> Iterator[dict[str, str]]:
    """Gives the environment for its clients."""
    with tempfile.TemporaryDirectory() as folder:
        names = "CUDA_MPS_PIPE_DIRECTORY", "CUDA_MPS_LOG_DIRECTORY"
        environment = {**os.environ, **dict.fromkeys(names, folder)}
        control = functools.partial(subprocess.run, env=environment, text=True, check=True)
        control(["nvidia-cuda-mps-control", "-d"])
        try:
            yield environment
            if not control(
                ["nvidia-cuda-mps-control"], input="get_server_list\n", capture_output=True
            ).stdout.strip():
                raise RuntimeError("the clients did not go through MPS")
        finally:
            control(["nvidia-cuda-mps-control"], input="quit\n")


def used_mib() -> float:
    free, total = cupy.cuda.runtime.memGetInfo()
    return float(total - free) / 2**20


def rates(group: list[Caller], in_flight: int, streams: int = 1) -> list[float]:
    """In thousands of calls a second, over all of them."""

    def one_round() -> float:
        for each in group:
            each.tell(f"rate {in_flight} {streams} {ROUND_MS}")
        return sum(float(each.hear()) for each in group) / 1000

    return [one_round() for _ in range(ROUNDS + 1)][1:]


def measure_group(group: list[Caller], before_mib: float, streams: tuple[int, ...]) -> Row:
    row = {"1, blocking": rates(group[:1], 1), f"{CLIENTS}, blocking": rates(group, 1)}
    row["GPU MiB"] = [used_mib() - before_mib]
    for count in (1, CLIENTS):
        row[f"{count}, {IN_FLIGHT} in flight"] = max(
            (rates(group[:count], IN_FLIGHT, each) for each in streams), key=np.median
        )
    return row


def first_results_ms(program: Path, count: int) -> list[float]:
    """From starting a process until it has checked a product on host arrays."""
    samples = []
    for _ in range(count):
        start = time.perf_counter()
        with callers(program, 1):
            samples.append((time.perf_counter() - start) * 1000)
    return samples


def idle_percent(pid: int) -> float:
    process_clock = ~pid << 3 | 2  # as clock_getcpuclockid makes it
    time.sleep(0.1)
    before_s = time.clock_gettime(process_clock)
    time.sleep(2)
    return (time.clock_gettime(process_clock) - before_s) / 2 * 100


def stage_and_die(program: Path, done: threading.Event) -> None:
    while not done.is_set():
        with callers(program, 1) as (doomed,):
            doomed.tell("stage 1024")
            doomed.hear()
            time.sleep(0.01)
            doomed.kill()


def beside_long_calls(build: Path, program: Path) -> Row:
    hog, size, done = Gpublas(build), HOG_SIZE, threading.Event()
    arrays = [hog.allocate(8 * size * size) for _ in range(3)]
    for seed, array in enumerate(arrays):
        hog.bind("dfill_uniform", [size, size, seed, -1.0, 1.0, array, size])()
    a, b, c = arrays
    dgemm = hog.bind("dgemm", ["plain", "plain", *[size] * 3, 1.0, a, size, b, size, 0.0, c, size])
    dgemm()
    long_ms = [time_once_ms(dgemm) for _ in range(3)]

    def loop() -> None:
        while not done.is_set():
            dgemm()

    with callers(program, 1) as (small,), ThreadPoolExecutor() as pool:
        small.tell(f"latency {PAUSE_US} 1")
        small.hear()
        others = [pool.submit(loop), *(pool.submit(stage_and_die, program, done) for _ in range(2))]
        try:
            small.tell(f"latency {PAUSE_US} {BESIDE_MS}")
            samples_ms = np.array(small.hear().split(), float) / 1000
        finally:
            done.set()
        for each in others:
            each.result()
    hog.call("close")
    marks = {"median": 50, "99th percentile": 99, "longest": 100}
    return {
        **{label: [float(np.percentile(samples_ms, mark))] for label, mark in marks.items()},
        "calls": [len(samples_ms)],
        f"one dgemm {size}": long_ms,
    }


def run_ours(build: Path) -> Tables:
    program, before_mib = build / "bench/with_gpublas", used_mib()
    with own_daemon(build) as pid:
        with callers(program, CLIENTS) as group:
            row = measure_group(group, before_mib, (1,))
            idle = idle_percent(pid)
        with callers(program, CROWD) as group:
            row[f"{CROWD}, blocking"] = rates(group, 1)
        row["first result, ms"] = first_results_ms(program, 9)
        beside = beside_long_calls(build, program)
    return {
        "small": {"gpublas": row},
        "beside": {"ms": beside},
        "idle": {f"{CLIENTS} clients": {"% of a core": [idle]}},
    }


def run(build: Path) -> Tables:
    program, before_mib = build / "bench/with_cublas", used_mib()
    with callers(program, CLIENTS) as group:
        alone = measure_group(group, before_mib, (1, 4))
    alone["first result, ms"] = first_results_ms(program, 3)
    with own_mps() as environment, callers(program, CLIENTS, environment) as group:
        mps = measure_group(group, before_mib, (1, 4))
    tables = run_ours(build)
    tables["small"] |= {"a context each": alone, "MPS": mps}
    return tables
