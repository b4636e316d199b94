"""A rank of a job that checks PBLAS's level 3 against NumPy, at sizes that get wide panels.

with_scalapack.py GRID_ROWS GRID_COLS
"""

import ctypes
import sys

import numpy as np

ctypes.CDLL("libscalapack-openmpi.so.2.2", ctypes.RTLD_GLOBAL)
program = ctypes.CDLL(None)  # so that a preloaded library comes first
grid = [int(word) for word in sys.argv[1:]]
context, row, col, other = (ctypes.c_int() for _ in range(4))
program.Cblacs_get(-1, 0, ctypes.byref(context))
program.Cblacs_gridinit(ctypes.byref(context), b"Row", *grid)
program.Cblacs_gridinfo(context, *map(ctypes.byref, (other, other, row, col)))

BLOCK, PADDING = 260, 3
OPS = {"N": lambda a: a, "T": np.transpose, "C": lambda a: a.conj().T}
dice = np.random.default_rng(1)


def draw(dtype, rows, cols):
    re, im = dice.integers(-3, 4, (2, rows, cols), np.int8)
    return (re + 1j * im if np.dtype(dtype).kind == "c" else re).astype(dtype)


def own(size, axis, block):
    return np.flatnonzero(np.arange(size) // block % grid[axis] == (row, col)[axis].value)


def share_of(whole, block=BLOCK):
    rows, cols = own(whole.shape[0], 0, block), own(whole.shape[1], 1, block)
    share = np.full((len(rows) + PADDING, len(cols)), 99, whole.dtype, "F")
    share[: len(rows)] = whole[np.ix_(rows, cols)]
    return share


def call(name, *arguments, input_block=BLOCK):
    """Gives this rank's share of the last matrix."""
    arrays = []
    for each in arguments:
        if np.ndim(each) == 2:
            block = BLOCK if each is arguments[-1] else input_block
            share = share_of(each, block)
            about = [1, context.value, *each.shape, block, block, 0, 0, share.shape[0]]
            arrays += [share, np.int32([1]), np.int32([1]), np.int32(about)]
        else:
            kind = {str: "S1", int: np.int32}.get(type(each))
            arrays.append(np.array([each], kind))
    getattr(program, name)(*(ctypes.c_void_p(each.ctypes.data) for each in arrays))
    return share


def check(wanted, name, *arguments, **options):
    if not np.array_equal(call(name, *arguments, **options), share_of(wanted)):
        sys.exit(f"{name} {[each for each in arguments if np.ndim(each) == 0]} is wrong")


def check_gemm(letter, dtype, trans, m, n, k, **options):
    a, b, c = draw(dtype, m, k), draw(dtype, k, n), draw(dtype, m, n)
    stored = OPS[trans[0]](a), OPS[trans[1]](b)
    check(
        2 * a @ b - c,
        f"p{letter}gemm_",
        *trans,
        m,
        n,
        k,
        dtype(2),
        *stored,
        dtype(-1),
        c,
        **options,
    )


def check_others(letter, dtype, n, k):
    a, b, c = draw(dtype, n, n), draw(dtype, k, n), draw(dtype, k, n)
    is_complex, one = letter in "cz", dtype(1)
    whole = np.tril(a, -1) + np.tril(a, -1).conj().T + np.diag(a.diagonal().real)
    name = f"p{letter}{'he' if is_complex else 'sy'}"
    check(b @ whole + c, f"{name}mm_", "R", "L", k, n, one, a, b, one, c)
    wanted = np.tril(b.conj().T @ b) + np.triu(a, 1)
    check(wanted, f"{name}rk_", "L", "C", n, k, one.real, b, 0 * one.real, a)
    check(b @ np.tril(a).conj().T, f"p{letter}trmm_", *"RLCN", k, n, one, a, b)


for letter, dtype in zip(
    "sdcz", (np.float32, np.float64, np.complex64, np.complex128), strict=True
):
    for trans in ("NN", "TT", "CC"):
        check_gemm(letter, dtype, trans, 1050, 1040, 300)
    check_gemm(letter, dtype, "NN", 1050, 1040, 300, input_block=2 * BLOCK)
    check_gemm(letter, dtype, "CN", 300, 530, 1050)
    check_gemm(letter, dtype, "NC", 530, 300, 1050)
    check_others(letter, dtype, 790, 530)
program.Cblacs_exit(0)
