#!/usr/bin/env python3
"""How fast Linux supplies new pages, with no gpublas involved. A call that writes into a fresh
array cannot be faster than this. It needs no GPU."""

import contextlib
import ctypes
import functools
import mmap
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import report
from common import Array, Row, Table, repeat, time_once_ms

SIZE = 8 * 8192**2  # the bytes in the output of dgemm 8192
MADV_POPULATE_WRITE = 23
# NumPy asks for huge pages for its large arrays, and malloc does not.
ADVICE = {"as from NumPy": mmap.MADV_HUGEPAGE, "as from malloc": mmap.MADV_NORMAL}
LIBC = ctypes.CDLL(None, use_errno=True)


def unadvised_like(matrix: Array) -> Array:
    """Gives a column-major matrix in a new mapping, like a large block from malloc."""
    memory = mmap.mmap(-1, matrix.nbytes, flags=mmap.MAP_PRIVATE)
    return np.ndarray(matrix.shape, matrix.dtype, memory, order="F")


def populate(start: int, size: int) -> None:
    """Unlike mmap's own method, this lets other threads run meanwhile."""
    if LIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(size), MADV_POPULATE_WRITE) != 0:
        raise OSError(ctypes.get_errno(), "madvise cannot fault the pages in")


def huge_page_bytes() -> int:
    totals = Path("/proc/self/smaps_rollup").read_text()
    return int(totals.partition("AnonHugePages:")[2].split()[0]) * 1024


def measure(threads: int, advice: int) -> Row:
    part = SIZE // threads // mmap.PAGESIZE * mmap.PAGESIZE
    percents = []

    def fault_in_ms(pool: ThreadPoolExecutor) -> float:
        with mmap.mmap(-1, SIZE, flags=mmap.MAP_PRIVATE) as memory:
            with contextlib.suppress(OSError):  # A kernel may be built without huge pages.
                memory.madvise(advice)
            address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
            starts = range(address, address + threads * part, part)
            before = huge_page_bytes()
            elapsed_ms = time_once_ms(lambda: list(pool.map(populate, starts, [part] * threads)))
            percents.append(100 * (huge_page_bytes() - before) / SIZE)
        return elapsed_ms

    with ThreadPoolExecutor(threads) as pool:
        times = repeat(functools.partial(fault_in_ms, pool))
    return {"ms for 512 MiB": times, "% in huge pages": percents[1:]}


def table() -> Table:
    cores = len(os.sched_getaffinity(0))
    return {
        f"{name}, on {threads} of {cores} cores": measure(threads, advice)
        for name, advice in ADVICE.items()
        for threads in sorted({1, cores})
    }


if __name__ == "__main__":
    print(report.table_text(table()))
