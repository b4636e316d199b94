"""Boots systemd on a throwaway overlay of this machine's root, with no network, and runs
under_systemd.sh there. scripts/check-system runs this."""

import contextlib
import os
import pathlib
import shutil
import subprocess

from conftest import BUILD

UNIT = """[Unit]
Requires=basic.target
After=basic.target
SuccessAction=poweroff-force
FailureAction=poweroff-force
[Service]
Type=oneshot
ExecStart=/bin/bash /check/under_systemd.sh
StandardOutput=file:/check/said
"""


@contextlib.contextmanager
def mounted(folder, *options):
    folder.mkdir()
    subprocess.run(["mount", *options, folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def test_activation_reload_restart_and_the_watchdog(tmp_path):
    with mounted(tmp_path / "changes", "-t", "tmpfs", "none") as changes:
        for name in ("upper", "work"):
            (changes / name).mkdir()
        layers = f"lowerdir=/,upperdir={changes}/upper,workdir={changes}/work"
        with mounted(tmp_path / "root", "-t", "overlay", "-o", layers, "none") as root:
            install = ["cmake", "--install", BUILD, "--prefix", "/usr", "--component", "main"]
            subprocess.run(
                install, env={**os.environ, "DESTDIR": root}, check=True, stdout=subprocess.DEVNULL
            )
            (root / "check").mkdir()
            shutil.copy(pathlib.Path(__file__).with_name("under_systemd.sh"), root / "check")
            shutil.copy(BUILD / "tests/products", root / "check")
            (root / "etc/systemd/system/check.service").write_text(UNIT)
            options = "--register=no --keep-unit --private-network --link-journal=no"
            options += " --console=pipe --boot"
            boot = [
                "systemd-nspawn",
                *options.split(),
                "-M",
                "gpublas-check",
                "-D",
                root,
                "--",
                "systemd.unit=check.service",
            ]
            subprocess.run(boot, stdin=subprocess.DEVNULL, timeout=300, check=True)
            said = (root / "check/said").read_text()
    print(said)
    assert said.endswith("All of it works.\n")
