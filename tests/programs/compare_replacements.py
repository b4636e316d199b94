"""Calls numpy.linalg and scipy.linalg in many ways, and saves all that a program could see of each
call. With a second file, it compares instead."""

import inspect
import pickle
import re
import sys
import warnings

import numpy as np

try:
    from scipy import linalg as sl
except ImportError:
    sl = None

IN_NUMPY = """
solve(a,b) solve(a,b[:,0]) inv(a) det(a) det(a*1e30) slogdet(a) cholesky(p) eigh(a) eigh(a,'U')
eigvalsh(a) eig(p) eigvals(p) svd(t) svd(t.T,False) svd(t,compute_uv=False) lstsq(t,b,None) pinv(t)
lstsq(t.T,b[:6,0],None) qr(t) qr(t,'complete') qr(t.T,'r') qr(t,'raw') matrix_rank(t)
solve(singular,b) inv(with_nan) cholesky(-p) solve(a,b[1:]) inv(a.view(np.matrix)) inv(a[None])
lstsq(ones,b,-1)
"""
IN_SCIPY = """
solve(a,b) solve(p,b[:,0],assume_a='pos') solve(a,b,assume_a='sym') solve(a,b,transposed=False)
solve(a,b,overwrite_a=True,overwrite_b=True) solve(nearly_singular,b) solve(singular,b)
solve(a,b,wrong=1) inv(a) inv(a,overwrite_a=True) inv(nearly_singular) det(a) lu(t)
lu(t.T,permute_l=True) lu_factor(a) lu_factor(singular) lu_solve(L.lu_factor(a),b,trans=2)
cholesky(p) cholesky(p,lower=True) cholesky(-p) cho_solve(L.cho_factor(p),b)
cholesky(with_nan,lower=True) solve_triangular(a,b,'T',True) solve_triangular(singular,b) qr(t)
qr(t,mode='economic') qr(t,mode='r') qr(t,pivoting=True) lstsq(t,b) lstsq(t,b[:,0]) lstsq(t.T,b[:6])
eigh(a) eigvalsh(a) eigh(p,subset_by_index=[0,1]) eig(p) eigvals(p) svd(t) svd(t,False) svdvals(t)
pinv(t) expm(a/2) expm(a/99) expm(np.triu(a)) expm(a*1e3) solve(a.tolist(),b)
cho_factor(p) cho_factor(p,True) expm(np.stack([[a/2,np.triu(a)]])) expm(np.stack([t,t]))
"""


def arrays(dtype, order):
    rng = np.random.default_rng(1)
    values = rng.standard_normal((7, 7)) + (
        1j * rng.standard_normal((7, 7)) if dtype in "FD" else 0
    )
    a = values + 5 * np.eye(7)
    given = {
        "a": a,
        "b": values[:, 2:5],
        "t": a[:, :6],
        "p": a @ a.conj().T,
        "ones": np.ones((7, 3)),
    }
    given |= {
        "singular": a * (np.arange(7) != 3),
        "nearly_singular": a * 1e-20 ** (np.arange(7) == 3),
    }
    given["with_nan"] = np.where(np.eye(7, k=6), np.nan, given["p"])
    return {name: np.array(x, dtype, order=order) for name, x in given.items()}


def describe(x, inputs):
    if isinstance(x, tuple):
        return [type(x).__name__, *(describe(each, inputs) for each in x)]
    order = np.ndim(x) == 2 and x.strides[0] < x.strides[1]
    is_in_place = any(np.shares_memory(x, each) for each in inputs)
    return [
        type(x).__name__,
        np.asarray(x).dtype.char,
        order,
        is_in_place,
        np.sort(np.abs(np.array(x, ndmin=1))),
    ]


def observe(module, text, dtype, order):
    given = arrays(dtype, order)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        # An offloaded product raises no floating-point flags.
        warnings.filterwarnings("ignore", ".* encountered in matmul")
        try:
            result = describe(eval("L." + text, {"L": module, "np": np}, given), given.values())
        except (ValueError, TypeError, np.linalg.LinAlgError) as error:
            result = repr(error)
    return [
        result,
        [(each.category.__name__, str(each.message)[:25], each.filename) for each in caught],
        list(given.values()),
    ]


def assert_alike(got, wanted, key):
    if isinstance(wanted, list):
        assert len(got) == len(wanted), (key, got, wanted)
        for pair in zip(got, wanted, strict=True):
            assert_alike(*pair, key)
    elif isinstance(wanted, np.ndarray):
        tolerance = 1e-3 if key[2] in "fF" else 1e-10
        scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        assert got.shape == wanted.shape, (key, got, wanted)
        np.testing.assert_allclose(got, wanted, 0, tolerance * scale, err_msg=str(key))
    else:
        assert got == wanted, (key, got, wanted)


seen = {}
for module, calls in [(np.linalg, IN_NUMPY), *[(sl, IN_SCIPY)] * bool(sl)]:
    for text in calls.split():
        function = getattr(module, text.partition("(")[0])
        assert pickle.loads(pickle.dumps(function)) is function
        seen[module.__name__, text] = (
            re.sub("0x[0-9a-f]+", "", str(inspect.signature(function))),
            function.__doc__,
            pickle.dumps(function),
        )
        for dtype, order in zip("fdFDdd", "CCCFFC", strict=True):
            seen[module.__name__, text, dtype, order] = observe(module, text, dtype, order)

if sys.argv[1] == "save":
    with open(sys.argv[2], "wb") as file:
        pickle.dump(seen, file)
else:
    with open(sys.argv[2], "rb") as file:
        for key, wanted in pickle.load(file).items():
            assert_alike(seen[key], wanted, key)
