"""How gpublas-cli behaves around its work: help, diagnosis, progress, checks and cleaning up."""

import glob
import grp
import os
import pathlib
import pty
import re
import shlex
import signal
import socket
import subprocess

import numpy as np
import pytest
from conftest import BACKEND, CLI, ROOT, Daemon, run_cli, wait_for
from matrices import save

COMPLETION = ROOT / "client/cli/completion.bash"
without_system_daemon = pytest.mark.skipif(
    glob.glob("/run/gpublas/*.sock"), reason="this machine has a system daemon"
)


def test_help_and_version(cli):
    assert "gemm" in cli("--help").stdout
    assert "--trans-b" in cli("gemm", "--help").stdout
    assert cli("--version").stdout.startswith("gpublas-cli 0.")


def test_info_describes_the_device(cli, daemon):
    lines = dict(map(str.strip, line.split(":", 1)) for line in cli("info").stdout.splitlines())
    assert lines["back end"] == BACKEND
    assert lines["socket"] == str(daemon.socket)
    assert lines["memory"].endswith("iB")
    assert ("compute capability" in lines) == (BACKEND == "cuda")
    assert ("cuBLAS" if BACKEND == "cuda" else "OpenBLAS") in lines["libraries"]


def test_the_users_socket_is_found(cli, daemon, monkeypatch):
    monkeypatch.delenv("GPUBLAS_SERVER")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(daemon.folder))
    assert str(daemon.socket) in cli("info").stdout


def processes_naming(folder):
    found = []
    for path in glob.glob("/proc/[0-9]*/cmdline"):
        try:
            found += [path] * (os.fsencode(folder) in pathlib.Path(path).read_bytes())
        except OSError:
            continue
    return found


@without_system_daemon
def test_with_no_daemon_a_private_one_comes_and_goes(cli, folder, monkeypatch):
    monkeypatch.delenv("GPUBLAS_SERVER")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    a = save("a", (300, 300))
    done = cli("gemm", "a", "a", "-o", "c.npy")
    np.testing.assert_array_equal(np.load("c.npy"), a @ a)
    assert "starts its own" in done.stderr
    assert f"ran on the {'GPU' if BACKEND == 'cuda' else 'CPU'}" in done.stderr
    cli("solve", "a", "a", "-o", "x.npy")
    np.testing.assert_allclose(np.load("x.npy"), np.eye(300), atol=1e-8)
    assert os.listdir(folder) == []
    assert processes_naming(folder) == []
    for words in ("put m a", "ls", "scal @m", "scal a -o @m", "inv a -o @m", "eig a --vectors @m"):
        assert "start one with `gpublasd &`" in cli(*words.split(), code=1).stderr


def test_an_interrupted_command_leaves_no_output(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("a", (300, 300))
    with Daemon(folder, faulty=True) as held:
        (folder / "hold").touch()
        command = subprocess.Popen([CLI, "gemm", "a", "a", "-o", "c.npy", "--server", held.socket])
        wait_for(lambda: ", with 0 bytes" not in run_cli("info", "--server", held.socket).stdout)
        command.terminate()
        assert command.wait(60) == -signal.SIGTERM
        (folder / "hold").unlink()
    assert os.listdir() == ["a"]


def test_every_command_has_examples_that_are_not_wrong_usage(files, monkeypatch):
    monkeypatch.setenv("GPUBLAS_SERVER", "./nobody")
    commands = re.findall(r"^  ([a-z]\w+)", run_cli("help").stdout, re.MULTILINE)
    assert {"gemm", "trsm", "run"} < set(commands)
    for command in commands:
        examples = run_cli(command, "--help").stdout.split("Examples:\n")[1].splitlines()
        assert examples
        for example in examples * (command != "run"):
            done = subprocess.run(
                [CLI, *shlex.split(example)[1:]], capture_output=True, check=False
            )
            assert done.returncode in (0, 1), done.stderr


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("gem", "gemm gemv"),
        ("--server x ge", "gemm gemv ger get"),
        ("gemm a --tr", "--trans-a --trans-b"),
        ("trsm --uplo ", "u l"),
        ("show --format = m", "mtx mat"),
        ("gemm a", ""),
        ("gemm @w", "@weights"),
        ("rm w", "weights"),
    ],
)
def test_bash_completion(cli, line, wanted):
    cli("random", "1", "-o", "@weights")
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _gpublas_cli "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, "bash", COMPLETION, CLI, *line.split(" ")]
    assert subprocess.check_output(command, text=True).strip() == wanted


def test_time_gives_the_phases_and_the_rate(cli):
    save("a", (200, 300))
    line = cli("gemm", "a", "a", "--trans-b", "t", "--time", "-o", "c.npy").stderr.splitlines()[-1]
    pattern = r"read \S+ ms, connect \S+ ms, compute (\S+) ms \((\S+) GFLOP/s\), write \S+ ms"
    ms, rate = map(float, re.search(pattern, line).groups())
    assert ms * rate * 1e6 == pytest.approx(2 * 200 * 200 * 300, rel=0.05)


@pytest.mark.parametrize("words", ["gemm a a", "gemv a x", "axpy a a", "trsm t.npy a --uplo l"])
def test_check_catches_a_wrong_result_and_writes_nothing(files, folder, words):
    save("a", (600, 600))
    save("x", 600)
    np.save("t.npy", 2 * np.eye(600))
    words = [*words.split(), "--check", "-o", "c.npy"]
    with Daemon(folder, faulty=True) as daemon:
        (folder / "skew").touch()
        assert "the check failed" in run_cli(*words, "--server", daemon.socket, code=1).stderr
    assert not os.path.exists("c.npy")


@pytest.mark.parametrize("kind", ["f32", "c128"])
def test_check_allows_rounding_and_says_what_it_cannot_check(cli, kind):
    cli("random", "300x5000", "--type", kind, "-o", "a.npy")
    np.save("b.npy", np.full((5000, 40), 0.1, np.float32))
    for words in ("a.npy b.npy", "b.npy b.npy --trans-a t", "a.npy a.npy --trans-b c"):
        assert "the check passed" in cli("gemm", *words.split(), "--check", "-o", "c.npy").stderr
    np.save("n.npy", [[np.nan], [1]])
    assert "1 of 2 rows cannot be checked" in cli("scal", "n.npy", "--check").stderr
    np.save("h.npy", np.float32(1e30))
    assert "overflowed f32" in cli("gemm", "h.npy", "h.npy", "--check", code=1).stderr


def test_long_work_has_a_bar_on_a_terminal_and_wipes_it(files, folder):
    save("a", (300, 300))
    ours, theirs = pty.openpty()
    with Daemon(folder, faulty=True) as held:
        (folder / "hold").touch()
        words = [CLI, "gemm", "a", "a", "-o", "c.npy", "--server", held.socket]
        command = subprocess.Popen(words, stderr=theirs, env={**os.environ, "TERM": "xterm"})
        shown = b""
        while not re.search(rb"\rcomputing +\[[#.]+\] +\d+%", shown):
            shown += os.read(ours, 4096)
        (folder / "hold").unlink()
        assert command.wait(60) == 0
    while b"ran on" not in shown:
        shown += os.read(ours, 4096)
    assert b"\r\x1b[Kgpublas-cli: dgemm ran on" in shown
    os.close(ours)
    os.close(theirs)


@without_system_daemon
def test_ctrl_c_leaves_no_private_daemon(files, folder):
    save("a", (300, 300))
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(folder), "TMPDIR": str(folder)}
    environment.pop("GPUBLAS_SERVER", None)
    with subprocess.Popen(
        [CLI, "gemm", "a", "a"],
        stdout=subprocess.PIPE,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        command.stdout.read(1)
        assert processes_naming(folder) != []
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == -signal.SIGINT
    wait_for(lambda: processes_naming(folder) == [])
    assert os.listdir(folder) == []


def test_info_says_what_it_tried_and_what_to_do(cli, daemon, folder):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(folder / "stale"))
    report = cli("info", "--server", f"{folder}/absent,{folder}/stale", code=1).stdout
    assert f"{folder}/absent: no daemon; there is no such socket" in report
    assert f"{folder}/stale: no daemon; nobody listens there" in report
    assert "correct --server or $GPUBLAS_SERVER" in report
    assert ("start it without that flag" in cli("info").stdout) == (BACKEND == "cpu")


@without_system_daemon
def test_info_with_no_daemon_tries_the_machine_itself(files, folder, monkeypatch):
    monkeypatch.delenv("GPUBLAS_SERVER", raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    report = run_cli("info").stdout
    assert re.findall(r"tried: +(\S+):", report) == [
        f"{folder}/gpublas.sock",
        "/run/gpublas/gpublas.sock",
    ]
    assert "start a daemon with" in report
    assert bool(re.search("not on a GPU, since: .*\nwhat to do: ", report)) == (
        "cuda\n" not in report
    )


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_info_names_the_group_to_join(folder):
    folder.chmod(0o755)
    with Daemon(folder) as daemon, open(CLI, "rb") as program:
        daemon.socket.chmod(0o660)
        done = subprocess.run(
            [f"/proc/self/fd/{program.fileno()}", "info", "--server", daemon.socket],
            pass_fds=[program.fileno()],
            user="nobody",
            group=65534,
            extra_groups=[],
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode == 1
    assert f"sudo usermod -aG {grp.getgrgid(0).gr_name} nobody" in done.stdout
