"""Applies a function to each element, with broadcasting and promotion. This is the path of every
operator, so all that depends only on shapes, strides and types is worked out once."""

from __future__ import annotations

import ctypes
import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._array import Array, connection_of, uninitialised
from ._copies import asarray, astype, cast_into, require_imaginary_parts_fit
from ._dtypes import BOOLEAN, SCALARS, function_types, promoted, type_constant
from ._errors import ArgumentError, DTypeError
from ._launch import Launch, launch
from ._pool import allocate
from ._routines import FUNCTIONS
from ._shapes import Shape, broadcast_shapes, broadcast_strides, dense_strides

if TYPE_CHECKING:
    from typing import TypeAlias

    from ._array import DType

    # An operand's form is its shape, strides and type, or else the type of a Python number.
    Form: TypeAlias = tuple[Shape, Shape, DType] | type | None

NO_CONSTANT = ctypes.c_double(), ctypes.c_double(), ctypes.c_int64()


def array_or_number(x: Any) -> Any:
    """Gives a resident array or one of Python's own numbers."""
    if isinstance(x, Array) or type(x) in SCALARS:
        return x
    return x.item() if isinstance(x, np.generic) else asarray(x)


def _constant(value: Any, dtype: DType) -> tuple[Any, ...]:
    if dtype.kind in "fc":
        return ctypes.c_double(value.real), ctypes.c_double(value.imag), NO_CONSTANT[2]
    whole, bits = int(bool(value) if dtype.kind == "b" else value), 8 * dtype.itemsize
    least = -(1 << bits - 1) if dtype.kind == "i" else 0
    if not least <= whole < least + (1 << bits):
        raise OverflowError(f"{value} is out of range for {dtype}")
    return *NO_CONSTANT[:2], ctypes.c_int64(whole)


class Plan(NamedTuple):
    call: Launch | None  # This is None if an operand must first be converted to `works_in`.
    works_in: DType
    shape: Shape
    strides: Shape
    dtype: DType
    size_bytes: int


@functools.lru_cache(1024)
def _plan(name: str, first: Form, second: Form, out: Form) -> Plan:
    """A new result is laid out as its first operand of full size is."""
    arrays = [form for form in (first, second) if isinstance(form, tuple)]
    types = [form[2] if isinstance(form, tuple) else form for form in (first, second) if form]
    if name == "copy" and isinstance(out, tuple):
        arrays, types = [out], [out[2]]
    works_in, dtype = function_types(name, promoted(*types))
    shape = broadcast_shapes(*(form[0] for form in arrays))
    model = next((form[1] for form in arrays if form[0] == shape and all(form[1])), None)
    order = model and sorted(range(len(shape)), key=lambda axis: -abs(model[axis]))
    strides = out[1] if isinstance(out, tuple) else dense_strides(shape, dtype.itemsize, order)
    if isinstance(out, tuple) and out[0] != shape:
        raise ArgumentError(f"a result of shape {shape} cannot replace one of shape {out[0]}")
    layouts = [
        (broadcast_strides(*form[:2], shape), works_in.itemsize)
        if isinstance(form, tuple)
        else None
        for form in (first, second)
    ]
    call = None
    if all(form[2] == works_in for form in arrays):
        layouts.append((strides, dtype.itemsize))
        call = Launch(
            "map", shape, layouts, function=FUNCTIONS[name][0], type=type_constant(works_in)
        )
    return Plan(call, works_in, shape, strides, dtype, math.prod(shape) * dtype.itemsize)


def _form(x: Any) -> Form:
    return (x.shape, x.strides, x.dtype) if isinstance(x, Array) else type(x)


def _is_same_view(x: Array, out: Array) -> bool:
    return x._address == out._address and _form(x) == _form(out)


def apart_from(out: Array, x: Any) -> Any:
    """Gives an operand that writing `out` cannot change before it is read."""
    if isinstance(x, Array) and out._may_overlap(x) and not _is_same_view(x, out):
        return x.copy()
    return x


def unary(name: str, x: Any) -> Array:
    x = asarray(x)
    plan = _plan(name, (x.shape, x.strides, x.dtype), None, None)
    if not plan.call:
        return unary(name, astype(x, plan.works_in))
    block = allocate(x._connection, plan.size_bytes)
    result = Array(block, block.address, plan.shape, plan.strides, plan.dtype)
    plan.call.run(x._connection, (x, None, result), NO_CONSTANT)
    return result


def binary(name: str, x: Any, y: Any, out: Array | None = None) -> Array:
    """`out` is None or `x`."""
    x, y = array_or_number(x), array_or_number(y)
    if not (isinstance(x, Array) or isinstance(y, Array)):
        x = asarray(x)
    if name == "pow" and type(y) in (int, float) and y == 2 and x.dtype.kind in "fc":
        name, y = "multiply", x
    if out is not None:
        y = apart_from(out, y)
    plan = _plan(name, _form(x), _form(y), None if out is None else _form(out))
    if out is not None:
        out._require_writable()
        if plan.dtype != out.dtype:
            if not np.can_cast(plan.dtype, out.dtype, "same_kind"):
                raise DTypeError(f"an array of {out.dtype} cannot hold a result of {plan.dtype}")
            assign(out, binary(name, x, y))
            return out
    if not plan.call:
        x, y = (astype(v, plan.works_in, copy=False) if isinstance(v, Array) else v for v in (x, y))
        return binary(name, x, y, out)
    constant: tuple[Any, ...] = NO_CONSTANT
    if not isinstance(y, Array):
        connection, constant, y = x._connection, _constant(y, plan.works_in), None
    elif not isinstance(x, Array):
        connection, constant, x = y._connection, _constant(x, plan.works_in), None
    else:
        connection = connection_of(x, y)
    if out is None:
        block = allocate(connection, plan.size_bytes)
        out = Array(block, block.address, plan.shape, plan.strides, plan.dtype)
    plan.call.run(connection, (x, y, out), constant)
    return out


def operate(name: str, x: Any, y: Any, out: Array | None = None) -> Any:
    """Leaves an operand that holds no numbers to its own class, so that `x == None` is False."""
    known = (Array, float, int, complex, np.ndarray, np.number, np.bool_, list, tuple)
    if isinstance(x, known) and isinstance(y, known):
        return binary(name, x, y, out)
    return NotImplemented


def fill(out: Array, value: Any) -> Array:
    """Sets every element to a Python number."""
    if isinstance(value, complex):
        require_imaginary_parts_fit(SCALARS[complex][0], out.dtype)
    plan = _plan("copy", None, None, _form(out))
    assert plan.call
    plan.call.run(out._connection, (None, None, out), _constant(value, out.dtype))
    return out


def shaped_for(shape: Shape, value: Array) -> Array:
    """As in NumPy, a value that is assigned may have extra leading axes of length 1."""
    extra = max(value.ndim - len(shape), 0)
    if value.shape[:extra] == (1,) * extra:
        value = value._view(value.shape[extra:], value.strides[extra:])
    return value._broadcast(shape)


def assign(out: Array, value: Any) -> None:
    """Does `out[...] = value`."""
    out._require_writable()
    value = array_or_number(value)
    if not isinstance(value, Array):
        fill(out, value)
    elif connection_of(out, value) and not _is_same_view(value, out):
        require_imaginary_parts_fit(value.dtype, out.dtype)
        cast_into(out, shaped_for(out.shape, apart_from(out, value)))


def as_type(like: Array, value: Any, dtype: DType) -> Array:
    """Gives an array or a Python number as an array of this type, on the connection of `like`."""
    if isinstance(value, Array):
        connection_of(like, value)
        return astype(value, dtype, copy=False)
    return fill(uninitialised(like._connection, (), dtype), value)


def select(mask: Array, x: Array, y: Array, out: Array) -> Array:
    """Does `where` on arrays that have the right types already."""
    arrays = [each._broadcast(out.shape) for each in (mask, x, y, out)]
    launch("where", arrays, type=type_constant(out.dtype))
    return out


def where(condition: Any, x1: Any, x2: Any, /) -> Array:
    """Gives `x1` where the condition holds, and `x2` elsewhere."""
    mask, given = asarray(condition, BOOLEAN), [array_or_number(x1), array_or_number(x2)]
    dtype = promoted(*(x.dtype if isinstance(x, Array) else type(x) for x in given))
    x, y = (as_type(mask, each, dtype) for each in given)
    shape = broadcast_shapes(mask.shape, x.shape, y.shape)
    return select(mask, x, y, uninitialised(mask._connection, shape, dtype))
