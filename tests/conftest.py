"""Daemons and commands for the Python tests. CTest sets GPUBLAS_BUILD."""

import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time

import pytest

BUILD = pathlib.Path(os.environ["GPUBLAS_BUILD"])
BACKEND = os.environ.get("GPUBLAS_TEST_BACKEND", "cpu")
CLI = BUILD / "bin/gpublas-cli"
DAEMON = BUILD / "bin/gpublasd"


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise TimeoutError


def answers(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def short_folder():
    """pytest's own folders can be too long for a socket's path."""
    return pathlib.Path(tempfile.mkdtemp(prefix="gpublas-test-", dir="/tmp"))


class Daemon:
    def __init__(self, folder, *flags, rigged=False, **popen):
        self.folder = folder
        self.socket = folder / "gpublas.sock"
        program = BUILD / "tests/rigged/bin/gpublasd" if rigged else DAEMON
        backend = "cuda" if rigged else BACKEND
        self.process = subprocess.Popen(
            [program, "--listen", self.socket, "--backend", backend, *flags], cwd=folder, **popen
        )
        wait_for(lambda: self.process.poll() is not None or answers(self.socket))
        assert self.process.poll() is None

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.terminate()
        assert self.process.wait(90) == 0

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


@pytest.fixture
def folder():
    path = short_folder()
    yield path
    shutil.rmtree(path)


@pytest.fixture(scope="module")
def daemon():
    path = short_folder()
    with Daemon(path) as running:
        yield running
    shutil.rmtree(path)


def run_cli(*words, code=0, **options):
    options = {"stdout": subprocess.PIPE, "text": True, **options}
    done = subprocess.run(
        [CLI, *words], stderr=subprocess.PIPE, timeout=120, check=False, **options
    )
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture
def cli(daemon, tmp_path, monkeypatch):
    """Runs gpublas-cli in an empty folder, against the module's daemon."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GPUBLAS_SERVER", str(daemon.socket))
    return run_cli
