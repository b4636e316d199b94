"""Matrix Market, and Octave's and Armadillo's text."""

import numpy as np
import pytest
from conftest import assert_same


def market(banner, body):
    return f"%%MatrixMarket matrix {banner}\n{body.replace(';', chr(10))}\n"


def octave(kind, body, name="x"):
    return f"# name: {name}\n# type: {kind}\n{body.replace(';', chr(10))}\n\n\n"


SHAPE = "# rows: 2;# columns: 2;"
ONE = octave("scalar", "1")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (market("array real general", "% note;;2 2;1;2;3;4"), [[1, 3], [2, 4]]),
        (market("array integer symmetric", "2 2;1;2;3"), [[1, 2], [2, 3]]),
        (market("array real skew-symmetric", "3 3;1;2;3"), [[0, -1, -2], [1, 0, -3], [2, 3, 0]]),
        (market("array complex hermitian", "2 2;1 0;2 3;4 0"), [[1, 2 - 3j], [2 + 3j, 4]]),
        (market("COORDINATE Real General", "1 2 3;1 2 1;1 1 5;1 2 2"), [[5, 3]]),
        (market("coordinate pattern symmetric", "2 2 2;1 1;1 2"), [[1, 1], [1, 0]]),
        (market("coordinate complex symmetric", "2 2 1;2 1 1 2"), [[0, 1 + 2j], [1 + 2j, 0]]),
        (market("coordinate complex skew-symmetric", "2 2 1;2 1 1 2"), [[0, -1 - 2j], [1 + 2j, 0]]),
        (market("coordinate real general", "2 0 0"), np.zeros((2, 0))),
        (octave("global matrix", SHAPE + "1 NA;-Inf 4"), [[1, np.nan], [-np.inf, 4]]),
        (octave("complex scalar", "(1,2)"), [[1 + 2j]]),
        (octave("bool", "1"), [[1]]),
        (octave("uint8 matrix", "# ndims: 2;2 2;1;2;3;4"), [[1, 3], [2, 4]]),
        (octave("float complex diagonal matrix", SHAPE + "(1,2);3"), [[1 + 2j, 0], [0, 3]]),
        (octave("sparse matrix", "# nnz: 1;" + SHAPE + "2 1 5"), [[0, 0], [5, 0]]),
        (octave("permutation matrix", "# size: 3;# orient: r;2;3;1"), np.eye(3)[[1, 2, 0]]),
        (octave("double_range", "# base, limit, increment;0 0.3 0.1"), [[0, 0.1, 0.2, 0.3]]),
        ("ARMA_MAT_TXT_FC016\n1 2\n (1,2) (3,-4)\n", [[1 + 2j, 3 - 4j]]),
        ("ARMA_MAT_TXT_IS004\n2 2\n1 2\n3 4\n", [[1, 2], [3, 4]]),
    ],
)
def test_values(files, text, values):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert_same(files.read(files.write(saved)), values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (market("array real", "1 1;1"), 'line 1: the banner has ""'),
        (market("array pattern general", "1 1"), "line 1: a pattern must be"),
        (market("array real general", "2 2;1;2;3"), "line 5: the file is truncated: it has 3 of 4"),
        (market("array real general", "1 1;1;2"), "line 4: the file is too long"),
        (market("array real general", "1 1;1 2"), "line 3: the line is too long"),
        (market("array real general", "1 1;1,5"), 'line 3: "1,5" is not a real number'),
        (market("array complex general", "1 1;1"), "line 3: the line ends where"),
        (market("array real symmetric", "1 2;1;2"), "line 2: a matrix with a symmetry must be"),
        (market("array real general", "-1 2"), 'line 2: "-1" is not a number of rows'),
        (market("array real general", "99999 99999;1"), "cannot hold the 9999800001 entries"),
        (
            market("array real general", f"{1 << 40} {1 << 40}"),
            "line 2: its header claims an imposs",
        ),
        (market("coordinate real general", "99999999 99999999 1;1 1 1"), "as a dense matrix"),
        (market("coordinate real general", "2 2 1;0 1 1"), "line 3: row 0 is not from 1 to 2"),
        (market("coordinate real symmetric", "2 2 2;2 1 1;1 2 1"), "line 4: entries 1,2 and 2,1"),
        (market("coordinate real skew-symmetric", "1 1 1;1 1 1"), "zeros on its diagonal"),
        (octave("matrix", SHAPE + "1 2"), "the file is truncated: it has 1 of 2 rows"),
        (octave("matrix", SHAPE + "1 2;3") + ONE.replace("x", "y"), "2 variables (x, y); pick one"),
        (octave("matrix", SHAPE + "1 2;3 4;5 6"), "line 7: x has too many values"),
        (octave("matrix", "# ndims: 3;1 1 2;1;2"), "has 3 dimensions"),
        (octave("matrix", "# rows: 99999;# columns: 99999;1"), "cannot hold"),
        (octave("range", "# base, limit, increment;1 Inf 1"), "no end"),
        (octave("range", "# base, limit, increment;1 1e15 1"), "as a dense matrix"),
        (octave("string", "# elements: 1;# length: 1;a"), 'x is of the type "string"'),
        (octave("cell", "# rows: 1;# columns: 1;" + ONE), 'type "cell"'),
        ("ARMA_MAT_TXT_FN008\n2 2\n1 2\n3\n", "line 4: the line ends where"),
        ("ARMA_MAT_TXT_FN008\n1 1\n1\n2\n", "line 4: the file is too long"),
    ],
)
def test_faults(files, text, message):
    assert message in files.refusal(files.write(text))


def test_a_name_picks_a_variable_and_never_a_part_of_one(files):
    text = ONE.replace("\n", ";")
    files.write(
        octave("scalar struct", "# ndims: 2;1 1;# length: 1;" + text, "s")
        + octave("cell", "# rows: 1;# columns: 2;" + 2 * text, "c")
        + octave("string", f"# elements: 1;# length: {len(text)};{text}", "t")
        + octave("scalar", "2", "X")
    )
    assert_same(files.read("a:X"), [[2]])
    assert files.refusal("a:x") == "a:x: it has no variable of that name, only s, c, t, X"
    assert "no named parts" in files.refusal(files.write("1\n", "b") + ":x")
    assert_same(files.read(files.write("3\n", "a:X")), [[3]])
