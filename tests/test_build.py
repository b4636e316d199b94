"""Configuring the build on machines that have only a part of something optional."""

import subprocess

from conftest import ROOT


def test_an_mpi_without_its_headers_is_left_out(tmp_path):
    wrapper = tmp_path / "mpicc"
    wrapper.write_text(
        "#!/bin/sh\n"
        "case $1 in\n"
        f"-showme:compile) echo -I{tmp_path}/absent ;;\n"
        "-showme:link) echo -lm ;;\n"
        "*) exit 1 ;;\n"
        "esac\n"
    )
    wrapper.chmod(0o755)
    options = "-DGPUBLAS_CUDA=OFF", f"-DMPI_C_COMPILER={wrapper}"
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", tmp_path / "build", *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "there will be no gpublas-mpi" in done.stdout
