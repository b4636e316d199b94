"""The files that gpublas-cli reads and writes."""

import json
import os
import pathlib
import pty
import resource
import shlex
import subprocess

import numpy as np
import pytest
from conftest import CLI

SAMPLES = pathlib.Path(__file__).resolve().parents[2] / "shared/samples"
MATRIX = np.arange(6).reshape(2, 3)


def parse(text):
    return np.array([[complex(word) for word in line.split()] for line in text.splitlines()])


@pytest.mark.parametrize(
    "dtype", ["<f4", ">f8", "<c8", ">c16", "i1", ">i2", "<i8", "u1", ">u4", "?"]
)
@pytest.mark.parametrize("order", "CF")
def test_npy_of_any_type_order_and_version_reads_the_same(cli, dtype, order):
    values = np.asarray((MATRIX * 50 - 3).astype(dtype), order=order)
    for version in (1, 2, 3):
        with open("a.bin", "wb") as file:
            np.lib.format.write_array(file, values, (version, 0))
        np.testing.assert_array_equal(parse(cli("show", "a.bin").stdout), values)


def test_one_dimension_is_a_column_and_none_a_number(cli):
    np.save("v.npy", [1.0, 2.0])
    np.save("s.npy", 2.5)
    assert cli("show", "v.npy").stdout == "1\n2\n"
    assert cli("show", "s.npy").stdout == "2.5\n"


def test_quaternions_read_the_same_in_any_order_and_type(cli):
    values = np.arange(8).reshape(1, 2, 4) - 2
    for dtype, order in (("<f4", "C"), (">f8", "C"), ("<f8", "F"), ("<i2", "C"), ("<i8", "F")):
        np.save("q.npy", np.asarray(values, dtype, order))
        assert cli("show", "q.npy").stdout == "-2-1i+0j+1k 2+3i+4j+5k\n"
    assert "only qgemm" in cli("gemm", "q.npy", "q.npy", code=1).stderr
    assert "cannot hold quaternions" in cli("convert", "q.npy", "-o", "q.mtx", code=1).stderr


def test_a_file_cut_at_any_point_is_refused(cli):
    np.save("whole.npy", MATRIX.astype(float))
    content = pathlib.Path("whole.npy").read_bytes()
    for length in (6, 7, 9, 10, 60, 128, 129, len(content) - 1):
        pathlib.Path("cut.npy").write_bytes(content[:length])
        assert "truncated" in cli("show", "cut.npy", code=1).stderr
    pathlib.Path("twice.npy").write_bytes(content * 2)
    assert "longer than one array" in cli("show", "twice.npy", code=1).stderr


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
def test_a_bad_header_is_refused_with_its_cause(cli, header, message):
    preamble = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
    pathlib.Path("a.npy").write_bytes(preamble + header.encode() + bytes(8))
    assert message in cli("show", "a.npy", code=1).stderr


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
def test_flags_that_do_not_fit_are_refused(cli, flags, code, message):
    np.arange(6.0).tofile("a.bin")
    assert message in cli("show", "a.bin", *flags.split(), code=code).stderr


def test_text_and_empty_files_are_named_as_such(cli):
    pathlib.Path("a.csv").write_text("1,2\n3,4\n")
    pathlib.Path("empty").touch()
    assert "a.csv looks like text" in cli("show", "a.csv", code=1).stderr
    assert "empty is empty" in cli("show", "empty", code=1).stderr


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex128])
def test_text_reads_back_exactly(cli, dtype):
    values = np.frombuffer(np.random.default_rng(2).bytes(4800), dtype).reshape(-1, 3).copy()
    values[np.isnan(values)] = 0.1
    values[0] = [np.inf, -0.0, np.nan]
    np.save("a.npy", values)
    for name, delimiter in (("b.txt", " "), ("b.csv", ",")):
        cli("convert", "a.npy", "-o", name)
        rows = pathlib.Path(name).read_text().replace(delimiter, " ")
        read = parse(rows) if dtype == np.complex128 else parse(rows).real
        assert read.astype(dtype).tobytes() == values.tobytes()


def test_matrix_market_is_written_by_columns(cli):
    np.save("a.npy", [[1 + 2j, 3], [4, 5]])
    cli("convert", "a.npy", "-o", "a.mtx")
    assert pathlib.Path("a.mtx").read_text() == (
        "%%MatrixMarket matrix array complex general\n2 2\n1 2\n4 0\n3 0\n5 0\n"
    )


def test_only_a_terminal_gets_an_abbreviated_view(cli):
    np.save("a.npy", np.arange(3000.0).reshape(100, 30))
    assert len(cli("show", "a.npy").stdout.splitlines()) == 100
    ours, theirs = pty.openpty()
    cli("show", "a.npy", stdout=theirs)
    shown = b""
    while b"all of it" not in shown:
        shown += os.read(ours, 4096)
    assert shown.decode().splitlines()[6].split() == "2970 2971 2972 ... 2997 2998 2999".split()
    os.close(ours)
    os.close(theirs)


def test_random_follows_its_seed_whatever_the_order(cli):
    cli("random", "300x200", "--seed", "5", "--type", "c64", "-o", "a.npy")
    cli("random", "300x200", "--seed", "5", "--type", "c64", "--order", "col", "-o", "b.npy")
    a, b = np.load("a.npy"), np.load("b.npy")
    assert (a.dtype, a.shape, b.flags.f_contiguous) == (np.complex64, (300, 200), True)
    np.testing.assert_array_equal(a, b)
    parts = a.view(np.float32)
    assert -1 <= parts.min() < -0.999 < 0.999 < parts.max() < 1
    assert abs(parts.mean()) < 0.01
    assert cli("random", "2x2").stdout != cli("random", "2x2").stdout


def test_replacing_a_file_keeps_its_mode_and_links_to_it(cli):
    pathlib.Path("real.npy").touch(0o600)
    os.symlink("real.npy", "link.npy")
    cli("random", "2x2", "-o", "link.npy")
    assert os.path.islink("link.npy")
    assert os.stat("real.npy").st_mode & 0o777 == 0o600
    assert np.load("real.npy").shape == (2, 2)


@pytest.mark.parametrize("name", ["a.npy", "a.txt"])
def test_a_file_that_cannot_be_finished_does_not_appear(cli, name):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    done = cli("random", "100x100", "-o", name, code=1, preexec_fn=limit)
    assert f"cannot write {name}: File too large" in done.stderr
    assert os.listdir() == []


def test_a_full_standard_output_is_a_failure(cli):
    with open("/dev/full", "w") as full:
        assert "No space left" in cli("random", "2x2", stdout=full, code=1).stderr


@pytest.mark.skipif(not SAMPLES.exists(), reason="there are no sample files beside the checkout")
def test_sample_files_give_their_values_or_are_refused(cli):
    read = 0
    for sample in json.loads((SAMPLES / "expected.json").read_text()):
        path = SAMPLES / sample["file"]
        done = subprocess.run(
            [CLI, "convert", path, *sample["flags"], "-o", "a.npy"],
            capture_output=True,
            check=False,
        )
        if done.returncode != 0:
            assert done.returncode == 1
            assert not path.read_bytes().startswith(b"\x93NUMPY")
            continue
        values = np.load("a.npy").reshape(sample["shape"]).ravel()
        np.testing.assert_array_equal(values.real, np.array(sample["real"], values.real.dtype))
        np.testing.assert_array_equal(
            values.imag, np.array(sample.get("imag", 0), values.real.dtype)
        )
        read += 1
    assert read >= 30
