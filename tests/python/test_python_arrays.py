"""The package's products, resident and shared arrays, and names."""

import gc
import pickle

import numpy as np
import pytest
from conftest import BACKEND, run_cli, wait_for
from drop_in import with_programs
from package import assert_close, gpublas, marks, maybe_resident, random, rearranged

pytestmark = marks


def test_matmul_follows_numpy_in_any_shape_order_type_and_memory():
    rng = np.random.default_rng(1)
    stacks = [
        ((), ()),
        ((), ()),
        ((3,), ()),
        ((), (2,)),
        ((2, 3), (2, 3)),
        ((2, 1), (3,)),
        ((0,), ()),
    ]
    for _ in range(400):
        m, k, n = rng.choice([0, 1, 2, 5, 33], 3, p=[0.05, 0.2, 0.25, 0.25, 0.25])
        first, second = stacks[rng.integers(len(stacks))]
        a = random(
            rng, *((k,) if rng.random() < 0.15 else (*first, m, k)), dtype=rng.choice([*"fdFD"])
        )
        b = random(
            rng, *((k,) if rng.random() < 0.15 else (*second, k, n)), dtype=rng.choice([*"fdFD"])
        )
        wanted, given = a @ b, [maybe_resident(rng, x) for x in (a, b)]
        out = (
            maybe_resident(rng, np.full_like(wanted, np.nan))
            if wanted.ndim and rng.random() < 0.4
            else None
        )
        got = gpublas.matmul(*given, out=out)
        is_resident = any(isinstance(x, gpublas.Array) for x in given)
        assert (
            got is out
            if out is not None
            else type(got) is (gpublas.Array if is_resident else type(wanted))
        )
        assert_close(np.asarray(got).astype(wanted.dtype) if out is not None else got, wanted)
        for before, after in zip((a, b), given, strict=True):
            np.testing.assert_array_equal(after, before)


def test_a_large_product_may_overwrite_its_own_operand():
    a = random(np.random.default_rng(2), 300, 300)
    wanted, d = a @ a.T, gpublas.asarray(a)
    assert_close(gpublas.matmul(d, d.T, out=d), wanted)
    assert_close(gpublas.matmul(a, a.T, out=a), wanted)


def test_operands_in_either_order_are_not_copied(monkeypatch):
    from gpublas import _products

    a, b, c = np.ones((9, 9))[:4, :3], np.ones((5, 3)).T, np.empty((4, 5), order="F")
    seen = {}
    monkeypatch.setattr(_products, "call", lambda *_, **given: seen.update(given))
    gpublas.matmul(a, b, out=c)
    assert all(np.shares_memory(seen[name], x) for name, x in zip("abc", (a, b, c), strict=True))


@pytest.mark.parametrize(
    ("a", "b", "out", "kind", "message"),
    [
        (np.ones((2, 3)), np.ones((2, 3)), None, ValueError, "3 columns against 2 rows"),
        (np.ones((2, 1, 1)), np.ones((3, 1, 1)), None, ValueError, "stacks do not match"),
        (1.0, np.ones(2), None, ValueError, "a scalar"),
        ([[1]], [[1]], None, TypeError, "not in int64"),
        (np.ma.ones((1, 1)), np.ones((1, 1)), None, TypeError, "mask"),
        ([[1.0]], [[1.0]], np.ones(1), ValueError, r"out has the shape \(1,\)"),
        ([[1j]], [[1.0]], np.ones((1, 1)), TypeError, "cannot hold"),
        ([[1.0]], [[1.0]], np.broadcast_to(1.0, (1, 1)), ValueError, "read-only"),
    ],
)
def test_a_bad_product_names_its_fault(a, b, out, kind, message):
    with pytest.raises(kind, match=message) as caught:
        gpublas.matmul(a, b, out=out)
    assert isinstance(caught.value, gpublas.Error)


def test_views_of_a_resident_array_are_numpys():
    rng = np.random.default_rng(3)
    a = random(rng, 4, 5, 6, dtype="F")
    d = gpublas.asarray(rearranged(rng, a))
    for key in [
        1,
        -1,
        (..., 2),
        (slice(1, 9, 2), None, 0),
        (1, 2, 3),
        slice(3, 1),
        (None, ...),
        np.int64(2),
    ]:
        assert_close(d[key], a[key])
        assert_close(d.T[key].copy(), a.T[key])
    assert_close(d.mT.astype("D"), a.swapaxes(1, 2).astype("D"))
    assert_close(pickle.loads(pickle.dumps(d)), a)
    assert (len(d), d.nbytes, complex(d[0, 0, 0])) == (4, a.nbytes, a[0, 0, 0])
    assert gpublas.asarray(d) is d and gpublas.asarray([1, 2]).dtype == np.int64
    for key in [4, (0, 0, 0, 0), 0.5, (..., ...), [4], [0.5], [True], ([0, 1], [0, 1, 2])]:
        with pytest.raises(IndexError):
            d[key]
    with pytest.raises(gpublas.DTypeError, match="imaginary"):
        d.astype(float)


def test_the_operator_keeps_a_resident_operand_on_the_gpu():
    rng = np.random.default_rng(4)
    a, x = random(rng, 4, 3, dtype="D"), random(rng, 3, dtype="D")
    d = gpublas.asarray(a)
    for got, wanted in [(d @ x, a @ x), (x @ d.T, x @ a.T), (d.T @ d, a.T @ a)]:
        assert isinstance(got, gpublas.Array)
        assert_close(got, wanted)
    assert_close(d.rmatvec(d.matvec(x)), a.conj().T @ (a @ x))


@with_programs
def test_scipys_iterative_solvers_take_a_resident_matrix():
    solvers = pytest.importorskip("scipy.sparse.linalg")
    rng = np.random.default_rng(5)
    a, x = random(rng, 40, 40) + 20 * np.eye(40), random(rng, 40)
    for solver in (solvers.gmres, solvers.lsqr):
        np.testing.assert_allclose(solver(gpublas.asarray(a), a @ x, atol=0)[0], x, atol=1e-3)


@pytest.mark.parametrize("method", ["direct", "eight"])
def test_qgemm(method):
    rng = np.random.default_rng(6)
    for dtype in "fd" * 8:
        a, b = random(rng, 5, 3, 4, dtype=dtype), random(rng, 3, 6, 4, dtype=dtype)
        # A quaternion is a pair of complex numbers, z + w j.
        (z, w), (u, v) = ((x[..., 0] + 1j * x[..., 1], x[..., 2] + 1j * x[..., 3]) for x in (a, b))
        first, second = z @ u - w @ v.conj(), z @ v + w @ u.conj()
        wanted = np.stack([first.real, first.imag, second.real, second.imag], axis=-1)
        got = gpublas.qgemm(maybe_resident(rng, a), maybe_resident(rng, b), method=method)
        assert_close(got, wanted.astype(dtype))


def test_memory_is_freed_with_the_last_view_and_a_quota_is_an_error():
    gc.collect()
    before = gpublas.info()
    assert before["backend"] == BACKEND and before["dgemm_flops_per_s"] > 0
    views = gpublas.asarray(np.ones((500, 500)))[3], gpublas.shared_empty((500, 500))[3]
    during = gpublas.info()
    assert during["used_bytes"] - before["used_bytes"] >= 2e6
    assert_close(views[0], np.ones(500))
    del views
    wait_for(lambda: gpublas.info()["used_bytes"] <= before["used_bytes"])
    wait_for(lambda: gpublas.info()["pinned_used_bytes"] <= during["pinned_used_bytes"] - 2e6)
    with pytest.raises(gpublas.OutOfMemoryError, match="TiB"):
        gpublas.asarray(np.broadcast_to(1.0, (1 << 20, 1 << 20)))


def test_a_shared_array_is_an_ndarray_that_the_daemon_reaches_directly(monkeypatch):
    from gpublas import _products

    s, c = gpublas.shared_empty((300, 200), order="F"), gpublas.shared_empty((200, 200))
    assert type(s) is np.ndarray and s.flags.f_contiguous and s.flags.writeable
    s[...] = random(np.random.default_rng(7), 300, 200)
    assert_close(gpublas.matmul(s.T, s, out=c), s.T @ s)
    used = []
    monkeypatch.setattr(_products, "call", lambda connection, *_, **__: used.append(connection))
    gpublas.matmul(s[:2], np.ones(200))
    assert used == [gpublas.asarray(1.0)._connection]


def test_named_matrices_are_shared_with_the_command_line(daemon, tmp_path):
    rng = np.random.default_rng(8)
    for a in (random(rng, 4, 3), random(rng, 3, 4, dtype="F").T, random(rng, 5, dtype="f")):
        d = gpublas.asarray(a)
        gpublas.publish("weights", d)
        gpublas.matmul(np.zeros((len(a), len(a)), a.dtype), a, out=d)
        assert_close(gpublas.open("weights"), a)
        run_cli("get", "weights", "-o", tmp_path / "a.npy")
        assert_close(np.load(tmp_path / "a.npy"), a)
    with pytest.raises(gpublas.Error, match="read-only"):
        gpublas.matmul(np.eye(5, dtype="f"), a, out=gpublas.open("weights"))
    np.save(tmp_path / "q.npy", quaternions := random(rng, 2, 3, 4))
    run_cli("put", "q", tmp_path / "q.npy", "--quaternions")
    assert_close(gpublas.open("q"), quaternions)
    gpublas.remove("weights")
    with pytest.raises(gpublas.NotFoundError, match="weights"):
        gpublas.open("weights")
    for name in ("a b", "q\0x", "é"):
        with pytest.raises(gpublas.ArgumentError, match="name"):
            gpublas.publish(name, a)
