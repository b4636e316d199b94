#!/usr/bin/env python3
"""Times gpublas-cli's reading of text against numpy.loadtxt. It needs a build, and no GPU."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from common import Table, time_once_ms
from report import table_text

# How the numbers are written, between what, and how many columns.
FILES = {
    "savetxt's default": ("%.18e", " ", 1000),
    "17 digits, commas": ("%.17g", ",", 1000),
    "6 digits, commas": ("%.6g", ",", 1000),
    "small integers": ("%d", ",", 1000),
    "quoted": ('"%.6g"', ",", 1000),
    "one column": ("%.6g", ",", 1),
}
COUNT, ROUNDS = 500_000, 9


def read_ms(cli: Path, path: Path) -> float:
    command: list[str | Path] = [cli, "convert", path, "-o", path.with_suffix(".npy"), "--time"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"read (\S+) ms", said)[0])


def compare(cli: Path, path: Path, delimiter: str) -> tuple[list[float], list[float]]:
    def load() -> object:
        return np.loadtxt(path, delimiter=delimiter, quotechar='"', ndmin=2)

    rounds = [(read_ms(cli, path), time_once_ms(load)) for _ in range(ROUNDS)]
    np.testing.assert_equal(np.load(path.with_suffix(".npy")), load())
    return [ours for ours, _ in rounds], [theirs for _, theirs in rounds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    cli = parser.parse_args().build / "bin/gpublas-cli"
    table: Table = {name: {} for name in FILES}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.txt"
        for name, (spelling, delimiter, columns) in FILES.items():
            values = 30 * np.random.default_rng(1).normal(size=(COUNT // columns, columns))
            np.savetxt(path, values, spelling, delimiter)
            text = path.read_bytes()
            for times in (1, 10):
                path.write_bytes(text * times)
                row, size = table[name], f"{times * COUNT / 1e6:g} million"
                row[f"gpublas, {size}"], row[f"NumPy, {size}"] = compare(cli, path, delimiter)
    print(f"Milliseconds, with NumPy {np.__version__}\n{table_text(table)}")


if __name__ == "__main__":
    main()
