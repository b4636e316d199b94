#!/usr/bin/env python3
"""Measures gpublas, its peers and the hardware's limits in one run on one GPU, checks every result,
and writes the samples as JSON for report.py. It needs a build, NumPy, SciPy, scikit-learn, CuPy,
OpenBLAS and MPS."""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path

import arrays
import command
import cupy
import drop_in
import large
import programs
import python_package
import quaternions
import report
import small
import solvers
from common import Tables, own_daemon

PARTS = {
    "solvers": solvers.run,
    "python": python_package.run,
    "arrays": arrays.run,
    "programs": programs.run,
    "drop-in": drop_in.run,
    "small": small.run,
    "large": large.run,
    "quaternions": quaternions.run,
    "command": command.run,
}


def describe_machine(build: Path) -> str:
    with own_daemon(build):
        lines = subprocess.check_output([build / "bin/gpublas-cli", "info"], text=True).splitlines()
    info = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
    cores = len(os.sched_getaffinity(0))
    return f"{info['device']}, {cores} cores, {info['libraries']}, CuPy {cupy.__version__}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="the file to write")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
    arguments = parser.parse_args()
    build, start = arguments.build.resolve(), time.monotonic()
    machine = describe_machine(build)
    print(machine)
    tables: Tables = {}
    for name in arguments.only or PARTS:
        for title, table in PARTS[name](build).items():
            tables[title] = table
            print(f"\n{title}\n{report.table_text(table)}", flush=True)
        cupy.get_default_memory_pool().free_all_blocks()
        seconds = round(time.monotonic() - start)
        print(f"{name} ended after {seconds} s")
        results = {"machine": machine, "seconds": seconds, "tables": tables}
        arguments.json.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
