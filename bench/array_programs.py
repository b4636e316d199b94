"""Programs for any namespace of the array API, for arrays.py to run in processes of their own.

Usage: array_programs.py NAMESPACE PROGRAM SIZE. Once it has its data, it prints a line. For each
line that it then reads, it runs once, checks its result, and prints a line again."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
Run = Callable[[], Any]
STEPS = 200


def fetched(x: Array) -> Array:
    return x.get() if hasattr(x, "get") else np.asarray(x)


def standardise_and_pca(xp: Any, size: int) -> tuple[Run, float]:
    """The upload is part of the work. Standardised columns have variances that add up to their
    number."""
    os.environ["SCIPY_ARRAY_API"] = "1"
    import sklearn
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    sklearn.set_config(array_api_dispatch=xp is not np)
    rows = 100 * size
    data = np.random.default_rng(1).random((rows, size))

    def run() -> Any:
        scaled = StandardScaler().fit_transform(xp.asarray(data))
        fitted = PCA(svd_solver="covariance_eigh").fit(scaled)
        return fetched(fitted.explained_variance_).sum()

    return run, size * rows / (rows - 1)


def conjugate_gradients(xp: Any, size: int) -> tuple[Run, float]:
    """As a real loop does, each step fetches the residual. The matrix's condition number of 400
    keeps that well above 0, and still lets the solution converge to all ones."""
    from scipy.fft import dctn

    # The cosine transform is orthogonal, so it fills the matrix and keeps its eigenvalues.
    eigenvalues = np.random.default_rng(1).permutation(np.linspace(1, 400, size))
    a = xp.asarray(dctn(np.diag(eigenvalues), norm="ortho"))
    b = a @ xp.ones(size)

    def run() -> Any:
        x, r, p, norm = xp.zeros(size), b + 0, b + 0, b @ b
        for _ in range(STEPS):
            q = a @ p
            step = norm / (p @ q)
            x += step * p
            r -= step * q
            norm, before = r @ r, norm
            if float(norm) == 0:
                break
            p = r + norm / before * p
        return xp.sum(x)

    return run, size


OPERATIONS: dict[str, Callable[[Any, Array, Array], Array]] = {
    "x + y": lambda xp, x, y: x + y,
    "x * 2": lambda xp, x, y: x * 2,
    "x - row": lambda xp, x, y: x - y[0, :],
    "x + y.T": lambda xp, x, y: x + y.T,
    "exp": lambda xp, x, y: xp.exp(x),
    "where": lambda xp, x, y: xp.where(x > y, x, y),
    "sum": lambda xp, x, y: xp.sum(x),
    "max": lambda xp, x, y: xp.max(x),
    "sum of columns": lambda xp, x, y: xp.sum(x, axis=0),
    "sum of rows": lambda xp, x, y: xp.sum(x, axis=1),
    "argmax of rows": lambda xp, x, y: xp.argmax(x, axis=1),
    "var of columns": lambda xp, x, y: xp.var(x, axis=0),
    "sort of rows": lambda xp, x, y: xp.sort(x, axis=1),
}
REPEATS = 10


def operation(xp: Any, name: str, x: Array, y: Array) -> Any:
    """Fetching one element of the last result waits for all of them."""
    for _ in range(REPEATS):
        result = OPERATIONS[name](xp, x, y)
    return result[(-1,) * result.ndim]


def main() -> None:
    xp, name, size = importlib.import_module(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    run, wanted = {"pca": standardise_and_pca, "cg": conjugate_gradients}[name](xp, size)
    print("ready", flush=True)
    for _ in sys.stdin:
        got = float(run())
        if not np.isclose(got, wanted, rtol=1e-6):
            raise RuntimeError(f"{sys.argv[1]} gave {got} for {name}, and not {wanted}")
        print("done", flush=True)


if __name__ == "__main__":
    main()
