"""Replaces the generalised ufuncs through which numpy.linalg reaches LAPACK, and which copy each
matrix into column order on the way. The public functions stay NumPy's own, and with them their
checks, types, warnings, signatures and dispatch to other array libraries. Functions such as pinv
gain too.

A ufunc with an unknown name or signature stays as it is. NumPy is only half imported when this
runs."""

from __future__ import annotations

import re
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _drop_in

if TYPE_CHECKING:
    from ._array import Host
    from ._lapack import Solver


class Replacement(NamedTuple):
    function: str  # in numpy.linalg, for the report
    signature: str
    routine: str
    work: Callable[..., Any]
    with_vectors: bool = True


def _solve(s: Solver, a: Host, b: Host) -> Any:
    return s.solve(s.copy(a), s.copy(b))


def _det(s: Solver, a: Host) -> Any:
    sign, logarithm = s.slogdet(a)
    return sign * np.exp(logarithm), sign


def _lstsq(s: Solver, a: Host, b: Host, rcond: float) -> Any:
    x, residuals, rank, values = s.lstsq(s.copy(a), b, float(rcond))
    _drop_in.require_clear_rank(values, float(rcond), float(np.finfo(float).eps))
    return x, np.full(b.shape[1], np.nan) if residuals is None else residuals, rank, values


def _factor_qr(s: Solver, a: Host) -> Any:
    factors = s.copy(a)
    return s.factor_qr(factors), factors


SQUARE, SOLVED = "(m,m)->(m,m)", "(m,m),(m,n)->(m,n)"
REPLACEMENTS = {
    "solve": Replacement("solve", SOLVED, "gesv", _solve),
    "solve1": Replacement("solve", "(m,m),(m)->(m)", "gesv", _solve),
    "inv": Replacement("inv", SQUARE, "getri", lambda s, a: s.inverse(a)),
    "det": Replacement("det", "(m,m)->()", "getrf", _det),
    "slogdet": Replacement("slogdet", "(m,m)->(),()", "getrf", lambda s, a: s.slogdet(a)),
    "cholesky_lo": Replacement("cholesky", SQUARE, "potrf", lambda s, a: s.cholesky(a, True)),
    "cholesky_up": Replacement("cholesky", SQUARE, "potrf", lambda s, a: s.cholesky(a, False)),
    "eigh_lo": Replacement("eigh", "(m,m)->(m),(m,m)", "syevd", lambda s, a: s.eigenpairs(a, True)),
    "eigh_up": Replacement(
        "eigh", "(m,m)->(m),(m,m)", "syevd", lambda s, a: s.eigenpairs(a, False)
    ),
    "eigvalsh_lo": Replacement(
        "eigvalsh", "(m,m)->(m)", "syevd", lambda s, a: s.eigh(s.copy(a), True, False), False
    ),
    "eigvalsh_up": Replacement(
        "eigvalsh", "(m,m)->(m)", "syevd", lambda s, a: s.eigh(s.copy(a), False, False), False
    ),
    "eig": Replacement("eig", "(m,m)->(m),(m,m)", "geev", lambda s, a: s.eig(s.copy(a), True)),
    "eigvals": Replacement(
        "eigvals", "(m,m)->(m)", "geev", lambda s, a: s.eig(s.copy(a), False)[0], False
    ),
    "svd": Replacement(
        "svdvals", "(m,n)->(.)", "gesdd", lambda s, a: s.singular_values(s.copy(a)), False
    ),
    "svd_s": Replacement(
        "svd", r"(m,n)->(m,.),(.),(.,n)", "gesdd", lambda s, a: s.svd(s.copy(a), False)
    ),
    "svd_f": Replacement(
        "svd", r"(m,n)->(m,m),(.),(n,n)", "gesdd", lambda s, a: s.svd(s.copy(a), True)
    ),
    "lstsq": Replacement("lstsq", "(m,n),(m,nrhs),()->(n,nrhs),(nrhs),(),(.)", "gelsd", _lstsq),
    "qr_r_raw": Replacement("qr", "(m,n)->(.)", "geqrf", _factor_qr),
    "qr_reduced": Replacement(
        "qr", "(m,n),(k)->(m,k)", "geqrf", lambda s, a, tau: s.form_q(a, tau, len(tau))
    ),
    "qr_complete": Replacement(
        "qr", "(m,n),(n)->(m,m)", "geqrf", lambda s, a, tau: s.form_q(a, tau, len(a))
    ),
}
FUNCTIONS = list(dict.fromkeys(each.function for each in REPLACEMENTS.values()))


def _fetch(result: Any, char: str) -> Any:
    from ._array import Array
    from ._copies import to_host

    if isinstance(result, Array):
        return to_host(result, dtype=np.dtype(char))
    return np.asarray(result, char, order="C")[()]


def _is_plain(x: object) -> bool:
    return isinstance(x, float | int) or (
        type(x) is np.ndarray and x.size > 0 and x.dtype.char in "fdFD"
    )


def _try(how: Replacement, ufunc: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Gives None for a call that the ufunc must take. NumPy 1 passes its error handling as
    `extobj`."""
    inputs, _, outputs = options.get("signature", "").partition("->")
    a, axes = (
        arguments[0],
        [group.count(",") + bool(group) for group in re.findall(r"\((.*?)\)", ufunc.signature)],
    )
    if (
        inputs[:1] not in ("d", "D")
        or options.keys() - {"signature", "extobj"}
        or len(arguments) != ufunc.nin
        or not all(
            _is_plain(x) and np.ndim(x) == count for x, count in zip(arguments, axes, strict=False)
        )
    ):
        return None
    b = arguments[1] if how.routine in ("gesv", "gelsd") else a[:, :1]
    dtype = np.dtype(inputs[0])
    if len(b) != len(a) or not _drop_in.would_gain(
        how.routine, dtype, a, b.size // len(b), how.with_vectors
    ):
        return None

    def work(s: Solver) -> list[Any]:
        results = how.work(s, *arguments)
        each = results if isinstance(results, tuple) else [results]
        return list(map(_fetch, each, outputs + inputs[0]))

    results = _drop_in.offload(
        FUNCTIONS.index(how.function), "numpy.linalg." + how.function, work, a, dtype
    )
    if results is None:
        return None
    # These two have one more result than their ufuncs.
    if how.work is _factor_qr:
        a[...] = results.pop()
    elif how.work is _det and not np.isfinite(results[0]):
        # This overflows too, so NumPy gives its own warning.
        return ufunc(np.diag([results[1] * 1e300, 1e300]), **options)
    return results[0] if ufunc.nout == 1 else tuple(results)


def _replaced(how: Replacement, ufunc: Any) -> Callable[..., Any]:
    least = _drop_in.LEAST_ELEMENTS

    def replacement(*arguments: Any, **options: Any) -> Any:
        result = None if arguments[0].size < least else _try(how, ufunc, arguments, options)
        return ufunc(*arguments, **options) if result is None else result

    return replacement


def install(linalg: ModuleType) -> None:
    names = getattr(getattr(linalg.solve, "__wrapped__", None), "__globals__", {})
    if "_umath_linalg" not in names:
        return
    ufuncs = dict(vars(names["_umath_linalg"]))
    for name, ufunc in ufuncs.items():
        # Before NumPy 2.1, some ufuncs had one form for tall matrices and one for wide ones.
        how = REPLACEMENTS.get(re.sub("_[mn](?=_|$)", "", name))
        signature = (getattr(ufunc, "signature", None) or "").replace(" ", "")
        if how and re.fullmatch(re.escape(how.signature).replace(r"\.", "."), signature):
            ufuncs[name] = _replaced(how, ufunc)
    names["_umath_linalg"] = SimpleNamespace(**ufuncs)
