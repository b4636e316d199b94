"""A BLAS call on random data, and the check of its result."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import cupy
import numpy as np
from common import Array, time_once_ms
from libraries import TYPES, Arguments

LARGE = 1 << 22  # elements
POISON_STEP, PARTS = 61, 16


def random_matrix(rows: int, cols: int, dtype: type) -> Array:
    parts = 2 if dtype is np.complex128 else 1
    values = cupy.random.uniform(-1, 1, (cols, rows * parts), dtype=np.finfo(dtype).dtype)
    return values.get().view(dtype).T


def times_vector(matrix: Array, vector: Array) -> Array:
    """Without NumPy's BLAS, whose threads would go on spinning into the next timing."""
    if matrix.size <= LARGE:
        return np.einsum("ij,j", matrix, vector)
    axis = int(matrix.flags.f_contiguous)
    vectors = np.array_split(vector, PARTS) if axis else [vector] * PARTS
    with ThreadPoolExecutor(PARTS) as pool:
        parts = list(
            pool.map(np.einsum, ["ij,j"] * PARTS, np.array_split(matrix, PARTS, axis), vectors)
        )
    return sum(parts) if axis else np.concatenate(parts)


def norm(vector: Array) -> float:
    """For the same reason: numpy.linalg.norm wakes those threads past 10000 elements."""
    return float(np.sqrt(np.sum(np.abs(vector) ** 2)))


class Case:
    """gemm, gemv as C = A x, syrk as the upper triangle of A A^T, or trsm as C = A^-1 B."""

    def __init__(self, routine: str, m: int, n: int, k: int) -> None:
        self.routine, self.m, self.n, self.k = routine, m, n, k
        self.kind, dtype = routine[1:], TYPES[routine[0]]
        self.name = f"{routine} {m}" if m == k else f"{routine} {m} x {n} x {k}"
        self.a = random_matrix(m, k, dtype)
        if self.kind == "trsm":
            self.a = np.tril(self.a.T).T
            np.fill_diagonal(self.a, m)
        self.b = self.a.T if self.kind == "syrk" else random_matrix(k, n, dtype)
        self.c = np.zeros((m, n), dtype, order="F")
        self.probe = random_matrix(n, 1, dtype)[:, 0]
        self.expected = times_vector(self.b, self.probe)
        if self.kind != "trsm":
            self.expected = times_vector(self.a, self.expected)

    def arguments(self, a: object, b: object, c: object) -> Arguments:
        m, n, k = self.m, self.n, self.k
        return {
            "gemm": ("plain", "plain", m, n, k, 1.0, a, m, b, k, 0.0, c, m),
            "gemv": ("plain", m, k, 1.0, a, m, b, 1, 0.0, c, 1),
            "syrk": ("upper", "plain", n, k, 1.0, a, n, 0.0, c, n),
            "trsm": ("left", "upper", "plain", "stored", m, n, 1.0, a, m, c, m),
        }[self.kind]

    def prepare(self, c: Array) -> None:
        """Leaves NaNs in every tile of the output, so that one that is not written shows."""
        sample = c[::POISON_STEP, ::POISON_STEP]
        if self.kind == "trsm":
            c[:] = self.b
        elif self.kind == "syrk":
            sample[np.triu_indices(len(sample))] = np.nan
        else:
            sample[:] = np.nan

    def check(self, c: Array) -> None:
        """Freivalds's check: both sides times a random vector."""
        actual = times_vector(c, self.probe)
        if self.kind == "syrk":
            actual += times_vector(c.T, self.probe) - c.diagonal() * self.probe
        elif self.kind == "trsm":
            actual = times_vector(self.a, actual)
        error = norm(actual - self.expected) / norm(self.expected)
        if not error < 200 * np.finfo(c.dtype).eps:
            raise RuntimeError(f"{self.name} is wrong, by {error}")

    def time_ms(self, run: Callable[[], object], c: Array) -> float:
        self.prepare(c)
        elapsed_ms = time_once_ms(run)
        self.check(c)
        return elapsed_ms
