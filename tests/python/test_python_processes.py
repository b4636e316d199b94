"""The package with threads, fork, Ctrl-C, and daemons that are absent or die."""

import concurrent.futures
import gc
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from conftest import Daemon, run_cli, wait_for, wait_until_asleep
from package import FOLDER, assert_close, gpublas, marks, python, random

pytestmark = marks


def test_importing_it_imports_no_numpy():
    python("-c", "import gpublas, sys; assert 'numpy' not in sys.modules; gpublas.__version__")


def test_with_no_daemon_the_message_says_how_to_start_one():
    script = "import gpublas; gpublas.matmul([[1.0]], [[2.0]])"
    last = python("-c", script, code=1, GPUBLAS_SERVER="/absent").stderr.splitlines()[-1]
    assert last.startswith("gpublas.NoDaemonError: ") and "/absent" in last and "gpublasd" in last


def test_many_threads_are_all_right():
    def work(seed):
        rng = np.random.default_rng(seed)
        for n in (3, 40, 200):
            a = random(rng, n, n) + n * np.eye(n)
            given = gpublas.asarray(a) if seed % 2 else a
            assert_close(gpublas.linalg.solve(given, gpublas.matmul(given, a)), a)

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        others = pool.map(work, range(16))
        work(99)
        assert len(list(others)) == 16


def test_a_forked_child_connects_for_itself():
    script = """
import gpublas, numpy as np, os, sys
d, s = gpublas.asarray(np.eye(300)), gpublas.shared_empty((300, 300))
s[...] = 2
gpublas.publish("eye", d)
gpublas.matmul(np.eye(2), np.eye(2))
if os.fork() == 0:
    assert (np.asarray(gpublas.open("eye") @ s) == 2).all() and (gpublas.matmul(s, s) == 1200).all()
    try:
        d @ s
    except gpublas.ConnectionLostError as error:
        print(error)
    del d, s
    sys.exit(0)
assert os.wait()[1] == 0 and (np.asarray(d @ s) == 2).all()
"""
    assert "belongs to the parent" in python("-c", script).stdout


def test_arrays_may_be_collected_after_their_connection():
    script = """
import gc, gpublas
from gpublas import _connection
cycle = [gpublas.asarray([1.0])]
cycle.append(cycle)
_connection._connections.clear()
del cycle
gc.collect()
"""
    assert python("-c", script).stderr == ""


def test_a_failure_frees_its_arrays_at_once():
    gc.collect()
    gc.disable()
    try:
        before = gpublas.info()["used_bytes"]
        gpublas.linalg.inv(np.full((400, 400), np.nan))
        wait_for(lambda: gpublas.info()["used_bytes"] <= before)
    finally:
        gc.enable()


@pytest.fixture
def faulty(folder):
    with Daemon(folder, faulty=True) as running:
        yield running


def interact(script, daemon):
    env = {**os.environ, "PYTHONPATH": FOLDER, "GPUBLAS_SERVER": str(daemon.socket)}
    command, pipe = (
        [sys.executable, "-uc", "import gpublas, numpy as np\n" + script],
        subprocess.PIPE,
    )
    return subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, text=True)


@pytest.mark.parametrize("operand", ["a", "d"])
def test_ctrl_c_returns_from_a_solve_that_never_would(operand, faulty):
    script = f"""
a = np.eye(300) * 2
d = gpublas.asarray(a)
try:
    gpublas.linalg.inv({operand})
except KeyboardInterrupt:
    print(gpublas.matmul(a, a)[0, 0])
input()
print(np.asarray(gpublas.linalg.inv(d))[0, 0])
"""
    (faulty.folder / "block").touch()
    with interact(script, faulty) as program:
        wait_for((faulty.folder / "blocked").exists)
        program.send_signal(signal.SIGINT)
        assert program.stdout.readline() == "4.0\n"
        (faulty.folder / "block").unlink()
        assert program.communicate("\n")[0] == "0.5\n" and program.returncode == 0


def test_ctrl_c_returns_from_a_wait_for_many_queued_operations(faulty):
    script = """
x = gpublas.zeros(1 << 25, dtype=gpublas.int8)
x += 1
input(f"{int(x[0])}\\n")
for _ in range(65):
    x += 1
try:
    print("waiting")
    int(x[0])
except KeyboardInterrupt:
    print("interrupted")
"""
    with interact(script, faulty) as program:
        assert program.stdout.readline() == "1\n"
        (faulty.folder / "hold").touch()
        print(file=program.stdin, flush=True)
        assert program.stdout.readline() == "waiting\n"
        wait_until_asleep(program)
        program.send_signal(signal.SIGINT)
        assert program.stdout.readline() == "interrupted\n"
        (faulty.folder / "hold").unlink()


def test_after_ctrl_c_nothing_writes_to_out(faulty):
    script = """
a, out = np.ones((400, 400)), np.empty((400, 400))
gpublas.matmul(a, a, out=out)
input("ready\\n")
try:
    gpublas.matmul(a, a, out=out)
except KeyboardInterrupt:
    out[...] = 7
    input("interrupted\\n")
print(gpublas.matmul(a, a)[0, 0], (out == 7).all())
"""
    with interact(script, faulty) as program:
        assert program.stdout.readline() == "ready\n"
        (faulty.folder / "hold").touch()
        print(file=program.stdin, flush=True)
        wait_for(lambda: any(each["pending"] for each in faulty.status()["clients"]))
        program.send_signal(signal.SIGINT)
        assert program.stdout.readline() == "interrupted\n"
        (faulty.folder / "hold").unlink()
        assert program.communicate("\n")[0] == "400.0 True\n"


@pytest.mark.parametrize("fault", ["refuse", "error", "kick"])
def test_after_a_queued_operation_fails_no_array_gives_a_stale_value(fault, folder):
    """The pool hands out blocks that hold earlier counts, so a skipped step would show."""
    script = """
x = gpublas.zeros(40)
views = [x, x[::2], gpublas.sum(x)]
input("ready\\n")
try:
    for count in range(1, 100_000):
        x = (x + 2) - 1
        if count % 7 == 0:
            assert float(x[0]) == count if count % 2 else (np.asarray(x) == count).all()
except gpublas.ConnectionLostError:
    pass
except gpublas.Error:  # A fetch was refused, which harms nothing.
    views = None
for view in views or []:
    for use in (np.asarray, repr, gpublas.sum, lambda v: bool(gpublas.any(v + 1))):
        try:
            use(view)
            print("still there")
        except gpublas.ConnectionLostError:
            pass
print("lost" if views else "refused")
"""
    with Daemon(folder, faulty=True) as faulty, interact(script, faulty) as program:
        assert program.stdout.readline() == "ready\n"
        (folder / fault).touch()
        if fault == "kick":
            run_cli("--server", faulty.socket, "kick", str(faulty.status()["clients"][0]["id"]))
        assert program.communicate("\n")[0] in ("lost\n", "refused\n" * (fault != "kick"))
        assert program.returncode == 0


def test_running_out_of_quota_is_a_memory_error_that_leaves_arrays_whole(folder):
    script = """
x, kept = gpublas.arange(1 << 19), []
for work in (lambda: kept.append(x * 2), lambda: gpublas.sort(x)):
    try:
        for _ in range(99):
            work()
        print("it fitted")
    except MemoryError as error:
        assert "device memory" in str(error)
    assert all(bool(gpublas.all(each[-9:] == 2 * x[-9:])) for each in kept) and len(kept) > 3
    del kept[-1:]
count = len(kept)
kept.clear()
# Memory that is only kept for reuse gives way to another size, and to a solve.
assert int(gpublas.sum(gpublas.ones(count << 19, dtype=gpublas.int64))) == count << 19
print(gpublas.linalg.inv(2 * np.eye(600))[0, 0], int(gpublas.sort(x, descending=True)[0]))
"""
    with Daemon(folder, "--device-memory", "48M") as small, interact(script, small) as program:
        assert program.communicate()[0] == f"0.5 {(1 << 19) - 1}\n"


def test_a_restarted_daemon_loses_only_the_resident_arrays(folder):
    script = """
a = np.eye(3)
d, s = gpublas.asarray(a), gpublas.shared_empty(3)
s[...] = gpublas.matmul(a, np.ones(3))
input("ready\\n")
print(gpublas.matmul(a, a).sum(), gpublas.matmul(a, s).sum(), np.asarray(gpublas.asarray(a)).sum())
for work in (lambda: d @ d, lambda: d @ gpublas.asarray(a)):
    try:
        work()
    except gpublas.ConnectionLostError:
        print("lost")
"""
    with Daemon(folder) as first:
        program = interact(script, first)
        assert program.stdout.readline() == "ready\n"
    with Daemon(folder), program:
        assert program.communicate("\n")[0] == "3.0 3.0 3.0\nlost\nlost\n"
