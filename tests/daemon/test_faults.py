"""Clients that misbehave, beside a good one; and a daemon that is stuck or short of memory."""

import contextlib
import os
import pathlib
import random
import re
import resource
import shutil
import signal
import subprocess
import time

import msgpack
import pytest
from conftest import BUILD, SANITIZED, Daemon, run_cli, short_folder, wait_for
from wire import (
    ERROR,
    HELLO,
    LOST,
    PAYLOAD,
    POSTED,
    RECORDS,
    SLOTS_HEADER,
    TIMEOUT,
    Client,
    RingClient,
    alloc,
    buffer,
    doubles,
    endless,
    gemm,
    inline,
    memfd,
    open_slots,
    scal,
)

MIB = 1 << 20
LOAD_CLIENT = BUILD / "bench/load_client"
GONE = (BrokenPipeError, ConnectionResetError)


def load_client(daemon, connections, seed, rate):
    """It makes mixed calls, checks them, and exits if one is wrong."""
    command = [LOAD_CLIENT, "mixed", str(connections), str(rate), str(seed)]
    environment = {**os.environ, "GPUBLAS_SERVER": str(daemon.socket)}
    return subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )


def holdings(daemon):
    used = {name: value for name, value in daemon.metrics().items() if "_used" in name and value}
    maps = pathlib.Path(f"/proc/{daemon.process.pid}/maps").read_text()
    return used, re.findall("memfd:(?:test|gpublas)", maps)


@pytest.fixture(scope="module")
def daemon():
    path = short_folder()
    with Daemon(path, "--stall-timeout", "2", users=["alice"]) as running:
        Client(running).assert_works()
        yield running
    shutil.rmtree(path)


@pytest.fixture
def target(daemon):
    """The daemon. A good client works throughout the test, and afterwards nothing is left."""
    wait_for(lambda: holdings(daemon) == ({}, []))
    descriptors = daemon.descriptors()
    with load_client(daemon, connections=2, seed=0, rate=100) as bystander:
        wait_for(lambda: sum(each["calls"] > 0 for each in daemon.status()["clients"]) == 2)
        yield daemon
        assert bystander.poll() is None
    assert bystander.returncode == 0
    wait_for(lambda: holdings(daemon) == ({}, []) and daemon.descriptors() <= descriptors)


def test_clients_are_killed_at_any_point(target):
    dice = random.Random(1)
    for seed in range(30):
        with load_client(target, connections=3, seed=seed, rate=100000) as victim:
            time.sleep(dice.uniform(0, 0.15))
            victim.kill()
        assert victim.returncode == -signal.SIGKILL


def test_a_stream_is_cut_at_every_byte(target):
    messages = [
        HELLO,
        {"op": "alloc", "bytes": 8},
        gemm(payload=64),
        bytes(64),
    ]
    stream = b"".join(map(msgpack.packb, messages))
    for length in range(len(stream) + 1):
        with Client(target, greet=False) as client:
            client.socket.sendall(stream[:length])


@pytest.mark.parametrize("user", [None, "alice"])
def test_a_dead_clients_work_is_dropped(target, user):
    with Client(target, user=user) as client:
        call = endless(client)
        for _ in range(50):
            client.send(call)
        assert client.next_object() == {"op": "progress"}


def test_clients_stall_or_never_say_hello(target):
    with contextlib.ExitStack() as stack:
        idle, in_message, in_payload, deaf = (stack.enter_context(Client(target)) for _ in range(4))
        in_slots = stack.enter_context(Client(target, tls=False))
        mute, remote_mute = (
            stack.enter_context(Client(target, greet=False, user=user)) for user in (None, "eve")
        )
        in_message.socket.sendall(msgpack.packb(gemm())[:20])
        in_payload.send(scal(inline(MIB), n=MIB // 8, payload=MIB), bytes(100))
        open_slots(in_slots)
        in_slots.send(scal({"kind": "staged"}, n=MIB))
        deaf.send(scal(inline(8 * MIB), n=MIB), bytes(8 * MIB))
        for client in (in_message, in_payload):
            client.assert_dropped(
                "sent no more of its request for 2 s (setting: stall-timeout)", TIMEOUT
            )
        in_slots.assert_dropped("left its staged transfer waiting for 2 s", TIMEOUT)
        for client in (mute, remote_mute):
            client.assert_dropped("no hello came within 2 s", TIMEOUT)
        target.await_log("read no more of its replies for 2 s")
        idle.assert_works()


def test_a_slow_client_is_not_taken_for_a_stalled_one(target):
    with Client(target) as client:
        client.send(scal(inline(64), n=8, payload=64))
        for _ in range(8):
            time.sleep(0.4)
            client.socket.sendall(msgpack.packb(doubles(1)))
        assert client.receive()["data"] == doubles(2) * 8


@pytest.mark.parametrize("op", ["sync", "health"])
def test_a_client_that_never_reads_is_no_longer_read(target, op):
    with Client(target) as client:
        client.socket.settimeout(1)
        with pytest.raises(TimeoutError):
            for _ in range(2000):
                client.socket.sendall(msgpack.packb({"op": op}) * 1000)
        assert max(each["pending"] for each in target.status()["clients"]) == 256


def test_garbage_and_damaged_messages(target):
    dice = random.Random(2)
    good = b"".join(map(msgpack.packb, [gemm(payload=64), bytes(64), {"op": "list"}] * 2))
    for trial in range(300):
        data = bytearray(good if trial % 3 else dice.randbytes(200))
        for _ in range(dice.randint(1, 4)):
            data[dice.randrange(len(data))] = dice.randrange(256)
        with Client(target, greet=trial % 5 > 0) as client, contextlib.suppress(*GONE):
            client.socket.sendall(data)
            client.stop_sending()
            while client.socket.recv(1 << 16):
                pass


def test_huge_counts_are_refused(target):
    with Client(target) as client:
        x = alloc(client, 64)
        band = {"layout": "col", "uplo": "l", "trans": "n", "diag": "u", "k": 0, "lda": 1}
        for count in (2**41, 2**62, 2**63 - 1, -(2**63)):
            for message in (
                {"op": "alloc", "bytes": count},
                {"op": "slots", "slot_count": count, "slot_bytes": count},
                {"op": "kick", "client": count},
                scal(x, routine="dnrm2", incx=0, n=abs(count) - (count < 0), result=inline()),
                scal({**x, "offset": count}),
                gemm(m=count, a=x, b=x),
                gemm(ldc=count, a=x, b=x, c=buffer(x["handle"], 32)),
            ):
                assert client.ask(message)["status"] != 0, message
        n = 2**24 + 1
        solve = scal(alloc(client, 8 * n), routine="dtbsv", n=n, a=alloc(client, 8 * n), **band)
        assert "limit of 2^24" in client.ask(solve)["message"]
        client.assert_works()


@pytest.mark.local
def test_too_many_descriptors_and_unfit_ones(target):
    unsealed, (reader, writer) = memfd(MIB, seals=0), os.pipe()
    for _ in range(10):
        with Client(target) as client:
            for op in ("map", "ring", "slots"):
                for fd in (unsealed, reader, client.socket.fileno()):
                    message = {"op": op, "slot_count": 4, "slot_bytes": 64}
                    assert "F_SEAL_SHRINK" in client.ask(message, fds=[fd])["message"]
            client.ask({"op": "sync"}, fds=[writer] * 250)
            client.assert_dropped("descriptors were lost")
    for fd in (unsealed, reader, writer):
        os.close(fd)


@pytest.mark.local
def test_a_ring_is_scribbled_on(target):
    dice = random.Random(3)
    for _ in range(20):
        with RingClient(target) as client:
            for _ in range(256):
                client.post([(client.handle, 0), (client.handle, 32)])
            client.send({"op": "wake"})
            for _ in range(3000):
                client.ring[dice.randrange(RECORDS, PAYLOAD)] = dice.choice(
                    [0, 1, 255, dice.randrange(256)]
                )
                done = client.counters[32]
                client.counters[POSTED // 8] = max(
                    client.counters[POSTED // 8], done + dice.randrange(256)
                )
            client.ring[: ERROR + 512] = dice.randbytes(ERROR + 512)
            client.send({"op": "wake"})


@pytest.mark.local
def test_slots_are_scribbled_on_and_punched_out(target):
    dice = random.Random(4)
    with Client(target) as client:
        slots = open_slots(client)
        client.send(scal({"kind": "staged"}, n=MIB))
        for number in range(300):
            slots[:SLOTS_HEADER] = dice.randbytes(SLOTS_HEADER)
            slots[4160:4416] = (number // 10).to_bytes(64, "little") * 4
            slots.madvise(9, SLOTS_HEADER)  # MADV_REMOVE


def test_a_call_has_a_deadline(folder):
    with Daemon(folder, "--call-timeout", "1") as daemon, Client(daemon) as client:
        client.send(endless(client))
        client.assert_dropped("a call has run for 1 s (setting: call-timeout)", TIMEOUT)
        wait_for(lambda: daemon.status()["health"]["device_used"] == 0)


def test_shutdown_has_a_deadline(folder):
    with Daemon(folder, "--shutdown-timeout", "1") as daemon, Client(daemon) as client:
        client.send(endless(client))
        daemon.process.terminate()
        client.assert_dropped("the daemon is stopping", LOST)
        assert daemon.process.wait(60) == 0


@pytest.mark.local
def test_a_daemon_that_cannot_stop_exits_anyway(folder):
    daemon = Daemon(folder, "--shutdown-timeout", "1", faulty=True)
    with Client(daemon) as client:
        (folder / "freeze").touch()
        client.send(scal(inline(16)), doubles(1, 2))
        daemon.process.terminate()
        assert daemon.process.wait(60) == 1
    assert "cannot stop in time" in daemon.log()


@pytest.mark.parametrize("fault", ["hold", "freeze"])
def test_a_stuck_daemon_says_so_and_lets_its_clients_time_out(folder, fault):
    (folder / "x").write_bytes(doubles(3, 4))
    norm = ["nrm2", folder / "x", "--shape", "2x1", "--type", "f64", "--order", "col"]
    with Daemon(folder, "--stuck-timeout", "1", faulty=True) as daemon:
        environment = {
            **os.environ,
            "GPUBLAS_SERVER": str(daemon.socket),
            "GPUBLAS_TIMEOUT_MS": "2000",
        }
        (folder / fault).touch()
        assert "silent for 2000 ms" in run_cli(*norm, env=environment, code=1).stderr
        assert daemon.status(code=1)["health"]["state"] == "stuck"
        (folder / fault).unlink()
        daemon.await_log("no longer stuck")
        assert daemon.status()["health"]["state"] == "ok"
        assert run_cli(*norm, env=environment).stdout == "5\n"


@pytest.mark.local
def test_a_daemon_that_was_suspended_blames_nobody(folder):
    flags = ["--stall-timeout", "3", "--stuck-timeout", "2"]
    with Daemon(folder, *flags) as daemon, Client(daemon) as client:
        client.send(scal(inline(16), payload=16))
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(4.5)
        daemon.process.send_signal(signal.SIGCONT)
        assert daemon.status()["health"]["state"] == "ok"
        client.socket.sendall(msgpack.packb(doubles(1, 2)))
        assert client.receive()["data"] == doubles(2, 4)


@pytest.mark.skipif(SANITIZED, reason="sanitizers need address space")
def test_running_out_of_memory_does_not_end_it(folder):
    # With one arena, the limit bites on small allocations too.
    with Daemon(folder, env={**os.environ, "MALLOC_ARENA_MAX": "1"}) as daemon:
        pid, client = daemon.process.pid, Client(daemon)
        client.assert_works()
        size_kib = re.search(r"VmSize:\s*(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())[1]
        resource.prlimit(
            pid, resource.RLIMIT_AS, ((int(size_kib) + 2048) << 10, resource.RLIM_INFINITY)
        )
        assert (
            "no memory" in client.ask(scal(inline(64 * MIB), n=8 * MIB), bytes(64 * MIB))["message"]
        )
        crowd, outcomes = [], []
        while outcomes.count(False) < 20 and len(crowd) < 900:
            try:
                crowd.append(Client(daemon, greet=False))
            except OSError:  # Over TLS, a refusal comes before the handshake has ended.
                outcomes.append(False)
                continue
            outcomes.append(is_served(crowd[-1]))
            # CUDA's start leaves more of the heap free than connections alone can fill. So each
            # client holds some too: the first 100 ask for 2 MiB each, the next 100 for half that,
            # and so on.
            hold_memory(crowd[-1], 2 * MIB >> len(crowd) // 100)
        assert set(outcomes) == {True, False}
        resource.prlimit(pid, resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
        client.assert_works()
        Client(daemon).assert_works()
        for each in crowd:
            each.socket.close()


def hold_memory(client, size):
    """The daemon allocates a call's operand and its result, and waits for a payload in vain."""
    operand = size // 2
    with contextlib.suppress(*GONE):
        client.send(scal(inline(operand), n=operand // 8, payload=operand))


def is_served(client):
    """Either it gets the right answer, or a refusal, or it is dropped."""
    with contextlib.suppress(TypeError, *GONE):
        client.ask(HELLO)
        reply = client.ask(scal(inline(16)), doubles(1, 2))
        assert reply["data"] == doubles(2, 4) or "memory" in reply["message"]
        return reply["status"] == 0
    return False
