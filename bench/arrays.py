"""Resident arrays against CuPy and NumPy: a whole fit, single operations, and a solver's loop."""

import contextlib
import importlib
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from array_programs import OPERATIONS, REPEATS, operation
from common import Array, Caller, Table, Tables, own_daemon, repeat, time_once_ms

SIZE, OPERATION_SIZE, PROCESSES = 2000, 12_000, 12
NAMESPACES = {"gpublas": "gpublas", "CuPy": "cupy", "NumPy": "numpy"}


def times_ms(build: Path, label: str, program: str, processes: int, rounds: int) -> list[float]:
    """A round lasts until the slowest process has ended its run."""
    script = Path(__file__).with_name("array_programs.py")
    command: list[str | Path] = [sys.executable, script, NAMESPACES[label], program, str(SIZE)]
    environment = {**os.environ, "PYTHONPATH": str(build / "python")}
    with contextlib.ExitStack() as stack:
        callers = [stack.enter_context(Caller(command, environment)) for _ in range(processes)]

        def hear_all() -> list[str]:
            return [each.hear() for each in callers]

        def run_all() -> None:
            for each in callers:
                each.tell("run")
            hear_all()

        hear_all()
        return [time_once_ms(run_all) for _ in range(rounds)]


def programs_table(build: Path) -> Table:
    table: Table = {}
    for title, program, processes, rounds in [
        (f"standardise {100 * SIZE} x {SIZE} and fit PCA", "pca", 1, 2),
        (f"conjugate gradients {SIZE}", "cg", 1, 8),
        (f"the same in {PROCESSES} processes", "cg", PROCESSES, 4),
    ]:
        for label in NAMESPACES:
            if label == "NumPy" and processes > 1:
                continue
            if label != "NumPy" and processes == 1:
                # An uncounted process fills CuPy's cache of compiled kernels, and warms the daemon.
                times_ms(build, label, program, 1, 1)
            first, *again = times_ms(build, label, program, processes, rounds)
            print(f"{title}, {label}: first {first:.1f} ms, then {min(again):.1f}", flush=True)
            table.setdefault(f"{title}, first", {})[label] = [first]
            table.setdefault(f"{title}, again", {})[label] = again
    return table


def time_each_ms(xp: Any, name: str, x: Array, y: Array) -> float:
    return time_once_ms(lambda: float(operation(xp, name, x, y))) / REPEATS


def operations_table() -> Table:
    table: Table = {}
    for dtype in ("float64", "float32"):
        hosts = np.random.default_rng(1).random(
            (2, OPERATION_SIZE, OPERATION_SIZE), np.dtype(dtype)
        )
        results: dict[str, float] = {}
        for label in ("gpublas", "CuPy"):
            xp = importlib.import_module(NAMESPACES[label])
            x, y = map(xp.asarray, hosts)
            for name in OPERATIONS:
                samples = repeat(partial(time_each_ms, xp, name, x, y))
                table.setdefault(f"{name}, {dtype}", {})[label] = samples
                got = float(operation(xp, name, x, y))
                if not np.isclose(got, results.setdefault(name, got), rtol=1e-4):
                    raise RuntimeError(f"gpublas and CuPy differ on {name}")
    return table


def run(build: Path) -> Tables:
    sys.path.insert(0, os.fspath(build / "python"))
    with own_daemon(build):
        return {"array programs": programs_table(build), "array operations": operations_table()}
