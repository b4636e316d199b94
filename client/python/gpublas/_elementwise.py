"""The array API's element-wise functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._array import Array, uninitialised
from ._copies import asarray, astype
from ._dtypes import BOOLEAN, iinfo
from ._map import array_or_number, binary, fill, unary


def _named(function: Callable[..., Array], name: str) -> Callable[..., Array]:
    function.__name__ = function.__qualname__ = name
    function.__module__ = "gpublas"
    function.__doc__ = f"Applies {name} to each element, as the Python array API standard defines."
    return function


def _unary(name: str) -> Callable[[Any], Array]:
    return _named(lambda x, /: unary(name, x), name)


def _binary(name: str) -> Callable[[Any, Any], Array]:
    return _named(lambda x1, x2, /: binary(name, x1, x2), name)


def _truth(x: Any) -> Any:
    x = array_or_number(x)
    return astype(x, BOOLEAN, copy=False) if isinstance(x, Array) else bool(x)


def _logical(name: str) -> Callable[[Any, Any], Array]:
    function = name.replace("logical", "bitwise")
    return _named(lambda x1, x2, /: binary(function, _truth(x1), _truth(x2)), name)


abs = _unary("abs")
acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
bitwise_invert = _unary("bitwise_invert")
ceil = _unary("ceil")
conj = _unary("conj")
cos = _unary("cos")
cosh = _unary("cosh")
exp = _unary("exp")
expm1 = _unary("expm1")
floor = _unary("floor")
isfinite = _unary("isfinite")
isinf = _unary("isinf")
isnan = _unary("isnan")
log = _unary("log")
log10 = _unary("log10")
log1p = _unary("log1p")
log2 = _unary("log2")
negative = _unary("negative")
round = _unary("round")
sign = _unary("sign")
signbit = _unary("signbit")
sin = _unary("sin")
sinh = _unary("sinh")
sqrt = _unary("sqrt")
square = _unary("square")
tan = _unary("tan")
tanh = _unary("tanh")
trunc = _unary("trunc")

add = _binary("add")
atan2 = _binary("atan2")
bitwise_and = _binary("bitwise_and")
bitwise_left_shift = _binary("bitwise_left_shift")
bitwise_or = _binary("bitwise_or")
bitwise_right_shift = _binary("bitwise_right_shift")
bitwise_xor = _binary("bitwise_xor")
copysign = _binary("copysign")
divide = _binary("divide")
equal = _binary("equal")
floor_divide = _binary("floor_divide")
greater = _binary("greater")
greater_equal = _binary("greater_equal")
hypot = _binary("hypot")
less = _binary("less")
less_equal = _binary("less_equal")
logaddexp = _binary("logaddexp")
maximum = _binary("maximum")
minimum = _binary("minimum")
multiply = _binary("multiply")
nextafter = _binary("nextafter")
not_equal = _binary("not_equal")
pow = _binary("pow")
remainder = _binary("remainder")
subtract = _binary("subtract")

logical_and = _logical("logical_and")
logical_or = _logical("logical_or")
logical_xor = _logical("logical_xor")


def logical_not(x: Any, /) -> Array:
    return unary("bitwise_invert", _truth(x))


def positive(x: Any, /) -> Array:
    return unary("copy", x)


def reciprocal(x: Any, /) -> Array:
    return binary("divide", 1, x)


def real(x: Any, /) -> Array:
    """Gives a view of the real parts."""
    given = asarray(x)
    return given._parts()[..., 0] if given.dtype.kind == "c" else given


def imag(x: Any, /) -> Array:
    """Gives a view of the imaginary parts, or zeros for a real array."""
    given = asarray(x)
    if given.dtype.kind == "c":
        return given._parts()[..., 1]
    return fill(uninitialised(given._connection, given.shape, given.dtype), 0)


def clip(x: Any, /, min: Any = None, max: Any = None) -> Array:
    """The result has the type of `x`, and a bound past the range of that type has no effect."""
    result = given = asarray(x)
    for name, bound in (("maximum", min), ("minimum", max)):
        if bound is None:
            continue
        if type(bound) is int and given.dtype.kind in "iu":
            limits = iinfo(given.dtype)
            bound = sorted((limits.min, bound, limits.max))[1]
        result = binary(name, result, bound)
    return astype(result, given.dtype, copy=result is given)
