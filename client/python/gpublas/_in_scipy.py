"""Puts the functions of _scipy_functions.py in place of SciPy's, for large and plain calls.

SciPy's releases differ in their options, in the memory order of results, and in what they
overwrite. So before the first call of each kind is taken, both versions get a tiny problem of that
kind. The call is taken only if they agree, and if SciPy's neither warns nor changes its input. Its
result is then the model for the types and the memory order of ours."""

from __future__ import annotations

import functools
import inspect
import sys
import threading
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _drop_in

if TYPE_CHECKING:
    from ._array import DType, Host
    from ._lapack import Solver

# Each function has the routine of LAPACK that is most alike. Others, such as pinv, eigvalsh,
# eigvals and svdvals, call these.
ROUTINES = {
    "solve": "gesv",
    "inv": "getri",
    "det": "getrf",
    "lu": "getrf",
    "lu_factor": "getrf",
    "lu_solve": "getrs",
    "cholesky": "potrf",
    "cho_factor": "potrf",
    "cho_solve": "potrs",
    "solve_triangular": "potrs",
    "qr": "geqrf",
    "lstsq": "gelsd",
    "eigh": "syevd",
    "eig": "geev",
    "svd": "gesdd",
    "expm": "gesv",
}
PRODUCTS_IN_EXPM = 8

Call = tuple[tuple[Any, ...], dict[str, Any]]

# A comparison changes the process's filters of warnings, so two must never overlap.
_comparing = threading.Lock()


def _map(function: Callable[[Any], Any], value: Any) -> Any:
    """Some arguments, and most results, are tuples."""
    if type(value) is dict:
        return {key: _map(function, each) for key, each in value.items()}
    if type(value) is tuple:
        return tuple(_map(function, each) for each in value)
    return function(value)


def _leaves(value: Any) -> list[Any]:
    found: list[Any] = []
    _map(found.append, value)
    return found


def _is_plain(x: Any) -> bool:
    if type(x) is np.ndarray:
        return (
            x.size > 0
            and x.dtype.isnative
            and x.dtype.char in {1: "fdFDil", 2: "fdFD"}.get(x.ndim, "")
        )
    return x is None or isinstance(x, bool | int | float | str | np.floating | np.bool_)


def _is_by_columns(x: Host) -> bool:
    return x.ndim == 2 and x.strides[0] < x.strides[1]


def _tiny_like(x: Any, sizes: dict[int, int]) -> Any:
    """Either triangle of such a matrix stands for a positive definite one, and the two differ."""
    if type(x) is not np.ndarray:
        return x
    shape = [sizes[n] for n in x.shape]
    if x.dtype.kind == "i":
        return np.arange(shape[0], dtype=x.dtype)
    angles = np.arange(1, np.prod(shape) + 1).reshape(shape) ** 2
    values = np.exp(1j * angles) if x.dtype.kind == "c" else np.cos(angles)
    if x.ndim == 2:
        np.fill_diagonal(values, 8 + 3 * np.arange(min(shape)))
    tiny = np.array(values, x.dtype, order="F" if _is_by_columns(x) else "C")
    return tiny if x.flags.forc else np.repeat(tiny, 2, axis=0)[::2]


def _shaped_like(ours: Any, model: Any) -> Any:
    from ._array import Array
    from ._copies import to_host
    from ._library import COLUMN_MAJOR, ROW_MAJOR

    if type(model) is tuple:
        if not isinstance(ours, tuple) or len(ours) != len(model):
            raise _drop_in.Declined
        return tuple(map(_shaped_like, ours, model))
    if isinstance(ours, Array):
        is_by_columns = isinstance(model, np.ndarray) and _is_by_columns(model)
        ours = to_host(ours, COLUMN_MAJOR if is_by_columns else ROW_MAJOR)
    if type(model) is not np.ndarray:
        return type(model)(ours) if np.isscalar(model) and np.ndim(ours) == 0 else ours
    # Whether eigenvectors are complex depends on the matrix.
    dtype = np.promote_types(model.dtype, "F") if np.iscomplexobj(ours) else model.dtype
    return np.asarray(ours, dtype, order="F" if _is_by_columns(model) else "C")


def _agree(ours: Any, theirs: Any) -> bool:
    """Vectors may differ in their signs and their order."""
    if (
        type(ours) is not type(theirs)
        or np.shape(ours) != np.shape(theirs)
        or np.result_type(ours) != np.result_type(theirs)
    ):
        return False
    first, second = (np.sort(np.abs(np.atleast_1d(x) * 1.0), axis=-1) for x in (ours, theirs))
    return bool(np.allclose(first, second, rtol=1e-3, atol=1e-4 * second.max(initial=0)))


def _is_cleared(factor: Host) -> bool:
    """From SciPy 1.18, cho_factor zeroes the other triangle. Earlier, it left the input there."""
    return not (np.tril(factor, -1).any() and np.triu(factor, 1).any())


class Replacement:
    def __init__(self, name: str, original: Callable[..., Any]) -> None:
        self.name, self.original = name, original
        self.models: dict[str, Any] = {}

    @functools.cached_property
    def ours(self) -> Callable[..., Any]:
        from . import _scipy_functions

        function: Callable[..., Any] = getattr(_scipy_functions, self.name)
        return function

    @functools.cached_property
    def signatures(self) -> list[inspect.Signature]:
        return [inspect.signature(self.original), inspect.signature(self.ours)]

    def _by_name(self, call: Call) -> dict[str, Any] | None:
        """Gives None if an argument is illegal, or unknown to our version."""
        try:
            given = self.signatures[0].bind(*call[0], **call[1]).arguments
            self.signatures[1].bind(None, **given)
        except TypeError:
            return None
        return given

    def _run(self, given: dict[str, Any], model: Any) -> Callable[[Solver], Any]:
        if self.name == "cho_factor":
            given = {**given, "clear": _is_cleared(model[0])}
        return lambda s: _shaped_like(self.ours(s, **given), model)

    def _original_alone(self, tiny: Call) -> Any:
        """Gives the original's result, or None if it fails, warns or changes its input."""
        before = _map(lambda x: np.copy(x) if type(x) is np.ndarray else x, tiny)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                result = self.original(*tiny[0], **tiny[1])
            except Exception:
                return None
        is_unchanged = all(map(np.array_equal, _leaves(tiny), _leaves(before)))
        return result if is_unchanged and not caught else None

    def _compare(self, kind: str, tiny: Call, dtype: DType) -> None:
        """Notes the model for this kind of call, or None if there is none. If the daemon cannot
        answer now, it notes nothing."""
        model = self._original_alone(tiny)

        def agrees(s: Solver) -> bool:
            try:
                ours = self._run(self._by_name(tiny) or {}, model)(s)
            except _drop_in.Declined:
                return False
            return all(map(_agree, _leaves(ours), _leaves(model)))

        verdict = model is not None and _drop_in.attempt(agrees, _leaves(tiny)[0], dtype)
        if verdict is not None:
            self.models[kind] = model if verdict else None

    def _would_gain(self, arrays: list[Host], given: dict[str, Any], dtype: DType) -> bool:
        a, b = arrays[0], arrays[-1]
        sides = (
            PRODUCTS_IN_EXPM * len(a) if self.name == "expm" else 1 if b is a else b.size // len(b)
        )
        with_vectors = given.get("compute_uv", given.get("right", not given.get("eigvals_only")))
        return _drop_in.would_gain(ROUTINES[self.name], dtype, a, sides, bool(with_vectors))

    def _attempt_on_stack(self, stack: Host) -> Host | None:
        """Each matrix gets the result that it would get alone. SciPy's other functions need no such
        help, as their stacks reach the drop-in's LAPACK."""
        first = stack[(0,) * (stack.ndim - 2)]
        is_square = first.shape[0] == first.shape[1]
        if not (is_square and _is_plain(first) and self._would_gain([first], {}, first.dtype)):
            return None
        results = np.empty(stack.shape, stack.dtype)
        for index in np.ndindex(stack.shape[:-2]):
            ours = self.attempt(((stack[index],), {}))
            results[index] = self.original(stack[index]) if ours is None else ours
        return results

    def attempt(self, call: Call) -> Any:
        """Gives None for a call that the original must take."""
        given, values = self._by_name(call), _leaves(call)
        arrays = [x for x in values if type(x) is np.ndarray]
        if self.name == "expm" and given and given["A"] is arrays[0] and arrays[0].ndim > 2:
            return self._attempt_on_stack(arrays[0])
        if given is None or not all(map(_is_plain, values)) or arrays[0].ndim != 2:
            return None
        dtype = np.result_type(*(x.dtype for x in arrays if x.dtype.kind != "i"))
        if not self._would_gain(arrays, given, dtype):
            return None
        lengths = sorted({n for x in arrays for n in x.shape} - {1})
        sizes = {1: 1} | {n: 3 + i for i, n in enumerate(lengths)}
        tiny = _map(lambda x: _tiny_like(x, sizes), call)
        kind = repr(
            _map(lambda x: (x.dtype.char, x.shape, x.strides) if type(x) is np.ndarray else x, tiny)
        )
        if kind not in self.models and _comparing.acquire(blocking=False):
            try:
                self._compare(kind, tiny, dtype)
            finally:
                _comparing.release()
        if self.models.get(kind) is None:
            return None
        row = _drop_in.ROWS_EACH + list(ROUTINES).index(self.name)
        return _drop_in.offload(
            row,
            "scipy.linalg." + self.name,
            self._run(given, self.models[kind]),
            arrays[0],
            dtype,
        )


def _replaced(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    replacement, least, ndarray = Replacement(name, original), _drop_in.LEAST_ELEMENTS, np.ndarray

    @functools.wraps(original)
    def function(*arguments: Any, **options: Any) -> Any:
        first = arguments[0] if arguments else None
        if type(first) is tuple and first:
            first = first[0]
        if type(first) is ndarray and first.size >= least:
            result = replacement.attempt((arguments, options))
            if result is not None:
                return result
        return original(*arguments, **options)

    # Python passes over frames from such a file when it looks for the source of a warning. So the
    # original's warnings still name the program's own line.
    hidden = "<gpublas, which warnings skip as they do importlib._bootstrap>"
    wrapper: Any = function
    wrapper.__code__ = wrapper.__code__.replace(co_filename=hidden)
    return function


def install(linalg: ModuleType) -> None:
    """A function is also replaced in the module that defines it, where pickle looks for it."""
    for name in ROUTINES:
        original = getattr(linalg, name, None)
        if not inspect.isfunction(original):
            continue
        function = _replaced(name, original)
        for module in (linalg, sys.modules.get(original.__module__)):
            if getattr(module, name, None) is original:
                setattr(module, name, function)
