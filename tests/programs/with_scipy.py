"""SciPy's BLAS wrappers and a factorisation, checked without BLAS."""

import numpy as np
from scipy import linalg

a, b = np.random.default_rng(1).uniform(-1, 1, (2, 300, 300))
upper = np.triu(a) + 300 * np.eye(300)
for actual, expected in (
    (linalg.blas.dsymm(1, a + a.T, b), np.einsum("ij,jk", a + a.T, b)),
    (np.einsum("ij,jk", upper, linalg.blas.dtrsm(1, upper, b)), b),
    (linalg.blas.zdotc(a[0] + 1j, b[0] - 2j), np.sum((a[0] - 1j) * (b[0] - 2j))),
    (linalg.blas.idamax(a[0]), np.abs(a[0]).argmax()),
    (np.einsum("ij,jk", *linalg.qr(a)), a),
):
    assert np.abs(actual - expected).max() < 1e-9
