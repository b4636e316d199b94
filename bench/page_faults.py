#!/usr/bin/env python3
"""How fast Linux supplies new pages to one thread, with no gpublas involved. A call that writes
into a fresh array shares this work among its copy threads. It needs no GPU."""

import contextlib
import mmap
from pathlib import Path

import numpy as np
import report
from common import Array, Row, Table, repeat, time_once_ms

SIZE = 8 * 8192**2  # the bytes in the output of dgemm 8192
MADV_POPULATE_WRITE = 23
# NumPy asks for huge pages for its large arrays, and malloc does not.
ADVICE = {"as from NumPy": mmap.MADV_HUGEPAGE, "as from malloc": mmap.MADV_NORMAL}


def unadvised_like(matrix: Array) -> Array:
    """Gives a column-major matrix in a new mapping, like a large block from malloc."""
    memory = mmap.mmap(-1, matrix.nbytes, flags=mmap.MAP_PRIVATE)
    return np.ndarray(matrix.shape, matrix.dtype, memory, order="F")


def huge_page_bytes() -> int:
    totals = Path("/proc/self/smaps_rollup").read_text()
    return int(totals.partition("AnonHugePages:")[2].split()[0]) * 1024


def measure(advice: int) -> Row:
    percents = []

    def fault_in_ms() -> float:
        with mmap.mmap(-1, SIZE, flags=mmap.MAP_PRIVATE) as memory:
            with contextlib.suppress(OSError):  # A kernel may be built without huge pages.
                memory.madvise(advice)
            before = huge_page_bytes()
            elapsed_ms = time_once_ms(lambda: memory.madvise(MADV_POPULATE_WRITE))
            percents.append(100 * (huge_page_bytes() - before) / SIZE)
        return elapsed_ms

    return {"ms for 512 MiB": repeat(fault_in_ms), "% in huge pages": percents[1:]}


def table() -> Table:
    return {name: measure(advice) for name, advice in ADVICE.items()}


if __name__ == "__main__":
    print(report.table_text(table()))
