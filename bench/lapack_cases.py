"""The problems of the LAPACK benchmark, each as gpublas, OpenBLAS and CuPy solve it from the host's
memory. Arrays are column-major doubles."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass

import cupy
import numpy as np
from common import Array
from libraries import Gpublas
from scipy.linalg import lapack

Results = tuple[Array, ...]
RNG = np.random.default_rng(1)


@dataclass
class Case:
    """Each solver takes copies of the inputs, which it may overwrite. `residual` takes the inputs
    and then the results, and gives a relative error."""

    inputs: Results
    gpublas: Callable[..., Results]
    openblas: Callable[..., Results]
    cupy: Callable[..., Results] | None
    residual: Callable[..., float]


def random(rows: int, cols: int) -> Array:
    return RNG.standard_normal((cols, rows)).T


def symmetric(n: int, shift: float = 0) -> Array:
    a = random(n, n)
    return np.asfortranarray(a + a.T + shift * np.eye(n))


def output(*shape: int) -> Array:
    return np.full(shape, np.nan, order="F")


def difference(a: Array, *factors: Array) -> float:
    """Compares `a` with the product of the factors, on a random vector."""
    x = y = RNG.standard_normal(a.shape[1])
    for factor in reversed(factors):
        y = factor @ y
    return float(np.linalg.norm(a @ x - y) / np.linalg.norm(a @ x))


def solve_with(ours: Gpublas, routine: str, *arguments: object) -> None:
    info = np.ones(1, np.int64)
    ours.bind(routine, [*arguments, info])()
    if info[0] != 0:
        raise RuntimeError(f"{routine} gave info {info[0]}")


def job(letter: str) -> object:
    return ctypes.c_char(letter.encode())


def gesv(ours: Gpublas, n: int) -> Case:
    def run(a: Array, b: Array) -> Results:
        solve_with(ours, "dgesv", n, 1, a, n, np.empty(n, np.int64), b, n)
        return (b,)

    def on_cpu(a: Array, b: Array) -> Results:
        """With one right-hand side, OpenBLAS's own gesv can be far slower than these two."""
        factors, pivots, _ = lapack.dgetrf(a, overwrite_a=True)
        return (lapack.dgetrs(factors, pivots, b, overwrite_b=True)[0],)

    return Case(
        (random(n, n), random(n, 1)),
        run,
        on_cpu,
        lambda a, b: (cupy.linalg.solve(a, b),),
        lambda a, b, x: difference(b, a, x),
    )


def potrf(ours: Gpublas, n: int) -> Case:
    def run(a: Array) -> Results:
        solve_with(ours, "dpotrf", "lower", n, a, n)
        return (a,)

    return Case(
        (symmetric(n, n),),
        run,
        lambda a: (lapack.dpotrf(a, lower=True, clean=False, overwrite_a=True)[0],),
        lambda a: (cupy.linalg.cholesky(a),),
        lambda a, factor: difference(a, np.tril(factor), np.tril(factor).T),
    )


def inverse(ours: Gpublas, n: int) -> Case:
    def run(a: Array) -> Results:
        pivots = np.empty(n, np.int64)
        solve_with(ours, "dgetrf", n, n, a, n, pivots)
        solve_with(ours, "dgetri", n, a, n, pivots)
        return (a,)

    def on_cpu(a: Array) -> Results:
        factors, pivots, _ = lapack.dgetrf(a, overwrite_a=True)
        length = int(lapack.dgetri_lwork(n)[0])
        return (lapack.dgetri(factors, pivots, length, overwrite_lu=True)[0],)

    return Case(
        (random(n, n),),
        run,
        on_cpu,
        lambda a: (cupy.linalg.inv(a),),
        lambda a, x: difference(np.eye(n), x, a),
    )


def qr(ours: Gpublas, n: int) -> Case:
    """All three give Q and R, so LAPACK's callers copy R before Q overwrites it."""
    r, tau = output(n, n), output(n)

    def run(a: Array) -> Results:
        solve_with(ours, "dgeqrf", n, n, a, n, tau)
        np.copyto(r, a)
        solve_with(ours, "dorgqr", n, n, n, a, n, tau)
        return a, r

    def on_cpu(a: Array) -> Results:
        length = int(lapack.dgeqrf_lwork(n, n)[0])
        a, scalars, *_ = lapack.dgeqrf(a, length, overwrite_a=True)
        np.copyto(r, a)
        return lapack.dorgqr(a, scalars, length, overwrite_a=True)[0], r

    return Case(
        (random(n, n),),
        run,
        on_cpu,
        lambda a: tuple(cupy.linalg.qr(a)),
        lambda a, q, upper: difference(a, q, np.triu(upper)),
    )


def syevd(ours: Gpublas, n: int) -> Case:
    w = output(n)

    def run(a: Array) -> Results:
        solve_with(ours, "dsyevd", job("V"), "lower", n, a, n, w)
        return w, a

    return Case(
        (symmetric(n),),
        run,
        lambda a: lapack.dsyevd(a, lower=True, overwrite_a=True)[:2],
        lambda a: tuple(cupy.linalg.eigh(a)),
        lambda a, values, v: difference(a, v * values, v.T),
    )


def gesdd(ours: Gpublas, matrix: Array) -> Case:
    (m, n), k = matrix.shape, min(matrix.shape)
    u, s, vt = output(m, k), output(k), output(k, n)
    length = int(lapack.dgesdd_lwork(m, n, full_matrices=False)[0])

    def run(a: Array) -> Results:
        solve_with(ours, "dgesdd", job("S"), m, n, a, m, s, u, m, vt, k)
        return u, s, vt

    return Case(
        (np.asfortranarray(matrix),),
        run,
        lambda a: lapack.dgesdd(a, full_matrices=False, lwork=length, overwrite_a=True)[:3],
        lambda a: tuple(cupy.linalg.svd(a, full_matrices=False)),
        lambda a, left, values, right: difference(a, left * values, right),
    )


def gelsd(ours: Gpublas, m: int, n: int) -> Case:
    length, integers, _ = lapack.dgelsd_lwork(m, n, 1)

    def run(a: Array, b: Array) -> Results:
        solve_with(ours, "dgelsd", m, n, 1, a, m, b, m, output(n), -1.0, np.empty(1, np.int64))
        return (b,)

    return Case(
        (random(m, n), random(m, 1)),
        run,
        lambda a, b: lapack.dgelsd(a, b, int(length), integers, -1, True, True)[:1],
        lambda a, b: cupy.linalg.lstsq(a, b, rcond=None)[:1],
        lambda a, b, x: difference(a.T @ b, a.T, a, x[:n]),
    )


def geev(ours: Gpublas, n: int) -> Case:
    wr, wi, vr = output(n), output(n), output(n, n)
    length = int(lapack.dgeev_lwork(n, compute_vl=False)[0])

    def run(a: Array) -> Results:
        solve_with(ours, "dgeev", job("N"), job("V"), n, a, n, wr, wi, None, 1, vr, n)
        return wr, wi, vr

    def on_cpu(a: Array) -> Results:
        real, imaginary, _, v, _ = lapack.dgeev(a, compute_vl=False, lwork=length, overwrite_a=True)
        return real, imaginary, v

    def residual(a: Array, real: Array, imaginary: Array, v: Array) -> float:
        partners = np.arange(n) + np.sign(imaginary).astype(int)
        return difference(v * real - v[:, partners] * imaginary, a, v)

    return Case((random(n, n),), run, on_cpu, None, residual)
