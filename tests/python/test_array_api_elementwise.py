"""The element-wise functions, operators and types, against array-api-strict."""

import inspect
import itertools
import operator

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
    special_values,
    strict,
)
from package import gpublas, marks

pytestmark = marks
# ruff: noqa: F811

# CUDA's functions and the C library's each err by a few units in the last place.
ULPS = 8


def by_name(groups):
    return {name: letters for letters, names in groups for name in names.split()}


UNARY = by_name(
    [
        (NUMBERS, "abs conj isfinite isinf isnan negative positive real round sign square"),
        (ORDERED, "ceil floor trunc"),
        (FLOATS, "acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2"),
        (FLOATS, "reciprocal sin sinh sqrt tan tanh"),
        (COMPLEX, "imag"),
        (REAL, "signbit"),
        (BOOL + INTEGERS, "bitwise_invert"),
        (BOOL, "logical_not"),
    ]
)
BINARY = by_name(
    [
        (NUMBERS, "add subtract multiply pow"),
        (ALL, "equal not_equal"),
        (ORDERED, "greater greater_equal less less_equal maximum minimum floor_divide remainder"),
        (FLOATS, "divide"),
        (REAL, "atan2 copysign hypot logaddexp nextafter"),
        (BOOL + INTEGERS, "bitwise_and bitwise_or bitwise_xor"),
        (INTEGERS, "bitwise_left_shift bitwise_right_shift"),
        (BOOL, "logical_and logical_or logical_xor"),
    ]
)
INEXACT = {name for name, letters in (UNARY | BINARY).items() if letters in (FLOATS, REAL)} - {
    "copysign",
    "nextafter",
} | {"pow"}


def cancelled_in_logaddexp(x, y):
    """logaddexp adds up to log(2) to its larger argument, which cancels that if it is negative."""
    return np.fmin(np.fmax(-np.maximum(x, y), 0), np.log(2))


def tolerance(name, letter):
    is_exact = name not in INEXACT and not (letter in COMPLEX and name not in ("add", "subtract"))
    # The standard leaves the sign of these zeros open.
    has_signs = name not in ("maximum", "minimum") and not (
        letter in COMPLEX and name in ("pow", "multiply", "square", "sign", "reciprocal", "divide")
    )
    return {
        "ulps": 0 if is_exact else ULPS * (8 if name == "pow" else 1),
        "signed_zeros": has_signs,
        "cancelled": cancelled_in_logaddexp if name == "logaddexp" else None,
    }


def test_every_name_of_the_standard_is_there_with_its_signature():
    own = {"fft", "Device", "ArrayAPIStrictFlags", "__version__"}
    for ours, theirs in [
        (gpublas, strict),
        (gpublas.linalg, strict.linalg),
        (gpublas.Array, type(strict.asarray(1))),
    ]:
        names = getattr(theirs, "__all__", None) or [
            name for name in vars(theirs) if name[0] != "_" or name.endswith("__")
        ]
        for name in set(names) - own - {"__buffer__", "__dict__", "__annotations__", "__new__"}:
            if "strict" in name or name.startswith(("__static", "__firstline")):
                continue
            mine, reference = getattr(ours, name), getattr(theirs, name)
            if not inspect.isfunction(reference):
                continue
            wanted = inspect.signature(reference).parameters.values()
            wanted = [p.replace(kind=p.POSITIONAL_ONLY) if p.name == "self" else p for p in wanted]
            keywords = [p for p in wanted if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            positional = [p for p in wanted if p.kind == p.POSITIONAL_ONLY]
            inspect.signature(mine).bind(*positional, **{p.name: p for p in keywords})
    assert gpublas.__array_api_version__ == strict.__array_api_version__
    elementwise = {
        n for n in strict.__all__ if "elementwise" in getattr(getattr(strict, n), "__module__", "")
    }
    assert elementwise == {*UNARY, *BINARY, "clip"}


# At these complex numbers, the standard leaves the signs of the result's parts open.
OPEN_SIGNS = {
    **dict.fromkeys(["exp", "cosh", "sinh", "asin"], lambda z: ~np.isfinite(z.imag)),
    **dict.fromkeys(["cos", "sin", "asinh"], lambda z: ~np.isfinite(z.real)),
}
# And at these, NumPy departs from the standard.
WRONG_IN_NUMPY = {
    "acosh": lambda z: (z.real == 0) & np.isnan(z.imag),
    "reciprocal": lambda z: z == 0,
}


def sizes_of_parts(xp, z, name):
    result = getattr(xp, name)(z)
    return xp.abs(xp.real(result)), xp.abs(xp.imag(result))


@pytest.mark.parametrize("name", UNARY)
def test_a_function_of_one_array(rng, name):
    for letter in UNARY[name]:
        special = special_values(letter)
        if letter in COMPLEX and name in ("expm1", "log1p"):
            continue  # NumPy's are not accurate, so a test below has these.
        if letter in COMPLEX and name in WRONG_IN_NUMPY:
            special = special[~WRONG_IN_NUMPY[name](special)]
        if letter in COMPLEX and name in OPEN_SIGNS:
            compare(rng, sizes_of_parts, special, name, ulps=ULPS)
            is_open = OPEN_SIGNS[name](special) | (np.isnan(special) & (name != "exp"))
            special = special[~is_open]
        if letter in FLOATS:
            scales = np.finfo(letter).max ** rng.uniform(-0.4, 0.4, (2, 300))
            x = random_values(rng, (300,), letter)
            x = (x.real * scales[0] + (x - x.real) * scales[1]).astype(letter)
            compare(rng, name, x, **tolerance(name, letter))
        compare(rng, name, special, **tolerance(name, letter))
        for _ in range(2 * ROUNDS):
            x = random_values(rng, random_shape(rng), letter)
            compare(rng, name, x, **tolerance(name, letter))


def test_complex_expm1_and_log1p_are_accurate_near_zero_and_have_the_standards_special_values(rng):
    inf, nan = np.inf, np.nan
    for letter in COMPLEX:
        z = (random_values(rng, (99,), "D") * np.geomspace(1e-30, 3, 99)).astype(letter)
        wide = z.astype(np.clongdouble)
        series = {"expm1": wide + wide**2 / 2, "log1p": wide - wide**2 / 2}
        direct = {"expm1": np.exp(wide) - 1, "log1p": np.log(1 + wide)}
        for name in series:
            is_tiny, is_large = abs(z) < 1e-9, abs(z) > 1e-2
            wanted = np.where(is_tiny, series[name], direct[name])[is_tiny | is_large]
            got = np.asarray(getattr(gpublas, name)(z))[is_tiny | is_large]
            np.testing.assert_allclose(got, wanted.astype(letter), ULPS * np.finfo(letter).eps)
        for name, given, wanted in [
            ("expm1", (-0.0, 0), (0, 0)),
            ("expm1", (1, inf), (nan, nan)),
            ("expm1", (inf, 0), (inf, 0)),
            ("expm1", (-inf, 4), (-1, 0)),
            ("expm1", (-inf, nan), (-1, 0)),
            ("expm1", (nan, 0), (nan, 0)),
            ("log1p", (-1, 0), (-inf, 0)),
            ("log1p", (1, inf), (inf, np.pi / 2)),
            ("log1p", (-inf, 1), (inf, np.pi)),
            ("log1p", (nan, inf), (inf, nan)),
        ]:
            got = getattr(gpublas, name)(np.array([complex(*given)], letter))
            assert str(np.asarray(got)) == str(np.array([complex(*wanted)], letter)), (name, given)


def legal(name, y):
    """The standard leaves negative shifts and negative whole exponents undefined."""
    is_restricted = "shift" in name or (name == "pow" and y.dtype.kind == "i")
    return np.maximum(y, y.dtype.type(0))[...] if is_restricted else y


@pytest.mark.parametrize("name", BINARY)
def test_a_function_of_two_arrays(rng, name):
    for letter in BINARY[name]:
        special = special_values(letter)
        # NumPy's floor_divide departs from the standard at infinities, and the standard leaves
        # those of complex products open.
        if name == "floor_divide" or (letter in COMPLEX and name in ("pow", "multiply", "divide")):
            special = special[np.isfinite(special)]
        compare(rng, name, special[:, None], legal(name, special), **tolerance(name, letter))
        for _ in range(2 * ROUNDS):
            shape = random_shape(rng)
            x, y = (
                random_values(rng, [n if rng.random() < 0.7 else 1 for n in each], letter)
                for each in (shape, shape[rng.integers(len(shape) + 1) :])
            )
            compare(rng, name, x, np.asarray(legal(name, y)), **tolerance(name, letter))


def test_a_length_that_rounds_to_the_largest_number_is_finite():
    for letter in REAL:
        largest = np.finfo(letter).max
        sides = np.array([1, -100, np.sqrt(largest)], letter)
        z = np.empty(3, letter.upper())
        z.real, z.imag = largest, sides
        for length in gpublas.hypot(sides, z.real), gpublas.abs(z):
            assert np.isfinite(np.asarray(length)).all()
            np.testing.assert_allclose(np.asarray(length), largest, ULPS * np.finfo(letter).eps)


def test_floor_divide_follows_the_standard_at_infinities():
    x = gpublas.asarray([np.inf, np.inf, -np.inf, 1, 1, -1, np.inf])
    y = gpublas.asarray([2, -2, 2, np.inf, -np.inf, np.inf, np.inf])
    assert str((x // y).tolist()) == "[inf, -inf, -inf, 0.0, -0.0, -0.0, nan]"


def promotes(*letters):
    try:
        strict.result_type(*(getattr(strict, np.dtype(each).name) for each in letters))
    except TypeError:
        return False
    return True


def test_types_promote_and_convert_as_in_the_standard(rng):
    for first, second in itertools.product(ALL, ALL):
        x, y, wanted = (
            random_values(rng, (5,), first),
            random_values(rng, (5,), second),
            np.dtype(second),
        )
        if first not in COMPLEX or second in COMPLEX:
            is_defined = first in FLOATS and second in INTEGERS
            compare(rng, "astype", abs(x) if is_defined else special_values(first), wanted)
        if not promotes(first, second):
            continue
        compare(rng, "equal" if first in BOOL else "subtract", x, y)
        compare(rng, "where", x != x[0], x, y)
        theirs = [getattr(strict, each.dtype.name) for each in (x, y)]
        assert getattr(strict, gpublas.result_type(x.dtype, y.dtype).name) == strict.result_type(
            *theirs
        )
        assert gpublas.can_cast(gpublas.asarray(x), wanted) == strict.can_cast(*theirs)


def test_the_facts_about_types_are_the_standards():
    ours, theirs = gpublas.__array_namespace_info__(), strict.__array_namespace_info__()
    kinds = ["bool", "signed integer", "unsigned integer", "integral", "real floating", "numeric"]
    for kind in [None, *kinds, ("bool", "complex floating")]:
        assert set(ours.dtypes(kind=kind)) == set(theirs.dtypes(kind=kind))
    assert {
        k: getattr(strict, v.name) for k, v in ours.default_dtypes().items()
    } == theirs.default_dtypes()
    assert ours.capabilities().keys() == theirs.capabilities().keys()
    assert ours.devices() == (ours.default_device(),) == (gpublas.zeros(1).device,)
    for letter in NUMBERS:
        name, info = np.dtype(letter).name, "finfo" if letter in FLOATS else "iinfo"
        mine = getattr(gpublas, info)(gpublas.zeros(1, dtype=letter))._asdict()
        reference = vars(getattr(strict, info)(getattr(strict, name)))
        mine["dtype"] = getattr(strict, mine["dtype"].name)
        assert [(x, type(x)) for x in mine.values()] == [
            (reference[k], type(reference[k])) for k in mine
        ]


OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "pow": "pow",
    "floordiv": "floor_divide", "mod": "remainder", "and": "bitwise_and", "or": "bitwise_or",
    "xor": "bitwise_xor", "lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift",
    "lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal", "eq": "equal",
    "ne": "not_equal",
}  # fmt: skip


@pytest.mark.parametrize("symbol", OPERATORS)
def test_an_operator_takes_arrays_and_numbers_on_either_side_and_in_place(rng, symbol):
    name, plain = OPERATORS[symbol], getattr(operator, f"__{symbol}__")

    def forms(xp, x, y, number):
        results = plain(x, y), plain(x, number), plain(number, y), getattr(xp, name)(number, y)
        for other in (y, number) if hasattr(operator, f"__i{symbol}__") else ():
            whole = xp.stack([x, x])
            row = whole[1, ...]
            assert getattr(operator, f"__i{symbol}__")(row, other) is row
            results += (whole,)
        return results

    for letter in BINARY[name]:
        x, y = random_values(rng, (3, 4), letter), legal(name, random_values(rng, (4,), letter))
        numbers = [True] if letter in BOOL else [2, 3] + [-1.5] * (letter in FLOATS)
        for number in numbers + [0.5 - 1j] * (
            letter in FLOATS and COMPLEX in BINARY[name] and letter in COMPLEX
        ):
            compare(rng, forms, x, y, number, **tolerance(name, letter))


def test_numbers_keep_all_their_bits_and_an_arrays_precision(rng):
    for letter in INTEGERS:
        for number in special_values(letter).tolist():
            compare(rng, "bitwise_xor", special_values(letter), number)
    compare(rng, "add", special_values("f"), 0.1)
    compare(rng, "add", special_values("f"), 1j)
    compare(rng, lambda _, x: (-x, +x, abs(x), ~x), special_values("h"))


def test_where_and_clip(rng):
    for letter in ALL * ROUNDS:
        x, y = (random_values(rng, shape, letter, special=0.3) for shape in [(2, 1, 5), (3, 5)])
        mask, number = rng.random((2, 3, 1)) < 0.5, x.flat[0].item()
        for pair in [(x, y), (x, number), (number, y)]:
            compare(rng, "where", mask, *pair)
        if letter in ORDERED:
            for bounds in [(None, None), (1, None), (None, 2), (1, 2), (y, None), (None, y)]:
                compare(rng, "clip", x, *bounds, signed_zeros=False)
    compare(rng, "clip", special_values("b"), -1000, 1000)
