"""What resident arrays do beyond the array API: NumPy's indexing, overlaps, memory and names."""

import concurrent.futures
import copy
import gc

import numpy as np
import pytest
from conftest import run_cli, wait_for
from package import gpublas, marks, python

pytestmark = marks


def assert_equal(got, wanted):
    assert (type(got), got.shape, got.dtype) == (gpublas.Array, wanted.shape, wanted.dtype)
    np.testing.assert_array_equal(np.asarray(got), wanted)


def random_key(rng, shape):
    """Its arrays select no element twice, so an assignment through it has one right result."""
    key, axis, count = [], 0, int(rng.integers(3))
    while axis < len(shape) and rng.random() < 0.9:
        n, kind = shape[axis], rng.integers(8)
        if kind == 0:
            key.append(None)
            continue
        if kind == 1 and not any(each is ... for each in key):
            key.append(...)
            axis += int(rng.integers(len(shape) - axis + 1))
            key += [slice(None)] * (len(shape) - axis - 1) + [0] * (axis < len(shape))
            break
        has_arrays = any(isinstance(each, np.ndarray) for each in key)
        if kind == 2:
            key.append(int(rng.integers(-n, n)))
        elif kind == 3 and not has_arrays:
            key.append(np.asarray(rng.random(shape[axis : axis + rng.integers(3)]) < 0.6))
            return (*key, ...) if rng.integers(2) else tuple(key)
        elif kind in (4, 5):
            chosen = rng.permutation(n)[:count] - n * rng.integers(2)
            key.append(chosen.astype(rng.choice([*"bl"]))[(..., *[None] * rng.integers(2))])
        else:
            ends = (rng.choice([None, *range(-n - 1, n + 2)]) for _ in range(2))
            key.append(slice(*ends, rng.choice([None, 2, -1, -3])))
        axis += 1
    return tuple(key)


def test_reading_and_assigning_by_any_index_is_numpys():
    rng = np.random.default_rng(1)
    for _ in range(700):
        shape = tuple(rng.integers(2, 5, rng.integers(5)).tolist())
        a = rng.integers(99, size=shape).astype(rng.choice([*"?hdD"]))
        d, key = gpublas.flip(gpublas.asarray(np.flip(a).T).T), random_key(rng, shape)
        ours = tuple(
            gpublas.asarray(k) if isinstance(k, np.ndarray) and rng.integers(2) else k for k in key
        )
        wanted = np.asarray(a[key])
        assert_equal(d[ours], wanted)
        value = rng.integers(99, size=wanted.shape[rng.integers(wanted.ndim + 1) :]).astype(a.dtype)
        a[key], d[ours] = value, value.item() if value.ndim == 0 and rng.integers(2) else value
        assert_equal(d, a)


def test_an_index_out_of_range_changes_nothing():
    d = gpublas.arange(5)
    for index in ([0, 5], [-6], np.array([2**64 - 1], "L")):
        for given in (index, gpublas.asarray(index)):
            with pytest.raises(IndexError, match="out of range for an axis of length 5"):
                d[given] = 9
            with pytest.raises(IndexError, match="out of range"):
                gpublas.take(d, given)
    assert d.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "statement",
    [
        "x[1:] = x[:-1]",
        "x[:-1] += x[1:]",
        "x += x.T",
        "x -= x[0]",
        "x[::-1] = x",
        "x[:, ::2] *= x[:, 1::2]",
        "x[[2, 0, 1]] = x[:3]{}",
        "x[x > 7] = x[1, 1]",
        "x[0][x[0, ::-1]{}] = x[1]",
        "m = x > 7; m[m[::-1, ::-1]{}] = False; x *= m",
        "x **= 2",
    ],
)
def test_an_input_that_overlaps_the_output_is_read_before_it_is_written(statement):
    ours, theirs = gpublas.reshape(gpublas.arange(16), (4, 4)), np.arange(16).reshape(4, 4)
    # NumPy itself needs a copy at the braces.
    exec(statement.format(""), {"x": ours})
    exec(statement.format(".copy()"), {"x": theirs})
    assert_equal(ours, theirs)


def test_any_number_of_axes():
    rng = np.random.default_rng(2)
    a, order = rng.integers(9, size=(2, 3, 1) * 4), rng.permutation(12).tolist()
    d, a = gpublas.permute_dims(a, order), a.transpose(order)
    assert_equal(d * gpublas.flip(d), a * np.flip(a))
    assert_equal(gpublas.sum(d, axis=(0, 3, 4, 9)), a.sum((0, 3, 4, 9)))
    assert_equal(gpublas.sort(d, axis=5), np.sort(a, 5))
    assert int(gpublas.sum(gpublas.broadcast_to(1, (1,) * 99 + (2**24 + 1,)))) == 2**24 + 1


@pytest.mark.parametrize(
    ("statement", "kind", "message"),
    [
        ("x + x[:2]", ValueError, r"shapes \(3,\) and \(2,\) do not broadcast"),
        ("x += gpublas.ones((2, 3), dtype='b')", ValueError, "cannot replace one of shape"),
        ("x += 0.5", TypeError, "int8 cannot hold a result of float64"),
        ("x + 128", OverflowError, "128 is out of range for int8"),
        ("x[0] = 1j", TypeError, "imaginary"),
        ("x + 'a'", TypeError, "unsupported operand"),
        ("gpublas.broadcast_to(x, (2, 3))[...] = 1", ValueError, "read-only"),
        ("gpublas.ones(2) & 1", TypeError, "bitwise_and is not defined for float64"),
        ("gpublas.max(x[:0])", ValueError, "no max of no elements"),
        ("gpublas.sum(x, axis=1)", IndexError, "axis 1 is out of range"),
        ("gpublas.reshape(x, (2, -1))", ValueError, "cannot be given the shape"),
        ("gpublas.asarray(np.ones(2, 'e'))", TypeError, "not float16"),
        ("gpublas.asarray([1], copy=False)", ValueError, "needs a copy"),
        ("gpublas.zeros(2, device='cpu')", ValueError, "device is 'cpu'"),
        ("gpublas.zeros((2**40, 2**40))", ValueError, "cannot be the shape"),
        ("gpublas.sum(gpublas.broadcast_to(x, (2**41, 3)), axis=0)", MemoryError, "TiB"),
        ("gpublas.sum(gpublas.broadcast_to(1, (2**25, 2**24)), axis=1)", ValueError, "2\\^48"),
        ("bool(x)", ValueError, "is not one number"),
        ("x.__dlpack__(copy=False)", BufferError, "only as a copy"),
    ],
)
def test_a_mistake_names_its_cause_and_harms_no_array(statement, kind, message):
    x = gpublas.arange(3, dtype=gpublas.int8) + 1
    with pytest.raises(kind, match=message):
        exec(statement, {"x": x, "gpublas": gpublas, "np": np})
    assert x.tolist() == [1, 2, 3]


def test_numpys_arrays_and_numbers_mix_in():
    a, d = np.arange(3.0, dtype="f"), gpublas.arange(3, dtype="f")
    assert_equal(a + d * np.float64(2) - a.tolist()[1], a + a * 2 - 1)
    assert_equal(gpublas.sqrt(gpublas.arange(3)) / 2, np.sqrt(np.arange(3)) / 2)
    assert_equal(copy.deepcopy(d), np.from_dlpack(d))
    assert (f"{d[2]:.1f}", [10, 11][gpublas.argmax(d[:2])], d == None) == ("2.0", 11, False)  # noqa: E711


def test_take_along_axis_takes_its_axis_by_position_as_scipy_gives_it():
    assert gpublas.take_along_axis([[1, 2], [3, 4]], [[1, 0]], 0).tolist() == [[3, 2]]


def test_repr_fetches_only_what_it_prints():
    huge = gpublas.broadcast_to(gpublas.arange(10**4), (10**6, 10**6, 10**4))
    assert repr(huge).startswith("Array([[[   0,    1,    2, ..., 9997, 9998, 9999],\n        [")
    assert repr(huge).endswith("]]], shape=(1000000, 1000000, 10000), dtype=int64)")
    assert repr(huge[0, 0, :2] > 0) == "Array([False,  True], dtype=bool)"
    for a in (np.arange(3000.0).reshape(6, 500), np.ones((2, 0)), np.float32(0.1)):
        assert str(gpublas.asarray(a)) == str(a)


def test_a_loop_of_temporaries_allocates_and_waits_only_in_its_first_round(monkeypatch):
    def step(x):
        return x + (gpublas.ones((50, 50)) @ x) / gpublas.vecdot(x, x) * 0 + gpublas.max(x) * 0

    x, blocking = step(step(gpublas.ones(50))), []
    monkeypatch.setattr(gpublas._pool.Pool, "watch", lambda _: None)
    monkeypatch.setattr(gpublas._pool.SizeClass, "trim", lambda _: False)
    x = step(x)
    with monkeypatch.context() as patch:
        patch.setattr(type(x._connection), "_call_now", lambda *given: blocking.append(given))
        for _ in range(300):
            x = step(x)
    assert not blocking and float(gpublas.sum(x)) == 50


def test_spare_memory_goes_back_while_the_program_is_idle_or_busy_with_other_sizes():
    def is_back():
        return float(small + 1) == 2 and gpublas.info()["used_bytes"] < before + 2**20

    gc.collect()
    wait_for(lambda: gpublas.info()["used_bytes"] < 2**22)
    small, before = gpublas.ones(()), gpublas.info()["used_bytes"]
    arrays = [gpublas.zeros(n) for n in [40_000] * 30 + [10**6] * 2]
    assert gpublas.info()["used_bytes"] > before + 2e7
    del arrays
    wait_for(is_back)


@pytest.mark.parametrize("size", [7, 300_007])
def test_memory_from_a_collected_cycle_can_be_used_again(size):
    cycle = [gpublas.ones(size) for _ in range(64 if size == 7 else 1)]
    cycle.append(cycle)
    del cycle
    gc.collect()
    assert [float(gpublas.sum(gpublas.full(size, 2.0))) for _ in range(3)] == [2 * size] * 3


@pytest.mark.parametrize("is_opened", [False, True])
def test_a_finaliser_in_a_cycle_still_has_its_array(is_opened):
    seen = []

    class Model:
        def __init__(self, weights):
            self.weights, self.cycle = weights, self

        def __del__(self):
            others = [gpublas.full(11, 9.0) for _ in range(70)]
            seen.extend([self.weights.tolist(), others[0].tolist()])

    def weights():
        if not is_opened:
            return gpublas.ones(11)
        gpublas.publish("weights", gpublas.ones(11))
        opened = gpublas.open("weights")
        gpublas.remove("weights")
        return opened

    Model(weights())
    gc.collect()
    assert seen == [[1.0] * 11, [9.0] * 11]


def test_threads_share_the_pool_and_the_queue():
    def count(start):
        x = gpublas.full(100, start)
        for _ in range(200):
            x = gpublas.flip(x + 3) - 2
        return set(x.tolist())

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(8))) == [{200 + start} for start in range(8)]


def test_any_array_can_be_published_and_is_then_read_only():
    rng = np.random.default_rng(3)
    for letter in "?bHLfD":
        for shape in [(), (5,), (2, 0), (3, 2), (2, 3, 4), (2, 0, 1)]:
            a = np.asarray(rng.integers(99, size=shape).astype(letter))
            gpublas.publish("any", gpublas.flip(np.flip(a)) if rng.integers(2) else a)
            assert_equal(opened := gpublas.open("any"), a)
    for statement in ("x[...] = 0", "x += 1", "x[[0]] = 1", "x.T[x.T == 0] = 1"):
        with pytest.raises(gpublas.ArgumentError, match="read-only"):
            exec(statement, {"x": opened})
    gpublas.publish("labels", np.arange(3, dtype="h"))
    assert "/labels\t3\ti16" in run_cli("ls").stdout
    assert "holds i16" in run_cli("get", "labels", code=1).stderr
    assert "an array with 3 axes" in run_cli("get", "any", code=1).stderr


def test_a_seed_gives_the_same_random_arrays_with_the_right_distributions():
    def draw(seed):
        rng = gpublas.random.default_rng(seed)
        return [
            rng.normal(3, 2, (200, 100)),
            rng.standard_normal(20_000, "f"),
            rng.uniform(-1, 3, 20_000),
            rng.integers(-2, 3, 20_000, "b"),
            rng.permutation(np.arange(50)),
        ]

    first = [np.asarray(x) for x in draw(1)]
    for x, same, other in zip(first, draw(1), draw(2), strict=True):
        assert_equal(same, x)
        assert (x != np.asarray(other)).any()
    moments = [(x.mean(), x.var()) for x in first[:4]]
    np.testing.assert_allclose(moments, [(3, 4), (0, 1), (1, 4 / 3), (0, 2)], 0.04, 0.04)
    assert abs(np.corrcoef(first[0].ravel(), first[1])[0, 1]) < 0.04
    assert set(first[3]) == {-2, -1, 0, 1, 2} and sorted(first[4]) == list(range(50))


def test_the_report_shows_a_call_that_went_through_the_host():
    script = "import gpublas as xp; print(xp.linalg.det(xp.full((2, 2), xp.nan)))"
    done = python("-m", "gpublas", "--report", "-c", script)
    assert done.stdout == "nan\n" and "gpublas.linalg" in done.stderr and "a NaN" in done.stderr
