"""The array API's data types, which are NumPy's own, its rules of promotion, and its one device."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._errors import ArgumentError, DTypeError
from ._library import VIEW_TYPES
from ._routines import FUNCTIONS, TYPE_LETTERS

if TYPE_CHECKING:
    from typing import TypeAlias

    from numpy.typing import DTypeLike

    DType: TypeAlias = np.dtype[Any]

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
ALL: list[DType] = [np.dtype(letter) for letter in TYPE_LETTERS]
FLOATING = {each for each in ALL if each.kind in "fc"}
BOOLEAN, INDEX, DOUBLE = ALL[0], ALL[4], ALL[10]
KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
# Each of Python's types of number has a default, and leaves arrays of these kinds as they are.
SCALARS: dict[type, tuple[DType, str]] = {
    bool: (BOOLEAN, "biufc"),
    int: (INDEX, "iufc"),
    float: (DOUBLE, "fc"),
    complex: (ALL[12], "c"),
}
_BY_KIND_AND_SIZE = {(each.kind, each.itemsize): each for each in ALL}


class Device:
    """The daemon's GPU. GPUBLAS_SERVER chooses the daemon."""

    def __repr__(self) -> str:
        return "<gpublas device>"

    def __reduce__(self) -> str:
        return "DEVICE"


DEVICE = Device()


def check_device(device: object) -> None:
    if device is not None and device is not DEVICE:
        raise ArgumentError(f"device is {device!r}, must be None or the device of a resident array")


def dtype_of(given: DTypeLike) -> DType:
    """The result is in this machine's byte order."""
    dtype = np.dtype(given)
    if (dtype.kind, dtype.itemsize) not in _BY_KIND_AND_SIZE:
        raise DTypeError(
            f"a resident array holds booleans, integers, float32, float64, complex64 or "
            f"complex128, and not {dtype}"
        )
    return _BY_KIND_AND_SIZE[dtype.kind, dtype.itemsize]


def type_constant(dtype: DType) -> int:
    return VIEW_TYPES[dtype_of(dtype).char]


def promoted(*types: DType | type) -> DType:
    """A type of Python number stands for such a number. It counts for its kind but not for its
    precision, so float32 times 2.0 is float32. Where the standard has no rule, NumPy's holds."""
    dtypes = [each for each in types if isinstance(each, np.dtype)]
    result = functools.reduce(np.promote_types, dtypes, BOOLEAN)
    for default, kinds in (SCALARS[each] for each in types if isinstance(each, type)):
        if result.kind not in kinds:
            result = np.promote_types(result, "F") if result.kind == "f" else default
    return dtype_of(result)


def function_types(name: str, given: DType) -> tuple[DType, DType]:
    """Gives the type in which a function of map or a reduction works, and that of its result. As in
    NumPy, a function that is only for floats takes integers as float64."""
    results = dict(zip(ALL, FUNCTIONS[name][1], strict=True))
    dtype = DOUBLE if given.kind in "biu" and results[INDEX] == "-" else given
    if results[dtype] == "-":
        raise DTypeError(f"{name} is not defined for {given}")
    return dtype, np.dtype(results[dtype])


def _described(x: Any) -> DType:
    return dtype_of(x if isinstance(x, type) else getattr(x, "dtype", x))


def result_type(*arrays_and_dtypes: Any) -> DType:
    """Gives the type that an operation on these arrays, types and numbers would give."""
    if all(type(x) in SCALARS for x in arrays_and_dtypes):
        raise ArgumentError("result_type needs at least one array or data type")
    return promoted(*(type(x) if type(x) in SCALARS else _described(x) for x in arrays_and_dtypes))


def can_cast(from_: Any, to: DTypeLike, /) -> bool:
    """Says whether the rules of promotion lead from one type to the other."""
    return promoted(_described(from_), dtype_of(to)) == dtype_of(to)


def isdtype(dtype: DTypeLike, kind: Any) -> bool:
    """`kind` is a type, a name such as "real floating", or a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, str) and kind not in KINDS:
        raise ArgumentError(f"kind is {kind!r}, must be one of {', '.join(map(repr, KINDS))}")
    given = np.dtype(dtype)
    return given.kind in KINDS[kind] if isinstance(kind, str) else given == np.dtype(kind)


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Any, /) -> FloatInfo:
    """Gives the limits of a floating-point type, or of an array's."""
    about = np.finfo(_described(type))
    limits = map(float, (about.eps, about.max, about.min, about.smallest_normal))
    return FloatInfo._make([about.bits, *limits, dtype_of(about.dtype)])


def iinfo(type: Any, /) -> IntegerInfo:
    """Gives the limits of an integer type, or of an array's."""
    about = np.iinfo(_described(type))
    return IntegerInfo(about.bits, about.max, about.min, _described(type))


class NamespaceInfo:
    """Answers the standard's questions about this library."""

    def capabilities(self) -> dict[str, bool | None]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": None}

    def default_device(self) -> Device:
        return DEVICE

    def devices(self) -> tuple[Device]:
        return (DEVICE,)

    def default_dtypes(self, *, device: object = None) -> dict[str, DType]:
        check_device(device)
        return {
            "real floating": DOUBLE,
            "complex floating": SCALARS[complex][0],
            "integral": INDEX,
            "indexing": INDEX,
        }

    def dtypes(self, *, device: object = None, kind: Any = None) -> dict[str, DType]:
        check_device(device)
        return {each.name: each for each in ALL if kind is None or isdtype(each, kind)}
