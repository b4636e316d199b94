"""Calls the routines on views for arrays with any number of axes.

A routine takes three axes. So axes are first joined wherever every array's strides allow that. If
more than three are still left, the routine is called once for each index of the shortest ones. A
loop makes the same few calls again and again, so each is prepared only once."""

from __future__ import annotations

import ctypes
import functools
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._connection import Connection
from ._library import library
from ._routines import FAMILIES
from ._shapes import Shape

if TYPE_CHECKING:
    from ._array import Array

# An array is described by its strides and the size of its elements, or by None if it is NULL.
Layout: TypeAlias = tuple[Shape, int] | None
# These routines work along their last axis, so it must stay the last, and stay whole.
ALONG_LAST_AXIS = ("reduce", "scan", "argsort")
INDEXED_ARRAYS = {"gather": "a", "scatter": "c"}
CONSTANTS = ("real", "imaginary", "integer")


class Axis(NamedTuple):
    length: int
    strides: Shape  # There is one for each array.


def _joined(axes: list[Axis], leader: int) -> list[Axis]:
    """Sorts the axes so that the leading array is walked in the order of its memory."""
    joined: list[Axis] = []
    for axis in sorted(axes, key=lambda each: -abs(each.strides[leader]) or -math.inf):
        if joined and joined[-1].strides == tuple(axis.length * each for each in axis.strides):
            joined[-1] = Axis(joined[-1].length * axis.length, axis.strides)
        elif axis.length != 1:
            joined.append(axis)
    return joined


def _split(axes: list[Axis], count: int, arrays: int) -> tuple[list[Axis], list[Axis]]:
    """Gives the axes to loop over, and `count` for the routine."""
    looped = sorted(range(len(axes)), key=lambda i: axes[i].length)[:-count]
    kept = [axis for i, axis in enumerate(axes) if i not in looped]
    return [axes[i] for i in looped], [Axis(1, (0,) * arrays)] * (count - len(kept)) + kept


class Launch:
    """A call that lacks only its arrays' addresses, and the constant of `map`."""

    def __init__(
        self, family: str, shape: Shape, layouts: Sequence[Layout], **integers: int
    ) -> None:
        arguments = [each.split(":") for each in FAMILIES[family][1].split()]
        self._function = getattr(library, "gpublas_" + family)
        self._slots = [i for i, (kind, _) in enumerate(arguments) if kind == "a"][: len(layouts)]
        names = [arguments[slot][1] for slot in self._slots]
        known = [layout or ((0,) * len(shape), 1) for layout in layouts]
        axes = [Axis(n, tuple(each[0][i] for each in known)) for i, n in enumerate(shape)]
        last = [axes.pop()] if family in ALONG_LAST_AXIS else []
        leader = 0 if last or family == "scatter" else len(layouts) - 1
        self._looped, kept = _split(_joined(axes, leader), 3 - len(last), len(layouts))
        kept += last
        self._work = math.prod(axis.length for axis in kept)

        # The library wants the lowest address of each array, and not that of its first element.
        self._lowest = []
        for array, (name, (_, itemsize)) in enumerate(zip(names, known, strict=True)):
            reaches = [(axis.length - 1) * axis.strides[array] for axis in kept if axis.length]
            if INDEXED_ARRAYS.get(family) == name:
                reaches.append(max(integers["length"] - 1, 0) * integers["step"] * itemsize)
            self._lowest.append(sum(each for each in reaches if each < 0))
            for i, axis in enumerate(kept):
                integers[f"n{i}"], integers[f"{name}{i}"] = (
                    axis.length,
                    axis.strides[array] // itemsize,
                )
        self._words = [
            None if kind == "a" else ctypes.c_int64(integers[name])
            for kind, name in arguments
            if name not in CONSTANTS
        ]

    def _offsets(self) -> Iterator[list[int]]:
        by_array = list(zip(*(axis.strides for axis in self._looped), strict=True))
        for index in itertools.product(*(range(axis.length) for axis in self._looped)):
            yield [
                lowest + sum(map(operator.mul, index, strides))
                for lowest, strides in zip(self._lowest, by_array, strict=True)
            ]

    def run(
        self,
        connection: Connection,
        arrays: Sequence[Array | None],
        constant: Sequence[Any] = (),
        may_queue: bool = True,
    ) -> None:
        words = [*self._words, *constant]
        for offsets in self._offsets() if self._looped else [self._lowest]:
            for slot, array, offset in zip(self._slots, arrays, offsets):  # noqa: B905
                if array is not None:
                    words[slot] = ctypes.c_void_p(array._address + offset)
            if may_queue:
                connection.queue(self._function, words, self._work)
            else:
                connection.call_interruptibly(self._function, words, arrays, False)


prepared = functools.lru_cache(1024)(Launch)


def launch(
    family: str, arrays: Sequence[Array | None], may_queue: bool = True, **integers: int
) -> None:
    """The arrays have the same shape and connection, and the first is not None."""
    assert arrays[0] is not None
    layouts = tuple(None if x is None else (x.strides, x.itemsize) for x in arrays)
    call = prepared(family, arrays[0].shape, layouts, **integers)
    call.run(arrays[0]._connection, arrays, may_queue=may_queue)
