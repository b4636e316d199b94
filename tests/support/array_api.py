"""Runs the same code on gpublas and on array-api-strict, the standard's reference, and compares."""

import os
import warnings

import numpy as np
import pytest
from package import gpublas

strict = pytest.importorskip("array_api_strict", reason="it needs array-api-strict")

ROUNDS = int(os.environ.get("GPUBLAS_TEST_ROUNDS", "1"))
BOOL, SIGNED, UNSIGNED, REAL, COMPLEX = "?", "bhil", "BHIL", "fd", "FD"
INTEGERS, FLOATS = SIGNED + UNSIGNED, REAL + COMPLEX
ORDERED, NUMBERS = INTEGERS + REAL, INTEGERS + FLOATS
ALL = BOOL + NUMBERS


@pytest.fixture
def rng(request):
    return np.random.default_rng([*request.node.name.encode(), ROUNDS])


def special_values(letter):
    if letter in BOOL:
        return np.array([False, True])
    if letter in INTEGERS:
        limits = np.iinfo(letter)
        small = [n for n in (-7, -2, -1, 0, 1, 2, 3, 7, 64) if n >= limits.min]
        return np.array([limits.min, limits.min + 1, *small, limits.max - 1, limits.max], letter)
    limits = np.finfo(letter)
    sizes = [0, 0.5, 1, 2, 2.5, 3, np.inf]
    if letter in REAL:
        sizes += [limits.smallest_subnormal, limits.eps, 0.1, 1.5, 100, limits.max]
    reals = np.array([*sizes, *(-np.array(sizes, "d")), np.nan], letter.lower())
    if letter in REAL:
        return reals
    return np.stack(np.meshgrid(reals, reals), axis=-1).view(letter).ravel()


def random_shape(rng, least_axes=0, most_axes=5, may_be_empty=True):
    lengths = [1, 2, 2, 3, 3, 4, 5, 7] * 3 + [0] * may_be_empty
    return tuple(int(n) for n in rng.choice(lengths, rng.integers(least_axes, most_axes + 1)))


def random_values(rng, shape, letter, special=0.0, ties=False):
    """With `ties`, the values are a few small whole numbers."""
    if ties or letter not in FLOATS:
        parts = rng.integers(0 if letter in BOOL + UNSIGNED else -3, 4, (2, *shape))
    else:
        parts = 2 * rng.standard_normal((2, *shape))
    values = np.array(parts[0] + 1j * parts[1] if letter in COMPLEX else parts[0]).astype(letter)
    if special:
        values = np.where(
            rng.random(shape) < special, rng.choice(special_values(letter), shape), values
        )
    return values


def resident(rng, a):
    """Gives the same values in a view whose axes are in any order and direction, with gaps."""
    if a.ndim == 0 or rng.random() < 0.3:
        return gpublas.asarray(a)
    order, steps = rng.permutation(a.ndim), rng.choice([1, 1, -1, 2, -2], a.ndim)
    key = tuple(slice(None, None, int(step)) for step in steps)
    stored = np.ones(
        [n * abs(step) for n, step in zip(a.transpose(order).shape, steps, strict=True)], a.dtype
    )
    stored[key] = a.transpose(order)
    return gpublas.permute_dims(gpublas.asarray(stored)[key], np.argsort(order).tolist())


def converted(x, array, xp):
    if isinstance(x, np.ndarray):
        return array(x)
    if isinstance(x, np.dtype):
        return getattr(xp, x.name)
    if isinstance(x, list | tuple):
        return type(x)(converted(each, array, xp) for each in x)
    return x


def assert_same_values(got, wanted, context, ulps, signed_zeros, least_size):
    """Each part of a complex number is judged against the size of the whole. A result below
    `least_size` may err as much as one of that size."""
    if wanted.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, wanted, context)
        return
    limits = np.finfo(wanted.dtype)
    parts = [(got.real, wanted.real), (got.imag, wanted.imag)]
    size = np.maximum(*(np.where(np.isfinite(theirs), abs(theirs), 0) for _, theirs in parts))
    size = np.maximum(size, least_size)
    for ours, theirs in parts:
        is_close = abs(ours - theirs) <= ulps * (limits.eps * size + limits.smallest_subnormal)
        is_same = (ours == theirs) | is_close | (np.isnan(ours) & np.isnan(theirs))
        if signed_zeros:
            is_same &= (ours != 0) | (theirs != 0) | (np.signbit(ours) == np.signbit(theirs))
        wrong = ~is_same
        places = np.argwhere(wrong)[:5].tolist()
        assert not wrong.any(), f"{context}: {got[wrong][:5]} for {wanted[wrong][:5]} at {places}"


def assert_same(ours, theirs, context, *tolerance):
    if isinstance(theirs, tuple):
        assert isinstance(ours, tuple), context
        assert getattr(ours, "_fields", ()) == getattr(theirs, "_fields", ()), context
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, context, *tolerance)
        return
    assert isinstance(ours, gpublas.Array), context
    got, wanted = np.asarray(ours), np.from_dlpack(theirs)
    assert (ours.shape, ours.dtype) == (wanted.shape, wanted.dtype), context
    with np.errstate(all="ignore"):
        assert_same_values(got, wanted, context, *tolerance)


def compare(rng, function, *arguments, ulps=0, signed_zeros=True, cancelled=None, **options):
    """`function` is a name in the namespace, or takes the namespace first. NumPy's arrays and types
    among the arguments become each library's own. No input may change. `cancelled` takes the
    arguments, and gives the size of the terms that cancel in each result."""

    def run(xp, array):
        given = converted(arguments, array, xp)
        keywords = {key: converted(value, array, xp) for key, value in options.items()}
        if callable(function):
            return function(xp, *given, **keywords)
        module, _, name = function.rpartition(".")
        result = getattr(getattr(xp, module) if module else xp, name)(*given, **keywords)
        for before, after in zip(arguments, given, strict=True):
            if xp is gpublas and isinstance(before, np.ndarray):
                np.testing.assert_array_equal(np.asarray(after), before)
        return result

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = run(strict, lambda a: strict.asarray(a.copy()))
    shown = [(x.shape, x.dtype.name) if isinstance(x, np.ndarray) else x for x in arguments]
    ours = run(gpublas, lambda a: resident(rng, a))
    context = f"{function} of {shown} with {options}"
    least_size = cancelled(*arguments) if cancelled else 0
    assert_same(ours, theirs, context, ulps, signed_zeros, least_size)
