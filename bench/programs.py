#!/usr/bin/env python3
"""Times the programs of science.py alone, under `gpublas-cli run` and under `python -m gpublas`,
each in a new process. Run by itself, this uses the daemon that is running, and so needs neither
CuPy nor a GPU."""

import argparse
import math
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from unittest import mock

from common import Row, Table, Tables, own_daemon, under_drop_in, with_package
from report import table_text
from science import PROGRAMS, SMALL_PROBLEMS

SMALL_ROUNDS = 3
SIDES = ("run", "package")


def measure(build: Path, name: str, scale: float, rounds: int) -> Row:
    """The sides take turns, and must give the same result."""
    command: list[str | Path] = [sys.executable, Path(__file__).parent / "science.py"]
    command += [name, str(scale)]
    row: Row = {}
    results = []
    sides = [
        ("CPU", command),
        ("run", under_drop_in(build, command)),
        ("package", with_package(build, command)),
    ]
    for side, words in rounds * sides:
        lines = subprocess.check_output(words, text=True).splitlines()
        for turn, line in zip(("first", "again"), lines, strict=True):
            seconds, result = map(float, line.split())
            row.setdefault(f"{side}, {turn}", []).append(seconds * 1000)
            results.append(result)
    if not all(math.isclose(result, results[0], rel_tol=1e-7) for result in results):
        raise RuntimeError(f"the results of {name} differ: {results}")
    for side in SIDES:
        pairs = zip(row["CPU, first"], row[f"{side}, first"], strict=True)
        row[f"speed-up, {side}"] = [alone / ours for alone, ours in pairs]
    return row


def programs_table(build: Path, scale: float) -> Table:
    table = {
        f"{name} {round(size * scale)}": measure(build, name, scale, 1)
        for name, (_, size) in PROGRAMS.items()
        if name != SMALL_PROBLEMS
    }
    table["geometric mean"] = {
        column: [geometric_mean(row[column][0] for row in table.values())]
        for column in (f"speed-up, {side}" for side in SIDES)
    }
    small = f"{SMALL_PROBLEMS} {PROGRAMS[SMALL_PROBLEMS][1]}"
    # NumPy's and SciPy's threads spin against each other unless this is set, as `run` sets it.
    with mock.patch.dict(os.environ, OPENBLAS_THREAD_TIMEOUT="20"):
        table[small] = measure(build, SMALL_PROBLEMS, 1, SMALL_ROUNDS)
    return table


def run(build: Path) -> Tables:
    with own_daemon(build):
        return {"programs": programs_table(build, 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes")
    arguments = parser.parse_args()
    print(table_text(programs_table(arguments.build.resolve(), arguments.scale)))
