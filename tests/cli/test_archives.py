"""Compressed files, .npz archives, safetensors and spreadsheets."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import pathlib
import struct
import subprocess
import zipfile

import numpy as np
import pytest
from conftest import CLI, assert_same, needs_formats

openpyxl = pytest.importorskip("openpyxl")
pandas = pytest.importorskip("pandas")
sparse = pytest.importorskip("scipy.sparse")
pytestmark = needs_formats("archive")

MATRIX = np.array([[1.5, 0, 3, 0], [4, 5, 0, -6.25]])


def zstd(content):
    return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_any_format_may_be_compressed(cli, files, suffix):
    compress = COMPRESSORS[suffix]
    text = b"1.5,0,3,0\n4,5,0,-6.25\n"
    assert_same(files.read(files.write(compress(text), f"a.csv.{suffix}")), MATRIX)
    assert_same(files.read(files.write(compress(text[:10]) + compress(text[10:]))), MATRIX)
    assert_same(files.read(files.write(compress(zipped({"x.npy": npy(MATRIX)}))) + ":x"), MATRIX)
    flags = "--shape 2x4 --type f64 --order row".split()
    assert_same(files.read(files.write(compress(MATRIX.tobytes())), *flags), MATRIX)
    assert cli("show", "-", input=compress(npy([[7]])), text=False).stdout == b"7\n"
    assert "Matrix Market" in files.refusal(files.write(compress(text), f"a.mtx.{suffix}"))
    assert "empty" in files.refusal(files.write(compress(b"")))


@pytest.mark.parametrize("kind", [*COMPRESSORS, "stored", "deflated"])
def test_damage_is_refused_or_harmless(files, kind):
    rng = np.random.default_rng(1)
    values = rng.integers(0, 99, (300, 4))
    text = "".join(" ".join(map(str, row)) + "\n" for row in values).encode()
    method = zipfile.ZIP_STORED if kind == "stored" else zipfile.ZIP_DEFLATED
    whole = COMPRESSORS.get(kind, lambda text: zipped({"a": text}, method))(text)
    for at in [*rng.integers(12, len(whole), 10), len(whole) - 1]:
        assert files.refusal(files.write(whole[:at]))
        files.write(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        done = subprocess.run([CLI, "show", "a"], capture_output=True, check=False)
        assert (done.returncode, done.stdout) in [(1, b""), (0, text)]


def test_bare_data_may_start_like_gzip(files):
    content = b"\x1f\x8b\x08\0\0\0\xf0\x3f" * 2
    values = files.read(files.write(content), "--shape", "2", "--type", "f64")
    assert values.tobytes() == content


def test_what_cannot_fit_is_refused_before_it_is_expanded(files):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (1 << 22, 1 << 22)}
    )
    assert "would expand to 128" in files.refusal(
        files.write(gzip.compress(header.getvalue() + bytes(1 << 21)))
    )
    sparse.save_npz("a.npz", sparse.coo_matrix((1 << 22, 1 << 22)))
    assert "as a dense matrix" in files.refusal("a.npz")
    nested = b"1\n"
    for _ in range(9):
        nested = zipped({"a": gzip.compress(nested)})
    assert "nested" in files.refusal(files.write(nested))


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(cli, files, save):
    large = np.arange(1 << 17, dtype=float).reshape(-1, 4)
    arrays = {"a": MATRIX, "gr\xf6\xdfe:0": np.asfortranarray(MATRIX * 1j), "large": large}
    save("a.npz", **arrays, cube=np.ones((2, 3, 5), "f4"), words=["x"])
    for name, values in arrays.items():
        assert_same(files.read(f"a.npz:{name}"), values)
    cli("gemm", "a.npz:large", "a.npz:a", "--trans-b", "t", "-o", "c.npy")
    assert_same(np.load("c.npy"), large @ MATRIX.T)
    assert files.listing("a.npz")[-3:] == [
        ["large", "32768x4", "f64"],
        ["cube", "2x3x5", "f32"],
        ["words", "1", "<U1"],
    ]
    assert (
        "5 arrays (a, gr\xf6\xdfe:0, large, cube, words); pick one, as in a.npz:a"
        in files.refusal("a.npz")
    )
    assert "no array of that name, only a," in files.refusal("a.npz:b")
    assert "3 dimensions" in files.refusal("a.npz:cube")
    save("a.npz", words=["x"], a=MATRIX)
    assert_same(files.read("a.npz"), MATRIX)
    assert "took a, the only one" in files.notes


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize(
    "values", [MATRIX, MATRIX.astype("c8") * 1j, MATRIX > 2, 0 * MATRIX], ids=str
)
def test_scipys_sparse_npz(files, form, values):
    stored = (
        sparse.bsr_matrix(values, blocksize=(2, 2))
        if form == "bsr"
        else sparse.coo_matrix(values).asformat(form)
    )
    sparse.save_npz("a.npz", stored)
    assert_same(files.read("a.npz"), values)
    assert files.listing("a.npz")[0][:2] == ["matrix", "2x4"]


@pytest.mark.parametrize(
    "change",
    [
        {"indices": [0, 4]},
        {"indices": [-1, 0]},
        {"indptr": [0, 2, 1]},
        {"indptr": [0, 1, 3]},
        {"indptr": [0, 2]},
    ],
)
def test_sparse_indices_are_checked(files, change):
    good = {
        "format": "csr",
        "shape": [2, 4],
        "data": [1, 2],
        "indices": [0, 3],
        "indptr": [0, 1, 2],
    }
    np.savez("a.npz", **good)
    assert_same(files.read("a.npz"), [[1, 0, 0, 0], [0, 0, 0, 2]])
    np.savez("a.npz", **good | change)
    assert "damaged" in files.refusal("a.npz")


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ("model/data.pkl", "PyTorch"),
        ("[Content_Types].xml", "no xlsx"),
        ("a.npy", "promises NumPy"),
    ],
)
def test_other_archives_are_named(files, member, message):
    assert message in files.refusal(files.write(zipped({member: "1"})))


def safetensors(tensors):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, array) in tensors.items():
        header[name] = {
            "dtype": dtype,
            "shape": array.shape,
            "data_offsets": [len(data), len(data) + array.nbytes],
        }
        data += array.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def test_safetensors(files):
    halves = (MATRIX.astype("f4").view("u4") >> 16).astype("u2")
    tensors = {"f": ("F64", MATRIX), "h.0": ("F16", MATRIX.astype("f2")), "b": ("BF16", halves)}
    content = safetensors(tensors | {"e": ("F8_E4M3", np.zeros(3, "u1"))})
    files.write(content)
    for name in tensors:
        values = files.read(f"a:{name}")
        assert_same(values, MATRIX)
        assert values.dtype == ("f8" if name == "f" else "f4")
    assert files.listing("a")[2:] == [["b", "2x4", "bf16"], ["e", "3", "F8_E4M3"]]
    assert "F8_E4M3" in files.refusal("a:e")
    for damaged in (content[:-1], content[:40], content.replace(b"[2, 4]", b"[3, 4]")):
        assert "truncated" in files.refusal(files.write(damaged) + ":f")


@pytest.mark.parametrize(
    "options", [{}, {"index": False, "header": False}, {"startrow": 2, "startcol": 1}], ids=str
)
def test_what_pandas_writes_to_a_sheet(files, options):
    pandas.DataFrame(MATRIX).to_excel("a.xlsx", **options)
    assert_same(files.read("a.xlsx"), MATRIX)


def test_numbers_that_a_sheet_stores_as_text(files):
    pandas.DataFrame({"x": ["1.5", np.inf], "y": [2, "3"]}).to_excel("a.xlsx", index=False)
    assert_same(files.read("a.xlsx"), [[1.5, 2], [np.inf, 3]])


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.zip", "a.xlsx"])
def test_a_data_frame_with_words_dates_and_gaps(files, name):
    frame = pandas.DataFrame(
        {
            "x": [1.5, None],
            "day": [datetime.datetime(2024, 1, 2)] * 2,
            "y": [True, False],
            "who": ['a,"b"', "#c"],
        }
    )
    (frame.to_excel if name == "a.xlsx" else frame.to_csv)(name)
    assert "column 3 holds text" in files.refusal(name)
    assert_same(files.read(name, "--columns", "x,y", "--missing", "nan"), [[1.5, 1], [np.nan, 0]])


def test_sheets_are_picked_by_name(files):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Run 1")
    for row in [["Results"], [], ["a", "b", "c", "d"], *MATRIX.tolist()]:
        sheet.append(row)
    sheet["A4"].number_format = '0.0 "days";[Red]0.0'
    book.save("a.xlsx")
    assert_same(files.read("a.xlsx"), MATRIX)
    book.create_sheet("Sums").append([1, "=A1*2"])
    book.create_sheet("Errors").append([1, "#DIV/0!"])
    book.save("a.xlsx")
    assert "4 sheets (Sheet, Run 1, Sums, Errors)" in files.refusal("a.xlsx")
    assert_same(files.read("a.xlsx:Run 1"), MATRIX)
    assert "formula in column 2 has not been computed" in files.refusal("a.xlsx:Sums")
    assert '"#DIV/0!", in column 2' in files.refusal("a.xlsx:Errors")
    assert files.listing("a.xlsx")[:3] == [
        ["Sheet", "-", "empty sheet"],
        ["Run 1", "2x4", "f64"],
        ["Sums", "-", "sheet"],
    ]


def test_a_sheet_as_other_programs_write_it(files):
    openpyxl.Workbook().save("a.xlsx")
    with zipfile.ZipFile("a.xlsx") as old:
        members = {name: old.read(name) for name in old.namelist()}

    def save(cells):
        members["xl/worksheets/sheet1.xml"] = f'<x:worksheet xmlns:x="u">{cells}</x:worksheet>'
        pathlib.Path("a.xlsx").write_bytes(zipped(members))
        return "a.xlsx"

    row = "<x:row><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c>"
    row += '<x:c t="inlineStr"><x:is><x:t>1.5</x:t></x:is></x:c></x:row>'
    assert_same(files.read(save(row * 2)), [[2, 1.5]] * 2)
    assert "not been computed" in files.refusal(save(row.replace(">2<", ">0<")))
    assert "damaged" in files.refusal(save(row[:-3]))
    assert "out of order" in files.refusal(save('<c r="A2"><v>1</v></c><c r="A1"><v>1</v></c>'))
