#!/usr/bin/env python3
"""Measures gpublas beside cuBLAS and CuPy, in one run on one GPU, and checks every result.

Prints Markdown tables for docs/performance.md. It needs a build, NumPy and CuPy.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import quaternions
from report import print_table, spread

SHAPES = [(2048, 2048, 2048), (4096, 4096, 4096), (8192, 8192, 8192), (40000, 300, 784)]
WAYS = {
    "malloc, copy, cuBLAS, copy": ("with_cublas", "usual"),
    "gpublas, ordinary": ("with_gpublas", "ordinary"),
    "ordinary, fresh C": ("with_gpublas", "fresh"),
    "shared": ("with_gpublas", "shared"),
    "resident": ("with_gpublas", "resident"),
    "cuBLAS kernel alone": ("with_cublas", "kernel"),
}
FILE_SIZE = 8192
CUPY_JOB = """
import cupy, numpy
a, b = cupy.asarray(numpy.load("a.bin")), cupy.asarray(numpy.load("b.bin"))
with open("c.bin", "wb") as file:
    numpy.save(file, cupy.asnumpy(a @ b))
"""

Command = Sequence[str | Path]


def output_of(command: Command) -> str:
    return subprocess.check_output(command, text=True)


@contextlib.contextmanager
def own_daemon(build: Path, folder: Path) -> Iterator[None]:
    socket = folder / "socket"
    os.environ["GPUBLAS_SERVER"] = str(socket)
    command: Command = [build / "bin/gpublasd", "--backend", "cuda", "--listen", socket]
    with subprocess.Popen(command) as daemon:
        try:
            while not socket.exists():
                if daemon.poll() is not None:
                    sys.exit("bench: the daemon did not start")
                time.sleep(0.05)
            yield
        finally:
            daemon.terminate()


def measure_library(build: Path, repeats: int) -> dict[str, Any]:
    results, rows = {}, []
    for shape in SHAPES:
        name = " x ".join(map(str, shape))
        runs = results[name] = {
            label: json.loads(
                output_of([build / "bench" / program, way, *map(str, shape), str(repeats)])
            )
            for label, (program, way) in WAYS.items()
        }
        usual, ours = runs["malloc, copy, cuBLAS, copy"], runs["gpublas, ordinary"]
        rows.append(
            [
                name,
                *(spread(run["ms"]) for run in runs.values()),
                f"{statistics.median(usual['ms']) / statistics.median(ours['ms']):.1f}x",
                f"{ours['first_ms']:.0f}",
                f"{ours['bytes_beyond_arrays'] / 2**20:.0f}",
            ]
        )
    print_table(["m x n x k", *WAYS, "speed-up", "first call", "MiB beyond the arrays"], rows)
    return results


def measure_command(build: Path, folder: Path, repeats: int) -> dict[str, list[float]]:
    cli = build / "bin/gpublas-cli"
    random = np.random.default_rng(1)
    a, b = (random.uniform(-1, 1, (FILE_SIZE, FILE_SIZE)) for _ in range(2))
    for name, matrix in (("a.bin", a), ("b.bin", b)):
        with open(folder / name, "wb") as file:
            np.save(file, matrix)
    expected = a @ b
    commands: dict[str, Command] = {
        "Python with CuPy": [sys.executable, "-c", CUPY_JOB],
        "gpublas-cli": [cli, "gemm", "a.bin", "b.bin", "-o", "c.bin"],
    }
    results: dict[str, list[float]] = {label: [] for label in commands}
    largest_difference = 0.0
    for _ in range(repeats + 1):
        for label, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            results[label].append((time.perf_counter() - start) * 1000)
            difference = float(np.abs(np.load(folder / "c.bin") - expected).max())
            if not difference < 1e-10:
                sys.exit(f"bench: {label} differs from NumPy by {difference}")
            largest_difference = max(largest_difference, difference)
            (folder / "c.bin").unlink()
    theirs, ours = (times[1:] for times in results.values())
    ratio = statistics.median(theirs) / statistics.median(ours)
    print_table(
        [*commands, "speed-up", "largest difference from NumPy"],
        [[spread(theirs), spread(ours), f"{ratio:.1f}x", f"{largest_difference:.1e}"]],
    )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--repeats", type=int, default=7, help="timed runs, after one that is not")
    parser.add_argument("--json", type=Path, help="also write every timing to this file")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory() as name, own_daemon(build, Path(name)):
        info = output_of([build / "bin/gpublas-cli", "info"])
        print(f"{info}cores:               {len(os.sched_getaffinity(0))}")
        results = {
            "info": info,
            "library": measure_library(build, arguments.repeats),
            "qgemm": quaternions.measure(build, arguments.repeats),
            "command": measure_command(build, Path(name), arguments.repeats),
        }
    if arguments.json:
        arguments.json.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
