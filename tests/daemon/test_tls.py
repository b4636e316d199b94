"""TLS, with our own client, Python's ssl and openssl s_client."""

import contextlib
import os
import pathlib
import shutil
import signal
import socket
import ssl
import subprocess

import msgpack
import numpy as np
import pytest
from conftest import (
    CERTIFICATE,
    KEY,
    Daemon,
    assert_same,
    refuse,
    run_cli,
    token_of,
    wait_for,
    write_secret,
)
from wire import PERMISSION, Client, doubles, inline, scal

pytestmark = pytest.mark.skipif(not CERTIFICATE.exists(), reason="this build has no TLS")


@pytest.fixture
def secure(folder, monkeypatch):
    """Gives a function that starts a daemon, and points gpublas-cli at its TLS port."""
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GPUBLAS_TOKEN_FILE", str(write_secret(folder / "mine", token_of("ann"))))
    monkeypatch.setenv("GPUBLAS_TLS_CA", str(CERTIFICATE))
    with contextlib.ExitStack() as daemons:

        def start(*flags):
            running = daemons.enter_context(Daemon(folder, *flags, users=["ann"], tls=True))
            monkeypatch.setenv("GPUBLAS_SERVER", f"tls://127.0.0.1:{running.tls_port}")
            return running

        yield start


def certify(name, *options):
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    words += f" -subj /CN={name} -keyout {name}.key -out {name}.pem"
    subprocess.run(["openssl", *words.split(), *options], check=True, capture_output=True)


def test_the_command_line_computes_over_tls(secure):
    daemon = secure()
    a = np.random.default_rng(1).integers(-9, 9, (700, 700)).astype(float)
    np.save("a.npy", a)
    run_cli("gemm", "a.npy", "a.npy", "-o", "c.npy")
    assert_same(np.load("c.npy"), a @ a)
    daemon.await_log("usage: user=tcp:ann program=gpublas-cli")


def test_a_chain_is_followed_to_its_authority_and_the_name_is_checked(secure, monkeypatch):
    certify("lab")
    certify("gpu", "-CA", "lab.pem", "-CAkey", "lab.key", "-addext", "subjectAltName=DNS:localhost")
    daemon = secure("--tls-cert", "gpu.pem", "--tls-key", "gpu.key")
    monkeypatch.setenv("GPUBLAS_TLS_CA", "lab.pem")
    assert "name in the certificate does not match" in run_cli("status", code=1).stderr
    assert "tcp:ann" in run_cli("status", "--server", f"tls://localhost:{daemon.tls_port}").stdout


def test_a_daemon_that_is_not_trusted_never_sees_the_token(secure, monkeypatch):
    daemon = secure()
    certify("other")
    pathlib.Path("empty").touch()
    causes = {
        "other.pem": "issuer is unknown",
        "": "GPUBLAS_TLS_CA",
        "absent": "cannot read absent",
        "empty": "no certificate",
    }
    for file, cause in causes.items():
        monkeypatch.setenv("GPUBLAS_TLS_CA", file)
        assert cause in run_cli("status", code=1).stderr
    assert "tcp:ann" not in [user["user"] for user in daemon.status()["users"]]


def test_a_token_is_still_needed(secure):
    with Client(secure(), greet=False, user="eve", tls=True) as client:
        client.send({"op": "hello", "version": 1, "token": token_of("eve")})
        client.assert_dropped("does not know this token", PERMISSION)


def test_the_wrong_scheme_is_named(secure):
    daemon = secure()
    assert (
        "speaks only TLS"
        in run_cli("status", "--server", f"tcp://127.0.0.1:{daemon.tls_port}", code=1).stderr
    )
    assert (
        "may not be a tls:// one"
        in run_cli("status", "--server", f"tls://127.0.0.1:{daemon.port}", code=1).stderr
    )


def test_openssl_can_talk_to_it_but_only_in_version_1_3(secure):
    command = ["openssl", "s_client", "-quiet", "-verify_return_error", "-CAfile", CERTIFICATE]
    command += ["-connect", f"127.0.0.1:{secure().tls_port}"]
    # The last byte is no message, so the daemon then closes the connection.
    requests = msgpack.packb({"op": "hello", "version": 1, "token": token_of("ann")}) + b"x"
    for version, is_taken in (("-tls1_3", True), ("-tls1_2", False)):
        done = subprocess.run(
            [*command, version], input=requests, capture_output=True, timeout=60, check=False
        )
        assert (done.returncode == 0, b"max_in_flight" in done.stdout) == (is_taken, is_taken), (
            done.stderr
        )


def test_requests_that_share_a_record_are_all_answered(secure):
    request = msgpack.packb({"payload": 16, **scal(inline(16))}) + msgpack.packb(doubles(1, 2))
    with Client(secure(), user="ann", tls=True) as client:
        client.socket.sendall(request * 1000)
        assert all(client.receive()["data"] == doubles(2, 4) for _ in range(1000))


def half_a_handshake(daemon):
    link = socket.create_connection(("127.0.0.1", daemon.tls_port), 60)
    link.sendall(b"\x16\x03\x01\x02\x00\x01")
    return link


def test_handshakes_fall_under_the_deadline_and_the_limit(secure):
    daemon = secure("--stall-timeout", "2", "--connections", "32")
    with (
        half_a_handshake(daemon) as stalled,
        socket.create_connection(("127.0.0.1", daemon.tls_port), 60) as silent,
    ):
        assert "limit of connections" in run_cli("status", code=1).stderr
        assert (stalled.recv(99), silent.recv(99)) == (b"", b"")
    daemon.await_log("no hello came within 2 s")
    # A connection's place is free only a moment after its socket has closed.
    wait_for(lambda: run_cli("status", code=None).returncode == 0)


def test_stopping_answers_what_was_sent_and_waits_for_nothing_else(secure):
    daemon = secure("--shutdown-timeout", "3600")
    with half_a_handshake(daemon), Client(daemon, user="ann", tls=True) as client:
        daemon.process.send_signal(signal.SIGSTOP)
        client.send(scal(inline(16)), doubles(1, 2))
        daemon.process.terminate()
        daemon.process.send_signal(signal.SIGCONT)
        assert client.receive()["data"] == doubles(2, 4)
        assert daemon.process.wait(60) == 0


def test_a_reload_takes_a_new_certificate_and_keeps_the_connections(secure, monkeypatch):
    shutil.copy(CERTIFICATE, "gpu.pem")
    shutil.copy(KEY, "gpu.key")
    daemon = secure("--tls-cert", "gpu.pem", "--tls-key", "gpu.key")
    with Client(daemon, user="ann", tls=True) as old:
        certify("new", "-addext", "subjectAltName=IP:127.0.0.1")
        shutil.copy("new.pem", "gpu.pem")
        assert "keeping the old settings: cannot use the certificate" in daemon.reload()
        run_cli("status")
        shutil.copy("new.key", "gpu.key")
        assert "reloaded" in daemon.reload()
        old.assert_works()
    with pytest.raises(ssl.SSLCertVerificationError):
        Client(daemon, user="ann", tls=True)
    monkeypatch.setenv("GPUBLAS_TLS_CA", "new.pem")
    run_cli("status")


def test_a_socket_from_systemd_speaks_tls_if_the_settings_say_so(secure, folder):
    with socket.create_server(("127.0.0.1", 0)) as passed:
        address = f"tls://127.0.0.1:{passed.getsockname()[1]}"
        under = ["bash", "-c", f'LISTEN_FDS=1 LISTEN_PID=$$ exec "$@" 3<&{passed.fileno()}', "-"]
        with Daemon(
            folder,
            "--listen",
            address,
            users=["ann"],
            tls=True,
            under=under,
            pass_fds=[passed.fileno()],
        ):
            assert "tcp:ann" in run_cli("status", "--server", address).stdout


def test_settings_that_cannot_work_are_refused(secure):
    listens = "--check", "--listen", "tls://127.0.0.1:0"
    assert "needs --tls-cert and --tls-key" in refuse(*listens, "--token-file", "mine", code=2)
    assert "needs --token-file" in refuse(
        *listens, "--tls-cert", CERTIFICATE, "--tls-key", KEY, code=2
    )
    assert "cannot read absent" in refuse(
        "--check", "--tls-cert", CERTIFICATE, "--tls-key", "absent", code=2
    )


def test_gnutls_is_loaded_only_for_a_tls_address(secure):
    daemon = secure()
    traced = {**os.environ, "LD_DEBUG": "files"}
    assert "libgnutls" in run_cli("status", env=traced).stderr
    assert (
        "libgnutls"
        not in run_cli("status", "--server", f"tcp://127.0.0.1:{daemon.port}", env=traced).stderr
    )
