"""The array API's sorting, searching and set functions, which all stand on the daemon's argsort."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _elementwise as elementwise
from ._array import Array, uninitialised
from ._copies import asarray, astype
from ._creation import full, positions, zeros
from ._dtypes import BOOLEAN, INDEX, promoted, type_constant
from ._errors import ArgumentError, DTypeError
from ._indexing import along_axis, flat_nonzero, picked, take
from ._launch import launch
from ._library import ASCENDING, DESCENDING
from ._manipulation import concat, expand_dims, moveaxis, reshape
from ._map import array_or_number, as_type, where
from ._reductions import any, cumulative_sum, diff
from ._shapes import axis_of, shape_of

if TYPE_CHECKING:
    from ._array import Input


def argsort(x: Input, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The sort is always stable. A NaN counts as the greatest value, and complex numbers go by
    their real parts first."""
    x = asarray(x)
    along = axis_of(axis, x.ndim)
    if x.dtype.kind == "c":
        first = argsort(elementwise.imag(x), axis=along, descending=descending)
        real_parts = along_axis(elementwise.real(x), first, along).gathered()
        second = argsort(real_parts, axis=along, descending=descending)
        return along_axis(first, second, along).gathered()
    result = uninitialised(x._connection, x.shape, INDEX)
    # A sort needs a workspace, so it is not queued, and running out of memory spoils nothing.
    launch(
        "argsort",
        [moveaxis(each, along, -1) for each in (x, result)],
        may_queue=False,
        order=DESCENDING if descending else ASCENDING,
        type=type_constant(x.dtype),
    )
    return result


def sort(x: Input, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    x = asarray(x)
    order = argsort(x, axis=axis, descending=descending)
    return along_axis(x, order, axis_of(axis, x.ndim)).gathered()


def _sorts_before(a: Array, b: Array) -> Array:
    if a.dtype.kind != "f":
        return a < b
    return (a < b) | (elementwise.isnan(b) > elementwise.isnan(a))


def _common(x1: Any, x2: Any) -> tuple[Array, Array]:
    """Gives two arrays or numbers as arrays of one type."""
    given = [array_or_number(x1), array_or_number(x2)]
    dtype = promoted(*(x.dtype if isinstance(x, Array) else type(x) for x in given))
    like = given[0] if isinstance(given[0], Array) else asarray(given[1])
    return as_type(like, given[0], dtype), as_type(like, given[1], dtype)


def searchsorted(
    x1: Input, x2: Any, /, *, side: Literal["left", "right"] = "left", sorter: Input | None = None
) -> Array:
    """Gives the places in the sorted vector `x1` at which the values of `x2` would go."""
    if side not in ("left", "right"):
        raise ArgumentError(f"side is {side!r}, must be 'left' or 'right'")
    ordered, values = _common(x1, x2)
    if ordered.ndim != 1:
        raise ArgumentError(f"only a vector can be searched, and the shape is {ordered.shape}")
    ordered = ordered if sorter is None else take(ordered, sorter)
    found = zeros(values.shape, dtype=INDEX)
    # All the binary searches go in step, and each step settles one bit of their results.
    for bit in reversed(range(len(ordered).bit_length())):
        tried = elementwise.minimum(found + (1 << bit), len(ordered))
        last = picked(ordered, tried - 1)
        is_passed = _sorts_before(last, values) if side == "left" else ~_sorts_before(values, last)
        found = where(is_passed, tried, found)
    return found


def repeat(x: Input, repeats: Any, /, *, axis: int | None = None) -> Array:
    """`repeats` is one count, or a count for each element along the axis."""
    x = reshape(x, -1) if axis is None else asarray(x)
    along, counts = axis_of(axis or 0, x.ndim), array_or_number(repeats)
    before, n, after = x.shape[:along], x.shape[along], x.shape[along + 1 :]
    if not isinstance(counts, Array):
        spread = expand_dims(x, along + 1)._broadcast((*before, n, *shape_of(counts), *after))
        return reshape(spread, (*before, n * counts, *after), copy=True)
    if counts.dtype.kind not in "iu":
        raise DTypeError(f"repeats must hold integers, and not {counts.dtype}")
    counts = astype(counts, INDEX, copy=False)._broadcast((n,))
    if any(counts < 0):
        raise ArgumentError("repeats must not be negative")
    ends = cumulative_sum(counts, include_initial=True)
    index = searchsorted(ends[1:], positions(int(ends[-1])), side="right")
    index = expand_dims(index, [each for each in range(x.ndim) if each != along])
    return along_axis(x, index, along).gathered()


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


class _Runs:
    """The runs of equal elements in an array once it is sorted. Each NaN is a run of its own."""

    def __init__(self, x: Array) -> None:
        flat = reshape(x, -1)
        self._shape, self._order = x.shape, argsort(flat)
        ordered = picked(flat, self._order)
        self._is_first = full(len(flat), True)
        self._is_first[1:] = ordered[1:] != ordered[:-1]
        self._starts = flat_nonzero(self._is_first)
        self.values = picked(ordered, self._starts)

    def indices(self) -> Array:
        return picked(self._order, self._starts)

    def counts(self) -> Array:
        return diff(self._starts, append=full(1, len(self._order)))

    def inverse(self) -> Array:
        result = uninitialised(self._order._connection, self._order.shape, INDEX)
        along_axis(result, self._order, 0).scatter(cumulative_sum(self._is_first) - 1)
        return reshape(result, self._shape)


def unique_values(x: Input, /) -> Array:
    """Gives the distinct values in rising order."""
    return _Runs(asarray(x)).values


def unique_counts(x: Input, /) -> UniqueCountsResult:
    runs = _Runs(asarray(x))
    return UniqueCountsResult(runs.values, runs.counts())


def unique_inverse(x: Input, /) -> UniqueInverseResult:
    runs = _Runs(asarray(x))
    return UniqueInverseResult(runs.values, runs.inverse())


def unique_all(x: Input, /) -> UniqueAllResult:
    runs = _Runs(asarray(x))
    return UniqueAllResult(runs.values, runs.indices(), runs.inverse(), runs.counts())


def isin(x1: Any, x2: Any, /, *, invert: bool = False) -> Array:
    """Says of each element of `x1` whether it is among those of `x2`."""
    tested, members = _common(x1, x2)
    values, numbers = unique_inverse(concat([tested, members], axis=None))
    answers = full(len(values), bool(invert))
    along_axis(answers, numbers[tested.size :], 0).scatter(as_type(answers, not invert, BOOLEAN))
    return picked(answers, reshape(numbers[: tested.size], tested.shape))
