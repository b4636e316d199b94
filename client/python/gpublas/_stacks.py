"""Applies NumPy's rules for types, shapes and stacks around work on single matrices."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._array import Array, uninitialised
from ._connection import Connection
from ._copies import copy_into, operand_of, resident_copy, run_on, to_host
from ._drop_in import count_on_host
from ._errors import AccuracyError, ArgumentError, DTypeError, NotFiniteError
from ._lapack import LinAlgError, Solver
from ._library import TYPES

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._array import DType, Host, Operand


def result_type(*operands: Operand) -> DType:
    """Integers count as float64."""
    for x in operands:
        if x.dtype.char not in TYPES and x.dtype.kind not in "biu":
            raise DTypeError(f"array type {x.dtype.name} is unsupported in linalg")
    return np.result_type(*(x.dtype.char if x.dtype.char in TYPES else "d" for x in operands))


def _matrix_at(x: Operand, index: tuple[int, ...]) -> Operand:
    own = index[len(index) - (x.ndim - 2) :]
    return x[tuple(i if n > 1 else 0 for i, n in zip(own, x.shape, strict=False))]


class Problem:
    """The operands of one call. `extra` is a stack on the host that plays no part in the result's
    type."""

    def __init__(
        self, *given: ArrayLike | Array, square: bool = False, extra: Host | None = None
    ) -> None:
        self.operands = [operand_of(x) for x in given]
        for x in self.operands:
            if x.ndim < 2:
                raise LinAlgError(
                    f"{x.ndim}-dimensional array given. Array must be at least two-dimensional"
                )
        if square and self.operands[0].shape[-1] != self.operands[0].shape[-2]:
            raise LinAlgError("Last 2 dimensions of the array must be square")
        self._type = result_type(*self.operands)
        self._arguments = self.operands + ([] if extra is None else [extra])
        try:
            self._stack = np.broadcast_shapes(*(x.shape[:-2] for x in self._arguments))
        except ValueError as cause:
            raise ArgumentError(f"the stacks do not match: {cause}") from None

    def run(
        self,
        work: Callable[..., Sequence[Any]],
        in_numpy: Callable[..., Sequence[Any]],
        resident: int = 3,
    ) -> list[Any]:
        """`work` takes a Solver and one matrix of each operand, and `in_numpy` the whole operands.
        If an operand is resident, so are this many of the first results."""
        if not any(isinstance(x, Array) for x in self.operands):
            resident = 0

        def solve_all(connection: Connection) -> list[Any]:
            try:
                if all(x.size > 0 for x in self._arguments):
                    return self._solve(connection, work, resident)
            except (NotFiniteError, AccuracyError):
                pass
            start_ns = time.perf_counter_ns()
            results = in_numpy(*map(np.asarray, self._arguments))
            if all(x.size > 0 for x in self._arguments):
                count_on_host("gpublas.linalg", start_ns)
            return [
                resident_copy(connection, np.asarray(x), x.dtype) if i < resident else x
                for i, x in enumerate(results)
            ]

        return run_on(self.operands, solve_all)

    def _type_of(self, results: Sequence[Any]) -> DType:
        """Some matrices of a stack may have real results, and others complex ones."""
        kinds = {x.dtype.kind for x in results}
        char = self._type.char
        return np.dtype(
            char.upper() if "c" in kinds else char.lower() if "f" in kinds else results[0].dtype
        )

    def _solve(
        self, connection: Connection, work: Callable[..., Sequence[Any]], resident: int
    ) -> list[Any]:
        def solve_one(index: tuple[int, ...]) -> list[Any]:
            matrices = [_matrix_at(x, index) for x in self._arguments]
            solver = Solver(connection, matrices[0], np.promote_types(self._type, "d"))
            return [
                to_host(x, dtype=self._type_of([x]))
                if isinstance(x, Array) and i >= resident
                else x
                for i, x in enumerate(work(solver, *matrices))
            ]

        each = zip(*map(solve_one, np.ndindex(self._stack)), strict=True)
        return [self._join(connection, parts, i < resident) for i, parts in enumerate(each)]

    def _join(self, connection: Connection, parts: Sequence[Any], is_resident: bool) -> Any:
        dtype, shape = self._type_of(parts), (*self._stack, *parts[0].shape)
        if not is_resident:
            return np.asarray(parts if self._stack else parts[0], dtype, order="C").reshape(shape)[
                ()
            ]
        if not self._stack and isinstance(parts[0], Array) and parts[0].dtype == dtype:
            return parts[0]
        whole = uninitialised(connection, shape, dtype)
        for index, part in zip(np.ndindex(self._stack), parts, strict=True):
            copy_into(connection, whole[index], operand_of(part))
        return whole
