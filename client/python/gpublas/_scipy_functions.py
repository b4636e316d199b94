"""Our versions of scipy.linalg's functions, with SciPy's names for the arguments that they
understand.

None overwrites its input, which SciPy's need not do either. Each declines what SciPy would refuse
or warn about, and leaves its results on the GPU."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ._array import Array
from ._copies import to_host
from ._drop_in import Declined, require_clear_rank
from ._lapack import Solver
from ._library import ADJOINT, COLUMN_MAJOR, NO_TRANSPOSE, TRANSPOSE

if TYPE_CHECKING:
    from ._array import Host

TURNS = {0: NO_TRANSPOSE, 1: TRANSPOSE, 2: ADJOINT, "N": NO_TRANSPOSE, "T": TRANSPOSE, "C": ADJOINT}


def _require(condition: object) -> None:
    if not condition:
        raise Declined


def _square(s: Solver, a: Host, b: Host | None = None) -> Array:
    _require(
        a.shape[0] == a.shape[1] and (b is None or (isinstance(b, np.ndarray) and len(b) == len(a)))
    )
    return s.finite_copy(a)


def _epsilon(s: Solver) -> float:
    return float(np.finfo(s.dtype).eps)


def _require_good_condition(
    s: Solver, factors: Array, norm: float, lower: bool | None = None
) -> None:
    """SciPy warns if its estimate is below epsilon. Ours may be a little higher than its."""
    _require(s.reciprocal_condition(factors, norm, lower) > 4 * _epsilon(s))


def _regular_factors(s: Solver, a: Array) -> Host:
    norm = s.estimate_norm(a)
    pivots, _ = s.factor_lu(a)
    _require_good_condition(s, a, norm)
    return pivots


def solve(
    s: Solver,
    a: Host,
    b: Host,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
) -> Array:
    _require(assume_a in (None, "gen", "general", "pos", "positive definite"))
    factors = _square(s, a, b)
    if assume_a is None or assume_a.startswith("gen"):
        return s.solve_lu(factors, _regular_factors(s, factors), s.copy(b))
    norm = s.estimate_norm(factors, bool(lower))
    _require_good_condition(s, s.factor_cholesky(factors, lower), norm, bool(lower))
    return s.solve_cholesky(factors, lower, s.copy(b))


def inv(s: Solver, a: Host, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """The drop-in inverts a stack's matrices by columns. So does this, to round in the same way."""
    factors = _square(s, a)
    s.layout = COLUMN_MAJOR
    factors = s.readable(factors)
    return s.invert_lu(factors, _regular_factors(s, factors))


def det(s: Solver, a: Host, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    return np.prod(s.factors_of_determinant(_square(s, a)), dtype=np.promote_types(s.dtype, "d"))


def lu_factor(
    s: Solver, a: Host, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, Host]:
    factors = s.copy(a)
    pivots, is_singular = s.factor_lu(factors)
    _require(not is_singular)
    return factors, pivots - 1


def lu(
    s: Solver,
    a: Host,
    permute_l: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    p_indices: bool = False,
) -> tuple[Any, ...]:
    factors, pivots = lu_factor(s, a)
    upper = s.keep_triangle(s.copy(factors[: len(pivots)]), lower=False)
    lower = s.keep_triangle(factors[:, : len(pivots)], lower=True)
    s.set_diagonal(lower, 1)
    order = list(range(len(a)))
    for row, other in enumerate(pivots.tolist()):
        order[row], order[other] = order[other], order[row]
    places = np.argsort(order)
    if permute_l:
        return to_host(lower)[places], upper
    if p_indices:
        return places, lower, upper
    permutation = np.zeros((len(a), len(a)), s.real)
    permutation[np.arange(len(a)), places] = 1
    return permutation, lower, upper


def lu_solve(
    s: Solver,
    lu_and_piv: tuple[Host, Host],
    b: Host,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    factors, pivots = lu_and_piv
    _require(
        trans in (0, 1, 2) and np.shape(pivots) == (len(factors),) and pivots.dtype.kind == "i"
    )
    return s.solve_lu(_square(s, factors, b), pivots.astype(np.int64) + 1, s.copy(b), TURNS[trans])


def cho_factor(
    s: Solver,
    a: Host,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    clear: bool = False,
) -> tuple[Array, bool]:
    """`clear` is not SciPy's. It zeroes the other triangle."""
    factor = s.factor_cholesky(_square(s, a), lower)
    return s.keep_triangle(factor, lower) if clear else factor, lower


def cholesky(
    s: Solver, a: Host, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Array:
    return cho_factor(s, a, lower, clear=True)[0]


def cho_solve(
    s: Solver,
    c_and_lower: tuple[Host, bool],
    b: Host,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    factor, lower = c_and_lower
    return s.solve_cholesky(_square(s, factor, b), lower, s.copy(b))


def solve_triangular(
    s: Solver,
    a: Host,
    b: Host,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    _require(trans in TURNS and (unit_diagonal or a.diagonal().all()))
    x = s.solve_triangle(_square(s, a, b), lower, unit_diagonal, s.finite_copy(b), TURNS[trans])
    _require(np.isfinite(s.frobenius_norm(x)))
    return x


def qr(
    s: Solver, a: Host, overwrite_a: bool = False, mode: str = "full", check_finite: bool = True
) -> tuple[Array, ...]:
    _require(mode in ("full", "economic", "r"))
    factors = s.copy(a)
    if mode != "r":
        return s.qr(factors, mode == "full")
    s.factor_qr(factors)
    return (s.keep_triangle(factors, lower=False),)


def lstsq(
    s: Solver,
    a: Host,
    b: Host,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> tuple[Any, ...]:
    """SciPy's releases differ in the residuals that they give at a lower rank."""
    _require(lapack_driver in (None, "gelsd") and isinstance(b, np.ndarray) and len(b) == len(a))
    rcond = _epsilon(s) if cond is None else float(cond)
    x, residuals, rank, values = s.lstsq(s.copy(a), b.reshape(len(b), -1), rcond)
    require_clear_rank(values, rcond, _epsilon(s))
    _require(rank == min(a.shape))
    if residuals is None or len(a) == len(x):
        return x[:, 0] if b.ndim == 1 else x, np.empty(0, s.real), rank, values
    return (x[:, 0], residuals[0], rank, values) if b.ndim == 1 else (x, residuals, rank, values)


def eigh(
    s: Solver,
    a: Host,
    b: None = None,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: None = None,
    subset_by_value: None = None,
    driver: str | None = None,
) -> Any:
    _require(b is None and subset_by_index is None and subset_by_value is None)
    vectors = _square(s, a)
    w = s.eigh(vectors, lower, not eigvals_only)
    return w if eigvals_only else (w, vectors)


def eig(
    s: Solver,
    a: Host,
    b: None = None,
    left: bool = False,
    right: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    _require(b is None and not left and not homogeneous_eigvals)
    w, vectors = s.eig(_square(s, a), bool(right))
    return (w, vectors) if right else w


def svd(
    s: Solver,
    a: Host,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    return s.svd(s.copy(a), full_matrices) if compute_uv else s.singular_values(s.copy(a))


# The Pade approximant of degree 13 is exact to double precision up to this norm (Higham, SIAM J.
# Matrix Anal. Appl. 26, 2005).
DEGREE, LARGEST_NORM = 13, 5.37
COEFFICIENTS = [math.comb(DEGREE, j) / math.perm(2 * DEGREE, j) for j in range(DEGREE + 1)]


def expm(given: Solver, A: Host) -> Array:
    """Scales A down, takes the approximant, and squares it again. The norms of A's powers bound the
    error more tightly than its own does (Al-Mohy and Higham, the same journal, 31, 2009)."""
    s = Solver(given.connection, A, np.promote_types(given.dtype, "d"))
    a = _square(s, A)
    a2 = s.multiply(a, a)
    a4 = s.multiply(a2, a2)
    a6 = s.multiply(a4, a2)
    size = max(s.frobenius_norm(a4) ** (1 / 4), s.frobenius_norm(a6) ** (1 / 6))
    # SciPy has special care for a matrix that is far from normal, or triangular.
    _require(math.isfinite(size) and s.frobenius_norm(a) <= 4 * len(a) ** 0.5 * size)
    _require(not _is_triangular(A) and not _is_triangular(A.T))
    squarings = math.ceil(math.log2(max(size / LARGEST_NORM, 1)))
    c = (
        [each / 2.0 ** (j * squarings) for j, each in enumerate(COEFFICIENTS)]
        if squarings < 64
        else []
    )
    _require(c)

    def even_powers(first: int) -> Array:
        """Gives the sum of c[first + j] A^j over the even j."""
        high = s.add(c[first + 12], a6, c[first + 10], a4)
        total = s.multiply(a6, s.add(1, high, c[first + 8], a2, out=high))
        for power, term in ((6, a6), (4, a4), (2, a2)):
            s.add(1, total, c[first + power], term, out=total)
        s.call("axpy", n=len(a), alpha=c[first], x=np.ones(len(a), s.dtype), y=total.diagonal())
        return total

    odd, even = s.multiply(a, even_powers(1)), even_powers(0)
    result = s.solve(s.add(1, even, -1, odd), s.add(1, even, 1, odd))
    for _ in range(squarings):
        result = s.multiply(result, result)
    result = result if s.dtype == given.dtype else given.copy(result)
    _require(math.isfinite(given.frobenius_norm(result)))
    return result


def _is_triangular(a: Host) -> bool:
    return not any(a[i, :i].any() for i in range(len(a)))
