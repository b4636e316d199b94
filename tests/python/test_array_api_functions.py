"""The standard's functions other than the element-wise ones, against array-api-strict."""

import numpy as np
import pytest
from array_api import (
    ALL,
    BOOL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REAL,
    ROUNDS,
    compare,
    random_shape,
    random_values,
    rng,  # noqa: F401
)
from package import gpublas, marks

pytestmark = marks
# ruff: noqa: F811


def arrays(rng, letters, count=26, special=0.0, ties=True, **shape):
    for i in range(count * ROUNDS):
        letter = letters[i % len(letters)]
        yield random_values(rng, random_shape(rng, **shape), letter, special * (i % 2), ties)


def an_axis(rng, ndim):
    return int(rng.integers(-ndim, ndim))


def some_axes(rng, ndim):
    if ndim == 0 or rng.random() < 0.2:
        return None
    if rng.random() < 0.3:
        return an_axis(rng, ndim)
    axes = rng.permutation(ndim)[: rng.integers(ndim + 1)]
    return tuple(int(axis - ndim * rng.integers(2)) for axis in axes)


def coin(rng):
    return bool(rng.integers(2))


def without_huge(x):
    """Whether a total overflows depends on the order of its terms."""
    is_extreme = np.isfinite(x) & (x != 0) & ((abs(x) > 4) | (abs(x) < 0.4) | (x == 1.5))
    return np.where(is_extreme, 1, x).astype(x.dtype) if x.dtype.kind == "f" else x


@pytest.mark.parametrize(
    ("name", "letters"),
    [("sum", NUMBERS), ("prod", ORDERED), ("min", ORDERED), ("max", ORDERED)]
    + [(name, ALL) for name in ("any", "all", "count_nonzero")]
    + [("mean", FLOATS), ("var", REAL), ("std", REAL)],
)
def test_a_reduction_along_any_axes(rng, name, letters):
    shape = {"may_be_empty": name not in ("min", "max"), "most_axes": 2 if name == "prod" else 5}
    for x in arrays(rng, letters, 60, 0.05, **shape):
        options = {"axis": some_axes(rng, x.ndim), "keepdims": coin(rng)}
        if name in ("var", "std") and x.size > 0:
            options["correction"] = rng.choice([0, 0.5])
        if name in ("sum", "prod") and x.dtype.kind in "iu" and coin(rng):
            options["dtype"] = np.dtype(rng.choice(list(INTEGERS)))
        if name == "mean" and x.dtype.kind == "c":
            x = np.nan_to_num(x, posinf=1, neginf=2)[...]
        ulps = 40 * (letters in (FLOATS, REAL) or name == "prod")
        compare(rng, name, np.asarray(without_huge(x)), ulps=ulps, signed_zeros=False, **options)


def test_a_position_is_that_of_the_first_extreme_or_nan(rng):
    for x in arrays(rng, ORDERED, 60, 0.1, may_be_empty=False):
        axis = an_axis(rng, x.ndim) if x.ndim and coin(rng) else None
        for name in ("argmin", "argmax"):
            compare(rng, name, x, axis=axis, keepdims=coin(rng))


@pytest.mark.parametrize(
    "shape", [(1_300_001,), (3, 70_001), (70_001, 3), (2, 1030, 601), (9000, 33)]
)
def test_long_axes_are_right_however_they_are_split(rng, shape):
    for letter in "hD" if len(shape) == 2 else "f":
        x = random_values(rng, shape, letter, ties=True)
        for axis in range(len(shape)):
            for name in ["sum", "cumulative_sum"] + ["argmax", "min"] * (letter not in COMPLEX):
                compare(rng, name, x, axis=axis, signed_zeros=False)
        if letter not in COMPLEX:
            compare(rng, "argsort", x, axis=an_axis(rng, x.ndim))


@pytest.mark.parametrize("length", [*range(12, 21), 63, 257, 1030, 4099, 70_003])
def test_equal_rows_of_floats_reduce_alike_at_every_alignment(rng, length):
    """The GPU reads adjacent floats four at a time. Each row here starts one float later."""
    row = random_values(rng, (length,), "f")
    stored = np.full((5, length + (1 - length) % 4 + 4), np.nan, "f")
    stored[:, :length] = row
    rows = gpublas.asarray(stored)[:, :length]
    (total,) = set(np.asarray(gpublas.sum(rows, axis=1)))
    assert total == pytest.approx(row.sum(dtype="d"), abs=1e-6 * np.abs(row).sum())
    for place in {0, length // 2, *range(length - 5, length)}:
        marked = gpublas.asarray(stored)[:, :length]
        marked[:, place:] = 100
        assert np.asarray(gpublas.argmax(marked, axis=1)).tolist() == [place] * 5


def test_many_short_rows_are_each_reduced_whole(rng):
    x = rng.integers(-3, 4, (17_000, 515), np.int8).astype("f")
    for name in ("sum", "argmin"):
        got = getattr(gpublas, name)(gpublas.asarray(x), axis=1)
        assert np.array_equal(np.asarray(got), getattr(np, name)(x, axis=1))


@pytest.mark.parametrize("shape", [(66_000, 130), (66_000, 3, 66)])
def test_an_axis_may_be_longer_than_a_grid_of_blocks(rng, shape):
    values = rng.integers(-100, 100, shape, np.int8)
    part = (slice(1, None),) * len(shape)
    converted = gpublas.astype(gpublas.asarray(values)[part], gpublas.int16)
    assert np.array_equal(np.asarray(converted), values[part])


def test_a_sum_of_floats_loses_little_to_rounding(rng):
    total = float(gpublas.sum(gpublas.full(1 << 21, 0.1, dtype="f")))
    assert total == pytest.approx(float(np.float32(0.1)) * (1 << 21), rel=1e-6)
    compare(rng, "var", 1e4 + random_values(rng, (999,), "f"), ulps=200)


def test_running_totals_and_differences(rng):
    for x in arrays(rng, NUMBERS, 48, 0.05, least_axes=1):
        x = np.nan_to_num(x, posinf=1, neginf=2) if x.dtype.kind == "c" else without_huge(x)
        axis = an_axis(rng, x.ndim) if x.ndim > 1 or coin(rng) else None
        for name in ("cumulative_sum", "cumulative_prod"):
            dtype = x.dtype if coin(rng) else None
            options = {"axis": axis, "dtype": dtype, "include_initial": coin(rng)}
            compare(rng, name, x, ulps=8, signed_zeros=False, **options)
        edges = {key: x if coin(rng) else None for key in ("prepend", "append")}
        compare(rng, "diff", x, axis=axis or 0, n=int(rng.integers(1, 4)), **edges)


def test_sorting_is_stable_in_both_directions(rng):
    for x in arrays(rng, ORDERED, 60, 0.4, least_axes=1):
        options = {"axis": an_axis(rng, x.ndim), "descending": coin(rng)}
        compare(rng, "argsort", x, **options)
        compare(rng, "sort", x, signed_zeros=False, **options)


def test_searching(rng):
    for x in arrays(rng, ALL, special=0.3, least_axes=1):
        compare(rng, "nonzero", x)
    for x in arrays(rng, ORDERED, 40, 0.3):
        among = random_values(rng, (rng.integers(20),), x.dtype.char, 0.3, ties=True)
        side = ["left", "right"][coin(rng)]
        compare(rng, "searchsorted", np.sort(among), x, side=side)
        compare(rng, "searchsorted", among, x, side=side, sorter=np.argsort(among))
        compare(rng, "searchsorted", np.sort(among), 1)


def test_sets(rng):
    def in_order(xp, x):
        return xp.sort(xp.unique_values(x))

    def rebuilt(xp, x):
        """It is open which of several NaNs an index leads to."""
        found = xp.unique_inverse(x)
        return found.values, found.values[found.inverse_indices]

    for x in arrays(rng, ALL, 39, 0.3):
        # The standard leaves the order open, and NumPy has its own for complex NaNs.
        x = np.nan_to_num(x)[...] if x.dtype.kind == "c" else x
        for name in ("unique_all", "unique_counts", rebuilt):
            compare(rng, name, np.asarray(x), signed_zeros=False)
        if x.dtype.char in ORDERED:
            compare(rng, in_order, x, signed_zeros=False)
        if x.dtype.char in INTEGERS:
            members = random_values(rng, random_shape(rng, most_axes=1), x.dtype.char)
            for pair in [(x, members), (x, 1), (1, x)]:
                compare(rng, "isin", *pair)
                # array-api-strict 2.6 ignores `invert`.
                assert gpublas.all(gpublas.isin(*pair, invert=True) != gpublas.isin(*pair))


def test_functions_that_change_a_shape(rng):
    for x in arrays(rng, ALL, 78, ties=False):
        order = tuple(rng.permutation(x.ndim).tolist())
        factors = [f for n in x.shape for f in ((2, 2) if n == 4 else (n, 1))]
        cuts = np.split(
            rng.permutation(factors) if coin(rng) else factors, np.sort(rng.integers(9, size=2))
        )
        shape = [int(np.prod(each)) for each in cuts]
        compare(rng, "reshape", x, (-1, *shape[1:]) if x.size and coin(rng) else tuple(shape))
        compare(rng, "permute_dims", x, order)
        compare(rng, "moveaxis", x, order[:2], order[::-1][:2])
        compare(rng, "expand_dims", x, axis=an_axis(rng, x.ndim + 1))
        compare(rng, "expand_dims", x, axis=(-1, 0))
        compare(rng, "squeeze", x, tuple(i for i, n in enumerate(x.shape) if n == 1 and coin(rng)))
        compare(rng, "broadcast_to", x, (2, *(3 if n == 1 else n for n in x.shape)))
        compare(rng, "broadcast_arrays", x, np.ones((2,) + (1,) * x.ndim))
        compare(rng, "flip", x, axis=some_axes(rng, x.ndim))
        compare(rng, "tile", x, random_shape(rng, most_axes=3))
        compare(
            rng,
            "stack",
            [x, ~x if x.dtype.char in BOOL and x.ndim else x],
            axis=an_axis(rng, x.ndim + 1),
        )
        compare(rng, "concat", (x, x.ravel()), axis=None)
        compare(rng, "roll", x, int(rng.integers(-9, 9)))
        compare(rng, "repeat", x, int(rng.integers(3)))
        if x.ndim == 0:
            continue
        axis = an_axis(rng, x.ndim)
        compare(rng, "unstack", x, axis=axis)
        compare(rng, "concat", [x, np.repeat(x, 2, axis), x], axis=axis)
        compare(rng, "roll", x, (1, -5), axis=(axis, 0))
        compare(
            rng, "repeat", x, rng.integers(4, size=x.shape[axis] if coin(rng) else 1), axis=axis
        )
        if x.shape[axis] > 0:
            n = x.shape[axis]
            compare(rng, "take", x, rng.integers(-n, n, rng.integers(5)), axis=axis)
            lengths = [
                3 if i == axis % x.ndim else m if coin(rng) else 1 for i, m in enumerate(x.shape)
            ]
            compare(rng, "take_along_axis", x, rng.integers(-n, n, lengths, "i"), axis=axis)


def test_functions_that_make_an_array(rng):
    for x in arrays(rng, ALL, 39, 0.5):
        value = random_values(rng, (), x.dtype.char, 0.5).item()
        dtype = x.dtype if coin(rng) else None
        for name, extra in [("zeros", ()), ("ones", ()), ("full", (value,))]:
            if not (name == "full" and x.dtype.char == "L" and dtype is None):
                compare(rng, name, x.shape, *extra, dtype=dtype)
            compare(rng, name + "_like", x, *extra)
        compare(
            rng,
            lambda xp, x: xp.ones_like(xp.empty_like(x))
            == xp.ones_like(xp.empty(x.shape, dtype=x.dtype)),
            x,
        )
        compare(rng, "asarray", x.tolist(), dtype=x.dtype)
        compare(rng, "from_dlpack", x)
        k = int(rng.integers(-8, 9))
        compare(rng, "eye", *random_shape(rng, 1, 2), k=k, dtype=dtype)
        if x.ndim >= 2:
            for name in ("tril", "triu"):
                compare(rng, name, x, k=k)
            compare(rng, "matrix_transpose", x)
        if x.dtype.char in NUMBERS:
            lines = [random_values(rng, (n,), x.dtype.char) for n in x.shape[:3]]
            compare(rng, "meshgrid", *lines, indexing=["xy", "ij"][coin(rng)])
    for given in [True, 1, 1.5, 1j, [], [[1, 2.5]], [True, 2]]:
        compare(rng, "asarray", given)
    for given in [(5,), (0,), (-3,), (2, 9), (9, 2, -3), (0, 1, 0.125), (2.5,), (2**62, 2**62 + 3)]:
        compare(rng, "arange", *given)
    for letter in ORDERED:
        compare(rng, "arange", 100, 3, -7, dtype=np.dtype(letter))
    for given in [(0, 1, 5), (2, -3, 1), (1, 2, 0), (1j, 3, 4), (-1e300, 1e300, 3)]:
        compare(rng, "linspace", *given, endpoint=coin(rng), ulps=2, signed_zeros=False)
    compare(rng, "linspace", 0, 1.5e308 + 1.5e308j, 3)
    compare(rng, "linspace", 0, 1, 7, dtype=np.dtype("f"), ulps=1)


def test_products_of_every_type(rng):
    exact = {"signed_zeros": False}
    for letter in NUMBERS * 4 * ROUNDS:

        def make(*shape, letter=letter):
            return random_values(rng, shape, letter, ties=True)

        m, k, n = random_shape(rng, 3, 3)
        for first in [(k,), (m, k), (2, 1, m, k)]:
            for second in [(k,), (k, n), (3, k, n)]:
                compare(rng, "matmul", make(*first), make(*second), **exact)
        compare(rng, "tensordot", make(m, k, 2), make(k, 2, n), **exact)
        compare(rng, "tensordot", make(m, k), make(n), axes=0, **exact)
        compare(
            rng, "linalg.tensordot", make(k, m, 2), make(2, n, k), axes=([0, -1], [2, 0]), **exact
        )
        compare(rng, "vecdot", make(m, k, 1), make(k, n), axis=-2, **exact)
        compare(rng, "linalg.vecdot", make(m, k), make(m, k), **exact)
        compare(rng, "linalg.outer", make(m), make(n), **exact)
        compare(rng, "linalg.cross", make(m, 3, 1), make(3, n), axis=-2, **exact)
        offset = int(rng.integers(-8, 9))
        compare(rng, "linalg.diagonal", make(k, m, n), offset=offset)
        compare(rng, "linalg.trace", make(k, m, n), offset=offset, **exact)
        compare(rng, lambda _, a, b: a.__imatmul__(b), make(m, k), make(k, k), **exact)


def test_norms(rng):
    for x in arrays(rng, FLOATS, 40, ties=False, may_be_empty=False):
        for order in [2, 1, 0, np.inf, -np.inf, 3, -1, 0.5]:
            options = {"axis": some_axes(rng, x.ndim), "keepdims": coin(rng), "ord": order}
            compare(rng, "linalg.vector_norm", x, ulps=40, **options)
    for x in arrays(rng, FLOATS, 8, ties=False, least_axes=2, most_axes=3, may_be_empty=False):
        for order in ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]:
            compare(rng, "linalg.matrix_norm", x, ord=order, keepdims=coin(rng), ulps=1000)


def test_solves_and_decompositions(rng):
    def shifted(xp, x):
        """Rounding errors in an element are relative to the whole matrix."""
        return x + xp.max(xp.abs(x)) * 3 if x.size else x

    def results(xp, a, b):
        linalg, adjoint = xp.linalg, xp.conj(a).mT
        definite = a @ adjoint
        (q, r), (u, s, vh) = linalg.qr(b), linalg.svd(b, full_matrices=False)
        (w, v), (z, y) = linalg.eigh(definite), linalg.eig(a)
        found = [
            *(linalg.cholesky(definite), linalg.cholesky(definite, upper=True), linalg.det(a)),
            *(linalg.inv(a), linalg.pinv(b), linalg.pinv(b, rtol=1e-3), *linalg.slogdet(a)),
            *(linalg.solve(a, b), linalg.solve(a, xp.ones(a.shape[-1], dtype=a.dtype))),
            *(linalg.matrix_power(a, n) for n in (0, 1, 5, -2)),
            *(
                linalg.svdvals(b),
                s,
                w,
                linalg.eigvalsh(definite),
                xp.sum(linalg.eigvals(a), axis=-1),
            ),
            *(q @ r, (u * s[..., None, :]) @ vh, (v * w[..., None, :]) @ xp.conj(v).mT),
            (y * z[..., None, :]) @ linalg.inv(y),
            *(xp.zeros_like(x) for x in (*linalg.qr(b, mode="complete"), *linalg.svd(b))),
        ]
        ranks = linalg.matrix_rank(b), linalg.matrix_rank(xp.ones_like(a), rtol=xp.asarray(0.1))
        return (*(shifted(xp, x) for x in found), *ranks)

    for letter in FLOATS * ROUNDS:
        for stack in [(), (2,), (2, 1), (0,)]:
            n, columns = random_shape(rng, 2, 2, may_be_empty=False)
            a = random_values(rng, (*stack, n, n), letter) + 12 * np.eye(n, dtype=letter)
            b = random_values(rng, (*stack, n, columns), letter) + 9 * np.eye(
                n, columns, dtype=letter
            )
            compare(rng, results, a, b, ulps=2000, signed_zeros=False)
