"""The functions of numpy.linalg on the GPU, which are also the array API's `linalg` extension.

Each takes NumPy arrays or resident ones, and stacks of matrices as NumPy does. The results of a
solve or a decomposition are resident if an input is, and those of the others always are. As in
NumPy, a solve or a decomposition is done in double precision. An input that is empty or not finite,
or whose result overflows, is left to NumPy itself."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from . import _lapack, _products, _reductions
from ._array import Array
from ._connection import Connection, with_connection
from ._contractions import cross, diagonal, outer, tensordot, trace, vecdot, vector_norm
from ._copies import asarray, astype, operand_of, run_on, to_host
from ._creation import eye
from ._elementwise import imag, real
from ._errors import ArgumentError
from ._lapack import Solver
from ._library import ADJOINT, NO_TRANSPOSE, TRANSPOSE
from ._manipulation import contiguous_copy, matrix_transpose
from ._stacks import Problem, result_type

if TYPE_CHECKING:
    from typing import TypeAlias

    from numpy.typing import ArrayLike

    from ._array import Operand

    Input: TypeAlias = ArrayLike | Array

__all__ = [
    "CholeskyFactor",
    "LUFactors",
    "LinAlgError",
    "cho_factor",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EigResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class QRResult(NamedTuple):
    Q: Any
    R: Any


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def _require_rows(a: Operand, rows: int) -> None:
    if rows != a.shape[-2]:
        raise _lapack.LinAlgError(
            f"a has the shape {a.shape}, so b must have {a.shape[-2]} rows, and not {rows}"
        )


def solve(a: Input, b: Input) -> Any:
    """Gives the X for which A X = B. As in NumPy 2, `b` is a vector only if it has one axis."""
    given = operand_of(b)
    problem = Problem(a, given[:, None] if given.ndim == 1 else given, square=True)
    _require_rows(problem.operands[0], problem.operands[1].shape[-2])
    # NumPy 1 would take a matrix `b` for a stack of vectors, unless it has as many axes as `a`.
    (x,) = problem.run(
        lambda s, a, b: [s.solve(s.copy(a), s.copy(b))],
        lambda a, b: [np.linalg.solve(a, b[(None,) * (a.ndim - b.ndim)])],
    )
    return x[..., 0] if given.ndim == 1 else x


def inv(a: Input) -> Any:
    """Gives the inverse."""
    return Problem(a, square=True).run(lambda s, a: [s.inverse(a)], lambda a: [np.linalg.inv(a)])[0]


def slogdet(a: Input) -> SlogdetResult:
    """Gives the determinant's sign and the logarithm of its size."""
    return SlogdetResult(*Problem(a, square=True).run(Solver.slogdet, np.linalg.slogdet))


def det(a: Input) -> Any:
    """Gives the determinant. For a large matrix it often overflows, and `slogdet` does not."""

    def work(s: Solver, a: Operand) -> list[Any]:
        sign, logarithm = s.slogdet(a)
        return [sign * np.exp(logarithm)]

    return Problem(a, square=True).run(work, lambda a: [np.linalg.det(a)])[0]


def _adjoint(a: Any) -> Any:
    return a.swapaxes(-1, -2).conj()


def cholesky(a: Input, /, *, upper: bool = False) -> Any:
    """Gives L with A = L L^H, or U with A = U^H U. Only that triangle of `a` is read."""
    return Problem(a, square=True).run(
        lambda s, a: [s.cholesky(a, not upper)],
        lambda a: [_adjoint(np.linalg.cholesky(_adjoint(a))) if upper else np.linalg.cholesky(a)],
    )[0]


def qr(a: Input, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """Factors A as Q R."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ArgumentError(f"Unrecognized mode '{mode}'")

    def work(s: Solver, given: Operand) -> Any:
        a = s.copy(given)
        if mode in ("reduced", "complete"):
            return s.qr(a, mode == "complete")
        tau = s.factor_qr(a)
        return [a.T, tau] if mode == "raw" else [s.keep_triangle(a[: len(tau)], lower=False)]

    results = Problem(a).run(
        work, lambda a: [np.linalg.qr(a, mode)] if mode == "r" else np.linalg.qr(a, mode)
    )
    return results[0] if mode == "r" else tuple(results) if mode == "raw" else QRResult(*results)


def _is_lower(uplo: str) -> bool:
    if uplo.upper() not in ("L", "U"):
        raise ArgumentError("UPLO argument must be 'L' or 'U'")
    return uplo.upper() == "L"


def eigh(a: Input, UPLO: Literal["L", "U", "l", "u"] = "L") -> EighResult:
    """Gives a Hermitian matrix's eigenvalues in rising order, and its eigenvectors as columns."""
    lower = _is_lower(UPLO)
    problem = Problem(a, square=True)
    return EighResult(
        *problem.run(lambda s, a: s.eigenpairs(a, lower), lambda a: np.linalg.eigh(a, UPLO))
    )


def eigvalsh(a: Input, UPLO: Literal["L", "U", "l", "u"] = "L") -> Any:
    """Gives a Hermitian matrix's eigenvalues in rising order."""
    lower = _is_lower(UPLO)
    return Problem(a, square=True).run(
        lambda s, a: [s.eigh(s.readable(a), lower, with_vectors=False)],
        lambda a: [np.linalg.eigvalsh(a, UPLO)],
    )[0]


def _eig(a: Input, with_vectors: bool, in_numpy: Callable[..., Any]) -> list[Any]:
    problem = Problem(a, square=True)

    def work(s: Solver, a: Operand) -> list[Any]:
        w, v = s.eig(s.readable(a), with_vectors)
        stays_real = s.dtype.kind != "c" and not w.imag.any() and _numpy_gives_reals()
        if with_vectors and not stays_real and v.dtype.kind != "c":
            v = v.astype(w.dtype)
        return [w.real if stays_real else w, v][: 1 + with_vectors]

    results = problem.run(work, in_numpy)
    if not isinstance(results[0], Array):
        return results
    # The array API wants complex results, whatever their values.
    return [astype(x, np.promote_types(x.dtype, "F"), copy=False) for x in results]


def _numpy_gives_reals() -> bool:
    """Up to 2.4, NumPy's eigenvalues are of a real type if they all are real."""
    return bool(np.lib.NumpyVersion(np.__version__) < "2.5.0.dev0")


def eig(a: Input) -> EigResult:
    """Gives the eigenvalues, in no particular order, and the right eigenvectors as columns."""
    return EigResult(*_eig(a, True, np.linalg.eig))


def eigvals(a: Input) -> Any:
    """Gives the eigenvalues, in no particular order."""
    return _eig(a, False, lambda a: [np.linalg.eigvals(a)])[0]


def _whole(s: Solver, a: Operand, hermitian: bool) -> Array:
    return s.hermitian_from_lower(a) if hermitian else s.readable(a)


def svd(
    a: Input, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """Factors A as U diag(S) Vh. With `hermitian`, only the lower triangle is read."""
    problem = Problem(a, square=hermitian)
    if not compute_uv:
        return problem.run(
            lambda s, a: [s.singular_values(_whole(s, a, hermitian))],
            lambda a: [np.linalg.svd(a, compute_uv=False, hermitian=hermitian)],
        )[0]
    return SVDResult(
        *problem.run(
            lambda s, a: s.svd(_whole(s, a, hermitian), full_matrices),
            lambda a: np.linalg.svd(a, full_matrices, hermitian=hermitian),
        )
    )


def svdvals(x: Input, /) -> Any:
    """Gives the singular values in falling order."""
    return svd(x, compute_uv=False)


def lstsq(a: Input, b: Input, rcond: float | None = None) -> tuple[Any, Any, Any, Any]:
    """Gives the shortest X that makes A X - B least, the sums of the squared residuals, the rank
    and the singular values. Only X may be resident. As in NumPy, this takes no stacks."""
    given = operand_of(b)
    problem = Problem(a, given[:, None] if given.ndim == 1 else given)
    matrix, columns = problem.operands
    if matrix.ndim != 2 or columns.ndim != 2:
        raise _lapack.LinAlgError(
            "lstsq takes no stacks, so a and b must be two-dimensional at most"
        )
    _require_rows(matrix, len(columns))
    cut_off = float(np.finfo(float).eps * max(matrix.shape) if rcond is None else rcond)

    def work(s: Solver, a: Operand, b: Operand) -> list[Any]:
        x, residuals, rank, values = s.lstsq(s.readable(a), b, cut_off)
        return [
            x,
            np.empty(0) if residuals is None or len(a) == len(x) else residuals,
            np.int32(rank),
            values,
        ]

    x, residuals, rank, values = problem.run(
        work, lambda a, b: np.linalg.lstsq(a, b, cut_off), resident=1
    )
    return x[:, 0] if given.ndim == 1 else x, residuals, rank, values


class _NotGiven:
    pass


def pinv(
    a: Input,
    rcond: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None | type[_NotGiven] = _NotGiven,
) -> Any:
    """Gives the pseudo-inverse. Singular values up to `rcond` times the largest count as 0. The
    default is 1e-15. `rtol` means the same, but None there stands for max(m, n) times epsilon,
    which is also the default for a resident array."""
    matrix = operand_of(a)
    if rcond is not None and rtol is not _NotGiven:
        raise ArgumentError("`rtol` and `rcond` can't be both set.")
    if rtol is None or (rtol is _NotGiven and isinstance(matrix, Array)):
        rtol = max(matrix.shape[-2:], default=0) * np.finfo(result_type(matrix)).eps
    cut_off = np.asarray(
        rcond if rcond is not None else 1e-15 if rtol is _NotGiven else rtol, float
    )
    problem = Problem(matrix, square=hermitian, extra=cut_off[..., None, None])
    return problem.run(
        lambda s, a, cut: [s.pinv(_whole(s, a, hermitian), cut[0, 0])],
        lambda a, cut: [np.linalg.pinv(a, cut[..., 0, 0], hermitian)],
    )[0]


def matrix_rank(
    A: Input,
    tol: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = None,
) -> Any:
    """Counts the singular values above `tol`, or above `rtol` times the largest. The default for
    that is max(m, n) times epsilon."""
    matrix = operand_of(A)
    if tol is not None and rtol is not None:
        raise ArgumentError("`tol` and `rtol` can't be both set.")
    xp: Any = _reductions if isinstance(matrix, Array) else np
    if matrix.ndim < 2:
        return int(bool(xp.any(matrix)))
    s = svd(matrix, compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return xp.count_nonzero(s > operand_of(tol)[..., None], axis=-1)
    relative = max(matrix.shape[-2:]) * np.finfo(s.dtype).eps if rtol is None else rtol
    return xp.count_nonzero(s > s[..., :1] * operand_of(relative)[..., None], axis=-1)


def matmul(x1: Input, x2: Input, /) -> Any:
    """Gives `x1 @ x2`, as gpublas.matmul does."""
    return _products.matmul(x1, x2)


def matrix_norm(
    x: Input, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro"
) -> Array:
    """Gives the norm of each matrix."""
    (matrix,) = Problem(_reductions.floating(x)).operands
    if ord == "fro":
        norm = vector_norm(matrix, axis=(-2, -1))
    elif ord == "nuc":
        norm = vector_norm(svdvals(matrix), axis=-1, ord=1)
    elif ord in (2, -2):
        norm = vector_norm(svdvals(matrix), axis=-1, ord=ord * math.inf)
    elif ord in (1, -1, math.inf, -math.inf):
        sums = vector_norm(matrix, axis=-1 if math.isinf(ord) else -2, ord=1)
        norm = vector_norm(sums, axis=-1, ord=ord * math.inf)
    else:
        raise ArgumentError(f"ord is {ord!r}, must be 'fro', 'nuc', or 1, 2 or inf with any sign")
    return norm[..., None, None] if keepdims else norm


def matrix_power(a: Input, n: int) -> Array:
    """Gives each matrix to a whole power, by repeated squaring."""
    (matrix,) = Problem(asarray(a), square=True).operands
    if n == 0:
        return contiguous_copy(eye(matrix.shape[-1], dtype=matrix.dtype)._broadcast(matrix.shape))
    power = base = asarray(inv(matrix) if n < 0 else matrix)
    for bit in f"{abs(n):b}"[1:]:
        power = power @ power @ base if bit == "1" else power @ power
    return power.copy() if power is a else power


class _Factors:
    """Factors that stay on the GPU. Unlike the functions above, they keep the matrix's
    precision."""

    def __init__(self, a: Input) -> None:
        (matrix,) = Problem(a, square=True).operands
        if matrix.ndim != 2:
            raise _lapack.LinAlgError(
                f"only a single matrix can be kept in factors, and the shape is {matrix.shape}"
            )

        def upload(connection: Connection) -> tuple[Solver, Array]:
            solver = Solver(connection, matrix, result_type(matrix))
            return solver, solver.copy(matrix)

        self._solver, self._factors = (
            upload(matrix._connection)
            if isinstance(matrix, Array)
            else with_connection(upload, is_disposable=False)
        )
        self.shape, self.dtype = self._factors.shape, self._factors.dtype

    def _solve(self, b: Input, work: Callable[[Array], Array]) -> Any:
        given = operand_of(b)
        if given.ndim not in (1, 2):
            raise _lapack.LinAlgError(
                f"b must be a vector or a matrix, but its shape is {given.shape}"
            )
        _require_rows(self._factors, len(given))
        if given.dtype.kind == "c" and self.dtype.kind != "c":
            parts = (
                (real(given), imag(given)) if isinstance(given, Array) else (given.real, given.imag)
            )
            return self._solve(parts[0], work) + 1j * self._solve(parts[1], work)
        x = run_on([self._factors, given], lambda _: work(self._solver.copy(given)))
        return x if isinstance(given, Array) else to_host(x)


class LUFactors(_Factors):
    def __init__(self, a: Input) -> None:
        super().__init__(a)
        self._pivots, is_singular = self._solver.factor_lu(self._factors)
        if is_singular:
            raise _lapack.LinAlgError("Singular matrix")

    def solve(self, b: Input, trans: Literal["N", "T", "H"] = "N") -> Any:
        """Solves with A, its transpose or its adjoint. The solution is resident if `b` is."""
        turns = {"N": NO_TRANSPOSE, "T": TRANSPOSE, "H": ADJOINT}
        if trans not in turns:
            raise ArgumentError(f"trans is {trans!r}, must be 'N', 'T' or 'H'")
        return self._solve(
            b, lambda x: self._solver.solve_lu(self._factors, self._pivots, x, turns[trans])
        )


class CholeskyFactor(_Factors):
    def __init__(self, a: Input, upper: bool) -> None:
        super().__init__(a)
        self._is_lower = not upper
        self._solver.factor_cholesky(self._factors, self._is_lower)

    def solve(self, b: Input) -> Any:
        """The solution is resident if `b` is."""
        return self._solve(
            b, lambda x: self._solver.solve_cholesky(self._factors, self._is_lower, x)
        )


def lu_factor(a: Input) -> LUFactors:
    """Factors a square matrix once, and keeps the factors on the GPU for many solves."""
    return LUFactors(a)


def cho_factor(a: Input, *, upper: bool = False) -> CholeskyFactor:
    """Does the same for a positive definite matrix, of which it reads one triangle."""
    return CholeskyFactor(a, upper)
