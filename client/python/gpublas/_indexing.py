"""Indexing by NumPy's rules, of which the array API's are a part.

Integers, slices, None and `...` give a view. Arrays of integers and masks select elements, which
`gather` and `scatter` move. Their indices are checked first, so that an IndexError comes at the
right line and has changed nothing. For indices on the GPU, that check waits for them."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _reductions
from ._array import Array, connection_of, uninitialised
from ._copies import asarray, astype
from ._creation import positions
from ._dtypes import BOOLEAN, INDEX, type_constant
from ._errors import ArgumentError, IndexingError
from ._launch import launch
from ._manipulation import expand_dims, reshape
from ._map import apart_from, array_or_number, as_type, assign, select, shaped_for, where
from ._shapes import axis_of, broadcast_shapes, byte_range

if TYPE_CHECKING:
    from ._array import Input


class Selection(NamedTuple):
    """Each selected element is `index` steps further on than the same element of `origins`."""

    origins: Array
    index_array: Array
    length: int
    step_bytes: int

    def move(self, family: str, source: Array, target: Array) -> None:
        connection_of(source, self.index_array, target)
        launch(
            family,
            [source, self.index_array._broadcast(source.shape), target],
            type=type_constant(source.dtype),
            length=self.length,
            step=self.step_bytes // source.itemsize,
        )

    def gathered(self) -> Array:
        x = self.origins
        result = uninitialised(x._connection, x.shape, x.dtype)
        self.move("gather", x, result)
        return result

    def scatter(self, value: Array) -> None:
        self.move("scatter", shaped_for(self.origins.shape, value), self.origins)


def along_axis(x: Array, index: Array, axis: int) -> Selection:
    """The index has as many axes as `x`, and is trusted to be in range."""
    first = x._view((*x.shape[:axis], 1, *x.shape[axis + 1 :]), x.strides)
    origins = first._broadcast(broadcast_shapes(first.shape, index.shape))
    return Selection(origins, index, x.shape[axis], x.strides[axis])


def picked(x: Array, index: Array) -> Array:
    """Gives the elements of a vector at trusted indices of any shape."""
    origins = x._view(index.shape, [0] * index.ndim)
    return Selection(origins, index, len(x), x.strides[0]).gathered()


def _checked(index: Any, length: int) -> Array:
    if index.dtype.kind not in "iu":
        raise IndexingError(f"an array that indexes must hold integers, and not {index.dtype}")
    xp: Any = _reductions if isinstance(index, Array) else np
    for extreme in map(int, (xp.min(index), xp.max(index)) if index.size else ()):
        if not -length <= extreme < length:
            raise IndexingError(f"index {extreme} is out of range for an axis of length {length}")
    return asarray(index, INDEX)


def _index_array(key: Any) -> Any:
    if isinstance(key, Array):
        return key
    index = np.asarray(key)
    return index.astype(INDEX) if index.size == 0 and not isinstance(key, np.ndarray) else index


def flat_nonzero(x: Array) -> Array:
    """Gives the positions, in C's order, of the elements that are not 0."""
    mask = reshape(astype(x, BOOLEAN, copy=False), -1)
    before = _reductions.cumulative_sum(mask, include_initial=True)
    count = int(before[-1])
    found = uninitialised(x._connection, (count,), INDEX)
    # An index of `count` is out of range, so scatter skips the elements that have it.
    along_axis(found, where(mask, before[:-1], count), 0).scatter(positions(len(mask)))
    return found


def nonzero(x: Input, /) -> tuple[Array, ...]:
    """Gives one array of indices for each axis. Its length must be fetched, so this waits."""
    x = asarray(x)
    if x.ndim == 0:
        raise ArgumentError("an array with no axes has no indices")
    flat = flat_nonzero(x)
    if x.ndim == 1:
        return (flat,)
    return tuple(flat // math.prod(x.shape[axis + 1 :]) % n for axis, n in enumerate(x.shape))


def _is_array(key: Any) -> bool:
    return isinstance(key, Array | np.ndarray | list | tuple | range | bool | np.bool_)


def _axes_taken(key: Any) -> int:
    if key is None or key is ...:
        return 0
    return int(key.ndim) if _is_array(key) and key.dtype.kind == "b" else 1


def _keys_of(x: Array, key: Any) -> list[Any]:
    """Gives the keys, with exactly one `...` among them."""
    keys = [_index_array(k) if _is_array(k) else k for k in (key if type(key) is tuple else [key])]
    ellipses = sum(each is ... for each in keys)
    if ellipses > 1:
        raise IndexingError("an index can have only one `...`")
    if sum(map(_axes_taken, keys)) > x.ndim:
        raise IndexingError(f"too many indices for an array of shape {x.shape}")
    return keys if ellipses else [*keys, ...]


def _position(key: Any, length: int) -> int:
    if not hasattr(key, "__index__"):
        raise IndexingError(f"{key!r} is not an integer, a slice, an array, None or `...`")
    index = operator.index(key)
    if not -length <= index < length:
        raise IndexingError(f"index {index} is out of range for an axis of length {length}")
    return index % length


def _view_and_arrays(x: Array, keys: list[Any]) -> tuple[Array, dict[int, Any]]:
    """Applies every key but the arrays. It gives those by the first axis of the view that each
    indexes."""
    shape: list[int] = []
    strides: list[int] = []
    axis, offset, arrays = 0, 0, {}
    for key in keys:
        taken = x.ndim - sum(map(_axes_taken, keys)) if key is ... else _axes_taken(key)
        if _is_array(key):
            arrays[len(shape)] = key if taken else key[None]
        if isinstance(key, slice):
            chosen = range(x.shape[axis])[key]
            shape.append(len(chosen))
            strides.append(x.strides[axis] * (chosen.step if len(chosen) > 1 else 1))
            offset += x.strides[axis] * chosen.start if chosen else 0
        elif key is ... or (taken and _is_array(key)):
            shape += x.shape[axis : axis + taken]
            strides += x.strides[axis : axis + taken]
        elif taken == 0:
            shape.append(1)
            strides.append(0)
        else:
            offset += x.strides[axis] * _position(key, x.shape[axis])
        axis += taken
    return x._view(shape, strides, offset), arrays


def _require_fit(x: Array, axis: int, mask: Any) -> None:
    if mask.shape != x.shape[axis : axis + mask.ndim] and mask.size > 0:
        raise IndexingError(
            f"a mask of shape {mask.shape} does not fit the axes {x.shape[axis:][: mask.ndim]}"
        )


def _indices_by_axis(x: Array, arrays: dict[int, Any]) -> dict[int, Array]:
    indices: dict[int, Array] = {}
    for axis, key in arrays.items():
        if key.dtype.kind == "b":
            _require_fit(x, axis, key)
            indices.update(enumerate(nonzero(key), axis))
        else:
            indices[axis] = _checked(key, x.shape[axis])
    return indices


def _selection(x: Array, indices: dict[int, Array], place: int) -> Selection:
    """The indices' own axes go at `place` among those that they leave."""
    try:
        chosen = broadcast_shapes(*(each.shape for each in indices.values()))
    except ArgumentError as cause:
        raise IndexingError(f"the arrays of an index must broadcast, but {cause}") from None
    indexed, rest = x._permuted(indices), x._permuted(a for a in range(x.ndim) if a not in indices)
    lowest, index = 0, next(iter(indices.values()))
    length, step_bytes = indexed.shape[0], indexed.strides[0]
    if len(indices) > 1:
        # Several indices become one, which counts elements from the lowest that they can reach.
        lowest, end = byte_range(indexed.shape, indexed.strides, x.itemsize)
        length, step_bytes = (end - lowest) // x.itemsize, x.itemsize
        terms = (i % x.shape[axis] * (x.strides[axis] // x.itemsize) for axis, i in indices.items())
        index = asarray(sum(terms, -lowest // x.itemsize))
    origins = x._view(
        rest.shape[:place] + chosen + rest.shape[place:],
        rest.strides[:place] + (0,) * len(chosen) + rest.strides[place:],
        lowest,
    )
    trailing = range(index.ndim, index.ndim + rest.ndim - place)
    return Selection(origins, expand_dims(index, trailing), length, step_bytes)


def _select(view: Array, keys: list[Any], arrays: dict[int, Any]) -> Selection:
    """If a slice, None or `...` stands between the arrays and integers, their axes go first."""
    places = [i for i, key in enumerate(keys) if _is_array(key) or hasattr(key, "__index__")]
    are_adjacent = places[-1] - places[0] + 1 == len(places)
    return _selection(view, _indices_by_axis(view, arrays), min(arrays) if are_adjacent else 0)


def get_item(x: Array, key: Any) -> Array:
    keys = _keys_of(x, key)
    view, arrays = _view_and_arrays(x, keys)
    return _select(view, keys, arrays).gathered() if arrays else view


def set_item(x: Array, key: Any, value: Any) -> None:
    keys = _keys_of(x, key)
    view, arrays = _view_and_arrays(x, keys)
    if not arrays:
        return assign(view, value)
    view._require_writable()
    source = as_type(x, array_or_number(value), x.dtype)
    source = source.copy() if view._may_overlap(source) else source
    (axis, mask), *others = arrays.items()
    if mask.dtype.kind == "b" and mask.size > 0 and source.ndim == 0 and not others:
        # One value under a mask needs no count of the mask, and so no wait.
        _require_fit(view, axis, mask)
        mask = expand_dims(as_type(x, asarray(mask), BOOLEAN), range(mask.ndim, view.ndim - axis))
        select(apart_from(view, mask), source, view, view)
        return
    selection = _select(view, keys, arrays)
    if view._may_overlap(selection.index_array):
        selection = selection._replace(index_array=selection.index_array.copy())
    selection.scatter(source)


def take(x: Input, indices: Input | Sequence[int], /, *, axis: int | None = None) -> Array:
    """With no axis, the array is flattened first."""
    x = reshape(x, -1) if axis is None else asarray(x)
    along = axis_of(axis or 0, x.ndim)
    return _selection(x, {along: _checked(_index_array(indices), x.shape[along])}, along).gathered()


def take_along_axis(x: Input, indices: Input, /, axis: int = -1) -> Array:
    x, index = asarray(x), _index_array(indices)
    if index.ndim != x.ndim:
        raise ArgumentError(f"the indices have {index.ndim} axes, and the array has {x.ndim}")
    along = axis_of(axis, x.ndim)
    return along_axis(x, _checked(index, x.shape[along]), along).gathered()
