"""gpublas-mpi, over two daemons, against NumPy."""

import contextlib
import os
import pathlib
import re
import resource
import shutil
import signal

import numpy as np
import pytest
from conftest import BACKEND, BUILD, SANITIZED, Daemon, assert_same, short_folder, wait_for
from matrices import OPS, TYPES, save
from ranks import finish, mpirun, start, with_mpi

pytestmark = [with_mpi, pytest.mark.usefixtures("files")]

GEMM = BUILD / "bin/gpublas-mpi", "gemm"


@contextlib.contextmanager
def two_daemons(**options):
    folders = short_folder(), short_folder()
    daemons = [Daemon(folder, **options) for folder in folders]
    try:
        yield daemons
    finally:
        for daemon, folder in zip(daemons, folders, strict=True):
            daemon.process.kill()
            daemon.process.wait()
            shutil.rmtree(folder)


@pytest.fixture(scope="module")
def pair():
    with two_daemons() as daemons:
        yield daemons


def through(daemons):
    return {"GPUBLAS_SERVER": ",".join(str(daemon.socket) for daemon in daemons)}


def calls(daemons):
    return np.array([daemon.status()["health"]["calls"] for daemon in daemons])


def assert_product(pair, ranks, words, wanted):
    said = mpirun(ranks, *GEMM, *words.split(), "-o", "c.npy", env=through(pair))
    result = np.load("c.npy")
    assert result.dtype == wanted.dtype
    assert_same(result, wanted)
    assert not [name for name in os.listdir() if name.startswith(".")]
    assert "own CPU" not in said
    return said


def test_ranks_read_their_shares_from_inside_a_container(pair):
    h5py = pytest.importorskip("h5py")
    a, b = np.arange(35.0).reshape(5, 7), np.arange(21.0).reshape(7, 3)
    np.savez("a.npz", other=b, a=a)
    with h5py.File("b.h5", "w") as file:
        file.update(other=a, b=b)
    assert_product(pair, 2, "a.npz:a b.h5:b --block 2", a @ b)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("ranks", [1, 3, 4])
def test_each_daemon_does_its_ranks_part(pair, ranks, dtype):
    a, b = save("a", (301, 257), dtype), save("b", (257, 290), dtype)
    before = calls(pair)
    said = assert_product(pair, ranks, "a b", a @ b)
    assert list(calls(pair) > before) == [True, ranks > 1]
    assert (f"{ranks} ranks used a GPU" if BACKEND == "cuda" else f"and {ranks} a daemon") in said


@pytest.mark.parametrize(
    ("orders", "trans"), [("CFF", "nc"), ("FCC", "cn"), ("CCF", "tt"), ("FFC", "cc"), ("FCF", "nt")]
)
def test_any_orders_and_transposes(pair, orders, trans):
    a = save("a", (50, 70) if trans[0] == "n" else (70, 50), np.complex128, orders[0])
    b = save("b", (70, 61) if trans[1] == "n" else (61, 70), np.complex64, orders[1])
    c = save("c", (50, 61), ">i2", orders[2])
    words = f"a b c --trans-a {trans[0]} --trans-b {trans[1]} --alpha 1+2j --beta -3 --block 7"
    assert_product(pair, 6, words, (1 + 2j) * OPS[trans[0]](a) @ OPS[trans[1]](b) - 3 * c)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((1, 1), (1, 1)),
        ((2, 3000), (3000, 3)),
        ((3000, 5), (5,)),
        ((3, 0), (0, 4)),
        ((0, 3), (3, 4)),
    ],
)
def test_any_shape(pair, left, right):
    a, b = save("a", left), save("b", right)
    assert_product(pair, 4, "a b", a @ b)


@pytest.mark.parametrize("block", [300, 1000])
def test_long_blocks_which_each_rank_reads_alone(pair, block):
    a, b = save("a", (700, 650), order="F"), save("b", (650, 610), np.complex128)
    assert_product(pair, 4, f"a b --block {block}", a @ b)


def test_headerless_files(pair):
    a = save("a", (40, 30), np.float32)
    a.T.tofile("a")
    flags = "--shape 40x30 --type f32 --order col --trans-b t --precision f64 -o c".split()
    said = mpirun(3, *GEMM, "a", "a", *flags, "--server", pair[1].socket)
    assert "as raw data: --shape 40x40 --type f64 --order col" in said
    assert_same(np.fromfile("c").reshape(40, 40), a @ a.T)


@pytest.mark.skipif(SANITIZED, reason="sanitizers take memory of their own")
def test_a_rank_holds_its_share_and_two_panels(pair):
    def peak_mib(size):
        a = save("a", (size, size))
        said = assert_product(pair, 4, "a a --time", a @ a)
        return int(re.search(r"at most (\d+) MiB", said)[1])

    size, width = 4096, 1024
    share, panels = 3 * (size / 2) ** 2 * 8 / 2**20, 2 * size / 2 * width * 8 / 2**20
    # PBLAS packs each panel before it sends it.
    assert share < peak_mib(size) - peak_mib(400) < share + 1.5 * panels


def test_a_daemon_that_is_killed_in_mid_job_costs_nothing():
    a = save("a", (1100, 1100))
    with two_daemons(faulty=True) as daemons:
        victim = daemons[1]
        (victim.folder / "hold").touch()
        job = start(4, *GEMM, "a", "a", "-o", "c.npy", env=through(daemons))
        wait_for(lambda: victim.status()["health"]["device_used"] > 0)
        victim.process.kill()
        finish(job)
    assert_same(np.load("c.npy"), a @ a)


def test_with_no_daemon_it_says_so_and_uses_the_cpu():
    a = save("a", (100, 100))
    said = mpirun(2, *GEMM, "a", "a", "-o", "c.npy", "--server", "./nobody")
    assert "2 ranks did some or all of their work on their own CPU: no daemon at ./nobody" in said
    assert_same(np.load("c.npy"), a @ a)


def test_a_rank_that_is_killed_ends_the_job_with_no_output(folder):
    save("a", (600, 600))
    with Daemon(folder, faulty=True) as daemon:
        (folder / "hold").touch()
        job = start(3, *GEMM, "a", "a", "-o", "c.npy", env=through([daemon]))
        wait_for(lambda: daemon.status()["clients"])
        os.kill(daemon.status()["clients"][0]["pid"], signal.SIGKILL)
        said = finish(job, code=128 + signal.SIGKILL)
        (folder / "hold").unlink()
    assert said.count("exited on signal 9") == 1
    assert os.listdir() == ["a"]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("a absent -o c.npy", 1, "cannot read absent: No such file"),
        ("a cut -o c.npy", 1, "cut: it is truncated"),
        ("a a -o c.npy", 1, "3 columns against 2 rows; try --trans-b t"),
        ("a text -o c.npy", 1, "text is text, compressed or in pieces"),
        ("a a --trans-b t -o c.csv", 1, "cannot write that format together"),
        ("a a --trans-b t -o c.npy.gz", 1, "cannot write that format together"),
        ("a a --trans-b t -o absent/c.npy", 1, "cannot write absent/c.npy: No such file"),
        ("long long --trans-b t -o c.npy", 1, "limit on a size is 2^30"),
        ("a a", 2, "usage: gpublas-mpi gemm A B [C] -o OUT"),
    ],
)
def test_a_fault_gives_one_message_and_leaves_the_output(words, code, message):
    save("a", (2, 3))
    np.save("long", np.zeros((0, 1 << 31)))
    os.rename("long.npy", "long")
    pathlib.Path("cut").write_bytes(pathlib.Path("a").read_bytes()[:-1])
    pathlib.Path("text").write_text("1\n2\n3\n")
    pathlib.Path("c.npy").write_text("before")
    before = sorted(os.listdir())
    (line,) = re.findall("gpublas-mpi: .*", mpirun(3, *GEMM, *words.split(), code=code))
    assert message in line
    assert (sorted(os.listdir()), pathlib.Path("c.npy").read_text()) == (before, "before")


def test_closed_streams_and_a_dangling_link_leave_the_result_right(pair):
    a = save("a", (40, 40))
    os.symlink("real.npy", "c.npy")
    closing = "sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"
    mpirun(2, *closing, *GEMM, "a", "a", "-o", "c.npy", "--time", env=through(pair))
    assert_same(np.load("real.npy"), a @ a)


def test_a_descriptor_is_refused_as_the_output_and_its_file_is_kept():
    save("a", (2, 2))
    pathlib.Path("log").write_text("before")
    redirecting = "sh", "-c", 'exec "$@" >>log', "sh"
    said = mpirun(1, *redirecting, *GEMM, "a", "a", "-o", "/dev/stdout", code=1)
    assert "the ranks need a file's name" in said
    assert pathlib.Path("log").read_text() == "before"


def test_a_rank_that_cannot_see_the_files_is_named():
    save("a", (20, 20))
    os.mkdir("elsewhere")
    words = *GEMM, "a", "a", "-o", "c.npy"
    said = mpirun(1, *words, ":", "-n", "1", "--wdir", os.path.abspath("elsewhere"), *words, code=1)
    assert re.search("rank 1, on .*: cannot read a: .* a file system that all ranks share", said)


def test_an_output_that_does_not_fit_is_refused_at_the_start():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64 << 20, 64 << 20))

    save("a", (4000, 1))
    words = *GEMM, "a", "a", "--trans-b", "t", "-o", "c.npy"
    assert "cannot write c.npy: File too large" in mpirun(2, *words, code=1, preexec_fn=limit)
    assert os.listdir() == ["a"]
