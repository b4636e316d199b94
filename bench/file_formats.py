#!/usr/bin/env python3
"""Times gpublas-cli's conversion of each file format to .npy, at two sizes, and gives its peak
memory. It needs a build, GNU time, SciPy, h5py and openpyxl, and no GPU."""

import argparse
import gzip
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import scipy.io
from common import Table, time_once_ms
from numpy.typing import NDArray
from report import table_text

Matrix = NDArray[np.float64]
ROWS, COLUMNS, ROUNDS = 1000, 500, 5


def save_hdf5(path: Path, values: Matrix, compression: str | None = None) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("a", data=values, compression=compression)


def save_gzip(path: Path, values: Matrix) -> None:
    with gzip.open(path, "wb", compresslevel=1) as stream:
        np.savetxt(stream, values, "%.6g", ",")


def save_sheet(path: Path, values: Matrix) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in values:
        sheet.append(row.tolist())
    book.save(path)


WRITERS: dict[str, Callable[[Path, Matrix], object]] = {
    "plain.npy": np.save,
    "plain.npz": np.savez,
    "compressed.npz": np.savez_compressed,
    "plain.h5": save_hdf5,
    "compressed.h5": partial(save_hdf5, compression="gzip"),
    "plain.mat": lambda path, a: scipy.io.savemat(path, {"a": a}),
    "compressed.mat": lambda path, a: scipy.io.savemat(path, {"a": a}, do_compression=True),
    "text.csv.gz": save_gzip,
    "sheet.xlsx": save_sheet,
}


def measure(cli: Path, path: Path, values: Matrix) -> tuple[list[float], list[float]]:
    """A child of this process would inherit its peak memory, so GNU time starts the command."""
    result = path.with_name("result.npy")
    command: list[str | Path] = ["time", "-f", "%M", cli, "convert", path, "-o", result]
    peaks_mib = []

    def convert() -> None:
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        peaks_mib.append(int(said.split()[-1]) / 1024)

    times_ms = [time_once_ms(convert) for _ in range(ROUNDS)]
    np.testing.assert_equal(np.load(result), values)
    return times_ms, [max(peaks_mib)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    cli = parser.parse_args().build / "bin/gpublas-cli"
    table: Table = {name: {} for name in WRITERS}
    with tempfile.TemporaryDirectory() as folder:
        for rows in (ROWS, 10 * ROWS):
            values = np.random.default_rng(1).normal(size=(rows, COLUMNS)).round(4)
            size = f"{values.size / 1e6:g} million"
            for name, write in WRITERS.items():
                path, row = Path(folder) / name, table[name]
                write(path, values)
                row[f"ms, {size}"], row[f"MiB, {size}"] = measure(cli, path, values)
    print(table_text(table))


if __name__ == "__main__":
    main()
