"""The daemon with the programs around it: systemd, promtool and ssh. `scripts/test --service`."""

import contextlib
import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import types

import numpy as np
import pytest
from conftest import BACKEND, BUILD, CERTIFICATE, DAEMON, KEY, Daemon, answers, run_cli, wait_for
from wire import Client, doubles, inline, scal

pytestmark = pytest.mark.skipif(
    not os.environ.get("GPUBLAS_TEST_SERVICE"), reason="needs --service"
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("a prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", path], check=True, capture_output=True)
    return path


@pytest.mark.parametrize(
    ("place", "flags", "more"),
    [
        (
            "lib/systemd/system",
            [],
            ["gpublasd@1.service", "gpublasd@1.socket", "gpublas-devices.service"],
        ),
        ("share/systemd/user", ["--user"], []),
    ],
)
def test_systemd_finds_no_fault_in_the_units(prefix, folder, place, flags, more):
    environment = {
        **os.environ,
        "SYSTEMD_UNIT_PATH": f"{prefix / place}:",
        "XDG_RUNTIME_DIR": str(folder),
    }
    command = ["systemd-analyze", *flags, "verify", "gpublasd.service", "gpublasd.socket", *more]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert (
        f'"{prefix}/bin/gpublasd" --backend cuda'
        in (prefix / place / "gpublasd.service").read_text()
    )


@pytest.mark.parametrize("place", ["lib/systemd/system", "share/systemd/user"])
def test_a_daemon_that_never_starts_reaches_the_start_limit(prefix, place):
    def number(key):
        value, unit = re.search(rf"^{key}=(\d+)(min|)$", text, re.MULTILINE).groups()
        return int(value) * (60 if unit else 1)

    for service in [prefix / place / "gpublasd.service", *(prefix / place).glob("*@.service")]:
        text = service.read_text()
        slowest_s = number("TimeoutStartSec") + number("TimeoutStopSec") + number("RestartSec")
        assert number("StartLimitBurst") * slowest_s < number("StartLimitIntervalSec")


def test_sysusers_makes_the_user_and_the_group(prefix, folder):
    (folder / "etc").mkdir()
    conf = prefix / "lib/sysusers.d/gpublas.conf"
    said = subprocess.check_output(
        ["systemd-sysusers", "--root", folder, "--dry-run", conf],
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert "Creating group 'gpublas'" in said
    assert "Creating user 'gpublas'" in said


def test_every_setting_in_the_sample_file_is_good(prefix, folder):
    lines = (prefix / "share/gpublas/gpublasd.conf").read_text().splitlines()
    settings = [line[1:] for line in lines if line[:1] == "#" and line[1:2].strip()]
    assert len(settings) > 5
    (folder / "conf").write_text("\n".join(settings))
    (folder / "tokens").touch()
    for file in (CERTIFICATE, KEY):
        (folder / file.name).symlink_to(file)
    subprocess.run([DAEMON, "--config", folder / "conf", "--check"], check=True)


@contextlib.contextmanager
def activated(folder):
    """Gives a daemon on the fault back end that has yet to start, and its notification socket."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(folder / "notify"))
        manager.settimeout(60)
        passed = {
            "NOTIFY_SOCKET": folder / "notify",
            "WATCHDOG_USEC": 400000,
            "OPENBLAS_NUM_THREADS": 1,
            "GPUBLAS_TEST_BACKEND": BACKEND,
            "XDG_RUNTIME_DIR": folder,
        }
        command = [
            "systemd-socket-activate",
            "--listen",
            folder / "activated",
            "--listen",
            folder / "second",
        ]
        command += [f"--setenv={key}={value}" for key, value in passed.items()]
        command += [
            BUILD / "tests/faulty/bin/gpublasd",
            "--backend",
            "cuda",
            "--stuck-timeout",
            "1",
        ]
        with subprocess.Popen(command, cwd=folder) as process:
            try:
                wait_for((folder / "second").exists)
                yield types.SimpleNamespace(process=process, socket=folder / "activated"), manager
            finally:
                process.kill()


def hear(manager, wanted):
    while wanted not in manager.recv(4096).decode().split("\n"):
        pass


def assert_falls_silent(manager):
    manager.settimeout(1)
    with pytest.raises(TimeoutError):
        for _ in range(300):
            manager.recv(4096)
    manager.settimeout(60)


def test_the_first_client_starts_it_and_it_is_ready_only_after_warming_up(folder):
    (folder / "hold").touch()
    with activated(folder) as (daemon, manager), Client(daemon, greet=False) as first:
        first.send({"op": "hello", "version": 1})
        assert_falls_silent(manager)
        (folder / "hold").unlink()
        assert manager.recv(4096).startswith(b"READY=1\n")
        assert first.receive()["status"] == 0
        first.assert_works()
        assert not (folder / "gpublas.sock").exists()
        run_cli("status", "--server", folder / "second")
        daemon.process.send_signal(signal.SIGHUP)
        hear(manager, "RELOADING=1")
        hear(manager, "READY=1")
        daemon.process.terminate()
        hear(manager, "STOPPING=1")
        assert daemon.process.wait(60) == 0
        assert daemon.socket.exists()  # it is systemd's


@pytest.mark.parametrize("fault", ["hold", "freeze"])
def test_the_watchdog_goes_hungry_while_it_is_stuck(folder, fault):
    with activated(folder) as (daemon, manager), Client(daemon) as client:
        hear(manager, "WATCHDOG=1")
        (folder / fault).touch()
        client.send(scal(inline(16)), doubles(1, 2))
        assert_falls_silent(manager)
        (folder / fault).unlink()
        hear(manager, "WATCHDOG=1")


def test_promtool_accepts_the_metrics(folder):
    with Daemon(folder, users=["alice"]) as daemon:
        Client(daemon).assert_works()
        page = daemon.metrics_page()
    assert "gpublas_calls_total 1\n" in page
    subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)


def test_the_socket_can_be_forwarded_over_ssh(folder):
    for key in ("host", "client"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    if os.geteuid() == 0:
        pathlib.Path("/run/sshd").mkdir(exist_ok=True)
    (folder / "sshd_config").write_text(
        f"HostKey {folder}/host\nAuthorizedKeysFile {folder}/client.pub\nStrictModes no\n"
    )
    (folder / "known").write_text("gpu-host " + (folder / "host.pub").read_text())
    sshd = shutil.which("sshd", path="/usr/sbin:/usr/bin")
    a = np.arange(400 * 400.0).reshape(400, 400) % 5
    np.save(folder / "a.npy", a)
    with Daemon(folder) as daemon:
        # The server runs on the client's pipe, so no port is opened.
        command = ["ssh", "-F", "none", "-i", folder / "client", "-o", "BatchMode=yes"]
        command += ["-o", f"UserKnownHostsFile={folder}/known"]
        command += ["-o", f"ProxyCommand={sshd} -i -e -f {folder}/sshd_config"]
        command += [
            "-N",
            "-o",
            "StreamLocalBindUnlink=yes",
            "-L",
            f"{folder}/near:{daemon.socket}",
            "gpu-host",
        ]
        with subprocess.Popen(command) as ssh:
            try:
                wait_for(lambda: ssh.poll() is not None or answers(folder / "near"))
                run_cli("gemm", "a.npy", "a.npy", "-o", "c.npy", "--server", "near", cwd=folder)
                run_cli("put", "kept", "a.npy", "--server", "near", cwd=folder)
                run_cli("gemm", "@kept", "a.npy", "-o", "d.npy", "--server", "near", cwd=folder)
            finally:
                ssh.terminate()
    for name in ("c.npy", "d.npy"):
        np.testing.assert_array_equal(np.load(folder / name), a @ a)
