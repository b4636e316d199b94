"""A container needs only the daemon's socket and the drop-in's file.
scripts/check-system runs this."""

import re
import subprocess

from conftest import BUILD, Daemon

DROP_IN = BUILD / "lib/libgpublas-blas.so.1"


def test_a_bare_root_with_glibc_computes_on_the_daemon(folder):
    glibc = re.findall(
        r"/\S+/(?:libc\.|libm\.|ld-linux)\S+|/lib64/\S+",
        subprocess.check_output(["ldd", DROP_IN], text=True),
    )
    with Daemon(folder) as daemon:
        files = {
            **{path: path for path in glibc},
            DROP_IN: "/lib/libgpublas-blas.so.1",
            BUILD / "tests/products": "/program",
            daemon.socket: "/run/gpublas/gpublas.sock",
        }
        mounts = [
            word for outside, inside in files.items() for word in ("--ro-bind", outside, inside)
        ]
        command = [
            "bwrap",
            "--unshare-all",
            "--clearenv",
            "--setenv",
            "GPUBLAS_OFFLOAD",
            "always",
            *mounts,
            "/program",
        ]
        assert (
            subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True, timeout=60)
            == "right\n"
        )
        daemon.await_log("usage: .* program=program .* calls=1 ")
