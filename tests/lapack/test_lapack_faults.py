"""LAPACK on a back end that gives wrong results or never returns, and beside other users."""

import concurrent.futures
import contextlib
import ctypes
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import test_lapack_results as results
from conftest import Daemon, run_cli, short_folder, token_of, wait_for, write_secret
from lapack import (
    ACCURACY,
    CLIENT_ENVIRONMENT,
    LIBRARY,
    TYPES,
    Connection,
    Failure,
    Trial,
    address,
    succeed,
)

from examples import NAMES, example

SYSTEM, DEVICE = 10, 13


@contextlib.contextmanager
def fault(daemon, *names):
    for name in names:
        (daemon.folder / name).touch()
    try:
        yield
    finally:
        for name in names:
            (daemon.folder / name).unlink()


@pytest.fixture(scope="module")
def faulty():
    path = short_folder()
    with Daemon(path, faulty=True) as running:
        yield running
    shutil.rmtree(path)


@pytest.fixture(params="sz")
def t(request, faulty):
    with Connection(faulty.socket) as connection:
        yield Trial(connection, request.param, 1, rounds=1, largest=40)


@pytest.mark.parametrize(
    ("faults", "tests"),
    [
        (
            "spoil_trsm",
            "gesv getrs_and_getri posv potrf_potrs_and_potri sytrf_and_sytrs trtri gels",
        ),
        ("spoil_values", "syevd syevdx sygvd gesdd gelsd"),
        ("spoil_values spoil_safe", "syevd syevdx sygvd"),  # The values follow from the vectors.
        ("spoil_matrix", "syevd syevdx"),
    ],
)
def test_a_wrong_result_is_computed_again_by_a_safer_method(t, faulty, faults, tests):
    with fault(faulty, *faults.split()):
        for test in tests.split():
            getattr(results, "test_" + test)(t)


@pytest.mark.parametrize(
    ("faults", "names"),
    [
        ("spoil_matrix spoil_safe", "getrf gesv potrf posv sytrf geqrf orgqr ormqr gels gelsd"),
        ("spoil_matrix spoil_safe", "syevd syevdx sygvd geev gesdd"),
        ("spoil_values spoil_safe", "gelsd geev gesdd"),
        ("indefinite", "potrf posv sygvd"),
        ("bad_pivot", "getrf gesv sytrf"),
    ],
)
def test_a_result_that_stays_wrong_is_an_error(t, faulty, faults, names):
    with fault(faulty, *faults.split()):
        for name in names.split():
            without_vectors = [{"jobz": "n", "jobvr": "n"}] if "values" in faults else []
            for jobs in [{}, *without_vectors]:
                with pytest.raises(Failure, match="no accurate result") as caught:
                    t.gpublas(name, **example(name, t.precision, t.rng) | jobs)
                assert caught.value.code == ACCURACY


def test_after_a_step_fails_the_call_fails_or_is_right(faulty):
    """Only the status of a dead connection may come with outputs that have changed."""
    outcomes = []
    for seed, name in enumerate(NAMES * 4):
        with Connection(faulty.socket) as connection:
            t = Trial(connection, "sdcz"[seed % 4], seed)
            wanted, given = (example(name, t.precision, np.random.default_rng(seed)) for _ in "12")
            assert t.gpublas(name, **wanted) == 0
            with fault(faulty, "solver_error"):
                try:
                    assert t.gpublas(name, **given) == 0
                except Failure as failure:
                    outcomes.append(failure.code)
                    continue
            outcomes.append(0)
            for key, value in given.items():
                if isinstance(value, np.ndarray):
                    tolerance = 1000 * np.finfo(TYPES[t.precision]).eps
                    np.testing.assert_allclose(value, wanted[key], tolerance, tolerance)
    assert {0, SYSTEM} <= set(outcomes) <= {0, SYSTEM, DEVICE}


def blocked_solves(daemon):
    marks = daemon.folder / "blocked"
    return marks.stat().st_size if marks.exists() else 0


def connect_as(daemon, user):
    token = write_secret(daemon.folder / user, token_of(user))
    return Connection(f"tcp://127.0.0.1:{daemon.port}", f"token_file={token}")


def solve(connection):
    with connection:
        t = Trial(connection, "d", 1)
        given = example("gesv", "d", t.rng)
        a, b = given["a"].copy(), given["b"].copy()
        assert t.gpublas("gesv", **given) == 0
        t.solves(a, given["b"], b)


def assert_products_work(connection):
    for n in (2, 500):
        a, c, size = np.ones((n, n)), np.zeros((n, n)), ctypes.c_int64(n)
        one, zero, matrix = ctypes.c_double(1), ctypes.c_double(0), (address(a), size)
        arguments = (102, 111, 111, size, size, size, one, *matrix, *matrix, zero, address(c), size)
        succeed(LIBRARY.gpublas_dgemm(connection.handle, *arguments))
        assert (c == n).all()


def test_one_users_solves_leave_lanes_and_the_device_to_others(folder):
    with (
        Daemon(folder, faulty=True, users=["ann", "bob"]) as d,
        concurrent.futures.ThreadPoolExecutor(9) as pool,
    ):
        with fault(d, "block"):
            solves = [pool.submit(solve, connect_as(d, "ann")) for _ in range(8)]
            wait_for(lambda: blocked_solves(d) >= 4)
            with connect_as(d, "bob") as bob:
                assert_products_work(bob)
            assert blocked_solves(d) == 4
            solves.append(pool.submit(solve, connect_as(d, "bob")))
            wait_for(lambda: blocked_solves(d) == 5)
        for each in solves:
            each.result()


def start_victim(daemon, n):
    """Starts a process that factors a matrix, and prints the status."""
    script = f"""
import ctypes
library, h, size = ctypes.CDLL({LIBRARY._name!r}), ctypes.c_void_p(), ctypes.c_int64({n})
assert library.gpublas_connect({bytes(daemon.socket)!r}, ctypes.byref(h)) == 0
a, info = (ctypes.c_double * {n * n})(), ctypes.c_int64()
print(library.gpublas_dpotrf(h, 102, 122, size, a, size, ctypes.byref(info)))
"""
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=CLIENT_ENVIRONMENT
    )


def test_a_client_that_dies_in_a_solve_costs_nothing_once_it_ends(folder):
    with Daemon(folder, faulty=True) as d:
        with fault(d, "block"):
            victim = start_victim(d, 600)
            wait_for(lambda: blocked_solves(d) == 1)
            victim.kill()
            victim.communicate()
            with Connection(d.socket) as other:
                assert_products_work(other)
            assert d.status()["health"]["device_used"] >= 2 * 8 * 600 * 600
        wait_for(lambda: d.status()["health"]["device_used"] == 0)
        solve(Connection(d.socket))


def test_a_solve_is_stuck_only_after_a_time_that_grows_with_its_size(folder):
    with Daemon(folder, "--stuck-timeout", "1", faulty=True) as d:
        for count, n in ((1, 4000), (2, 2)):
            with fault(d, "block"):
                victim = start_victim(d, n)
                wait_for(lambda count=count: blocked_solves(d) >= count)
                if n == 2:
                    d.await_log("stuck: the device has left work unfinished")
                else:
                    time.sleep(4)
                    assert "stuck" not in d.log()
            assert victim.communicate()[0] == b"0\n"
        d.await_log("no longer stuck")


@pytest.mark.parametrize("ending", ["kick", "call-timeout", "fail"])
def test_a_solve_that_is_abandoned_fails(folder, ending):
    flags = ["--call-timeout", "1"] if ending == "call-timeout" else []
    d = Daemon(folder, *flags, faulty=True)
    with fault(d, "block"):
        victim = start_victim(d, 3)
        wait_for(lambda: blocked_solves(d) == 1)
        if ending == "kick":
            client = next(c for c in d.status()["clients"] if c["pid"] == victim.pid)
            run_cli("kick", str(client["id"]), "--server", d.socket)
        elif ending == "fail":
            (folder / "fail").touch()
        assert 11 <= int(victim.communicate()[0]) <= 13
    if ending != "fail":
        d.process.terminate()
    assert d.process.wait(90) == (ending == "fail")
