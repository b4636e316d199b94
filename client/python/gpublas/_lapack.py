"""Solves and decompositions of single matrices on the GPU, for gpublas.linalg and for the
replacements of NumPy's and SciPy's functions. Results stay resident, so only what a caller wants is
fetched."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._array import Array, new
from ._call import call, layout_of, leading_dimension
from ._connection import Connection
from ._copies import copy_into, resident_copy, to_host
from ._errors import Error, NotFiniteError
from ._library import ADJOINT, LEFT, LOWER, NO_TRANSPOSE, NON_UNIT, ROW_MAJOR, UNIT, UPPER

if TYPE_CHECKING:
    from ._array import DType, Host, Operand


class LinAlgError(Error, np.linalg.LinAlgError):
    """A matrix is singular, is not positive definite, or has a shape that does not suit."""


def _uplo(lower: bool) -> int:
    return LOWER if lower else UPPER


def as_columns(b: Array) -> Array:
    return b[:, None] if b.ndim == 1 else b


class Solver:
    """Works in one type and one layout. That is the layout of the matrix that it is made for, so
    that the largest upload is a plain copy. A method overwrites only arrays that its comment
    names."""

    def __init__(self, connection: Connection, a: Operand, dtype: DType) -> None:
        self.connection, self.dtype = connection, dtype
        self.real: DType = np.dtype(dtype.char.lower())
        self.layout = layout_of(a) or ROW_MAJOR

    def call(self, family: str, **given: Any) -> int:
        return call(self.connection, family, self.dtype, layout=self.layout, **given)

    def new(self, *shape: int, dtype: DType | None = None) -> Array:
        return new(self.connection, shape, dtype or self.dtype, self.layout)

    def copy(self, x: Operand) -> Array:
        return resident_copy(self.connection, x, self.dtype, self.layout)

    def readable(self, x: Operand) -> Array:
        """Gives a matrix itself if the routines can read it where it is."""
        if isinstance(x, Array) and x.dtype == self.dtype and leading_dimension(x, self.layout):
            return x
        return self.copy(x)

    def frobenius_norm(self, a: Array) -> float:
        """The array has no gaps."""
        norm = np.empty(1, self.real)
        self.call("nrm2", n=a.size, x=a, incx=1, result=norm)
        return float(norm[0])

    def finite_copy(self, x: Operand) -> Array:
        """The routines refuse only the elements that they read, and this looks at all."""
        copy = self.copy(x)
        if not np.isfinite(self.frobenius_norm(copy)):
            raise NotFiniteError("an array holds a NaN or an infinity")
        return copy

    def multiply(
        self, a: Array, b: Array, trans_a: int = NO_TRANSPOSE, trans_b: int = NO_TRANSPOSE
    ) -> Array:
        m, k = a.shape if trans_a == NO_TRANSPOSE else a.shape[::-1]
        c = self.new(m, b.shape[trans_b == NO_TRANSPOSE])
        self.call(
            "gemm",
            trans_a=trans_a,
            trans_b=trans_b,
            m=m,
            n=c.shape[1],
            k=k,
            alpha=1,
            a=a,
            b=b,
            beta=0,
            c=c,
        )
        return c

    def add(
        self,
        alpha: float,
        a: Array,
        beta: float,
        b: Array,
        out: Array | None = None,
        trans_b: int = NO_TRANSPOSE,
    ) -> Array:
        """Gives alpha A + beta op(B), in `out` if that is given."""
        c = self.new(*a.shape) if out is None else out
        m, n = a.shape
        self.call(
            "geam",
            trans_a=NO_TRANSPOSE,
            trans_b=trans_b,
            m=m,
            n=n,
            alpha=alpha,
            a=a,
            beta=beta,
            b=b,
            c=c,
        )
        return c

    def fill(self, a: Array, value: float) -> None:
        self.call("fill", m=a.shape[0], n=a.shape[1], alpha=value, a=a)

    def set_diagonal(self, a: Array, value: float) -> None:
        copy_into(self.connection, a.diagonal(), np.full(min(a.shape), value, self.dtype))

    def keep_triangle(self, a: Array, lower: bool) -> Array:
        """Zeroes the rest of `a`. With no terms, syrk zeroes one triangle of its output."""
        k = min(a.shape)
        self.fill(a[:, k:] if lower else a[k:], 0)
        rest = a[: k - 1, 1:k] if lower else a[1:k, : k - 1]
        self.call(
            "syrk",
            uplo=_uplo(not lower),
            trans=NO_TRANSPOSE,
            n=k - 1,
            k=0,
            alpha=0,
            lda=k,
            beta=0,
            c=rest,
        )
        return a

    def hermitian_from_lower(self, a: Operand) -> Array:
        triangle = self.keep_triangle(self.copy(a), lower=True)
        whole = self.add(1, triangle, 1, triangle, trans_b=ADJOINT)
        copy_into(self.connection, whole.diagonal(), to_host(triangle.diagonal()).real)
        return whole

    def factor_lu(self, a: Array) -> tuple[Host, bool]:
        """Overwrites `a` with L and U. Gives the pivots, which count from 1, and whether it is
        singular."""
        pivots = np.empty(min(a.shape), np.int64)
        return pivots, self.call("getrf", m=a.shape[0], n=a.shape[1], a=a, ipiv=pivots) > 0

    def solve(self, a: Array, b: Array) -> Array:
        """Overwrites `a` with L and U, and `b` with the solution."""
        x, pivots = as_columns(b), np.empty(len(a), np.int64)
        if self.call("gesv", n=len(a), nrhs=x.shape[1], a=a, ipiv=pivots, b=x) > 0:
            raise LinAlgError("Singular matrix")
        return b

    def solve_lu(self, factors: Array, pivots: Host, b: Array, trans: int = NO_TRANSPOSE) -> Array:
        """Overwrites `b`, as the next two do."""
        x = as_columns(b)
        if (
            self.call("getrs", trans=trans, n=len(x), nrhs=x.shape[1], a=factors, ipiv=pivots, b=x)
            > 0
        ):
            raise LinAlgError("Singular matrix")
        return b

    def solve_cholesky(self, factor: Array, lower: bool, b: Array) -> Array:
        x = as_columns(b)
        if self.call("potrs", uplo=_uplo(lower), n=len(x), nrhs=x.shape[1], a=factor, b=x) > 0:
            raise LinAlgError("Singular matrix")
        return b

    def solve_triangle(self, a: Array, lower: bool, is_unit: bool, b: Array, trans: int) -> Array:
        x = as_columns(b)
        self.call(
            "trsm",
            side=LEFT,
            uplo=_uplo(lower),
            trans=trans,
            diag=UNIT if is_unit else NON_UNIT,
            m=len(x),
            n=x.shape[1],
            alpha=1,
            a=a,
            b=x,
        )
        return b

    def invert_lu(self, factors: Array, pivots: Host) -> Array:
        """Overwrites the factors."""
        if self.call("getri", n=len(factors), a=factors, ipiv=pivots) > 0:
            raise LinAlgError("Singular matrix")
        return factors

    def inverse(self, a: Operand) -> Array:
        factors = self.copy(a)
        return self.invert_lu(factors, self.factor_lu(factors)[0])

    def factors_of_determinant(self, a: Array) -> Host:
        """Overwrites `a`, and gives numbers whose product is its determinant."""
        pivots, _ = self.factor_lu(a)
        diagonal = to_host(a.diagonal())
        return np.where(pivots == np.arange(1, len(a) + 1), diagonal, -diagonal)

    def slogdet(self, a: Operand) -> tuple[Any, Any]:
        factors = self.factors_of_determinant(self.copy(a))
        if not factors.all():
            return self.dtype.type(0), self.real.type(-np.inf)
        return np.prod(factors / np.abs(factors)), np.log(np.abs(factors)).sum()

    def factor_cholesky(self, a: Array, lower: bool) -> Array:
        """Overwrites one triangle of `a`."""
        if self.call("potrf", uplo=_uplo(lower), n=len(a), a=a) > 0:
            raise LinAlgError("Matrix is not positive definite")
        return a

    def cholesky(self, a: Operand, lower: bool) -> Array:
        return self.keep_triangle(self.factor_cholesky(self.copy(a), lower), lower)

    def factor_qr(self, a: Array) -> Array:
        """Overwrites `a` with R and the reflectors, and gives their scales."""
        tau = self.new(min(a.shape))
        self.call("geqrf", m=a.shape[0], n=a.shape[1], a=a, tau=tau)
        return tau

    def form_q(self, reflectors: Operand, tau: Operand, columns: int) -> Array:
        q, k = self.new(len(reflectors), columns), len(tau)
        copy_into(self.connection, q[:, :k], reflectors[:, :k])
        self.call("orgqr", m=len(q), n=columns, k=k, a=q, tau=self.copy(tau))
        return q

    def qr(self, a: Array, is_complete: bool) -> tuple[Array, Array]:
        """Overwrites `a`."""
        size = len(a) if is_complete else min(a.shape)
        q = self.form_q(a, self.factor_qr(a), size)
        return q, self.keep_triangle(a[:size], lower=False)

    def eigh(self, a: Array, lower: bool, with_vectors: bool) -> Array:
        """Gives the eigenvalues, and overwrites `a` with any vectors."""
        w = self.new(len(a), dtype=self.real)
        self.call("syevd", jobz="V" if with_vectors else "N", uplo=_uplo(lower), n=len(a), a=a, w=w)
        return w

    def eigenpairs(self, a: Operand, lower: bool) -> tuple[Array, Array]:
        vectors = self.copy(a)
        return self.eigh(vectors, lower, with_vectors=True), vectors

    def eig(self, a: Array, with_vectors: bool) -> tuple[Host, Operand]:
        """The eigenvalues are complex. So are the vectors, unless A and its eigenvalues are all
        real."""
        n = len(a)
        v = self.new(n, n) if with_vectors else self.new(1, 1)
        given = {"jobvl": "N", "jobvr": "V" if with_vectors else "N", "n": n, "a": a, "vr": v}
        w, imaginary = np.empty(n, self.dtype), np.empty(n, self.dtype)
        if self.dtype.kind == "c":
            self.call("geev_complex", w=w, **given)
            return w, v
        self.call("geev", wr=w, wi=imaginary, **given)
        pairs = np.flatnonzero(imaginary > 0)
        if not with_vectors or pairs.size == 0:
            return w + 1j * imaginary, v
        # LAPACK stores a conjugate pair's vectors as one's real part and its imaginary part.
        vectors = to_host(v.T, dtype=np.dtype(self.dtype.char.upper()))
        vectors.imag[pairs] = vectors.real[pairs + 1]
        vectors[pairs + 1] = vectors[pairs].conj()
        return w + 1j * imaginary, vectors.T

    def singular_values(self, a: Array) -> Array:
        s = self.new(min(a.shape), dtype=self.real)
        self.call("gesdd", jobz="N", m=a.shape[0], n=a.shape[1], a=a, s=s)
        return s

    def svd(self, a: Array, is_full: bool) -> tuple[Array, Array, Array]:
        (m, n), k = a.shape, min(a.shape)
        u, vt = self.new(m, m if is_full else k), self.new(n if is_full else k, n)
        s = self.new(k, dtype=self.real)
        self.call("gesdd", jobz="A" if is_full else "S", m=m, n=n, a=a, s=s, u=u, vt=vt)
        return u, s, vt

    def pinv(self, a: Array, rcond: float) -> Array:
        u, resident_values, vt = self.svd(a, is_full=False)
        s = to_host(resident_values)
        rank = int((s > rcond * s[0]).sum())
        scales = (1 / s[:rank]).astype(self.dtype)
        self.call("dgmm", side=LEFT, m=rank, n=vt.shape[1], a=vt[:rank], x=scales, c=vt[:rank])
        return self.multiply(vt[:rank], u[:, :rank], ADJOINT, ADJOINT)

    def lstsq(self, a: Array, b: Operand, rcond: float) -> tuple[Array, Host | None, int, Host]:
        """`b` is a matrix. Gives the solution, the sums of the squared residuals if LAPACK has
        them, the rank and the singular values."""
        m, n = a.shape
        x, s, rank = (
            self.new(max(m, n), b.shape[1]),
            np.empty(min(m, n), self.real),
            np.empty(1, np.int64),
        )
        copy_into(self.connection, x[:m], b)
        self.call("gelsd", m=m, n=n, nrhs=b.shape[1], a=a, b=x, s=s, rcond=rcond, rank=rank)
        residuals = (np.abs(to_host(x[n:])) ** 2).sum(axis=0) if rank[0] == n else None
        return x[:n], residuals, int(rank[0]), s

    def estimate_norm(self, a: Array, lower: bool | None = None) -> float:
        """Estimates the 1-norm from below, by two steps of Hager's method. If `lower` is given,
        that triangle stands for a Hermitian matrix."""

        def product(x: Host, trans: int) -> Host:
            y = np.empty_like(x)
            given = {"n": len(x), "alpha": 1, "a": a, "x": x, "beta": 0, "y": y}
            if lower is None:
                self.call("gemv", trans=trans, m=len(x), **given)
            else:
                self.call("symv", uplo=_uplo(lower), **given)
            return y

        y = product(np.full(len(a), 1 / len(a), self.dtype), NO_TRANSPOSE)
        estimate = np.abs(y).sum()
        for _ in range(2):
            signs = np.exp(1j * np.angle(y)) if self.dtype.kind == "c" else np.copysign(1, y)
            column = np.abs(product(signs.astype(self.dtype), ADJOINT)).argmax()
            y = product((np.arange(len(a)) == column).astype(self.dtype), NO_TRANSPOSE)
            estimate = max(estimate, np.abs(y).sum())
        return float(estimate)

    def reciprocal_condition(self, factors: Array, norm: float, lower: bool | None = None) -> float:
        """The factors are L and U, or else Cholesky's in the triangle that `lower` names."""
        rcond = np.empty(1, self.real)
        given = {"n": len(factors), "a": factors, "anorm": norm, "rcond": rcond}
        if lower is None:
            self.call("gecon", norm="1", **given)
        else:
            self.call("pocon", uplo=_uplo(lower), **given)
        return float(rcond[0])
