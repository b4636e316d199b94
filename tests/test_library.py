"""libgpublas as it is installed."""

import os
import re
import subprocess

import pytest
from conftest import BUILD

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("GPUBLAS_SANITIZE")), reason="sanitizers add symbols and libraries"
)

PROGRAM = r"""
#include <gpublas.h>
#include <stdio.h>
int main(void)
{
    gpublas_handle h;
    double x[] = {3, 4}, norm = 0;
    if (gpublas_connect(NULL, &h) != GPUBLAS_OK || gpublas_dnrm2(h, 2, x, 1, &norm) != GPUBLAS_OK)
        return 3;
    printf("%g\n", norm);
    return gpublas_close(h);
}
"""


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    base = tmp_path_factory.mktemp("install")
    output_of("cmake", "--install", BUILD, "--prefix", base / "first")
    return (base / "first").rename(base / "moved")


def test_it_exports_exactly_what_its_header_declares(prefix):
    symbols = output_of("nm", "-D", "--defined-only", "-j", prefix / "lib/libgpublas.so.1").split()
    declared = re.findall(
        r"\b(gpublas_\w+)\((?:gpublas_|const |void)", (prefix / "include/gpublas.h").read_text()
    )
    assert sorted(symbols) == sorted(declared)


@pytest.mark.parametrize("file", ["lib/libgpublas.so.1", "bin/gpublas-cli"])
def test_clients_link_no_cuda_and_no_libuv(prefix, file):
    libraries = output_of("ldd", prefix / file)
    assert "libc.so" in libraries
    assert not re.search(r"libcu|libuv|libopenblas", libraries)


def test_a_c99_program_builds_by_pkg_config_and_prints_nothing_of_ours(prefix, daemon, tmp_path):
    environment = {
        **os.environ,
        "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
        "LD_LIBRARY_PATH": f"{prefix}/lib:{os.environ.get('LD_LIBRARY_PATH', '')}",
        "GPUBLAS_SERVER": str(daemon.socket),
    }
    flags = output_of("pkg-config", "--cflags", "--libs", "gpublas", env=environment).split()
    command = [
        "cc",
        "-std=c99",
        "-pedantic",
        "-Werror",
        "-xc",
        "-",
        "-o",
        tmp_path / "norm",
        *flags,
    ]
    output_of(*command, input=PROGRAM, env=environment)
    assert output_of(tmp_path / "norm", env=environment, stderr=subprocess.STDOUT) == "5\n"
    environment["GPUBLAS_SERVER"] = str(tmp_path / "absent")
    done = subprocess.run([tmp_path / "norm"], env=environment, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (3, b"", b"")
