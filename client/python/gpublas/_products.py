"""Matrix products. Operands on the host stay there, and the library overlaps their transfers with
the arithmetic, so a product may be larger than the GPU's memory."""

from __future__ import annotations

import ctypes
import functools
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._array import Array, connection_of, uninitialised
from ._call import arguments_of, call, layout_of, leading_dimension, work_of
from ._connection import Connection
from ._copies import (
    asarray,
    astype,
    is_readable,
    merged,
    operand_of,
    resident_copy,
    run_on,
    supported,
    with_strides,
)
from ._dtypes import FLOATING, promoted
from ._errors import ArgumentError, DTypeError
from ._library import NO_TRANSPOSE, ROW_MAJOR, TRANSPOSE
from ._map import assign, unary
from ._pool import allocate
from ._reductions import reduce
from ._shapes import Shape, dense_strides

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._array import DType, Host, Operand

METHODS = {"direct": 221, "eight": 222}


def _readable(connection: Connection, x: Operand, dtype: DType) -> Operand:
    if x.dtype == dtype and is_readable(x):
        return x
    if isinstance(x, Array):
        return astype(x, dtype)
    converted = x.astype(dtype, order="K")
    return converted if is_readable(converted) else np.ascontiguousarray(converted)


def _broadcast(x: Operand, stack: tuple[int, ...]) -> Operand:
    strides = [0 if n == 1 else stride for n, stride in zip(x.shape[:-2], x.strides, strict=False)]
    return with_strides(
        x, (*stack, *x.shape[-2:]), (*[0] * (len(stack) - len(strides)), *strides, *x.strides[-2:])
    )


def _arguments(a: Operand, b: Operand, c: Operand) -> dict[str, Any]:
    """An operand in the other order is the transpose of one in the result's."""
    layout = layout_of(c) or ROW_MAJOR
    given = {
        "layout": layout,
        "m": c.shape[-2],
        "n": c.shape[-1],
        "k": a.shape[-1],
        "alpha": 1,
        "beta": 0,
        "c": c,
    }
    for name, x in (("a", a), ("b", b)):
        is_plain = leading_dimension(x, layout) is not None
        given["trans_" + name] = NO_TRANSPOSE if is_plain else TRANSPOSE
        given[name] = x if is_plain else x.swapaxes(-1, -2)
    return given


def _multiply(
    connection: Connection, a: Operand, b: Operand, c: Operand, must_finish: bool
) -> None:
    may_queue = all(isinstance(x, Array) for x in (a, b, c))
    if c.ndim == 2:
        call(connection, "gemm", c.dtype, must_finish, may_queue, **_arguments(a, b, c))
        return
    flat = [x for x in (merged(each, c.ndim - 2) for each in (a, b, c)) if x is not None]
    if len(flat) < 3:
        for i in range(len(c)):
            _multiply(connection, a[i], b[i], c[i], must_finish)
        return
    strides = {
        "stride_" + name: x.strides[0] // x.itemsize for name, x in zip("abc", flat, strict=True)
    }
    call(
        connection,
        "gemm_batched",
        c.dtype,
        must_finish,
        may_queue,
        batch_count=len(flat[2]),
        **strides,
        **_arguments(*flat),
    )


def _overlaps(out: Operand, x: Operand) -> bool:
    if isinstance(out, Array) or isinstance(x, Array):
        return isinstance(out, Array) and isinstance(x, Array) and out._memory is x._memory
    return bool(np.may_share_memory(out, x))


def _check_out(out: object, shape: tuple[int, ...], dtype: DType) -> None:
    if not isinstance(out, np.ndarray | Array):
        raise DTypeError(f"out must be an array, and not {type(out).__name__}")
    if out.shape != shape:
        raise ArgumentError(f"out has the shape {out.shape}, but the product has {shape}")
    if not np.can_cast(dtype, out.dtype, "same_kind"):
        raise DTypeError(f"out is of {out.dtype}, which cannot hold a product of {dtype}")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ArgumentError("out is read-only")
    if isinstance(out, Array):
        out._require_writable()


def _stack_shape(a: Operand, b: Operand, shapes: str) -> tuple[int, ...]:
    if a.shape[-1] != b.shape[-2]:
        raise ArgumentError(
            f"cannot multiply {shapes}: {a.shape[-1]} columns against {b.shape[-2]} rows"
        )
    try:
        return np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise ArgumentError(f"cannot multiply {shapes}: the stacks do not match") from None


class _Unplaced:
    """Stands for the memory of arrays of which only the shapes and strides matter."""

    connection = None


@functools.lru_cache(256)
def _prepared(dtype: DType, *forms: tuple[Shape, Shape]) -> tuple[Any, ...] | None:
    """Prepares the product of two resident matrices or vectors, if gemm can read them as they are.
    An iterative solver makes the same one thousands of times."""
    nowhere: Any = _Unplaced
    a, b = (Array(nowhere, 1, shape, strides, dtype) for shape, strides in forms)
    shape = a.shape[:-1] + b.shape[1:]
    a, b = a if a.ndim == 2 else a[None], b if b.ndim == 2 else b[:, None]
    if a.shape[1] != len(b) or not (is_readable(a) and is_readable(b)):
        return None
    sizes = len(a), b.shape[1]
    given = _arguments(a, b, Array(nowhere, 1, sizes, dense_strides(sizes, a.itemsize), dtype))
    function, words = arguments_of("gemm", dtype, given)
    slots = [i for i, word in enumerate(words) if isinstance(word, ctypes.c_void_p)]
    result = shape, dense_strides(shape, a.itemsize), given["c"].nbytes
    return function, words, slots, work_of(given), result


def _simple_product(a: Array, b: Array) -> Array | None:
    if a.dtype != b.dtype or not (0 < a.ndim <= 2 and 0 < b.ndim <= 2):
        return None
    if a.ndim == 1 and a.shape == b.shape:
        return reduce("dot", (0,), unary("conj", a) if a.dtype.kind == "c" else a, b)
    plan = a.dtype in FLOATING and _prepared(a.dtype, (a.shape, a.strides), (b.shape, b.strides))
    if not plan:
        return None
    function, template, slots, work, (shape, strides, size_bytes) = plan
    block, words = allocate(connection_of(a, b), size_bytes), template.copy()
    for slot, address in zip(slots, (a._address, b._address, block.address), strict=True):
        words[slot] = ctypes.c_void_p(address)
    a._connection.queue(function, words, work)
    return Array(block, block.address, shape, strides, a.dtype)


def _integer_product(a: Operand, b: Operand, shape: Shape, dtype: DType) -> Array:
    """cuBLAS has no integers, so each element is a dot product of its own."""
    rows, columns = asarray(a, dtype)[..., None, :], asarray(b, dtype).mT[..., None, :, :]
    terms = (*shape, a.shape[-1])
    return reduce("dot", (len(shape),), rows._broadcast(terms), columns._broadcast(terms))


def matmul(a: ArrayLike | Array, b: ArrayLike | Array, /, out: Host | Array | None = None) -> Any:
    """Gives `a @ b`, by NumPy's rules. The result is resident if an operand is."""
    if out is None and isinstance(a, Array) and isinstance(b, Array):
        if (simple := _simple_product(a, b)) is not None:
            return simple
    left, right = operand_of(a), operand_of(b)
    shapes = f"{left.shape} by {right.shape}"
    if left.ndim == 0 or right.ndim == 0:
        raise ArgumentError(f"cannot multiply {shapes}: a scalar is not a matrix")
    has_resident = Array in (type(left), type(right))
    dtype = np.result_type(left.dtype, right.dtype)
    dtype = promoted(dtype) if has_resident else supported(dtype)
    # A vector becomes a matrix of one row or column, and that axis is dropped from the result.
    is_vector = left.ndim == 1, right.ndim == 1
    added = (..., *(None if each else slice(None) for each in is_vector))
    dropped = (..., *(0 if each else slice(None) for each in is_vector))
    left, right = left[None] if is_vector[0] else left, right[:, None] if is_vector[1] else right
    stack = _stack_shape(left, right, shapes)
    shape = (*stack, left.shape[-2], right.shape[-1])
    target = None
    if out is not None:
        _check_out(
            out,
            (*stack, *(n for n, gone in zip(shape[-2:], is_vector, strict=True) if not gone)),
            dtype,
        )
        target = operand_of(out)[added]
    is_resident = isinstance(target, Array) or (out is None and has_resident)
    is_direct = (
        target is not None
        and target.dtype == dtype
        and dtype in FLOATING
        and is_readable(target)
        and not (_overlaps(target, left) or _overlaps(target, right))
    )

    def work(connection: Connection) -> Operand:
        c: Operand
        if dtype not in FLOATING:
            return _integer_product(left, right, shape, dtype)
        if is_direct and target is not None:
            c = target
        else:
            c = uninitialised(connection, shape, dtype) if is_resident else np.empty(shape, dtype)
        if c.size > 0:
            factors = [_broadcast(_readable(connection, x, dtype), stack) for x in (left, right)]
            _multiply(connection, factors[0], factors[1], c, is_direct and not is_resident)
        return c

    product = run_on([left, right, *([] if target is None else [target])], work)
    if out is None:
        return product[dropped][()] if isinstance(product, np.ndarray) else product[dropped]
    if isinstance(target, Array) and not is_direct:
        assign(target, product)
    elif isinstance(target, np.ndarray) and not is_direct:
        target[...] = product
    return out


def qgemm(
    a: ArrayLike | Array, b: ArrayLike | Array, *, method: Literal["direct", "eight"] = "direct"
) -> Any:
    """Multiplies matrices of quaternions, each given as real parts in an array of (rows, cols, 4).
    The method "eight" is faster, but loses digits in parts that are much smaller than the
    others."""
    left, right = operand_of(a), operand_of(b)
    if (
        any(x.ndim != 3 or x.shape[2] != 4 for x in (left, right))
        or left.shape[1] != right.shape[0]
    ):
        raise ArgumentError(
            f"qgemm multiplies (m, k, 4) by (k, n, 4), and not {left.shape} by {right.shape}"
        )
    if method not in METHODS:
        raise ArgumentError(f'method is {method!r}, must be "direct" or "eight"')
    dtype = supported(np.result_type(left.dtype, right.dtype))
    if dtype.kind == "c":
        raise DTypeError("the parts of a quaternion are real")
    m, k, n = left.shape[0], left.shape[1], right.shape[1]

    def dense(connection: Connection, x: Operand) -> Operand:
        if isinstance(x, np.ndarray):
            return np.require(x, dtype, ["C", "A"])
        is_dense = x.dtype == dtype and x.strides == tuple(
            each * x.itemsize for each in (4 * x.shape[1], 4, 1)
        )
        return x if is_dense else resident_copy(connection, x, dtype)

    def work(connection: Connection) -> Operand:
        is_resident = Array in (type(left), type(right))
        c = (
            uninitialised(connection, (m, n, 4), dtype)
            if is_resident
            else np.empty((m, n, 4), dtype)
        )
        call(
            connection,
            "qgemm",
            dtype,
            layout=ROW_MAJOR,
            trans_a=NO_TRANSPOSE,
            trans_b=NO_TRANSPOSE,
            m=m,
            n=n,
            k=k,
            alpha=1,
            a=dense(connection, left),
            lda=max(k, 1),
            b=dense(connection, right),
            ldb=max(n, 1),
            beta=0,
            c=c,
            ldc=max(n, 1),
            method=METHODS[method],
        )
        return c

    return run_on([left, right], work)
