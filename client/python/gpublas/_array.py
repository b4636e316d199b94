"""The resident array. Its operators are the namespace's functions, which are built on this module,
so it reaches them through the package, which loads them at their first use."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ._connection import Connection, Memory
from ._dtypes import API_VERSIONS, DEVICE, Device, check_device
from ._errors import ArgumentError, ConnectionLostError, DTypeError
from ._library import COLUMN_MAJOR, ROW_MAJOR, library
from ._pool import Block, allocate
from ._shapes import Shape, broadcast_strides, byte_range, dense_strides

if TYPE_CHECKING:
    from typing import TypeAlias

    from numpy.typing import ArrayLike, DTypeLike, NDArray

    Host: TypeAlias = NDArray[Any]
    Operand: TypeAlias = "Host | Array"
    Input: TypeAlias = "ArrayLike | Array"
    DType: TypeAlias = np.dtype[Any]

_package: Any = sys.modules["gpublas"]
DLPACK_CPU = (1, 0)


def _operators(name: str) -> tuple[Callable[[Array, Any], Array], ...]:
    """Gives the plain, the reflected and the in-place operator for one of map's functions."""

    def plain(self: Array, other: Any) -> Any:
        return _package._map.operate(name, self, other)

    def reflected(self: Array, other: Any) -> Any:
        return _package._map.operate(name, other, self)

    def in_place(self: Array, other: Any) -> Any:
        return _package._map.operate(name, self, other, self)

    return plain, reflected, in_place


class Array:
    """An array on the GPU, which follows the Python array API standard. `gpublas.asarray` makes
    one, and `numpy.asarray` fetches it."""

    __slots__ = ("__weakref__", "_address", "_connection", "_memory", "dtype", "shape", "strides")
    __module__ = "gpublas"
    __array_ufunc__ = None  # NumPy then leaves `x @ d` to this class, and does not fetch d.
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self, memory: Memory | Block, address: int, shape: Shape, strides: Shape, dtype: DType
    ) -> None:
        self._memory, self._connection, self._address = memory, memory.connection, address
        self.shape, self.strides, self.dtype = shape, strides, dtype

    def _view(self, shape: Iterable[int], strides: Iterable[int], offset: int = 0) -> Array:
        return Array(self._memory, self._address + offset, tuple(shape), tuple(strides), self.dtype)

    def _permuted(self, order: Iterable[int]) -> Array:
        order = list(order)
        return self._view((self.shape[i] for i in order), (self.strides[i] for i in order))

    def _broadcast(self, shape: Shape) -> Array:
        if shape == self.shape:
            return self
        return self._view(shape, broadcast_strides(self.shape, self.strides, shape))

    def _parts(self) -> Array:
        """Gives a complex array as a real one, with the two parts on a new last axis."""
        real = np.dtype(self.dtype.char.lower())
        return Array(
            self._memory, self._address, (*self.shape, 2), (*self.strides, real.itemsize), real
        )

    def _may_overlap(self, other: Array) -> bool:
        if self._memory is not other._memory:
            return False
        (start, end), (other_start, other_end) = (
            byte_range(x.shape, x.strides, x.itemsize) for x in (self, other)
        )
        apart = other._address - self._address
        return start < other_end + apart and other_start + apart < end

    def _require_writable(self) -> None:
        if self._memory.is_read_only:
            raise ArgumentError("an array that was opened by name is read-only; change a copy")
        if 0 in self.strides and self.size > 0:
            if any(n > 1 and s == 0 for n, s in zip(self.shape, self.strides, strict=True)):
                raise ArgumentError("a broadcast array is read-only; change a copy")

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def device(self) -> Device:
        return DEVICE

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return self._view(self.shape[::-1], self.strides[::-1])

    @property
    def mT(self) -> Array:
        """A view with each matrix of a stack transposed."""
        if self.ndim < 2:
            raise ArgumentError(f"an array of shape {self.shape} has no matrix to transpose")
        return self.swapaxes(-1, -2)

    def swapaxes(self, first: int, second: int) -> Array:
        order = list(range(self.ndim))
        order[first], order[second] = order[second], order[first]
        return self._permuted(order)

    def diagonal(self) -> Array:
        if self.ndim != 2:
            raise ArgumentError(f"only a matrix has a diagonal, and the shape is {self.shape}")
        return self._view([min(self.shape)], [sum(self.strides)])

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ArgumentError(f"api_version is {api_version!r}, must be one of {API_VERSIONS}")
        return _package

    def to_device(self, device: Device, /, *, stream: None = None) -> Array:
        check_device(device)
        if stream is not None:
            raise ArgumentError("stream must be None, as the daemon owns the streams")
        return self

    def __getitem__(self, key: Any, /) -> Array:
        found: Array = _package._indexing.get_item(self, key)
        return found

    def __setitem__(self, key: Any, value: Any, /) -> None:
        _package._indexing.set_item(self, key, value)

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> Host:
        if copy is False:
            raise ArgumentError("a resident array must be copied to reach the host")
        fetched: Host = _package._copies.fetch(self)
        return fetched if dtype is None else fetched.astype(dtype, copy=False)

    def __dlpack__(
        self,
        /,
        *,
        stream: None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Gives a copy on the host, since the GPU's memory belongs to the daemon."""
        if copy is False or dl_device not in (None, DLPACK_CPU):
            raise BufferError("a resident array can be exported only as a copy on the host")
        options = {"max_version": max_version} if max_version else {}
        return np.asarray(self).__dlpack__(stream=stream, **options)  # type: ignore[arg-type]

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU

    def item(self) -> Any:
        """Fetches the one element as a Python number."""
        if self.size != 1:
            raise ArgumentError(f"an array of shape {self.shape} is not one number")
        return _package._copies.fetch_element(self)

    def tolist(self) -> Any:
        return np.asarray(self).tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.dtype.kind not in "iu" or self.ndim > 0:
            raise DTypeError(f"an index is one integer, and not {self.dtype} of shape {self.shape}")
        return int(self)

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if self.ndim == 0 else format(str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return _package.asarray, (np.asarray(self),)

    def _text(self, **style: Any) -> str:
        """Of a large array, this fetches only the corners that NumPy prints, and one more element
        along each axis, which makes NumPy put its dots there."""
        options = np.get_printoptions()
        if self.size <= options["threshold"]:
            return np.array2string(np.asarray(self), **style)
        shape, strides, run = list[int](), list[int](), options["edgeitems"] + 1
        for n, stride in zip(self.shape, self.strides, strict=True):
            shape += [2, run] if n > 2 * run else [1, n]
            strides += [(n - run) * stride, stride]
        sizes = [ends * n for ends, n in zip(shape[::2], shape[1::2], strict=True)]
        corners = _package.reshape(self._view(shape, strides), sizes)
        return np.array2string(np.asarray(corners), threshold=0, **style)

    def __str__(self) -> str:
        return self._text() if self.ndim > 0 else str(np.asarray(self))

    def __repr__(self) -> str:
        is_plain = 0 < self.size <= np.get_printoptions()["threshold"]
        shape = "" if is_plain else f"shape={self.shape}, "
        return f"Array({self._text(separator=', ', prefix='Array(')}, {shape}dtype={self.dtype})"

    def astype(self, dtype: DTypeLike) -> Array:
        """Gives a resident copy."""
        converted: Array = _package.astype(self, dtype)
        return converted

    def copy(self) -> Array:
        return self.astype(self.dtype)

    __copy__ = copy

    def __neg__(self) -> Any:
        return _package.negative(self)

    def __pos__(self) -> Any:
        return _package.positive(self)

    def __abs__(self) -> Any:
        return _package.abs(self)

    def __invert__(self) -> Any:
        return _package.bitwise_invert(self)

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")
    __lt__, __gt__ = _operators("less")[:2]
    __le__, __ge__ = _operators("less_equal")[:2]
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]

    def __matmul__(self, other: Input, /) -> Any:
        return _package.matmul(self, other)

    def __rmatmul__(self, other: Input, /) -> Any:
        return _package.matmul(other, self)

    def __imatmul__(self, other: Input, /) -> Any:
        return _package.matmul(self, other, out=self)

    # With these three, SciPy's iterative solvers take the matrix as a linear operator.
    def matvec(self, x: ArrayLike) -> Host:
        """Gives A x on the host. x may also be a matrix."""
        return np.asarray(self @ x)

    def rmatvec(self, x: ArrayLike) -> Host:
        """Gives A^H x on the host."""
        return np.asarray(self.mT @ np.conj(x)).conj()

    rmatmat = rmatvec


def connection_of(first: Array, *others: object) -> Connection:
    for other in others:
        if isinstance(other, Array) and other._connection is not first._connection:
            raise ConnectionLostError("one of these arrays is from a connection that has ended")
    return first._connection


def _laid_out(memory: Memory | Block, shape: Shape, dtype: DType, layout: int | None) -> Array:
    order = list(range(len(shape)))
    if layout == COLUMN_MAJOR:
        order[-2:] = order[:-3:-1]
    return Array(memory, memory.address, shape, dense_strides(shape, dtype.itemsize, order), dtype)


def new(
    connection: Connection, shape: Shape, dtype: DType, layout: int | None = ROW_MAJOR
) -> Array:
    """Gives zeros in a buffer of their own. The layout is that of each matrix of a stack."""
    size = dtype.itemsize * math.prod(shape)
    memory = Memory.allocate(connection, library.gpublas_device_alloc, size)
    return _laid_out(memory, shape, dtype, layout)


def uninitialised(
    connection: Connection, shape: Shape, dtype: DType, layout: int | None = ROW_MAJOR
) -> Array:
    """Gives an array from the pool, which seldom needs the daemon."""
    return _laid_out(allocate(connection, dtype.itemsize * math.prod(shape)), shape, dtype, layout)
