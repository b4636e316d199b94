"""Products and factorisations in NumPy, checked without BLAS, also in forked workers."""

import multiprocessing

import numpy as np


def multiply(seed):
    a, b = np.random.default_rng(seed).integers(-9, 9, (2, 200, 200))
    return np.array_equal(a.astype(np.float32) @ b.astype(np.float32), a @ b)


def close(actual, expected):
    assert np.abs(actual - expected).max() < 1e-9


a, b = np.random.default_rng(1).uniform(-1, 1, (2, 300, 300))
close(a @ b, np.einsum("ij,jk", a, b))
close(a @ a.T, np.einsum("ij,kj", a, a))
close((a + 1j * b) @ (b - 1j * a).T, np.einsum("ij,kj", a + 1j * b, b - 1j * a))
close(a @ b[0], np.einsum("ij,j", a, b[0]))
close(np.einsum("ij,jk", *np.linalg.qr(a)), a)

assert multiply(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = pool.map_async(multiply, range(1, 5))
    assert multiply(5)
    assert all(results.get())
