"""MATLAB's files and HDF5, as SciPy and h5py write them."""

import gzip
import os
import pathlib

import numpy as np
import pytest
from conftest import assert_same, needs_formats

h5py = pytest.importorskip("h5py")
scipy_io = pytest.importorskip("scipy.io")
sparse = pytest.importorskip("scipy.sparse")
pytestmark = needs_formats("archive", "hdf5", "matlab")

MATRIX = np.array([[1.5, 0, 3], [4, 5, -6.25]])
VERSIONS = {"4": {"format": "4"}, "5": {}, "7": {"do_compression": True}}


@pytest.mark.parametrize("version", VERSIONS)
def test_matlab_variables(files, version):
    large = np.arange(60000.0).reshape(200, 300)
    dense = {"a": MATRIX, "z": MATRIX * (1 + 2j), "f": MATRIX.astype("f4"), "large": large}
    dense |= {"i": np.array([[1, -2]], "i2"), "b": MATRIX > 2, "zf": MATRIX.astype("c8") * 1j}
    stored = {"p": MATRIX, "q": MATRIX * 1j}
    if version != "4":
        dense["e"] = np.zeros((0, 3))
        stored |= {"r": MATRIX > 2, "zeros": 0 * MATRIX}
    variables = dense | {name: sparse.csc_matrix(values) for name, values in stored.items()}
    scipy_io.savemat("a.mat", variables | {"t": "text"}, **VERSIONS[version])
    for name, values in (dense | stored).items():
        assert_same(files.read(f"a.mat:{name}"), values)
    assert files.listing("a.mat")[:2] == [["a", "2x3", "f64"], ["z", "2x3", "c128"]]
    assert ["q", "2x3"] in [row[:2] for row in files.listing("a.mat")]
    assert "variables (a, z, f," in files.refusal("a.mat")
    assert 'type "char"' in files.refusal("a.mat:t")


@pytest.mark.parametrize("version", ["5", "7"])
def test_a_structs_fields_are_variables(files, version):
    problem = {"name": "x", "A": sparse.csc_matrix(MATRIX), "aux": {"b": MATRIX * 1j, "c": MATRIX}}
    scipy_io.savemat("a.mat", {"Problem": problem, "cube": np.ones((2, 2, 2))}, **VERSIONS[version])
    assert [row[0] for row in files.listing("a.mat")] == [
        "Problem.name",
        "Problem.A",
        "Problem.aux.b",
        "Problem.aux.c",
        "cube",
    ]
    assert_same(files.read("a.mat:Problem.A"), MATRIX)
    assert_same(files.read("a.mat:Problem.aux.b"), MATRIX * 1j)
    assert_same(files.read("a.mat:Problem.aux.c"), MATRIX)
    assert "3 dimensions" in files.refusal("a.mat:cube")


@pytest.mark.parametrize("version", [*VERSIONS, "hdf5"])
def test_a_truncated_file_is_refused(files, version):
    values = np.random.default_rng(1).random((20, 20))
    if version == "hdf5":
        with h5py.File("a.mat", "w") as file:
            file["a"] = values
    else:
        scipy_io.savemat("a.mat", {"a": values}, **VERSIONS[version])
    whole = pathlib.Path("a.mat").read_bytes()
    for length in (100, 130, 1000, len(whole) - 8, len(whole) - 1):
        assert "truncated" in files.refusal(files.write(whole[:length], "a.mat"))
    if version == "7":
        damaged = whole[:1000] + bytes([whole[1000] ^ 1]) + whole[1001:]
        assert "damaged" in files.refusal(files.write(damaged, "a.mat"))


def test_matlab_7_3_is_transposed(files):
    def add(parent, name, values, kind="double", **attributes):
        item = (
            parent.create_group(name)
            if values is None
            else parent.create_dataset(name, data=values)
        )
        item.attrs.update(MATLAB_class=np.bytes_(kind), **attributes)
        return item

    pairs = np.rec.fromarrays([MATRIX.T, 2 * MATRIX.T], names="real,imag")
    stored = sparse.csc_matrix(MATRIX)
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        add(file, "a", MATRIX.T)
        add(file, "z", pairs)
        add(file, "t", np.array([[104], [105]], "u2"), "char")
        add(file, "e", np.array([0, 3], "u8"), MATLAB_empty=1)
        add(add(file, "s", None, "struct"), "b", MATRIX.T)
        add(file, "p", None, MATLAB_sparse=2).update(
            data=stored.data, ir=stored.indices, jc=stored.indptr
        )
        file["#refs#/a"] = [1]
    with open("a.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    wanted = {
        "a": MATRIX,
        "z": MATRIX * (1 + 2j),
        "e": np.zeros((0, 3)),
        "s.b": MATRIX,
        "p": MATRIX,
    }
    for name, values in wanted.items():
        assert_same(files.read(f"a.mat:{name}"), values)
    assert [row[:2] for row in files.listing("a.mat")] == [
        ["a", "2x3"],
        ["e", "0x3"],
        ["p", "2x3"],
        ["s.b", "2x3"],
        ["t", "-"],
        ["z", "2x3"],
    ]
    assert 'type "char"' in files.refusal("a.mat:t")


@pytest.mark.parametrize("options", [{}, {"compression": "gzip", "shuffle": True}], ids=str)
def test_hdf5_data_sets(files, options):
    types = ["f8", ">f8", "f4", "f2", "c8", ">c16", "i1", ">i8", "?"]
    with h5py.File("a.h5", "w") as file:
        for i, dtype in enumerate(types):
            file.create_dataset(f"run 1/x:{i}", data=MATRIX.astype(dtype), **options)
        file.update(
            v=[1.5, 2], s=7, t="text", u=np.array([[65535]], "u2"), alias=h5py.SoftLink("/v")
        )
    for i, dtype in enumerate(types):
        assert_same(files.read(f"a.h5:/run 1/x:{i}"), MATRIX.astype(dtype))
    for name, values in {"v": [1.5, 2], "alias": [1.5, 2], "s": 7, "u": [[65535]]}.items():
        assert_same(files.read(f"a.h5:{name}"), values)
    assert ["run 1/x:3", "2x3", "f16"] in files.listing("a.h5")
    assert 'type "string"' in files.refusal("a.h5:t")
    assert "14 data sets (alias, run 1/x:0," in files.refusal("a.h5")


def test_hdf5_never_reads_another_file(files):
    os.mkfifo("other")  # Opening it would block.
    layout = h5py.VirtualLayout((2,), "f8")
    layout[:] = h5py.VirtualSource("other", "x", (2,))
    with h5py.File("a.h5", "w") as file:
        file["link"] = h5py.ExternalLink("other", "/x")
        file["soft"] = h5py.SoftLink("/link")
        file.create_dataset("external", (2,), "f8", external=[("other", 0, 16)])
        file.create_virtual_dataset("virtual", layout)
    assert "link to another file" in files.refusal("a.h5:link")
    assert "not followed" in files.refusal("a.h5:soft")
    for name in ("external", "virtual"):
        assert "data in other files" in files.refusal(f"a.h5:{name}")


def test_hdf5_that_cannot_be_read_says_why(files):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("huge", (1 << 22, 1 << 22), "f8", chunks=(64, 64))
        file.create_dataset("lzf", data=np.zeros((99, 99)), compression="lzf")
    assert "would expand to 128" in files.refusal("a.h5:huge")
    assert "filter 'lzf'" in files.refusal("a.h5:lzf")


def test_netcdfs_packed_values_are_unpacked(files):
    with h5py.File("a.nc", "w") as file:
        file.create_dataset("x", (3,), "f4").make_scale(
            "This is a netCDF dimension but not a netCDF variable."
        )
        file["t"] = np.array([[2, -999, 4]], "i2")
        file["t"].attrs.update(scale_factor=0.5, add_offset=[10.0], _FillValue=np.int16(-999))
    assert_same(files.read("a.nc"), [[11, np.nan, 12]])
    assert "scale_factor" in files.notes and "as NaN" in files.notes
    with h5py.File("a.nc", "w") as file:
        file.attrs["_NCProperties"] = "version=2"
        file.create_dataset("t", (2,), "f4", fillvalue=9.96921e36)[0] = 1
    assert_same(files.read("a.nc"), [1, np.nan])


def test_a_pipe_or_compression_leaves_no_temporary_file(cli, files, monkeypatch):
    os.mkdir("scratch")
    monkeypatch.setenv("TMPDIR", "scratch")
    np.save("a.npy", MATRIX)
    for kind in ("mat", "h5"):
        content = cli("show", "a.npy", "--format", kind, text=False).stdout
        assert (
            cli("show", "/dev/stdin:ans", input=content, text=False).stdout
            == b"1.5 0 3\n4 5 -6.25\n"
        )
        assert_same(files.read(files.write(gzip.compress(content))), MATRIX)
    assert os.listdir("scratch") == []
