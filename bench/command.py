"""gpublas-cli beside a Python process with CuPy: load two files, multiply, save."""

import functools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from cases import Case
from common import Tables, own_daemon, repeat, time_once_ms

SIZE = 8192
CUPY_JOB = """
import cupy, numpy
a, b = cupy.asarray(numpy.load("a.bin")), cupy.asarray(numpy.load("b.bin"))
with open("c.bin", "wb") as file:
    numpy.save(file, cupy.asnumpy(a @ b))
"""


def time_command_ms(case: Case, folder: Path, words: list[str]) -> float:
    elapsed_ms = time_once_ms(
        lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True)
    )
    case.check(np.load(folder / "c.bin", mmap_mode="r").T)
    (folder / "c.bin").unlink()
    return elapsed_ms


def run(build: Path) -> Tables:
    case = Case("dgemm", SIZE, SIZE, SIZE)
    commands = {
        "gpublas-cli": [str(build / "bin/gpublas-cli"), "gemm", "a.bin", "b.bin", "-o", "c.bin"],
        "Python with CuPy": [sys.executable, "-c", CUPY_JOB],
    }
    with tempfile.TemporaryDirectory() as name, own_daemon(build):
        # Row-major files, whose product is the transpose of the case's.
        for file_name, matrix in (("a.bin", case.b.T), ("b.bin", case.a.T)):
            with open(Path(name) / file_name, "wb") as file:
                np.save(file, matrix)
        row = {
            label: repeat(functools.partial(time_command_ms, case, Path(name), words))
            for label, words in commands.items()
        }
    return {"command": {f"two files of {SIZE} x {SIZE} f64": row}}
