"""Daemons and commands for the Python tests. CTest sets GPUBLAS_BUILD."""

import json
import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request

import numpy as np
import pytest

ROOT = pathlib.Path(__file__).resolve().parents[1]
BUILD = pathlib.Path(os.environ["GPUBLAS_BUILD"])
BACKEND = os.environ.get("GPUBLAS_TEST_BACKEND", "cpu")
SANITIZED = bool(os.environ.get("GPUBLAS_SANITIZE"))
CLI = BUILD / "bin/gpublas-cli"
DAEMON = BUILD / "bin/gpublasd"
WITHOUT = BUILD / "tests/without"
CERTIFICATE, KEY = BUILD / "tests/certificate.pem", BUILD / "tests/key.pem"

# With this, the clients of tests/support/wire.py use TLS, as this user.
TLS_USER = "everyone" if os.environ.get("GPUBLAS_TEST_TLS") else None


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "local: the case needs a Unix socket, or does not depend on the link"
    )


def pytest_collection_modifyitems(items):
    if TLS_USER:
        items[:] = [item for item in items if not item.get_closest_marker("local")]
    if TLS_USER and not CERTIFICATE.exists():
        for item in items:
            item.add_marker(pytest.mark.skip("this build has no TLS"))


def pytest_terminal_summary(terminalreporter):
    """Lists each skipped case as cmocka does, so that .ci/check_skips.py reads both alike."""
    for report in terminalreporter.stats.get("skipped", []):
        case, reason = (
            report.nodeid.split("::", 1)[-1],
            report.longrepr[2].removeprefix("Skipped: "),
        )
        terminalreporter.line(f"[  SKIPPED ] {case}: {reason}")


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise TimeoutError


def wait_until_asleep(process):
    wait_for(lambda: ") S " in pathlib.Path(f"/proc/{process.pid}/stat").read_text())


def answers(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def short_folder():
    """pytest's own folders can be too long for a socket's path."""
    return pathlib.Path(tempfile.mkdtemp(prefix="gpublas-test-", dir="/tmp"))


def token_of(user):
    return f"{user}-0123456789abcdef"


def write_secret(path, text):
    path.touch(0o600)
    path.write_text(text)
    return path


class Daemon:
    """With `users`, it also listens on loopback, with a token for each, and serves metrics.
    With `tls`, it has a second port for that."""

    def __init__(
        self,
        folder,
        *flags,
        faulty=False,
        users=(),
        tls=bool(TLS_USER),
        under=(),
        program=DAEMON,
        backend=BACKEND,
        **popen,
    ):
        self.folder = folder
        self.socket = folder / "gpublas.sock"
        if faulty:
            program, backend = BUILD / "tests/faulty/bin/gpublasd", "cuda"
        emulates = os.environ.get("GPUBLAS_TEST_EMULATED") and backend == "cuda" and not faulty
        fp64 = ["--fp64", "emulated"] if emulates else []
        if tls:
            users = (*users, TLS_USER) if TLS_USER else users
            flags = (
                "--listen",
                "tls://127.0.0.1:0",
                "--tls-cert",
                CERTIFICATE,
                "--tls-key",
                KEY,
                *flags,
            )
        if users:
            write_secret(folder / "tokens", "".join(f"{token_of(u)} {u}\n" for u in users))
            flags += ("--listen", "tcp://127.0.0.1:0", "--token-file", "tokens")
            flags += ("--metrics", "127.0.0.1:0")
        self.log_file = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            [*under, program, "--listen", self.socket, "--backend", backend, *fp64, *flags],
            **{"cwd": folder, "stderr": self.log_file, **popen},
        )
        wait_for(lambda: self.process.poll() is not None or answers(self.socket))
        assert self.process.poll() is None, self.log()
        if users:
            self.port = int(self.await_log(r"listening on tcp://127.0.0.1:(\d+)")[1])
            self.metrics_url = self.await_log(r"metrics are at (\S+)")[1]

        if tls:
            self.tls_port = int(self.await_log(r"listening on tls://127.0.0.1:(\d+)")[1])

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.terminate()
        code = self.process.wait(90)
        print(self.log())
        assert code == 0

    def log(self):
        return os.pread(self.log_file.fileno(), 1 << 20, 0).decode()

    def await_log(self, pattern):
        wait_for(lambda: re.search(pattern, self.log()))
        return re.search(pattern, self.log())

    def reload(self):
        """Gives the line that tells how it went."""
        start = len(self.log())
        pattern = re.compile("(reloaded|keeping the old) .*\n")
        self.process.send_signal(signal.SIGHUP)
        wait_for(lambda: pattern.search(self.log(), start))
        return pattern.search(self.log(), start)[0]

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def metrics_page(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.metrics_url, timeout=60) as page:
            return page.read().decode()

    def metrics(self):
        samples = re.findall(r"^gpublas_(.*) (\S+)$", self.metrics_page(), re.MULTILINE)
        return {name: float(value) for name, value in samples}

    def status(self, code=0):
        return json.loads(run_cli("status", "--json", "--server", self.socket, code=code).stdout)


def refuse(*flags, program=DAEMON, code=1, **options):
    done = subprocess.run(
        [program, *flags], capture_output=True, text=True, timeout=120, check=False, **options
    )
    assert done.returncode == code, done.stderr
    return done.stderr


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


@pytest.fixture
def with_daemon(daemon, monkeypatch):
    monkeypatch.setenv("GPUBLAS_SERVER", str(daemon.socket))


@pytest.fixture(params="sdcz")
def t(request, daemon):
    """A trial of LAPACK in each precision. The import loads libgpublas, which few tests need."""
    import lapack

    with lapack.Connection(daemon.socket) as connection:
        seed = [*request.node.name.encode(), lapack.ROUNDS]
        yield lapack.Trial(connection, request.param, seed)


def run_cli(*words, code=0, **options):
    options = {"stdout": subprocess.PIPE, "text": True, **options}
    done = subprocess.run(
        [CLI, *words], stderr=subprocess.PIPE, timeout=120, check=False, **options
    )
    assert code is None or done.returncode == code, done.stderr
    return done


@pytest.fixture
def cli(daemon, tmp_path, monkeypatch):
    """Runs gpublas-cli in an empty folder, against the module's daemon."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GPUBLAS_SERVER", str(daemon.socket))
    return run_cli


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Reads and writes files in an empty folder, with no daemon."""
    monkeypatch.chdir(tmp_path)
    return Files()


class Files:
    cli = staticmethod(run_cli)

    def write(self, content, name="a"):
        pathlib.Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, *words):
        """Gives the matrix, and keeps what was said of it in `notes`."""
        self.notes = run_cli("convert", *words, "-o", "read.npy").stderr
        return np.load("read.npy")

    def listing(self, *words):
        return [line.split("\t") for line in run_cli("info", *words).stdout.splitlines()]

    def refusal(self, *words):
        done = run_cli("show", *words, code=1)
        assert done.stdout == ""
        return done.stderr.splitlines()[-1].removeprefix("gpublas-cli: ")


def needs_formats(*names):
    """Gives a mark that skips a test unless these format modules were built."""
    folder = CLI.parents[1] / "lib/gpublas"
    missing = [name for name in names if not (folder / f"format-{name}.so").exists()]
    return pytest.mark.skipif(bool(missing), reason=f"these formats were not built: {missing}")


def assert_same(got, wanted):
    assert got.shape == np.shape(wanted)
    np.testing.assert_array_equal(got, wanted)
