"""Text that could be read in two ways, and the flags that settle it."""

import re
import shlex

import numpy as np
import pytest
from conftest import assert_same

NAN = np.nan
TRIPLETS = "% from a solver\n3 3 2\n2 1 1.5\n3 3 2\n"


def advice(message, flag):
    """Gives each use of the flag that the message suggests, as words for a command."""
    return [shlex.split(found) for found in re.findall(rf"{flag} [\w,-]*[\w-]", message)]


@pytest.mark.parametrize("name", ["a.npy", "a.MTX", "a.mat", "a.h5", "a.npz", "a.xlsx", "a.csv.gz"])
def test_a_name_that_promises_a_format_is_held_to_it(files, name):
    message = files.refusal(files.write("1 2\n3 4\n", name))
    assert "its name promises" in message and 'text that starts with "1 2"' in message
    assert_same(files.read(name, *advice(message, "--delimiter")[0]), [[1, 2], [3, 4]])


@pytest.mark.parametrize("name", ["a.npy", "a.csv", "a.safetensors", "a.fvecs", "a.parquet"])
def test_raw_flags_are_not_suggested_against_the_name_but_are_obeyed(files, name):
    message = files.refusal(files.write(np.arange(1.0, 7).tobytes(), name))
    assert "48 bytes of binary data" in message and "--shape" not in message
    assert_same(files.read(name, "--shape", "6", "--type", "f64"), np.arange(1.0, 7))


def test_a_servers_error_in_place_of_the_data_is_quoted(files):
    assert '"404: Not Found"' in files.refusal(files.write("404: Not Found", "a.csv"))


def test_what_matlab_saves_as_ascii_may_have_any_name(files):
    assert_same(files.read(files.write("   1.5000000e+00  -2.0000000e+00\n", "a.mat")), [[1.5, -2]])


@pytest.mark.parametrize(
    "banner",
    [
        "% exported\n%%MatrixMarket matrix coordinate real general",
        "%% MatrixMarket matrix coordinate float general",
        "MatrixMarket matrix coordinate real general",
    ],
)
def test_an_odd_banner_is_still_a_banner(files, banner):
    assert_same(files.read(files.write(f"{banner}\n2 2 2\n1 1 1.5\n2 2 3\n")), [[1.5, 0], [0, 3]])


def test_coordinates_without_a_banner_are_refused_with_advice_that_works(files):
    message = files.refusal(files.write(TRIPLETS))
    assert files.read("a", *advice(message, "--skip-lines")[0])[0].tolist() == [3, 3, 2]
    banner = re.search('"(%%.*)"', message)[1]
    assert_same(
        files.read(files.write(f"{banner}\n{TRIPLETS}")), [[0, 0, 0], [1.5, 0, 0], [0, 0, 2]]
    )


def test_our_own_text_is_never_taken_for_coordinates(cli, files):
    values = [[3, 3, 2], [2, 1, 1.5], [3, 3, 2]]
    np.save("a.npy", values)
    cli("convert", "a.npy", "-o", "a.txt")
    assert_same(files.read("a.txt"), values)


@pytest.mark.parametrize(
    ("text", "flag", "likely", "other"),
    [
        ("GENE\t1041\t2207\ng1\t0\t3\n", "--skip-lines", [[0, 3]], [[1041, 2207], [0, 3]]),
        ("# c\nx,2019,2021\ny,1,2\n", "--skip-lines", [[1, 2]], [[2019, 2021], [1, 2]]),
        ("sample,400.5,401\ns1,1,2\n", "--skip-lines", [[1, 2]], [[400.5, 401], [1, 2]]),
        ("True,False\n5,3\n", "--skip-lines", [[5, 3]], [[1, 0], [5, 3]]),
        (",Unnamed: 0,a\n0,0,1.5\n1,1,4\n", "--columns", [[1.5], [4]], [[0, 1.5], [1, 4]]),
        (",,a,b\n7,1,1.5,2\n", "--columns", [[1.5, 2]], [[7, 1, 1.5, 2]]),
    ],
)
def test_a_refusal_offers_both_readings(files, text, flag, likely, other):
    first, second = advice(files.refusal(files.write(text)), flag)
    assert_same(files.read("a", *first), likely)
    assert_same(files.read("a", *second), other)


@pytest.mark.parametrize(
    ("text", "flag", "plain", "other"),
    [
        ("0,1,2\n5,3,9\n", "--skip-lines", [[0, 1, 2], [5, 3, 9]], [[5, 3, 9]]),
        ("0\n1.5\n2.5\n", "--skip-lines", [[0], [1.5], [2.5]], [[1.5], [2.5]]),
        ("2019 2020\n1 2\n", "--skip-lines", [[2019, 2020], [1, 2]], [[1, 2]]),
        ("2\n1.5\n3\n", "--skip-lines", [[2], [1.5], [3]], [[1.5], [3]]),
        ("gene_id,x\n7157,1\n672,4\n", "--columns", [[7157, 1], [672, 4]], [[1], [4]]),
        ("entrez,x\n7,1.5\n6,4\n", "--columns", [[7, 1.5], [6, 4]], [[1.5], [4]]),
        ("patient,x\n101,1\n205,3\n", "--columns", [[101, 1], [205, 3]], [[1], [3]]),
        ("Region,1,2\nnorth,5,3\n", "--skip-lines", [[1, 2], [5, 3]], [[5, 3]]),
        ("1,2,3\n.5,.25,6\n", "--skip-lines", [[1, 2, 3], [0.5, 0.25, 6]], [[0.5, 0.25, 6]]),
        ("0,.5\n1,2\n2,3\n", "--columns", [[0, 0.5], [1, 2], [2, 3]], [[0.5], [2], [3]]),
        ("a,b,Total\n1.5,2,3.5\n", "--columns", [[1.5, 2, 3.5]], [[1.5, 2]]),
        (" 1.5e+00 +4.0e+00j 2 -1j\n", "--delimiter", [[1.5 + 4j, 2 - 1j]], [[1.5, 4j, 2, -1j]]),
    ],
)
def test_a_note_says_what_was_taken_and_how_to_get_the_other_reading(
    files, text, flag, plain, other
):
    assert_same(files.read(files.write(text)), plain)
    assert_same(files.read("a", *advice(files.notes, flag)[0]), other)
    assert "took" not in files.notes


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("s\tx\na\t1.5\nb\t4\nTotal\t5.5\n", 'line 4, "Total", as data'),
        ("1.5,2\n3,4\n5,1\n9.5,7\n", "the total of the 3 rows above"),
        ("1 1 .5\n3 2 4\n2 2 1\n", "sparse matrix's coordinates"),
        ("1.5,2j\n3,4j\n", "separate numbers"),
    ],
)
def test_other_doubts_get_a_note(files, text, note):
    assert len(files.read(files.write(text))) == text.count("\n") - text.startswith("s")
    assert note in files.notes


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,5,6\n7,8,9\n",
        "0,1,2\n3,4,5\n",
        "1 0\n0 1\n",
        "0 1\n1 0\n",
        "2\n5\n7\n",
        "1 -2j\n2j 1\n",
    ],
)
def test_ordinary_small_matrices_get_no_note(files, text):
    files.read(files.write(text))
    assert files.notes == ""


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("True,False\nfalse,TRUE\n", [[1, 0], [0, 1]]),
        ("True,Predicted\n1.5,False\n", [[1.5, 0]]),
        ("1.5 - 2.0im\t3.0 + 4.0im\n", [[1.5 - 2j, 3 + 4j]]),
        ("1.5 - 2.0im 3 + 4i -5\n", [[1.5 - 2j, 3 + 4j, -5]]),
        ("1.5f0 + 2.0f-1im,0.0 + Inf*im\n", [[1.5 + 0.2j, complex(0, np.inf)]]),
    ],
)
def test_booleans_and_julias_numbers(files, text, values):
    assert_same(files.read(files.write(text)), values)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_a_byte_order_mark(files, encoding):
    content = ("\ufeffGr\xf6\xdfe\tb\r\n" + "1.5\t2\r\n" * 20000).encode(encoding)
    assert_same(files.read(files.write(content), "--columns", "Gr\xf6\xdfe"), [[1.5]] * 20000)
    assert "truncated" in files.refusal(files.write(content[:-1]))


PEOPLE = 'name,"a, b",town,2,z\nAnn,1.5,Ulm,7,3\nBo,4,,8,6\n'


@pytest.mark.parametrize(
    ("text", "columns", "values"),
    [
        (PEOPLE, 'z,"a, b"', [[3, 1.5], [6, 4]]),
        (PEOPLE, "4-,2", [[7, 3, 1.5], [8, 6, 4]]),
        (PEOPLE, '"2"', [[7], [8]]),
        ("# x y\n1 2\n", "y", [[2]]),
        ("x;y\nm;s\n1,5;2,5\n", "y", [[2.5]]),
        ('"x" "y"\n"1" 3 4\n', "y", [[4]]),
        ("1.5,a,b\n2.5,c,\n", "1", [[1.5], [2.5]]),
    ],
)
def test_columns_are_picked_by_name_or_number(files, text, columns, values):
    assert_same(files.read(files.write(text), "--columns", columns), values)


def test_each_file_may_have_its_own_columns(cli, files):
    files.write("x,y,note\n1,3,a\n2,6,b\n")
    assert cli("dot", "a", "a", "--columns", "x", "--columns", "y").stdout == "15\n"
    assert cli("dot", "a", "a", "--columns", "x").stdout == "5\n"
    assert "2 times, for 1" in cli("show", "a", "--columns=x", "--columns=y", code=2).stderr
    np.save("a.npy", np.eye(2))
    assert "no file is that" in cli("show", "a.npy", "--columns", "1", code=2).stderr


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("x,y\n1,2\n", "w", '"w", but the columns are 1 to 2, with the names x,y'),
        ("1,2\n", "3", "1 to 2, and no line names"),
        ("1,2\n", "0", "1 to 2"),
        ("x,x\n1,2\n", "x", '2 columns are named "x"'),
        ("t,x\na,1\nb,c,2\n", "x", "line 3: the row has"),
    ],
)
def test_columns_that_cannot_be_picked(files, text, columns, message):
    assert message in files.refusal(files.write(text), "--columns", columns)


def test_a_column_of_words_comes_with_the_list_that_leaves_it_out(files):
    message = files.refusal(files.write("a,b,Remarks,c\n1.5,-2,checked,1\n4,5,redo,2\n"))
    assert "column 3 holds text" in message and "--skip-lines" not in message
    assert_same(files.read("a", *advice(message, "--columns")[0]), [[1.5, -2, 1], [4, 5, 2]])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,NA\n,4\n", [[1, NAN], [NAN, 4]]),
        (",1.5,\n2,3,4\n", [[NAN, 1.5, NAN], [2, 3, 4]]),
        ("a,b\n1,2\n,\n#N/A,4\n", [[1, 2], [NAN, NAN], [NAN, 4]]),
        (",a,b\nx,,2\ny,3,\n", [[NAN, 2], [3, NAN]]),
        ('x\n1.5\n""\n', [[1.5], [NAN]]),
    ],
)
def test_missing_values_are_nan_only_on_request(files, text, values):
    assert "--missing nan" in files.refusal(files.write(text)) or text.startswith(",1.5")
    assert_same(files.read("a", "--missing", "nan"), values)


@pytest.mark.parametrize("text", ["1,2\n3\n", "1,2\n3,****\n", "1,2\n3,x\n"])
def test_other_faults_are_not_missing_values(files, text):
    assert "line 2" in files.refusal(files.write(text), "--missing", "nan")
