"""Seeded random arrays, made on the GPU.

    rng = gpublas.random.default_rng(0)
    x = rng.standard_normal((1000, 50))

A seed gives the same values on every device, apart from rounding in normal ones. They are not the
values that NumPy gives for that seed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ._array import Array
from ._call import call
from ._copies import astype, supported
from ._creation import empty
from ._dtypes import INDEX, dtype_of, iinfo
from ._elementwise import floor
from ._errors import ArgumentError
from ._indexing import take
from ._library import ROW_MAJOR
from ._manipulation import reshape
from ._sorting import argsort

if TYPE_CHECKING:
    from typing import TypeAlias

    from numpy.typing import DTypeLike

    from ._array import Input

    Size: TypeAlias = int | Sequence[int]

__all__ = ["Generator", "default_rng"]

# An integer comes from 53 random bits. Up to this range, no value is favoured by more than 2^-13.
WIDEST_RANGE = 1 << 40


class Generator:
    """Has the commonest methods of NumPy's Generator. Each array gets a seed of its own from this
    one's, so the values depend on the order of the calls."""

    def __init__(self, seed: int | Sequence[int] | None = None) -> None:
        self._seeds = np.random.SeedSequence(seed)

    def _draw(self, family: str, size: Size, dtype: DTypeLike, **parameters: float) -> Array:
        result = empty(size, dtype=supported(np.dtype(dtype)))
        seed = int(self._seeds.spawn(1)[0].generate_state(1, np.uint64)[0]) >> 1
        row = reshape(result, (1, result.size))
        sizes = {"layout": ROW_MAJOR, "m": 1, "n": row.size, "seed": seed}
        call(row._connection, family, row.dtype, False, True, a=row, **sizes, **parameters)
        return result

    def uniform(
        self, low: float = 0.0, high: float = 1.0, size: Size = (), dtype: DTypeLike = float
    ) -> Array:
        """`high` itself never occurs."""
        return self._draw("uniform", size, dtype, low=low, high=high)

    def random(self, size: Size = (), dtype: DTypeLike = float) -> Array:
        return self.uniform(size=size, dtype=dtype)

    def normal(
        self, loc: float = 0.0, scale: float = 1.0, size: Size = (), dtype: DTypeLike = float
    ) -> Array:
        if scale < 0:
            raise ArgumentError(f"scale is {scale}, must not be negative")
        return self._draw("normal", size, dtype, mean=loc, deviation=scale)

    def standard_normal(self, size: Size = (), dtype: DTypeLike = float) -> Array:
        return self.normal(size=size, dtype=dtype)

    def integers(
        self, low: int, high: int | None = None, size: Size = (), dtype: DTypeLike = INDEX
    ) -> Array:
        """Gives integers from `low` to `high` - 1, or from 0 to `low` - 1."""
        low, high = (0, low) if high is None else (low, high)
        limits = iinfo(dtype_of(dtype))
        if not (limits.min <= low < high <= limits.max + 1 and high - low <= WIDEST_RANGE):
            raise ArgumentError(
                f"the range from {low} to {high} must fit {limits.dtype}, and hold 1 to 2^40 values"
            )
        result = astype(floor(self.uniform(0, high - low, size)), dtype)
        result += low
        return result

    def permutation(self, x: int | Input) -> Array:
        """Gives the rows of an array, or the integers below a count, in a random order."""
        if isinstance(x, int | np.integer):
            return argsort(self.random(int(x)))
        return take(x, self.permutation(len(x)), axis=0)  # type: ignore[arg-type]


def default_rng(seed: int | Sequence[int] | None = None) -> Generator:
    return Generator(seed)
