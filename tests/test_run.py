"""gpublas-cli run."""

import glob
import os
import signal
import subprocess
import sys

import pytest
from conftest import BUILD, CLI, answers, wait_for
from drop_in import PRELOADED, unsanitized

pytestmark = unsanitized
without_system_daemon = pytest.mark.skipif(
    glob.glob("/run/gpublas/*.sock"), reason="this machine has a system daemon"
)
NORM = """
import ctypes
blas = ctypes.CDLL(None)
blas.cblas_dnrm2.restype = ctypes.c_double
print(blas.cblas_dnrm2(2, (ctypes.c_double * 2)(3, 4), 1), hasattr(blas, "dgetrf_"))
"""


@pytest.fixture(autouse=True)
def counted(monkeypatch):
    monkeypatch.setenv("GPUBLAS_OFFLOAD", "always")
    monkeypatch.setenv("GPUBLAS_VERBOSE", "1")


@pytest.fixture
def no_daemon(cli, folder, monkeypatch):
    monkeypatch.delenv("GPUBLAS_SERVER")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def test_it_preloads_blas_and_no_lapack(cli):
    done = cli("run", "--", sys.executable, "-c", NORM)
    assert done.stdout == "5.0 False\n"
    assert "1 calls, 1 offloaded" in done.stderr


def test_the_program_keeps_its_arguments_preloads_signals_and_exit_code(cli, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", "libm.so.6")
    script = 'echo "$LD_PRELOAD $1 $2"; grep Sig[IB] /proc/self/status; exit 7'
    alone = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=False)
    done = cli("run", "--", "sh", "-c", script, "sh", "--help", "a  b", code=7)
    assert done.stdout.splitlines()[0] == f"libm.so.6:{PRELOADED.resolve()} --help a  b"
    assert done.stdout.splitlines()[1:] == alone.stdout.splitlines()[1:]


def test_a_missing_program_is_named(cli):
    assert "cannot run absent: No such file" in cli("run", "--", "absent", code=127).stderr
    assert "run -- PROGRAM" in cli("run", code=2).stderr


def test_a_named_daemon_that_is_down_leaves_the_program_on_the_cpu(cli):
    done = cli("run", "--server", "/nonexistent", "--", sys.executable, "-c", NORM)
    assert done.stdout == "5.0 False\n"
    assert "BLAS runs on the CPU meanwhile" in done.stderr


def test_a_relative_server_survives_a_change_of_directory(cli, daemon):
    done = cli(
        "run",
        "--server",
        daemon.socket.name,
        "--",
        "env",
        "-C",
        "/",
        sys.executable,
        "-c",
        NORM,
        cwd=daemon.folder,
    )
    assert "1 offloaded" in done.stderr


def test_it_works_from_an_installation_with_a_space_in_its_path(cli, tmp_path):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path / "my apps"], check=True)
    command = tmp_path / "my apps/bin/gpublas-cli", "run", "--", sys.executable, "-c", NORM
    assert (
        "1 offloaded" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    )


@without_system_daemon
def test_a_private_daemon_lasts_as_long_as_the_program(cli, no_daemon):
    done = cli("run", "--", sys.executable, "-c", NORM + "exit(3)", code=3)
    assert "starts its own" in done.stderr
    assert "1 offloaded" in done.stderr
    assert os.listdir(no_daemon) == []


@without_system_daemon
def test_signals_reach_the_program_and_not_its_private_daemon(no_daemon):
    script = 'trap "echo interrupted" INT; echo "$GPUBLAS_SERVER"; while :; do sleep 0.05; done'
    command = CLI, "run", "--", "sh", "-c", script
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as job:
        socket = job.stdout.readline().strip()
        os.killpg(job.pid, signal.SIGINT)
        assert job.stdout.readline() == "interrupted\n"
        assert answers(socket)
        job.terminate()
        assert job.wait(60) == -signal.SIGTERM
    wait_for(lambda: not answers(socket))
    assert os.listdir(no_daemon) == []
