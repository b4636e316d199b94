"""gpublas.linalg against numpy.linalg."""

import inspect

import numpy as np
import pytest
from drop_in import with_programs
from package import assert_close, gpublas, marks, maybe_resident, random

pytestmark = marks
SHAPES = [
    (1, 1),
    (7, 7),
    (9, 4),
    (4, 9),
    (1, 5),
    (5, 1),
    (3, 6, 6),
    (2, 1, 5, 3),
    (0, 0),
    (0, 3, 3),
    (3, 0),
]


def adjoint(a):
    return np.swapaxes(a, -1, -2).conj()


def cases(square=False):
    rng = np.random.default_rng(1)
    for dtype in "fdFD":
        for shape in SHAPES:
            if shape[-1] == shape[-2] or not square:
                yield rng, random(rng, *shape, dtype=dtype) + 6 * np.eye(*shape[-2:], dtype=dtype)


def both(rng, name, *arrays, **options):
    """Gives our results on the host, and NumPy's. It checks where ours were, and that the input
    stays."""
    given = [maybe_resident(rng, a) for a in arrays]
    results = [
        getattr(gpublas.linalg, name)(*given, **options),
        getattr(np.linalg, name)(*arrays, **options),
    ]
    ours, theirs = (list(x) if isinstance(x, tuple) else [x] for x in results)
    assert (
        getattr(results[0], "_fields", 0) == getattr(results[1], "_fields", 0)
        or np.__version__ < "2"
    )
    is_resident = any(isinstance(x, gpublas.Array) for x in given)
    assert type(ours[0]) is (gpublas.Array if is_resident else type(theirs[0]))
    if is_resident and name in ("eig", "eigvals"):  # The array API wants these complex.
        theirs = [x.astype(np.promote_types(x.dtype, "F")) for x in theirs]
    for before, after in zip(arrays, given, strict=True):
        np.testing.assert_array_equal(after, before)
    assert [(np.shape(x), x.dtype) for x in map(np.asarray, ours)] == [
        (np.shape(x), np.asarray(x).dtype) for x in theirs
    ]
    return [np.asarray(x) for x in ours], theirs


def assert_same(rng, name, *arrays, **options):
    for ours, theirs in zip(*both(rng, name, *arrays, **options), strict=True):
        assert_close(ours, theirs, slack=10)


def test_results_that_are_unique():
    for rng, a in cases(square=True):
        assert_same(rng, "inv", a)
        assert_same(rng, "solve", a, random(rng, *a.shape[:-1], 2, dtype="F"))
        assert_same(rng, "det", a)
        assert_same(rng, "slogdet", a)
        assert_same(
            rng,
            "cholesky",
            a.real.astype(a.dtype) + np.tril(a, -1) / 9 + np.eye(a.shape[-1], dtype=a.dtype) * 6,
        )
        assert_same(rng, "eigvalsh", a, UPLO=rng.choice(["L", "u"]))
        if a.size:
            hermitian = np.tril(a, -1) + np.triu(a.real) + 9 * np.triu(np.ones_like(a), 1)
            assert_same(rng, "pinv", hermitian, hermitian=True)
            assert_same(rng, "svd", hermitian, hermitian=True, compute_uv=False)
    for rng, a in cases():
        if a.size:
            assert_same(rng, "pinv", a, rcond=rng.choice([1e-15, 0.8]))
            assert_same(rng, "svd", a, compute_uv=False)
            assert_same(rng, "matrix_rank", a, tol=rng.choice([None, 6.0]))
            assert_same(rng, "qr", a, mode=rng.choice(["reduced", "complete", "r", "raw"]))
        if a.ndim == 2:
            assert_same(
                rng,
                "lstsq",
                a,
                random(rng, *[(len(a),), (len(a), 3)][rng.integers(2)], dtype="f"),
                rcond=None,
            )


def test_decompositions_reproduce_their_matrix():
    for rng, a in cases(square=True):
        (w, v), _ = both(rng, "eigh", a + adjoint(a))
        assert_close(v * w[..., None, :] @ adjoint(v), a + adjoint(a))
        (w, v), (wanted, _) = both(rng, "eig", a)
        assert_close(a @ v, v * w[..., None, :])
        assert_close(np.sort(abs(both(rng, "eigvals", a)[0][0])), np.sort(abs(wanted)))
    for rng, a in cases():
        if a.size:
            (u, s, vt), _ = both(rng, "svd", a, full_matrices=bool(rng.integers(2)))
            k = s.shape[-1]
            assert_close(u[..., :k] * s[..., None, :] @ vt[..., :k, :], a)


def test_the_forms_that_numpy_2_added():
    rng = np.random.default_rng(2)
    a, x = random(rng, 3, 5, 5, dtype="D"), random(rng, 5)
    assert_close(gpublas.linalg.solve(a, x), np.linalg.solve(a, x[None, :, None])[..., 0])
    assert_close(gpublas.linalg.solve(a, a[0, :, :3]), np.linalg.solve(a, a[:1, :, :3]))
    definite = a @ adjoint(a)
    assert_close(
        gpublas.linalg.cholesky(np.triu(definite), upper=True),
        adjoint(np.linalg.cholesky(definite)),
        99,
    )
    assert_close(gpublas.linalg.svdvals(a), np.linalg.svd(a, compute_uv=False))
    assert_close(
        gpublas.linalg.pinv(a, rtol=[0, 0.3, 0.6]), np.linalg.pinv(a, np.array([0, 0.3, 0.6])), 99
    )
    assert gpublas.linalg.matrix_rank(np.diag([1, 0.4, 1e-20]), rtol=0.5) == 1
    assert gpublas.linalg.matrix_rank([0, 3]) == 1
    assert_close(gpublas.linalg.inv([[2, 0], [0, 4]]), np.diag([0.5, 0.25]))


@with_programs
@pytest.mark.skipif(np.__version__ < "2.1", reason="the signatures are those of NumPy 2")
def test_the_signatures_are_numpys():
    for name in set(gpublas.linalg.__all__) & set(np.linalg.__all__) - {"LinAlgError"}:
        ours, theirs = (
            inspect.signature(getattr(x, name)).parameters.values()
            for x in (gpublas.linalg, np.linalg)
        )
        assert [(x.name, x.kind) for x in ours] == [(x.name, x.kind) for x in theirs]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("solve", [np.ones((2, 2)), np.ones(2)], "Singular matrix"),
        ("solve", [np.eye(2), np.ones(3)], "must have 2 rows"),
        ("inv", [np.zeros((3, 2, 2))], "Singular matrix"),
        ("lu_factor", [np.ones((2, 2))], "Singular matrix"),
        ("cholesky", [-np.eye(2)], "not positive definite"),
        ("eigh", [np.ones((2, 3))], "must be square"),
        ("svd", [np.ones(3)], "at least two-dimensional"),
        ("lstsq", [np.ones((2, 2, 2)), np.ones(2)], "must be two-dimensional"),
    ],
)
def test_a_failure_is_numpys_error_and_ours(name, arguments, message):
    with pytest.raises(np.linalg.LinAlgError, match=message) as caught:
        getattr(gpublas.linalg, name)(*arguments)
    assert isinstance(caught.value, gpublas.Error)


def test_singular_huge_and_nan_matrices_give_what_numpy_gives():
    rng, with_nan = np.random.default_rng(3), np.array([[1, np.nan], [2, 3]])
    for _ in range(6):
        assert_same(rng, "slogdet", np.ones((3, 3)))
        assert_same(rng, "solve", with_nan, np.eye(2))
        assert_same(rng, "solve", np.eye(2) * 1e-200, np.full(2, 1e200))
        assert_same(rng, "lstsq", np.ones((4, 2)), np.ones(4), rcond=1e-9)
        with pytest.raises(np.linalg.LinAlgError, match="NaNs"):
            gpublas.linalg.eig(maybe_resident(rng, with_nan))
    with pytest.raises(TypeError, match="float16 is unsupported"):
        gpublas.linalg.inv(np.eye(2, dtype=np.float16))


@pytest.mark.parametrize("dtype", "fdFD")
def test_factors_stay_for_many_solves(dtype):
    rng = np.random.default_rng(4)
    a = random(rng, 300, 300, dtype=dtype) + 99 * np.eye(300, dtype=dtype)
    definite = a + adjoint(a)
    lu = gpublas.linalg.lu_factor(maybe_resident(rng, a))
    lower = gpublas.linalg.cho_factor(maybe_resident(rng, np.tril(definite)))
    upper = gpublas.linalg.cho_factor(np.triu(definite), upper=True)
    for shape, kind in [((300,), dtype), ((300, 3), dtype), ((300,), dtype.upper())] * 2:
        b = random(rng, *shape, dtype=kind)
        given = maybe_resident(rng, b)
        for matrix, x in [
            (a, lu.solve(given)),
            (a.T, lu.solve(given, "T")),
            (adjoint(a), lu.solve(given, "H")),
            (definite, lower.solve(given)),
            (definite, upper.solve(given)),
        ]:
            assert type(x) is type(given)
            assert_close(matrix @ np.asarray(x), b)
