"""Delimited text, as people and programs save it."""

from decimal import Decimal

import numpy as np
import pytest
from conftest import assert_same

MATRIX = [[1.5, 2, 3], [4, 5, -6.25]]
NAMES, HEADER, DECIMAL = "row names", "header", "commas as decimal"


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("1.5 2 3\n4 5 -6.25", []),
        ("\ufeff1.5,2,3\r\n4,5,-6.25\r\n\x1a", []),
        ("1.5\t2\t3\r4\t5\t-6.25\r", []),
        ("  1.5 \t2   3\n\t4 5\t\t-6.25  \n", []),
        ("1.5, 2, 3,\n4, 5, -6.25,\n", ["1 empty column"]),
        ("1.5 2 3\n4 5 \u22126.25\n", []),
        ("1.5,\t2,\t3\n4,\t5,\t-6.25\n", []),
        ("1.5;2;3\n4;5;-6.25\n", []),
        ("1.5|2|3\n4|5|-6.25\n", []),
        ('"1.5","2","3"\n"4","5","-6.25"\n', []),
        ("0.15D+01 .2e1 +3.\n4 5.0q0 -0.625+001\n", []),
        ("1,5;2;3\n4;5;-6,25\n", [DECIMAL]),
        ("1,5\t2\t3\n4\t5\t-6,25\n", [DECIMAL]),
        ("1,5 2,0 3,0\n4,0 5,0 -6,25\n", [DECIMAL]),
        ('"1,5",2,3\n4,5,"-6,25"\n', [DECIMAL]),
        ("# one\n% two\n1.5 2 3 # three\n\n4 5 -6.25\n", ["3 comments", "1 empty row"]),
        (",,,\n,1.5,2,3\n,,,\n,4,5,-6.25\n", ["2 empty rows", "1 empty column"]),
        ("x,y,z\n1.5,2,3\n4,5,-6.25\n", [HEADER]),
        ("PAR1,PAR2,PAR3\n1.5,2,3\n4,5,-6.25\n", [HEADER]),
        ("x,NA,z\n1.5,2,3\n4,5,-6.25\n", [HEADER]),
        ('"a, ""b""","c\nd",e\n1.5,2,3\n4,5,-6.25\n', [HEADER]),
        ('"Run" of 5\n\nx,y,z\n1.5,2,3\n4,5,-6.25\n', ["lines 1 to 3", "1 empty row"]),
        ("Results of run 5\n1.5 2 3\n4 5 -6.25\n", [HEADER]),
        ("Run 5\n1.5 2 3\n4 5 -6.25\n", [HEADER]),
        ("2024 results,,\nSamples,2\n1.5,2,3\n4,5,-6.25\n", ["lines 1 to 2"]),
        ("sep=;\nGr\xf6\xdfe;b;c\n1,5;2;3\n4;5;-6,25\n".encode("latin-1"), [HEADER, DECIMAL]),
        ('"2020","2021","2022"\n1.5,2,3\n4,5,-6.25\n', [HEADER]),
        (",0,1,2\n7,1.5,2,3\n9,4,5,-6.25\n", [HEADER, NAMES]),
        ("\t1\t2\t3\n1\t1.5\t2\t3\n2\t4\t5\t-6.25\n", [HEADER, NAMES]),
        (",5,10,20\na,1.5,2,3\nb,4,5,-6.25\n", [HEADER, NAMES]),
        ('"";"V1";"V2";"V3"\n"1";1,5;2;3\n"2";4;5;-6,25\n', [HEADER, NAMES, DECIMAL]),
        ('"V1" "V2" "V3"\n"1" 1.5 2 3\n"2" 4 5 -6.25\n', [HEADER, NAMES]),
        ("V1 V2 V3\n1 1.5 2 3\n2 4 5 -6.25\n", [HEADER, NAMES]),
        ("     0    1    2\n0  1.5  2.0  3.0\n1  4.0  5.0 -6.25\n", [HEADER, NAMES]),
        ('"1" 1.5 2 3\n"2" 4 5 -6.25\n', [NAMES]),
        ("row one,1.5,2,3\n#2,4,5,-6.25\n", [NAMES]),
        ("day,x,y,z\n2024-01-02,1.5,2,3\n2024-01-03,4,5,-6.25\n", [HEADER, NAMES]),
    ],
)
def test_one_matrix_however_it_is_saved(files, text, notes):
    assert_same(files.read(files.write(text)), MATRIX)
    lines = files.notes.splitlines()
    assert len(lines) == len(notes), lines
    assert all(note in line for note, line in zip(notes, lines, strict=True)), lines


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("7", [[7]]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("0,1,2\n3,4,5\n", [[0, 1, 2], [3, 4, 5]]),
        ("x\n1.5\n2\n", [[1.5], [2]]),
        ("1,234;5,678\n", [[1.234, 5.678]]),
        ("nan -Inf\n+infinity NaN\n", [[np.nan, -np.inf], [np.inf, np.nan]]),
        ("1 2j\n(3+-4j) 1.5-100i\n", [[1, 2j], [3 - 4j, 1.5 - 100j]]),
        (" ( 1.5, -2) (3,4)\n", [[1.5 - 2j, 3 + 4j]]),
        ("(1,2),(3,4)\n", [[1 + 2j, 3 + 4j]]),
        ("1 + 2i,3 - 4i\n", [[1 + 2j, 3 - 4j]]),
        ("1,5+2,5i;3\n", [[1.5 + 2.5j, 3]]),
        ("0.1000-100 1e-400\n", [[1e-101, 0]]),
    ],
)
def test_other_matrices(files, text, values):
    assert_same(files.read(files.write(text)), values)


def test_numbers_are_rounded_as_python_rounds_them(files):
    random = np.random.default_rng(4)
    values = random.normal(size=4000) * 10.0 ** random.integers(-30, 30, 4000)
    words = [f"{x:.{random.integers(25)}{random.choice(list('efg'))}}" for x in values]
    halves = [(Decimal(x) + Decimal(np.nextafter(x, 0))) / 2 for x in values]
    words += [f"{half:.18e}" for half in halves]
    words += ["9007199254740993", "1e23", "2.2250738585072011e-308", f"{5e-324:.1074f}"]
    assert_same(files.read(files.write("\n".join(words))), [[float(word)] for word in words])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3\n4 5\n6 7 8\n", "line 2: the row has 2 values, but line 1 has 3"),
        ("1,2,3\n4,5,6\n7,8", "line 3: the row has 2 values, but line 1 has 3; is the file trunc"),
        ("1,2,3\n4,5,6,7\n", "line 2: the row has 4 values"),
        ("1,,3\n4,5,6\n", "line 1: column 2 is empty"),
        (",2,3\n4,5,6\n", "line 1: column 1 is empty"),
        ("1,2,\n4,5,6\n", "line 1: column 3 is empty"),
        ("1,2,3\n,5,6\n", "line 2: column 1 is empty"),
        ("1\t\t3\n4\t5\t\n", "line 1: column 2 is empty"),
        ("x,y,z\n1,2,\n4,5,\n", "line 2: column 3 is empty"),
        ('1\n""\n3\n', "line 2: column 1 is empty"),
        ("1,oops,3\n4,5,6\n", 'line 1: "oops", in column 2, is not a number'),
        ("a,oops,3\nb,5,6\n", 'line 1: "oops", in column 2, is not a number'),
        ("oops,2,3\n4,5,6\n", 'line 1: the row starts with "oops", but line 2 with a plain number'),
        ("NA,2\nNA,3\n", 'line 1: "NA", in column 1, is not a number; --missing nan'),
        ("NA,NA\n1,2\n", 'line 1: "NA"'),
        ("1,2\n#N/A,3\n", 'line 2: "#N/A"'),
        ("1,2\n###,3\n", 'line 2: "###"'),
        ("$1,2\n$3,4\n", 'line 1: "$1"'),
        ("\u20131,2\n\u20133,4\n", 'line 1: "\u20131"'),
        (",0,1\n0,1.5,\n1,2.5,\n", "line 2: column 3 is empty"),
        ("1,2,3\nthe end\n", 'line 2: "the end", in column 1, is not a number'),
        ("5%\n6\n", 'line 1: "5%"'),
        ("1 (2)\n", '"(2)"'),
        ("1 0x10\n", '"0x10"'),
        ("1 3*1.5\n", '"3*1.5"'),
        ('1,2\n"3,4\n', 'line 2: ""3"'),
        ("1 2\nTotal 3\n", 'line 2: "Total"'),
        ("1 1e999\n", "line 1: 1e999 is too large"),
        ("1.5;2\n3;4,5\n", 'line 2: "4,5" has another decimal mark than "1.5" in line 1'),
        ("some words\nand more\n", "line 2: no row holds numbers"),
        ("# nothing\n", "it holds no numbers"),
    ],
)
def test_a_fault_is_named_with_its_line(files, text, message):
    refusal = files.refusal(files.write(text))
    assert refusal.startswith(("a, line", "a: "))
    assert message in refusal


@pytest.mark.parametrize(
    ("text", "flags", "values"),
    [
        ("0,1\n1.5,2.5\n", "--skip-lines 1", [[1.5, 2.5]]),
        ("0,1\n1.5,2.5\n", "--skip-lines 0", [[0, 1], [1.5, 2.5]]),
        ("land,2020,2021\nfr,1.5,2.5\n", "--skip-lines 1", [[1.5, 2.5]]),
        ("id,x\n1,1.5\n2,2.5\n", "--row-names yes", [[1.5], [2.5]]),
        ("a b\n1 5 6\n2 7 8\n", "--row-names no", [[1, 5, 6], [2, 7, 8]]),
        ("1,234\t5\n", "--decimal point", [[1234, 5]]),
        ("1,234\t5\n", "--decimal comma", [[1.234, 5]]),
        ("1.234;5\n", "--decimal comma", [[1234, 5]]),
        ("1.234,5;6\n", "--decimal comma", [[1234.5, 6]]),
        ('"1,234.5",6\n', "--decimal point", [[1234.5, 6]]),
        ('"x"\n1,5\n2,5\n', "--decimal comma", [[1.5], [2.5]]),
        ('"x"\n1,5\n2,5\n', "--delimiter comma", [[1, 5], [2, 5]]),
        ("1,5\n2,05\n", "--decimal comma", [[1.5], [2.05]]),
        ("1,5\n2\n", "--decimal comma", [[1.5], [2]]),
        ("1 234\t5\n6 789\t0\n", "--delimiter space", [[1, 234, 5], [6, 789, 0]]),
        ("1\t\t2\n3\t\t4\n", "--delimiter space", [[1, 2], [3, 4]]),
    ],
)
def test_what_is_ambiguous_is_refused_until_the_named_flag_settles_it(files, text, flags, values):
    assert flags.split()[0] in files.refusal(files.write(text))
    assert_same(files.read("a", *flags.split()), values)


def test_each_file_may_have_flags_of_its_own(cli, files):
    files.write("0,1\n1.5,2.5\n", "a")
    files.write("1\n1\n", "b")
    assert cli("gemm", "a", "b", "--skip-lines", "1,auto").stdout == "4\n"
    assert (
        "has 3 values, for 2 text files"
        in cli("gemm", "a", "b", "--decimal", "a,b,c", code=2).stderr
    )
    assert "must be yes, no or auto" in cli("show", "a", "--row-names", "1", code=2).stderr


def test_text_comes_through_a_pipe(files):
    text = "1 2 3\n" * 50000
    assert files.cli("show", "-", input=text).stdout == text
