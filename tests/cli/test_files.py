"""The binary files that gpublas-cli reads, and those that it names and refuses."""

import json
import os
import pathlib
import resource
import shlex
import struct
import subprocess

import numpy as np
import pytest
from conftest import CLI, ROOT, SANITIZED, WITHOUT, assert_same

SAMPLES = ROOT.parent / "shared/samples"
MATRIX = np.arange(6).reshape(2, 3)


def parse(text):
    return np.array([[complex(word) for word in line.split()] for line in text.splitlines()])


@pytest.mark.parametrize(
    "dtype", ["<f2", "<f4", ">f8", "g", "<c8", ">c16", "G", "i1", ">i2", "<i8", "u1", ">u4", "?"]
)
@pytest.mark.parametrize("order", "CF")
def test_npy_of_any_type_order_and_version_reads_the_same(files, dtype, order):
    values = np.asarray((MATRIX * 50 - 3).astype(dtype), order=order)
    for version in (1, 2, 3):
        with open("a.bin", "wb") as file:
            np.lib.format.write_array(file, values, (version, 0))
        np.testing.assert_array_equal(parse(files.cli("show", "a.bin").stdout), values)


def test_one_dimension_is_a_column_and_none_a_number(files):
    np.save("v.npy", [1.0, 2.0])
    np.save("s.npy", 2.5)
    assert files.cli("show", "v.npy").stdout == "1\n2\n"
    assert files.cli("show", "s.npy").stdout == "2.5\n"


def test_quaternions_read_the_same_in_any_order_and_type(cli):
    values = np.arange(8).reshape(1, 2, 4) - 2
    for dtype, order in (("<f4", "C"), (">f8", "C"), ("<f8", "F"), ("<i2", "C"), ("<i8", "F")):
        np.save("q.npy", np.asarray(values, dtype, order))
        assert cli("show", "q.npy", "--quaternions").stdout == "-2-1i+0j+1k 2+3i+4j+5k\n"
    assert "only qgemm" in cli("gemm", "q.npy", "q.npy", code=1).stderr
    assert (
        "cannot hold quaternions"
        in cli("convert", "q.npy", "--quaternions", "-o", "q.mtx", code=1).stderr
    )
    assert "has 3 dimensions, but a matrix has 2" in cli("show", "q.npy", code=1).stderr


def test_a_file_cut_at_any_point_is_refused(files):
    np.save("whole.npy", MATRIX.astype(float))
    content = pathlib.Path("whole.npy").read_bytes()
    for length in (6, 7, 9, 10, 60, 128, 129, len(content) - 1):
        pathlib.Path("cut.npy").write_bytes(content[:length])
        assert "truncated" in files.cli("show", "cut.npy", code=1).stderr
    pathlib.Path("twice.npy").write_bytes(content * 2)
    assert "longer than one array" in files.cli("show", "twice.npy", code=1).stderr


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("{'descr': '<f8', 'fortran_order': False, 'shape': (1, 1, 1)}", "it has 3 dimensions"),
        ("{'descr': '<U2', 'fortran_order': False, 'shape': (1,)}", "its type is '<U2'"),
        ("{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1,)}", "records"),
        ("{'descr': '<f8', 'shape': (1,)}", "no 'fortran_order'"),
        ("{'descr': '<f8', 'fortran_order': False, 'shape': (-1,)}", "not a list of sizes"),
        ("{'descr': '<f8', 'fortran_order': False, 'shape': (1,", "not a list of sizes"),
        (
            "{'descr': '<f8', 'fortran_order': True, 'shape': (4294967296, 4294967296)}",
            "impossible",
        ),
    ],
)
def test_a_bad_header_is_refused_with_its_cause(files, header, message):
    preamble = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
    pathlib.Path("a.npy").write_bytes(preamble + header.encode() + bytes(8))
    assert message in files.cli("show", "a.npy", code=1).stderr


def test_headerless_files_take_one_value_or_one_each(cli):
    a, b = MATRIX.astype(np.float32), np.arange(12, dtype=np.int32).reshape(3, 4)
    a.T.tofile("a.bin")
    b.tofile("b.bin")
    flags = ["--shape", "2x3,3x4", "--type", "f32,i32", "--order", "col,row"]
    done = cli("gemm", "a.bin", "b.bin", *flags, "-o", "c.bin")
    assert "as raw data: --shape 2x4 --type f64 --order col" in done.stderr
    np.testing.assert_array_equal(np.fromfile("c.bin").reshape(4, 2).T, a @ b)


def test_the_order_of_a_headerless_matrix_is_never_guessed(cli):
    np.arange(4.0).tofile("a.bin")
    flags = ["--shape", "2x2", "--type", "f64"]
    assert "has no header" in cli("show", "a.bin", *flags, code=1).stderr
    assert cli("show", "a.bin", *flags, "--order", "col").stdout == "0 2\n1 3\n"
    assert cli("asum", "a.bin", "--shape", "4", "--type", "f64").stdout == "6\n"


def test_the_suggested_flags_can_be_pasted(cli):
    np.arange(6.0).tofile("a.bin")
    np.arange(15.0).tofile("b.bin")
    flags = cli("gemm", "a.bin", "b.bin", code=1).stderr.split("its size: ")[1]
    assert flags == "--shape 2x3,3x5 --type f64 --order row\n"
    product = parse(cli("gemm", "a.bin", "b.bin", *shlex.split(flags)).stdout)
    np.testing.assert_array_equal(product, MATRIX @ np.arange(15).reshape(3, 5))


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (
            "--shape 2x4 --type f64 --order row",
            1,
            "has 48 bytes, but 2x4 of f64 needs 64; is it trunc",
        ),
        ("--shape 2x2 --type f64 --order row", 1, "has 48 bytes, but 2x2 of f64 needs 32"),
        (
            "--shape 2x3,3x2 --type f64 --order row",
            2,
            "--shape has 2 values, for 1 headerless file",
        ),
        ("--shape 2x3 --type double --order row", 2, '--type is "double"'),
        ("--shape 2x3 --type f64 --order F", 2, '--order is "F"'),
    ],
)
def test_flags_that_do_not_fit_are_refused(files, flags, code, message):
    np.arange(6.0).tofile("a.bin")
    assert message in files.cli("show", "a.bin", *flags.split(), code=code).stderr


def test_every_half_precision_number_is_read(files):
    values = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    np.save("a.npy", values)
    read = files.read("a.npy")
    assert read.dtype == np.float32
    assert_same(read, values)


@pytest.mark.parametrize("value", [np.float64(0.1), np.float32(0.7), np.float32(0.01)])
def test_bare_data_with_no_control_character_are_not_text(files, value):
    np.full(6, value).tofile("a")
    flags = f"--shape 2x3 --type f{8 * value.itemsize} --order row".split()
    assert_same(files.read("a", *flags), np.full((2, 3), value))


def test_bare_data_may_start_like_another_format(files):
    values = np.frombuffer(b"\x1f\x8b\x08\0" + bytes(12), np.int32)
    assert_same(files.read(files.write(values.tobytes()), "--shape", "4", "--type", "i32"), values)


def test_only_headerless_files_count_for_the_flags(cli):
    pathlib.Path("a").write_text("1 2\n3 4\n")
    np.arange(2.0).tofile("x")
    assert cli("gemv", "a", "x", "--shape", "2", "--type", "f64").stdout == "2\n4\n"
    assert "have no effect" in cli("show", "a", "--order", "col").stderr


def record(data, order="<", front=1, back=1):
    marker = struct.Struct(f"{order}i").pack
    return marker(front * len(data)) + data + marker(back * len(data))


COLUMNS = [column.astype(float).tobytes() for column in MATRIX.T]
WHOLE = b"".join(COLUMNS)
FORTRAN_FLAGS = "--shape 2x3 --type f64 --order col"


@pytest.mark.parametrize(
    "content",
    [
        record(WHOLE),
        b"".join(map(record, COLUMNS)),
        record(WHOLE[:20], front=-1) + record(WHOLE[20:], back=-1),
        record(MATRIX.T.astype(">f8").tobytes(), ">"),
        record(struct.pack("<2i", 2, 3)) + record(WHOLE),
    ],
    ids=["one", "a column each", "in pieces", "big-endian", "after its sizes"],
)
def test_fortran_records(files, content):
    assert files.refusal(files.write(content)).endswith(FORTRAN_FLAGS)
    assert_same(files.read("a", *FORTRAN_FLAGS.split()), MATRIX)
    assert ("record 2 of 2" in files.notes) == content.startswith(b"\x08")


def test_fortran_records_that_do_not_fit_are_refused(files):
    flags = FORTRAN_FLAGS.split()
    assert "2 of its Fortran records" in files.refusal(files.write(2 * record(WHOLE)), *flags)
    assert "16 bytes in 1 Fortran record" in files.refusal(files.write(record(COLUMNS[0])), *flags)
    assert "it has 54 bytes" in files.refusal(files.write(record(WHOLE)[:-2]), *flags)


def test_fbin_is_known_by_its_name(files):
    content = struct.pack("<2i", 2, 3) + MATRIX.astype(np.float32).tobytes()
    assert_same(files.read(files.write(content, "a.fbin")), MATRIX)
    assert "two sizes; if so, pipe in the rest with tail -c +9" in files.refusal(
        files.write(content)
    )
    assert "truncated" in files.refusal(files.write(content[:-1], "a.fbin"))
    assert "impossible" in files.refusal(files.write(b"\xff" * 8 + bytes(8), "a.fbin"))


@pytest.mark.parametrize(
    ("code", "dtype"), [("FN004", "f4"), ("FC016", "c16"), ("IS002", "i2"), ("IU008", "u8")]
)
def test_armadillo_binary(cli, files, code, dtype):
    content = f"ARMA_MAT_BIN_{code}\n2 3\n".encode() + MATRIX.T.astype(dtype).tobytes()
    assert_same(files.read(files.write(content)), MATRIX)
    product = cli("gemm", "a", "a", "--trans-b", "t").stdout  # of data that are not aligned
    assert_same(parse(product), MATRIX @ MATRIX.T)
    assert "truncated" in files.refusal(files.write(content[:-1]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"Octave-1-L\0\1\0\0\0", "save -text"),
        (b"CDF\1" + bytes(28), "nccopy"),
        (b"SIMPLE  =                    T".ljust(2880) + bytes(2880), "FITS"),
        (bytes(257) + b"ustar" + bytes(250), "tar -xf"),
        (b"".join(struct.pack("<i3f", 3, i, 2, 3) for i in range(4)), ".fvecs"),
        (struct.pack("<2q6d", 2, 3, *range(6)), "tail -c +17"),
        (b"MYFORMAT version 2\n".ljust(32) + bytes(64), "header of text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 128\n", "Git LFS"),
        (b"/annex/objects/SHA256E-s128--4d7a.npy\n", "git annex get"),
        (b"\n<!DOCTYPE html>\n<title>\n404\n", "web page"),
        ("1,2\n3,4\n".encode("utf-16-be"), "UTF-16"),
        (b"1.5 2.5\n3.5\0 4.5\n", "control character"),
        (b"ARMA_CUB_BIN_FN008\n1 1 1\n" + bytes(8), "cube"),
        (b"ARMA_SPM_BIN_FN008\n1 1 1\n" + bytes(8), "sparse"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(files, content, message):
    assert message in files.refusal(files.write(content))
    if content:
        assert message in files.refusal("a", *"--shape 99x99 --type f64 --order row".split())


@pytest.mark.skipif(SANITIZED, reason="sanitizers need more memory than the limit")
def test_files_may_be_larger_than_the_memory_allowed(cli, tmp_path, monkeypatch):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (32 << 20, 32 << 20))

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("GPUBLAS_COPY_THREADS", "1")
    a = np.random.default_rng(1).integers(-9, 9, (1 << 20, 8)).astype(">i8")
    np.save("a.npy", a)
    np.save("b.npy", np.eye(8)[::-1])
    for first, content in (("a.npy", None), ("-", pathlib.Path("a.npy").read_bytes())):
        cli("gemm", first, "b.npy", "-o", "c.npy", input=content, text=False, preexec_fn=limit)
        assert_same(np.load("c.npy"), a[:, ::-1])
    os.unlink("c.npy")
    as_on_nfs = [WITHOUT, "tmpfile", CLI, "gemm", "a.npy", "b.npy", "-o", "c.npy"]
    subprocess.run(as_on_nfs, preexec_fn=limit, timeout=120, check=True)
    assert_same(np.load("c.npy"), a[:, ::-1])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.npy", "b.npy", "c.npy"]


@pytest.mark.skipif(not SAMPLES.exists(), reason="there are no sample files beside the checkout")
def test_sample_files_give_their_values_or_are_refused(files):
    for sample in json.loads((SAMPLES / "expected.json").read_text()):
        values = files.read(SAMPLES / sample["file"], *sample["flags"])
        assert [*values.shape, 1, 1][:2] == sample["shape"], sample["file"]
        for part, wanted in ((values.real, sample["real"]), (values.imag, sample.get("imag", 0))):
            np.testing.assert_array_equal(
                part.ravel(), np.array(wanted, part.dtype), sample["file"]
            )
    for sample in json.loads((SAMPLES / "refused.json").read_text()):
        assert "but a matrix has 2" in files.refusal(SAMPLES / sample["file"])
