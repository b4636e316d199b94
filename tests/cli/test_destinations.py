"""Where gpublas-cli's result goes, whatever the path leads to and however the command ends."""

import io
import os
import pathlib
import resource
import signal
import socket
import subprocess

import numpy as np
import pytest
from conftest import CLI, Daemon, assert_same, wait_for, wait_until_asleep
from drop_in import unsanitized

NOT_FATAL = {"CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "WINCH", "XFSZ"}


@pytest.fixture(autouse=True)
def x(files):
    files.write("1 2\n", "x")


def shell(script, code=0):
    """In the script, `cli` is gpublas-cli."""
    command = ["bash", "-c", f'cli() {{ "$0" "$@"; }}; {script}', CLI]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == code, done.stderr
    return done


@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_standard_stream_does_not_reach_the_result(cli, closing):
    a = np.arange(40000.0).reshape(200, 200)
    np.save("a.npy", a)
    shell(f"cli gemm a.npy a.npy -o c.npy {closing} && cli scal x -o c.csv --time {closing}")
    assert_same(np.load("c.npy"), a @ a)
    assert pathlib.Path("c.csv").read_text() == "1,2\n"


@pytest.mark.parametrize(
    "words", ["scal x >&-", "scal x -o /dev/stdout >&-", "scal x -o /dev/fd/3", "show - <&-"]
)
def test_using_a_closed_stream_is_a_failure(cli, words):
    assert "Bad file descriptor" in shell(f"cli {words}", code=1).stderr


@unsanitized
def test_run_passes_closed_streams_on_closed(cli):
    shell("cli run -- sh -c '! [ -e /proc/$$/fd/0 -o -e /proc/$$/fd/2 ]' <&- 2>&-")


@pytest.mark.parametrize("redirection", [">", ">>"])
@pytest.mark.parametrize(
    ("path", "fd"),
    [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/7", 7),
        ("/proc/self/fd/7", 7),
        ("/proc/thread-self/fd/1", 1),
        ("link", 1),
        ("descriptors/7", 7),
    ],
)
def test_an_open_descriptor_is_written_in_its_turn(path, fd, redirection):
    os.symlink("/dev/stdout", "nearer")
    os.symlink("nearer", "link")
    os.symlink("/dev/fd", "descriptors")
    pathlib.Path("log").write_text("old\n")
    shell(
        f"{{ echo before >&{fd}; cli show x --format txt -o {path}; echo after >&{fd}; }} "
        f"{fd}{redirection}log"
    )
    old = "old\n" if redirection == ">>" else ""
    assert pathlib.Path("log").read_text() == f"{old}before\n1 2\nafter\n"


def test_another_processs_descriptor_is_appended_to(files):
    with open("log", "w") as log:
        print("before", file=log, flush=True)
        files.cli("show", "x", "--format", "txt", "-o", f"/proc/{os.getpid()}/fd/{log.fileno()}")
    assert pathlib.Path("log").read_text() == "before\n1 2\n"


def test_a_descriptor_that_is_open_for_reading_keeps_its_file():
    assert "Bad file descriptor" in shell("cli random 2 -o /dev/stdin <x", code=1).stderr
    assert pathlib.Path("x").read_text() == "1 2\n"


def test_a_socket_and_a_fifo_get_binary_data(files):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        files.cli("show", "x", "--format", "npy", "-o", "/dev/stdout", stdout=theirs)
        assert_same(np.load(io.BytesIO(ours.recv(4096))), [[1, 2]])
    os.mkfifo("fifo")
    os.symlink("fifo", "link.npy")
    shell("cat fifo >copy.npy & cli show x -o link.npy && wait")
    assert_same(np.load("copy.npy"), [[1, 2]])
    assert pathlib.Path("link.npy").is_fifo()


def test_a_chain_of_dangling_links_leads_to_the_new_file(files):
    os.makedirs("far/deep")
    os.symlink("far/deep", "near")
    os.symlink("near/second", "first.npy")
    os.symlink("../third", "far/deep/second")
    os.symlink(os.path.abspath("far/result"), "far/third")
    files.cli("show", "x", "-o", "first.npy")
    assert all(map(os.path.islink, ["first.npy", "far/deep/second", "far/third"]))
    assert_same(np.load("far/result"), [[1, 2]])


@pytest.mark.parametrize(
    ("target", "cause"), [("absent/c.npy", "No such file"), ("c.npy", "Too many levels")]
)
def test_a_link_that_leads_nowhere_is_kept(files, target, cause):
    os.symlink(target, "c.npy")
    assert f"cannot write c.npy: {cause}" in files.cli("show", "x", "-o", "c.npy", code=1).stderr
    assert (sorted(os.listdir()), os.readlink("c.npy")) == (["c.npy", "x"], target)


def test_no_signal_that_can_be_caught_leaves_the_temporary(folder):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)

    fatal = [each for each in signal.Signals if each.name[3:] not in NOT_FATAL | {"KILL"}]
    # A sanitizer's own handlers would take the signals of faults.
    unhandled = "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:handle_sigill=0:handle_abort=0"
    sanitizers = dict.fromkeys(("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"), unhandled)
    with Daemon(folder, faulty=True) as held:
        (folder / "hold").touch()
        for number in fatal:
            command = subprocess.Popen(
                [CLI, "scal", "x", "--alpha", "2", "-o", "c.npy", "--server", held.socket],
                env={**os.environ, **sanitizers},
                preexec_fn=prepare,
            )
            wait_for(lambda: len(os.listdir()) == 2)
            # TSan puts off a signal's handler, and can then enter a wait without having run it.
            if "thread" in os.environ.get("GPUBLAS_SANITIZE", ""):
                wait_until_asleep(command)
            command.send_signal(number)
            assert (command.wait(60), os.listdir()) == (-number, ["x"])
        (folder / "hold").unlink()
