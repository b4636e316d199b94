"""Two machines, made of network namespaces with a slow link between them. scripts/check-system
runs this."""

import contextlib
import json
import os
import pathlib
import subprocess

import numpy as np
import pytest
from conftest import BUILD, CLI, Daemon, assert_same, token_of, wait_for, write_secret
from ranks import SETTINGS

ADDRESSES = {"near": "10.77.0.1", "far": "10.77.0.2"}
SERVER = f"tls://{ADDRESSES['far']}:7400"


def on(machine):
    return ["ip", "netns", "exec", f"gpublas-{machine}-{os.getpid()}"]


def run(machine, line):
    return subprocess.check_output([*on(machine), *line.split()], text=True)


def sent_bytes(machine):
    return json.loads(run(machine, "ip -j -s link show wire"))[0]["stats64"]["tx"]["bytes"]


@pytest.fixture(autouse=True)
def machines(folder, monkeypatch):
    monkeypatch.chdir(folder)
    with contextlib.ExitStack() as stack:
        for machine in ADDRESSES:
            subprocess.run(["ip", "netns", "add", on(machine)[-1]], check=True)
            stack.callback(subprocess.run, ["ip", "netns", "delete", on(machine)[-1]], check=True)
            (folder / machine).mkdir()
        run("near", f"ip link add wire type veth peer name wire netns {on('far')[-1]}")
        for machine, address in ADDRESSES.items():
            run(machine, f"ip address add {address}/24 dev wire")
            run(machine, "ip link set lo up")
            run(machine, "ip link set wire up gso_max_segs 1")
            run(machine, "tc qdisc add dev wire root tbf rate 200mbit burst 64k latency 20ms")
        yield


def test_mpi_programs_span_both_machines_with_a_daemon_on_each(folder):
    agent = folder / "agent"  # It does for the namespace what ssh does for a machine.
    agent.write_text(f"""#!/bin/sh
        shift
        export XDG_RUNTIME_DIR={folder}/far
        exec {" ".join(on("far"))} unshare --uts sh -c "hostname far; $*"
    """)
    agent.chmod(0o700)
    settings = {
        "OMPI_MCA_btl": "self,vader,tcp",
        "OMPI_MCA_oob_tcp_if_include": "wire",
        "OMPI_MCA_btl_tcp_if_include": "wire",
    }
    settings |= {"OMPI_MCA_plm_rsh_agent": str(agent), "XDG_RUNTIME_DIR": str(folder / "near")}
    mpirun = [
        *on("near"),
        "mpirun",
        "-n",
        "4",
        "--host",
        ",".join(f"{address}:2" for address in ADDRESSES.values()),
    ]
    a = np.random.default_rng(1).integers(-9, 9, (1000, 1000)).astype(float)
    np.save("a.npy", a)
    programs = (
        [BUILD / "bin/gpublas-mpi", "gemm", "a.npy", "a.npy", "-o", "c.npy", "--block", "100"],
        ["-x", "GPUBLAS_OFFLOAD=always", CLI, "run", "--", BUILD / "bench/pdgemm", "1100", "1"],
    )
    with (
        Daemon(folder / "near", under=on("near")) as near,
        Daemon(folder / "far", under=on("far")) as far,
    ):
        for program in programs:
            before = [
                (daemon.status()["health"]["calls"], sent_bytes(machine))
                for daemon, machine in ((near, "near"), (far, "far"))
            ]
            subprocess.run(
                [*mpirun, *program],
                env={**os.environ, **SETTINGS, **settings},
                timeout=200,
                check=True,
            )
            for (calls, sent), daemon, machine in zip(before, (near, far), ADDRESSES, strict=True):
                assert daemon.status()["health"]["calls"] > calls
                assert sent_bytes(machine) > sent + (1 << 20)
    assert_same(np.load("c.npy"), a @ a)


@pytest.fixture
def start_far_daemon(folder, monkeypatch):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=far"
    request += f" -addext subjectAltName=IP:{ADDRESSES['far']}"
    subprocess.run(
        ["openssl", *request.split(), "-keyout", "key", "-out", "certificate"],
        check=True,
        capture_output=True,
    )
    write_secret(folder / "token", f"{token_of('ann')} ann\n")
    variables = {
        "SERVER": SERVER,
        "TOKEN_FILE": "token",
        "TLS_CA": "certificate",
        "TIMEOUT_MS": "3000",
        "OFFLOAD": "always",
    }
    for name, value in variables.items():
        monkeypatch.setenv(f"GPUBLAS_{name}", value)
    flags = f"--listen {SERVER} --token-file token --tls-cert certificate --tls-key key".split()
    return lambda: Daemon(folder, *flags, under=on("far"))


def test_a_remote_client_is_right_through_packet_loss(start_far_daemon, monkeypatch):
    monkeypatch.delenv("GPUBLAS_TIMEOUT_MS")
    for machine in ADDRESSES:
        run(machine, "nft add table ip loss")
        run(machine, "nft add chain ip loss in { type filter hook input priority 0 ; }")
        run(machine, "nft add rule ip loss in iifname wire numgen random mod 100 < 3 counter drop")
    a = np.random.default_rng(1).integers(-9, 9, (700, 700)).astype(float)
    np.save("a.npy", a)
    with start_far_daemon():
        run("near", f"{CLI} gemm a.npy a.npy -o c.npy")
    assert_same(np.load("c.npy"), a @ a)
    assert all("packets 0 " not in run(machine, "nft list table ip loss") for machine in ADDRESSES)


def test_a_cut_link_is_an_error_and_the_drop_in_outlasts_that_and_a_restart(start_far_daemon):
    def products():
        return len(pathlib.Path("products").read_text().splitlines())

    def goes_on():
        done = products()
        wait_for(lambda: program.poll() is not None or products() > done + 5)
        assert program.poll() is None

    def is_used(daemon):
        calls = daemon.status()["health"]["calls"]
        wait_for(lambda: daemon.status()["health"]["calls"] > calls + 2)

    np.save("a.npy", np.ones((3000, 3000)))
    with (
        open("products", "w") as lines,
        subprocess.Popen(
            [*on("near"), BUILD / "tests/products"], stdin=subprocess.PIPE, stdout=lines
        ) as program,
    ):
        with start_far_daemon() as daemon:
            is_used(daemon)
            command = subprocess.Popen(
                [*on("near"), CLI, "scal", "a.npy", "--alpha", "2", "-o", "c.npy"],
                stderr=subprocess.PIPE,
                text=True,
            )
            sent = sent_bytes("near")
            wait_for(lambda: sent_bytes("near") > sent + (20 << 20))
            run("far", "ip link set wire down")
            said = command.communicate(timeout=60)[1]
            assert (
                command.returncode == 1
                and "silent for 3000 ms" in said
                and not os.path.exists("c.npy")
            )
            goes_on()
            run("far", "ip link set wire up")
            is_used(daemon)
        goes_on()
        with start_far_daemon() as daemon:
            is_used(daemon)
    assert program.returncode == 0
