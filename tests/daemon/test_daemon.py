"""gpublasd's command line, its socket, and its choice of back end."""

import os
import resource
import shutil
import signal
import socket
import subprocess

import pytest
from conftest import BACKEND, BUILD, DAEMON, WITHOUT, Daemon, answers, refuse, run_cli, wait_for
from wire import UNSUPPORTED, Client, memfd


def test_a_stale_socket_is_replaced(folder):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(folder / "gpublas.sock"))
    with Daemon(folder) as daemon:
        run_cli("info", "--server", daemon.socket)
    assert os.listdir(folder) == []


def test_a_live_daemons_socket_is_not(daemon):
    assert "already running" in refuse("--listen", daemon.socket, "--backend", BACKEND)
    run_cli("info", "--server", daemon.socket)


def test_a_file_that_is_no_socket_is_left_alone(folder):
    (folder / "notes").write_text("kept")
    flags = ["--backend", BACKEND, "--listen", folder / "first", "--listen", folder / "notes"]
    assert "is not a socket" in refuse(*flags)
    assert os.listdir(folder) == ["notes"]
    assert (folder / "notes").read_text() == "kept"


def test_a_successors_socket_is_not_removed(folder):
    with Daemon(folder) as old:
        old.socket.rename(folder / "moved")
        new = Daemon(folder)
    with new:
        assert answers(new.socket)


def test_it_listens_on_every_address_and_stops_on_sigint(folder):
    daemon = Daemon(folder, "--listen", folder / "second")
    wait_for(lambda: answers(folder / "second"))
    run_cli("info", "--server", folder / "second")
    daemon.process.send_signal(signal.SIGINT)
    assert daemon.process.wait(60) == 0
    assert os.listdir(folder) == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--device-memory 8X", "must be a size such as 512M or 8G"),
        ("--device-memory -1", "must be a size"),
        ("--user-memory 1K", "at least 16K"),
        ("--backend gpu", "must be auto, cuda or cpu"),
        ("--device first", "must be a GPU's number"),
        ("--user-connections 0", "must be a whole number from 1"),
        ("--stall-timeout 1.5", "must be a whole number of seconds"),
        ("--metrics 9400", "must be HOST:PORT"),
        ("--listen udp://localhost:1", "must be a socket's path, tls://HOST:PORT or"),
        ("--listen tcp://127.0.0.1:0", "needs --token-file"),
        ("--listen", "--listen needs a value"),
        ("--fast", "unknown option --fast"),
        ("start", 'unexpected argument "start"'),
    ],
)
def test_wrong_usage_exits_with_2(flags, message):
    assert message in refuse(*flags.split(), code=2)


def test_a_long_path_is_refused_and_not_cut(folder):
    assert "at most 107 bytes" in refuse("--listen", folder / ("x" * 120), code=2)
    assert os.listdir(folder) == []


def test_asking_for_cuda_never_falls_back(folder):
    flags = ["--backend", "cuda", "--device", "999", "--listen", folder / "socket"]
    assert "cannot use the CUDA back end" in refuse(*flags)


def test_without_the_module_it_says_that_it_is_on_the_cpu(folder):
    program = shutil.copy(DAEMON, folder)
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(folder)}
    with subprocess.Popen([program], stderr=subprocess.PIPE, text=True, env=environment) as daemon:
        wait_for(lambda: answers(folder / "gpublas.sock"))
        info = run_cli("info", "--server", folder / "gpublas.sock").stdout
        daemon.terminate()
        log = daemon.communicate(timeout=60)[1]
    assert "running on the CPU, not on a GPU: gpublas was built without the CUDA Toolkit" in log
    assert "built without the CUDA Toolkit" in info


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 1, 2)])
def test_it_serves_and_stops_with_its_standard_streams_closed(folder, closed):
    def close():
        for fd in closed:
            os.close(fd)

    with Daemon(folder, "--log-level", "debug", preexec_fn=close) as daemon:
        Client(daemon).assert_works()


def assert_shared_arrays_work(daemon, *under):
    subprocess.run([*under, BUILD / "tests/uses_arrays", daemon.socket], check=True, timeout=120)


@pytest.mark.parametrize("closed", ["0", "1", "2", "012"])
def test_the_library_leaves_a_programs_closed_streams_closed(daemon, closed):
    subprocess.run([BUILD / "tests/uses_arrays", daemon.socket, closed], check=True, timeout=120)


def test_before_linux_5_1_shared_arrays_are_ordinary_memory(folder):
    with Daemon(folder, under=(WITHOUT, "future-write")) as daemon:
        fd = memfd(4096)
        refusal = Client(daemon).ask({"op": "map"}, fds=[fd])
        os.close(fd)
        assert (refusal["status"], "Linux 5.1" in refusal["message"]) == (UNSUPPORTED, True)
        assert_shared_arrays_work(daemon)


def test_so_they_are_in_a_program_that_may_not_make_a_memfd(daemon):
    assert_shared_arrays_work(daemon, WITHOUT, "memfd")


def test_running_out_of_descriptors_does_not_end_it(folder):
    with Daemon(folder) as daemon:
        limit = daemon.descriptors() + 8
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
        crowd = [socket.socket(socket.AF_UNIX) for _ in range(30)]
        for member in crowd:
            member.connect(str(daemon.socket))
        wait_for(lambda: daemon.descriptors() >= limit)
        for member in crowd:
            member.close()
        run_cli("info", "--server", daemon.socket)
