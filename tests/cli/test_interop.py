"""Files from and for Octave, R and gfortran themselves. scripts/test --programs has them."""

import os
import subprocess

import numpy as np
import pytest
from conftest import assert_same

pytestmark = pytest.mark.skipif(
    not os.environ.get("GPUBLAS_TEST_PROGRAMS"), reason="scripts/test --programs runs these"
)

MATRIX = np.array([[1.5, 2, 3], [4, 5, -6.25]])


def octave(script):
    subprocess.run(["octave-cli", "--norc", "--no-history", "--eval", script], check=True)


def r(script):
    subprocess.run(["Rscript", "-e", script], check=True)


OCTAVE_VALUES = [
    *("a", "a * 1i", "single(a)", "single(a + 1i)", "int16(a)", "a > 2", "pi", "2i", "true"),
    *("uint8(7)", "eye(2, 3)", "1i * eye(2)", "single(eye(2))", "eye(3)(:, [2 3 1])"),
    *("eye(3)([2 3 1], :)", "sparse(a .* (a > 2))", "sparse(a * 1i)", "sparse(a > 2)", "[]"),
    *("1:3", "0:0.1:0.3", "5:-2:0", "1.8:0.05:1.9", "1:0", "-(1:3)", "0 * (1:3)", "[NA Inf]"),
]


def test_all_that_octave_saves(files):
    script = "a = [1.5 2 3; 4 5 -6.25]; s.v0 = {1, 'x'}; f = @(x) a * x; t = sprintf('a\\nb');"
    for i, value in enumerate(OCTAVE_VALUES):
        script += f"""v{i} = {value}; w = double(full(v{i}));
            o = fopen('{i}', 'w'); fwrite(o, [size(w) real(w(:)).' imag(w(:)).'], 'double');
            fclose(o);"""
    octave(
        script + "save all; save -binary b a; save -v7 m a; save -zip z a; dlmwrite('d', a * 1i)"
    )
    for i in range(len(OCTAVE_VALUES)):
        rows, cols, *parts = np.fromfile(str(i))
        real, imaginary = np.reshape(parts, (2, int(cols), int(rows)))
        assert_same(files.read(f"all:v{i}"), (real + 1j * imaginary).T)
    assert_same(files.read("d"), MATRIX * 1j)
    assert_same(files.read("z"), MATRIX)
    for name, word in {"all:s": "struct", "all:f": "handle", "b": "-text"}.items():
        assert word in files.refusal(name)


@pytest.mark.parametrize("option", ["-v4", "-v6", "-v7", "-hdf5"])
def test_octaves_binary_formats(files, option):
    values = {"a": MATRIX, "z": MATRIX * (1 + 2j), "p": MATRIX * (MATRIX > 2), "x": [[7]]}
    if option != "-v4":
        values |= {"f": MATRIX, "i": [[1, -2]], "b": MATRIX > 2, "q": MATRIX * 1j}
    octave(f"""a = [1.5 2 3; 4 5 -6.25]; z = a * (1 + 2i); p = sparse(a .* (a > 2));
        x = 7; t = 'text'; f = single(a); i = int16([1 -2]); b = a > 2; q = sparse(a * 1i);
        save {option} all t {" ".join(values)}""")
    for name, wanted in values.items():
        assert_same(np.atleast_2d(files.read(f"all:{name}")), wanted)
    assert "not a matrix of numbers" in files.refusal("all:t")


@pytest.mark.parametrize("kind", ["f32", "c128"])
def test_octave_loads_our_matlab_files(cli, kind):
    cli("random", "4x3", "--type", kind, "-o", "a.npy")
    cli("svd", "a.npy", "-o", "usv.mat")
    cli("convert", "a.npy", "-o", "a.mat")
    octave("load usv.mat; load a.mat; assert(size(a), [4 3]); assert(u * diag(s) * vt, a, 1e-5)")


def test_all_that_r_writes(files):
    r("""a <- rbind(c(1.5, 2, 3), c(4, 5, -6.25)); write.csv(a, '0'); write.csv2(a, '1')
        write.table(a, '2'); write.table(a, '3', quote = FALSE); write.table(a, '4', sep = '\\t')
        write.table(a, '5', col.names = FALSE); write.csv(a, '6', row.names = FALSE)
        write.csv2(a * 1i, 'z'); saveRDS(a, 'rds'); a[1] <- NA; write.csv(a, 'na')""")
    for i in range(7):
        assert_same(files.read(str(i)), MATRIX)
    assert_same(files.read("z"), MATRIX * 1j)
    assert "write.csv" in files.refusal("rds")
    assert 'line 2: "NA"' in files.refusal("na")


def test_all_that_gfortran_writes(files):
    source = """real(8) :: a(2, 3) = reshape([1.5, 4., 2., 5., 3., -6.25], [2, 3])
        open(1, file='records', form='unformatted'); write(1) a
        do i = 1, 2
            write(10, *) a(i, :); write(11, '(3D25.17)') a(i, :) * 2d0 ** (-400)
            write(12, *) cmplx(a(i, :), 1, 8)
        end do
        end"""
    flags = ["-ffree-form", "-fmax-subrecord-length=20"]
    subprocess.run(["gfortran", files.write(source, "a.f90"), *flags], check=True)
    subprocess.run(["./a.out"], check=True)
    assert_same(files.read("records", *"--shape 2x3 --type f64 --order col".split()), MATRIX)
    assert_same(files.read("fort.10"), MATRIX)
    assert_same(files.read("fort.11"), MATRIX * 2.0**-400)
    assert_same(files.read("fort.12"), MATRIX + 1j)


@pytest.mark.parametrize("kind", ["f64", "c128"])
def test_results_read_back_in_numpy_octave_and_r(cli, kind):
    cli("random", "3x4", "--type", kind, "-o", "a.npy")
    a = np.load("a.npy")
    a[0, 0] = np.nan if kind == "f64" else 1e-300
    np.save("a.npy", a)
    for output in ("c.npy", "c.csv", "c.txt", "c.mat --format octave"):
        cli("gemm", "a.npy", "a.npy", "--trans-b", "t", "-o", *output.split())
    product = np.load("c.npy")
    np.testing.assert_allclose(product, a @ a.T, atol=1e-14)
    assert_same(np.loadtxt("c.csv", a.dtype, delimiter=","), product)
    octave("""load c.mat; d = csvread('c.csv'); o = fopen('from-octave', 'w');
        fwrite(o, [real(c) imag(c) real(d) imag(d)], 'double'); fclose(o);""")
    real, imaginary, *from_csv = np.fromfile("from-octave").reshape(4, 3, 3)
    assert_same((real + 1j * imaginary).T, product)
    assert_same((from_csv[0] + 1j * from_csv[1]).T, product)
    r("""x <- as.matrix(read.csv(text = gsub('j', 'i', readLines('c.csv')), header = FALSE))
        writeBin(c(Re(x), Im(x)), 'from-r')""")
    real, imaginary = np.fromfile("from-r").reshape(2, 3, 3)
    # R's own conversion from text is not correctly rounded.
    np.testing.assert_allclose((real + 1j * imaginary).T, product, rtol=3e-16)
