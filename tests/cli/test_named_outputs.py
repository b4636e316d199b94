"""An output has the format that its name says, and other programs read it back."""

import gzip
import io
import os
import pathlib
import resource
import shutil
import subprocess

import numpy as np
import pytest
from conftest import CLI, assert_same, needs_formats

h5py = pytest.importorskip("h5py")
scipy_io = pytest.importorskip("scipy.io")
pytestmark = needs_formats("archive", "hdf5", "matlab")

MATRIX = np.array([[1.5, 0, 3], [4, 5, -6.25]])
CONTAINERS = ["mat", "h5", "npz"]


def load(name):
    content = pathlib.Path(name).read_bytes()
    stream = io.BytesIO(gzip.decompress(content) if name.endswith(".gz") else content)
    if ".mat" in name:
        return {key: value for key, value in scipy_io.loadmat(stream).items() if key[0] != "_"}
    if ".h5" in name:
        with h5py.File(stream) as file:
            return {key: value[()] for key, value in file.items()}
    return dict(np.load(stream))


@pytest.mark.parametrize("kind", [*CONTAINERS, "mat.gz", "npz.gz"])
def test_each_type_and_order_reads_back(cli, kind):
    typed = [MATRIX, MATRIX.T, MATRIX.astype("f4"), (MATRIX * (1 + 2j)).T, MATRIX.astype("c8") * 1j]
    for values in [*typed, np.zeros((0, 3)), np.ones((1, 1), "f4")]:
        np.save("a.npy", values)
        cli("convert", "a.npy", "-o", f"result.{kind}")
        ((name, got),) = load(f"result.{kind}").items()
        assert (name, got.dtype) == ("result", values.dtype)
        assert_same(got, values)


def test_text_and_gzip(cli):
    np.save("a.npy", MATRIX)
    for name in ("c.tsv", "c.csv.gz", "c.npy.gz"):
        cli("scal", "a.npy", "-o", name)
    assert pathlib.Path("c.tsv").read_text() == "1.5\t0\t3\n4\t5\t-6.25\n"
    assert_same(np.loadtxt("c.csv.gz", delimiter=","), MATRIX)
    with gzip.open("c.npy.gz") as stream:
        assert_same(np.load(stream), MATRIX)


@pytest.mark.parametrize(
    "name", ["c.xlsx", "c.parquet", "c.nc", "c.safetensors.gz", "c.csv.xz", "c.mat:1x"]
)
def test_a_name_that_cannot_be_honoured_is_refused(cli, name):
    np.save("a.npy", MATRIX)
    assert f"cannot write {name}" in cli("scal", "a.npy", "-o", name, code=1).stderr
    assert os.listdir() == ["a.npy"]


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_decomposition_puts_all_its_results_in_one_file(cli, kind):
    a, name = MATRIX @ MATRIX.T, f"f.{kind}"
    np.save("a.npy", a)
    products = {
        "qr": lambda q, r: q @ r,
        "eigh": lambda w, v: v * w.ravel() @ v.T,
        "eig": lambda w, v: v * w.ravel() @ np.linalg.inv(v),
        "svd": lambda u, s, vt: u * s.ravel() @ vt,
    }
    for command, product in products.items():
        cli(command, "a.npy", "-o", name)
        np.testing.assert_allclose(product(**load(name)), a)
    os.unlink(name)
    for _ in range(2):
        cli("qr", "a.npy", "-o", f"{name}:R", "--q-factor", f"{name}:Q")
    np.testing.assert_allclose(load(name)["Q"] @ load(name)["R"], a)
    cli("svd", "a.npy", "-o", f"s.{kind}:only")
    assert list(load(f"s.{kind}")) == ["only"]
    assert (
        "both be x"
        in cli("qr", "a.npy", "-o", f"g.{kind}:x", "--q-factor", f"g.{kind}:x", code=1).stderr
    )


@pytest.mark.parametrize("kind", CONTAINERS)
def test_naming_a_variable_never_drops_the_files_others(cli, kind):
    np.save("a.npy", MATRIX)
    cli("convert", "a.npy", "-o", f"data.{kind}:A")
    assert (
        "its A would be lost"
        in cli("scal", f"data.{kind}:A", "-o", f"data.{kind}:B", code=1).stderr
    )
    assert_same(load(f"data.{kind}")["A"], MATRIX)


@pytest.mark.parametrize("kind", [*CONTAINERS, "npy.gz", "h5.gz"])
def test_a_full_disk_leaves_the_old_file(cli, files, kind, monkeypatch):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    monkeypatch.setenv("TMPDIR", ".")
    np.save("a.npy", np.random.default_rng(1).random((40, 40)))
    name = files.write("old", f"c.{kind}")
    assert "File too large" in cli("convert", "a.npy", "-o", name, code=1, preexec_fn=limit).stderr
    assert pathlib.Path(name).read_text() == "old"
    assert sorted(os.listdir()) == ["a.npy", name]


def test_info_describes_a_file_with_one_matrix(files):
    np.save("a.npy", np.ones((2, 3, 5), "i2"))
    assert files.listing("a.npy") == [["a.npy", "2x3x5", "i16"]]
    assert files.listing(files.write("x,y\n1,2j\n"), "--columns", "y") == [["a", "1x1", "c128"]]
    np.savez("a.npz", **{"a\tb\n": MATRIX})
    assert [len(row) for row in files.listing("a.npz")] == [3]


def test_a_missing_module_is_named_and_npy_needs_none(files):
    os.mkdir("bin")
    program = shutil.copy(CLI, "bin")

    def run(*words):
        return subprocess.run([program, *words], capture_output=True, text=True, check=False)

    np.save("a.npy", [[7]])
    assert run("show", "a.npy").stdout == "7\n"
    assert "install libhdf5-dev" in run("show", "a.npy", "-o", "a.h5").stderr
    os.makedirs("lib/gpublas")
    files.write("", "lib/gpublas/format-archive.so")
    assert (
        "needs libarchive, Expat and zlib, which could not be loaded"
        in run("show", files.write(gzip.compress(b"7"))).stderr
    )
