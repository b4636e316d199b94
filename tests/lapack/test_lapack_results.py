"""Holds every routine of LAPACK to the residual bounds of LAPACK's own tests, on hard matrices."""

import numpy as np
from lapack import ANY_RANK, REGULAR, adjoint, norm, only_triangle, take_triangle, triangle, wide


def indices(length):
    return np.full(length, -1, np.int64)


def assert_lu(t, a, lu, ipiv):
    size, permuted = len(ipiv), a.copy()
    for row, other in enumerate(ipiv - 1):
        assert row <= other < len(a)
        permuted[[row, other]] = permuted[[other, row]]
    lower = np.tril(wide(lu), -1)[:, :size] + np.eye(len(a), size)
    t.small(lower @ np.triu(wide(lu))[:size] - permuted, norm(a), a.shape[1])


def test_getrf(t):
    for kind in t.kinds(ANY_RANK):
        m, n = t.size(), t.size()
        a = t.matrix(kind, m, n)
        lu, ipiv = a.copy(), indices(min(m, n))
        info = t.gpublas("getrf", m=m, n=n, a=lu, ipiv=ipiv)
        assert_lu(t, a, lu, ipiv)
        assert info == next(iter(np.flatnonzero(lu.diagonal() == 0) + 1), 0)


def test_gesv(t):
    for kind in t.kinds(REGULAR):
        n = t.size()
        a = t.matrix(kind, n, n)
        b = t.right_hand_sides(a)
        lu, ipiv, x = a.copy(), indices(n), b.copy()
        assert t.gpublas("gesv", n=n, nrhs=b.shape[1], a=lu, ipiv=ipiv, b=x) == 0
        assert_lu(t, a, lu, ipiv)
        t.solves(a, x, b)


def test_getrs_and_getri(t):
    for kind in t.kinds(REGULAR * 2):
        n, trans, (factor, use) = t.size(), t.pick("n", "t", "c"), t.sides()
        a = t.matrix(kind, n, n)
        b = t.right_hand_sides(a)
        lu, ipiv, x = a.copy(), indices(n), b.copy()
        assert factor("getrf", m=n, n=n, a=lu, ipiv=ipiv) == 0
        assert use("getrs", trans=trans, n=n, nrhs=b.shape[1], a=lu, ipiv=ipiv, b=x) == 0
        t.solves({"n": a, "t": a.T, "c": adjoint(a)}[trans], x, b)
        assert use("getri", n=n, a=lu, ipiv=ipiv) == 0
        t.inverts(a, lu)


def test_gecon_and_pocon(t):
    """An estimate of the inverse's norm is never too high, and is the norm itself in most cases."""
    ratios = []
    for kind in t.kinds(REGULAR * 2):
        n, which, uplo = t.size() + 1, t.pick("1", "o", "i", "definite"), t.pick("lower", "upper")
        factor, use = ("potrf", "pocon") if which == "definite" else ("getrf", "gecon")
        a = t.matrix(kind, n, n, "definite" if which == "definite" else "general")
        stored, rcond = (
            only_triangle(a, uplo) if use == "pocon" else a.copy(),
            t.output(1, real=True),
        )
        given = {"m": n, "n": n, "uplo": uplo, "a": stored, "norm": which}
        assert t.sides()[0](factor, ipiv=indices(n), **given) == 0
        a = a.T if which == "i" else a
        assert t.gpublas(use, anorm=float(norm(a)), rcond=rcond, **given) == 0
        ratios.append(rcond[0] * norm(np.linalg.inv((wide(a) / norm(a)).astype(complex))))
    assert min(ratios) > 0.99 and max(ratios) < 3 and np.median(ratios) < 1.3


def test_the_reciprocal_condition_of_a_singular_matrix_is_0_and_of_an_empty_one_1(t):
    for name in ("gecon", "pocon"):
        for diagonal, anorm, wanted in [([1, 0, 2], 2, 0), ([1, 1], 0, 0), ([], 0, 1), ([1], 1, 1)]:
            a, rcond = np.diag(diagonal).astype(t.type), t.output(1, real=True)
            given = {"norm": "1", "uplo": "lower", "n": len(a), "anorm": anorm}
            assert t.gpublas(name, a=a, rcond=rcond, **given) == 0
            assert rcond[0] == wanted


def assert_cholesky(t, a, stored, uplo):
    factor = take_triangle(stored, uplo)
    lower = factor if uplo == "lower" else adjoint(factor)
    t.small(lower @ adjoint(lower) - a, norm(a), len(a))
    assert (lower.diagonal().real > 0).all() and (lower.diagonal().imag == 0).all()


def hermitian_input(a, uplo):
    """LAPACK does not read the imaginary parts of the diagonal."""
    stored = only_triangle(a, uplo)
    if np.iscomplexobj(a):
        np.einsum("ii->i", stored).imag = 7
    return stored


def test_posv(t):
    for kind in t.kinds(REGULAR):
        n, uplo = t.size(), t.pick("lower", "upper")
        a = t.matrix(kind, n, n, "definite")
        b = t.right_hand_sides(a)
        factor, x = hermitian_input(a, uplo), b.copy()
        assert t.gpublas("posv", uplo=uplo, n=n, nrhs=b.shape[1], a=factor, b=x) == 0
        assert_cholesky(t, a, factor, uplo)
        t.solves(a, x, b)


def test_potrf_potrs_and_potri(t):
    for kind in t.kinds(REGULAR * 2):
        n, uplo, (factor, use) = t.size(), t.pick("lower", "upper"), t.sides()
        a = t.matrix(kind, n, n, "definite")
        b = t.right_hand_sides(a)
        stored, x = only_triangle(a, uplo), b.copy()
        assert factor("potrf", uplo=uplo, n=n, a=stored) == 0
        assert_cholesky(t, a, stored, uplo)
        assert use("potrs", uplo=uplo, n=n, nrhs=b.shape[1], a=stored, b=x) == 0
        t.solves(a, x, b)
        assert use("potri", uplo=uplo, n=n, a=stored) == 0
        half = take_triangle(stored, uplo)
        t.inverts(a, half + adjoint(triangle(half, uplo, 1)))


def test_potrf_gives_the_leading_factor_of_an_indefinite_matrix(t):
    for kind in t.kinds(REGULAR):
        n, uplo = t.size() + 1, t.pick("lower", "upper")
        a, size = t.matrix(kind, n, n, "definite"), int(t.rng.integers(n))
        a[size, size] *= t.pick(0, -1)
        stored = only_triangle(a, uplo)
        assert t.gpublas("potrf", uplo=uplo, n=n, a=stored) == size + 1
        assert_cholesky(t, a[:size, :size], stored[:size, :size], uplo)


def test_potrf_may_stop_anywhere_in_a_matrix_that_is_singular_by_rounding(t):
    for kind in t.kinds(("low rank", "very graded", "ones", "zero")):
        n, uplo = t.size(), t.pick("lower", "upper")
        a = t.matrix(kind, n, n, "definite")
        stored = only_triangle(a, uplo)
        size = (t.gpublas("potrf", uplo=uplo, n=n, a=stored) or n + 1) - 1
        assert_cholesky(t, a[:size, :size], stored[:size, :size], uplo)


def test_sytrf_and_sytrs(t):
    for kind in t.kinds((*REGULAR, "hollow") * 2):
        n, uplo, (factor, use) = t.size(), t.pick("lower", "upper"), t.sides()
        a = t.matrix(kind, n, n, "symmetric")
        if kind == "hollow" and n > 1:  # the first block must then have two rows
            np.fill_diagonal(a, 0)
        b = t.right_hand_sides(a)
        stored, ipiv, x = only_triangle(a, uplo), indices(n), b.copy()
        assert factor("sytrf", uplo=uplo, n=n, a=stored, ipiv=ipiv) == 0
        take_triangle(stored, uplo)
        assert use("sytrs", uplo=uplo, n=n, nrhs=b.shape[1], a=stored, ipiv=ipiv, b=x) == 0
        t.solves(a, x, b)


def test_trtri(t):
    for kind in t.kinds(REGULAR):
        n, uplo, diag = t.size(), t.pick("lower", "upper"), t.pick("unit", "nonunit")
        r = np.linalg.qr(t.matrix(kind, n, n))[1] if n else t.output(0, 0)
        offset = int(diag == "unit")
        if offset:
            r = (wide(r) / r.diagonal()[:, None]).astype(t.type)
            np.fill_diagonal(r, 1)
        a = r if uplo == "upper" else r.T
        stored = only_triangle(a, uplo, offset)
        assert t.gpublas("trtri", uplo=uplo, diag=diag, n=n, a=stored) == 0
        t.inverts(a, take_triangle(stored, uplo, offset) + offset * np.eye(n))


def test_geqrf_orgqr_and_ormqr(t):
    for kind in t.kinds(ANY_RANK):
        m, n, (factor, use) = t.size(), t.size(), t.sides()
        a, k = t.matrix(kind, m, n), min(m, n)
        stored, tau = a.copy(), t.output(k)
        assert factor("geqrf", m=m, n=n, a=stored, tau=tau) == 0
        reflectors = only_triangle(stored[:, :k], "lower", 1)
        q = np.hstack([reflectors, t.output(m, m - k)])
        assert use("orgqr", m=m, n=m, k=k, a=q, tau=tau) == 0
        t.orthonormal(q)
        t.small(adjoint(wide(q)) @ a - np.triu(stored), norm(a), m)

        thin = q[:, : t.rng.integers(k, m + 1)].copy()
        thin[:, :k] = reflectors
        assert t.gpublas("orgqr", m=m, n=thin.shape[1], k=k, a=thin, tau=tau) == 0
        t.small(thin - q[:, : thin.shape[1]], 1, m)

        side, trans = t.pick("left", "right"), t.pick("n", t.adjoint_word)
        c = t.matrix(t.pick(*REGULAR), *((m, t.size()) if side == "left" else (t.size(), m)))
        product, turned = c.copy(), wide(q if trans == "n" else adjoint(q))
        sizes = {"m": c.shape[0], "n": c.shape[1], "k": k}
        assert use("ormqr", side=side, trans=trans, **sizes, a=reflectors, tau=tau, c=product) == 0
        t.small(product - (turned @ c if side == "left" else c @ turned), norm(c), m)


def least_squares_input(t, a):
    b = t.right_hand_sides(a)
    return b, np.vstack([b, t.output(max(a.shape) - len(a), b.shape[1])])


def assert_least_squares(t, a, b, solution):
    """The residual is orthogonal to the columns of `a`."""
    x = wide(solution[: a.shape[1]])
    residual = wide(a) @ x - b
    t.small(adjoint(wide(a)) @ residual, norm(a) * (norm(b) + norm(a) * norm(x)), max(a.shape))
    return x, residual


def assert_residual_rows(t, a, b, solution, residual):
    lengths = [np.sqrt((np.abs(wide(r)) ** 2).sum(0)) for r in (residual, solution[a.shape[1] :])]
    scale = norm(b) + norm(a) * norm(solution[: a.shape[1]])
    t.small((lengths[0] - lengths[1])[None], scale, len(a))


def test_gels(t):
    for kind in t.kinds(REGULAR * 2):
        m, n, trans = t.size(), t.size(), t.pick("n", t.adjoint_word)
        given = t.matrix(kind, m, n)
        a, stored = given if trans == "n" else adjoint(given), given.copy()
        b, solution = least_squares_input(t, a)
        assert t.gpublas("gels", trans=trans, m=m, n=n, nrhs=b.shape[1], a=stored, b=solution) == 0
        if a.size == 0 or b.size == 0:
            assert not solution.any()
            continue
        x, residual = assert_least_squares(t, a, b, solution)
        if len(a) >= a.shape[1]:
            assert_residual_rows(t, a, b, solution, residual)
        else:  # the shortest solution is a combination of the rows
            rows = np.linalg.qr((adjoint(wide(a)) / norm(a)).astype(complex))[0]
            error = x - rows @ (adjoint(rows) @ x)
            t.small(
                error, norm(x) * np.linalg.cond((wide(a) / norm(a)).astype(complex)), a.shape[1]
            )
        tall, r = (given, np.triu(stored)) if m >= n else (adjoint(given), adjoint(np.tril(stored)))
        gram = adjoint(wide(tall)) @ wide(tall)
        t.small(adjoint(wide(r)) @ wide(r) - gram, norm(tall) * norm(tall.T), max(m, n))


def reference_svd(a):
    """In double precision, on a scaled copy."""
    scale = norm(a) or 1
    u, s, vt = np.linalg.svd((wide(a) / scale).astype(complex), full_matrices=False)
    return u, s * scale, vt


def test_gelsd(t, name="gelsd"):
    for kind in t.kinds(ANY_RANK):
        m, n = t.size() + 1, t.size() + 1
        a, rcond = t.matrix(kind, m, n), 1000 * np.finfo(t.type).eps if kind != "graded" else -1
        b, solution = least_squares_input(t, a)
        s, rank = t.output(min(m, n), real=True), indices(1)
        arrays = {"a": a.copy(), "b": solution, "s": s, "rank": rank}
        assert t.gpublas(name, m=m, n=n, nrhs=b.shape[1], rcond=rcond, **arrays) == 0
        u, wanted, vt = reference_svd(a)
        t.small((s - wanted)[None], wanted[0], max(m, n))
        if name == "gelss":
            right = arrays["a"][: len(s)]
            t.orthonormal(adjoint(right))
            lengths = np.sqrt((np.abs(wide(a) @ adjoint(right)) ** 2).sum(axis=0))
            t.small((lengths - s)[None], wanted[0], max(m, n))
        r = rank[0]
        assert r == (s > rcond * s[0]).sum()
        if kind == "very graded":  # where it is cut off is too sensitive to compare
            continue
        assert r == (wanted > rcond * wanted[0]).sum()
        x, residual = assert_least_squares(t, a, b, solution)
        condition = wanted[0] / wanted[r - 1] if r else 1
        t.small(x - adjoint(vt[:r]) @ (vt[:r] @ x), norm(x) * condition, max(m, n))
        if m > n == r:
            assert_residual_rows(t, a, b, solution, residual)


def test_gelss(t):
    test_gelsd(t, "gelss")


def test_an_rcond_out_of_range_means_what_it_does_in_each_of_lapacks_drivers(t):
    small = np.finfo(t.type).eps
    for name, ranks in {"gelsd": [2, 2, 2], "gelss": [1, 3, 0]}.items():
        for rcond, wanted in zip([-1, 0, 1], ranks, strict=True):
            a, rank = np.diag([1, small * 0.75, small / 4]).astype(t.type), indices(1)
            arrays = {"a": a, "b": a.copy(), "s": t.output(3, real=True), "rank": rank}
            assert t.gpublas(name, m=3, n=3, nrhs=3, rcond=rcond, **arrays) == 0
            assert rank[0] == wanted


def reference_eigenvalues(a):
    scale = norm(a) or 1
    return np.linalg.eigvalsh((wide(a) / scale).astype(complex)) * scale


def assert_eigenpairs(t, a, w, v):
    t.orthonormal(v)
    t.small(wide(a) @ v - wide(v) * w, norm(a), len(a))


def test_syevd(t):
    for kind in t.kinds(ANY_RANK):
        n, uplo, job = t.size(), t.pick("lower", "upper"), t.pick("n", "v", "v")
        a = t.matrix(kind, n, n, "hermitian")
        v, w = hermitian_input(a, uplo), t.output(n, real=True)
        assert t.gpublas("syevd", jobz=job, uplo=uplo, n=n, a=v, w=w) == 0
        t.small((w - reference_eigenvalues(a))[None], norm(a), n)
        if job == "v":
            assert_eigenpairs(t, a, w, v)
        else:
            assert v.tobytes() == hermitian_input(a, uplo).tobytes()


def test_syevdx(t):
    for kind in t.kinds(REGULAR * 2):
        n, uplo, job = t.size() + 1, t.pick("lower", "upper"), t.pick("n", "v", "v")
        a = t.matrix(kind, n, n, "hermitian")
        wanted = reference_eigenvalues(a)
        first, last = sorted(int(i) for i in t.rng.integers(n, size=2))
        bounds, wanted = t.pick(
            ({"range": "a"}, wanted),
            ({"range": "i", "il": first + 1, "iu": last + 1}, wanted[first : last + 1]),
            ({"range": "v", "vl": 0, "vu": np.inf}, wanted[wanted > 0]),
            ({"range": "v", "vl": -np.inf, "vu": 0}, wanted[wanted <= 0]),
        )
        v, w, m = hermitian_input(a, uplo), t.output(n, real=True), indices(1)
        assert t.gpublas("syevdx", jobz=job, uplo=uplo, n=n, a=v, m=m, w=w, **bounds) == 0
        assert m[0] == len(wanted) and not w[m[0] :].any()
        t.small((w[: m[0]] - wanted)[None], norm(a), n)
        if job == "v":
            assert_eigenpairs(t, a, w[: m[0]], v[:, : m[0]])


def test_sygvd(t):
    for kind in t.kinds(ANY_RANK):
        n, uplo, itype = t.size(), t.pick("lower", "upper"), t.pick(1, 2, 3)
        a = t.matrix(kind, n, n, "hermitian")
        b = t.matrix(kind if kind in ("huge", "tiny") and itype == 1 else "plain", n, n, "definite")
        found = {}
        for job in "nv":
            x, factor = hermitian_input(a, uplo), hermitian_input(b, uplo)
            w = found[job] = t.output(n, real=True)
            assert (
                t.gpublas("sygvd", itype=itype, jobz=job, uplo=uplo, n=n, a=x, b=factor, w=w) == 0
            )
            assert_cholesky(t, b, factor, uplo)
        t.small((found["n"] - w)[None], norm(w[None]), n)
        a, b, x = wide(a), wide(b), wide(x)
        residual = a @ x - b @ x * w if itype == 1 else (a @ b if itype == 2 else b @ a) @ x - x * w
        t.small(residual, norm(a) * norm(x) * (1 if itype == 1 else norm(b)), n)
        if itype == 3:
            t.small(x @ adjoint(x) - b, norm(b), n)
        else:
            t.small(adjoint(x) @ b @ x - np.eye(n), norm(b) * norm(x) * norm(x.T), n)


def geev(t, a, job):
    """Gives complex eigenvalues and eigenvectors, for a real matrix too."""
    n = len(a)
    w, wi, v = t.output(n), t.output(n), t.output(n, n) if job == "v" else None
    values = {"w": w} if t.precision in "cz" else {"wr": w, "wi": wi}
    assert t.gpublas("geev", jobvl="n", jobvr=job, n=n, a=a, vr=v, **values) == 0
    if t.precision in "cz":
        return w, v
    if job == "v":
        v = v.astype(complex)
        for j in np.flatnonzero(wi > 0):
            v[:, j] += 1j * v[:, j + 1]
            v[:, j + 1] = v[:, j].conj()
    return w + 1j * wi.astype(float), v


def test_geev(t):
    for kind in t.kinds(ANY_RANK):
        n = t.size()
        a = t.matrix(kind, n, n)
        w, v = geev(t, a, "v")
        t.small(wide(a) @ v - wide(v) * w, norm(a) * norm(v), n)
        t.small((np.linalg.norm(v, axis=0) - 1)[None], 1, n)
        largest = np.abs(v) >= np.abs(v).max(axis=0, initial=0) * 0.999
        assert (largest & (v.imag == 0)).any(axis=0).all()


def test_geev_balances_a_badly_scaled_matrix(t):
    """Without that, the errors would be as large as epsilon times the largest element."""
    a = t.matrix("plain", 30, 30, "hermitian")
    scales = np.exp2(t.rng.integers(-12, 12, len(a))).astype(t.type)
    w = geev(t, a * scales / scales[:, None], "v")[0]
    t.small((np.sort_complex(w) - reference_eigenvalues(a))[None], norm(a), len(a))


def test_geev_without_vectors(t):
    for kind in t.kinds(ANY_RANK):
        n = t.size()
        a = t.matrix(kind, n, n, "hermitian")
        t.small((np.sort_complex(geev(t, a, "n")[0]) - reference_eigenvalues(a))[None], norm(a), n)


def test_gesdd(t):
    for kind in t.kinds(ANY_RANK * 2):
        m, n, job = t.size(), t.size(), t.pick("a", "s", "o", "n")
        a, k = t.matrix(kind, m, n), min(m, n)
        stored, s = a.copy(), t.output(k, real=True)
        u, vt = t.output(m, m if job == "a" else k), t.output(n if job == "a" else k, n)
        outputs = {"n": {}, "o": {"vt": vt} if m >= n else {"u": u}}.get(job, {"u": u, "vt": vt})
        assert t.gpublas("gesdd", jobz=job, m=m, n=n, a=stored, s=s, **outputs) == 0
        assert (s >= 0).all() and (np.diff(s) <= 0).all()
        if k > 0:
            t.small((s - reference_svd(a)[1])[None], s[0], max(m, n))
        if job == "o":
            u, vt = (stored, vt) if m >= n else (u, stored)
        else:
            assert stored.tobytes() == a.tobytes()
        if job != "n":
            t.orthonormal(u)
            t.orthonormal(adjoint(vt))
            t.small(wide(u[:, :k]) * s @ vt[:k] - a, norm(a), max(m, n))


def test_the_singular_values_of_a_tiny_projection_are_exact(t):
    for ones in ([1, 1, 0], [0, 1, 0, 1], [1, 1, 1]):
        n = len(ones)
        a, s = t.output(n, n), t.output(n, real=True)
        a[...] = np.diag(ones)
        assert t.gpublas("gesdd", jobz="n", m=n, n=n, a=a, s=s) == 0
        assert s.tolist() == sorted(ones, reverse=True)
