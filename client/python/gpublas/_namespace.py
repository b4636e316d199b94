"""Every public name of the package that needs NumPy. Most are those of the Python array API
standard. The package imports this when one of them is first used."""

# ruff: noqa: F401, I001
# mypy: implicit-reexport
# fmt: off
import math as _math

from . import _dtypes
from ._array import Array
from ._contractions import tensordot, vecdot
from ._copies import asarray, astype
from ._creation import (
    arange, empty, empty_like, eye, from_dlpack, full, full_like, linspace, meshgrid, ones,
    ones_like, tril, triu, zeros, zeros_like,
)
from ._dtypes import can_cast, finfo, iinfo, isdtype, result_type
from ._elementwise import (
    abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert,
    bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, clip, conj, copysign,
    cos, cosh, divide, equal, exp, expm1, floor, floor_divide, greater, greater_equal, hypot, imag,
    isfinite, isinf, isnan, less, less_equal, log, log10, log1p, log2, logaddexp, logical_and,
    logical_not, logical_or, logical_xor, maximum, minimum, multiply, negative, nextafter,
    not_equal, positive, pow, real, reciprocal, remainder, round, sign, signbit, sin, sinh, sqrt,
    square, subtract, tan, tanh, trunc,
)
from ._indexing import nonzero, take, take_along_axis
from ._manipulation import (
    broadcast_arrays, broadcast_to, concat, expand_dims, flip, matrix_transpose, moveaxis,
    permute_dims, reshape, roll, squeeze, stack, tile, unstack,
)
from ._map import where
from ._memory import info, open, publish, remove, shared_empty
from ._products import matmul, qgemm
from ._reductions import (
    all, any, argmax, argmin, count_nonzero, cumulative_prod, cumulative_sum, diff, max, mean, min,
    prod, std, sum, var,
)
from ._shapes import broadcast_shapes
from ._sorting import (
    argsort, isin, repeat, searchsorted, sort, unique_all, unique_counts, unique_inverse,
    unique_values,
)

e, inf, nan, pi, newaxis = _math.e, _math.inf, _math.nan, _math.pi, None
bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64 = _dtypes.ALL[:9]
float32, float64, complex64, complex128 = _dtypes.ALL[9:]
