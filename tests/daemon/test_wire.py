"""The wire protocol as docs/protocol.md gives it, spoken with the stock msgpack package."""

import fcntl
import mmap
import os
import struct

import msgpack
import numpy as np
import pytest
from conftest import BACKEND, Daemon, wait_for
from wire import (
    ARGUMENT,
    HELLO,
    NO_MEMORY,
    OVERLAP,
    POINTER,
    SKIPPED,
    UNSUPPORTED,
    Client,
    buffer,
    doubles,
    gemm,
    inline,
    memfd,
    scal,
)


@pytest.fixture
def client(daemon):
    with Client(daemon) as connected:
        yield connected


def test_hello_describes_the_daemon_and_ignores_what_it_does_not_know(daemon):
    with Client(daemon, greet=False) as client:
        info = client.ask({**HELLO, "version": 7, "features": {"x": True}, 5: [1]})["info"]
    assert (info["version"], info["backend"], info["max_message"]) == (1, BACKEND, 8192)
    features = ("map", "slots", "ring", "publish", "health", "views")
    assert info["features"] == dict.fromkeys(features, True)
    assert len(info["instance"]) == 16


def test_every_optional_key_may_be_left_out_or_nil(daemon, client):
    def ask(message, *optional):
        with_nil = {**message, **dict.fromkeys(("id", "payload", "queued", *optional))}
        replies = client.ask(message), client.ask(with_nil)
        assert [(reply["status"], reply["id"]) for reply in replies] == [(0, 0)] * 2, replies
        return replies[1]

    ask({"op": "hello", "version": 1}, "token", "administer")
    with Client(daemon):
        first = client.ask({"op": "clients", "after": 0})["client"]["id"]
        assert ask({"op": "clients"}, "after")["client"]["id"] >= first
    handle = ask({"op": "alloc", "bytes": 16})["handle"]
    ask(scal({"kind": "buffer", "handle": handle}))
    ask(scal({"kind": "buffer", "handle": handle, "offset": None}))
    ask({"op": "call", "routine": "dscal", "n": 0, "alpha": 2, "incx": 1}, "x")
    zeros = gemm(alpha=0, a=None, b=None, c={"kind": "inline", "bytes": None})
    assert ask(zeros)["data"] == bytes(32)
    matrix = {"name": "m", "type": "f64", "layout": "col", "rows": 2, "cols": 1, "ld": 2}
    ask({"op": "publish", "handle": handle, **matrix}, "owner", "public", "vector")
    assert ask({"op": "list"}, "name", "owner")["matrix"].items() >= matrix.items()
    ask({"op": "open", "name": "m"}, "owner")
    assert client.ask({"op": "remove", "name": "m", "owner": None})["status"] == 0


def test_a_payload_may_be_cut_into_any_chunks(client):
    data = doubles(1, 2, 3, 4, 5, 6, 7, 8)
    reply = client.ask(gemm(id=9), data[:5], b"", data[5:40], data[40:])
    assert (reply["id"], reply["status"], reply["data"]) == (9, 0, doubles(19, 22, 43, 50))


def test_inline_operands_are_packed_whatever_their_strides(client):
    assert client.ask(scal(inline(16), incx=5), doubles(1, 2))["data"] == doubles(2, 4)
    same = gemm(b={"kind": "same", "as": "a"}, lda=9, ldb=9, ldc=7)
    assert client.ask(same, doubles(1, 2, 3, 4))["data"] == doubles(7, 10, 15, 22)


def test_a_reply_has_zeros_outside_a_triangle_whatever_the_device_held(client):
    client.ask(gemm(), doubles(*range(1, 9)))
    syrk = gemm(routine="dsyrk", uplo="u", trans="n", b=None)
    assert client.ask(syrk, doubles(1, 2, 3, 4))["data"] == doubles(5, 11, 0, 25)


def test_the_daemon_checks_a_publication_itself(client):
    handle = client.ask({"op": "alloc", "bytes": 32})["handle"]
    matrix = {"type": "f64", "layout": "col", "rows": 2, "cols": 2, "ld": 2, "name": "m"}
    publish = {"op": "publish", "handle": handle, **matrix}
    assert "spans 48 bytes" in client.ask({**publish, "cols": 3})["message"]
    assert "an ld of 1" in client.ask({**publish, "ld": 1})["message"]
    assert 'name "a?b"' in client.ask({**publish, "name": "a\nb"})["message"]
    assert client.ask({**publish, "name": "x" * 200})["argument"] == "name"
    assert client.ask({**publish, "handle": 99})["status"] == POINTER
    assert client.ask(publish)["status"] == 0
    assert client.ask({"op": "open", "name": "m"})["matrix"].items() >= matrix.items()
    assert client.ask({"op": "remove", "name": "m"})["status"] == 0


def test_a_scalar_is_rounded_before_it_is_compared_with_zero(client):
    nan = struct.pack("f", float("nan"))
    one = {"m": 1, "n": 1, "k": 1, "a": inline(4), "b": inline(4), "c": inline(4)}
    reply = client.ask(gemm(routine="sgemm", beta=1e-60, **one), struct.pack("2f", 2, 3), nan)
    assert reply["data"] == struct.pack("f", 6)


def test_many_requests_in_flight_are_answered_in_order(client):
    for number in range(200):
        client.send(scal(inline(16), id=number, alpha=number + 2), doubles(1, 2))
    for number in range(200):
        reply = client.receive()
        assert (reply["id"], reply["data"]) == (number, doubles(number + 2, 2 * number + 4))


@pytest.mark.parametrize(
    ("message", "status", "argument", "text"),
    [
        (gemm(lda=1), ARGUMENT, "lda", "dgemm: lda is 1, must be at least k (2)"),
        (gemm(routine="dgemx\n\xe9"), UNSUPPORTED, "routine", 'unknown routine "dgemx???"'),
        (gemm(op="launch"), UNSUPPORTED, "op", 'unknown op "launch"'),
        (gemm(m=None), ARGUMENT, "m", "dgemm: m must be given"),
        (gemm(m="2"), ARGUMENT, "m", "m must be a signed 64-bit integer"),
        (gemm(m=2**63), ARGUMENT, "m", "m must be a signed 64-bit integer"),
        (gemm(layout="C"), ARGUMENT, "layout", 'must be one of "row" "col"'),
        (gemm(alpha=[1, 1]), ARGUMENT, "alpha", "alpha must be real"),
        (gemm(m=3), ARGUMENT, "a", "a comes with 32 bytes, but its shape needs 48"),
        (gemm(a={"kind": "pointer"}), ARGUMENT, "a", "kind must be one of"),
        (gemm(c=None), ARGUMENT, "c", "c is NULL"),
        (gemm(c={"kind": "same", "as": "a"}), ARGUMENT, "c", "only as an earlier input"),
        (gemm(c=inline(32)), ARGUMENT, "payload", "payload is 64, but the inline operands have 96"),
        (gemm(c=buffer(77)), POINTER, "c", "dgemm: c has an unknown handle, 77"),
        (gemm(c={"kind": "staged"}), ARGUMENT, "", "needs a `slots` request first"),
    ],
)
def test_a_refusal_names_its_cause_and_the_connection_goes_on(
    client, message, status, argument, text
):
    reply = client.ask(message, bytes(64))
    assert (reply["status"], reply["argument"], reply["data"]) == (status, argument, b"")
    assert text in reply["message"]
    client.assert_works()


def test_a_duplicate_key_is_refused(client):
    pairs = [*scal(inline(0), n=0).items(), ("n", 5)]
    client.socket.sendall(msgpack.Packer().pack_map_pairs(pairs))
    assert "n must be given only once" in client.receive()["message"]


def test_a_request_that_can_never_fit_is_drained_and_refused(client):
    n = 1 << 20
    huge = gemm(m=n, n=n, k=1, a=inline(8 * n), lda=1, b=inline(8 * n), ldb=n, ldc=n)
    reply = client.ask(huge, bytes(16 * n))
    assert reply["status"] == NO_MEMORY
    assert "the inline operands need 8 TiB" in reply["message"]
    client.assert_works()


def test_the_daemon_checks_handles_ranges_and_overlap_itself(client, daemon):
    handle = client.ask({"op": "alloc", "bytes": 32})["handle"]
    for offset in (-8, 24, 2**63 - 1):
        assert "x is out of range" in client.ask(scal(buffer(handle, offset)))["message"]
    overlapping = scal(buffer(handle), routine="daxpy", y=buffer(handle, 8), incy=1)
    assert client.ask(overlapping)["status"] == OVERLAP
    with Client(daemon) as stranger:
        assert stranger.ask(scal(buffer(handle)))["status"] == POINTER
    assert client.ask({"op": "free", "handle": handle})["status"] == 0
    assert "unknown handle" in client.ask({"op": "free", "handle": handle})["message"]
    assert client.ask({"op": "alloc", "bytes": 32})["handle"] != handle


def test_a_resident_operand_may_start_at_any_byte(client):
    at = buffer(client.ask({"op": "alloc", "bytes": 32})["handle"], 3)
    copy = {"op": "call", "routine": "memcpy", "bytes": 16}
    client.ask({**copy, "dst": at, "src": inline(16)}, doubles(1, 2))
    client.ask(scal(at))
    assert client.ask({**copy, "dst": inline(), "src": at})["data"] == doubles(2, 4)


def test_after_a_queued_failure_all_is_skipped_up_to_a_request_that_waits(client):
    handle = client.ask({"op": "alloc", "bytes": 16})["handle"]
    client.send(scal(buffer(99), queued=True))
    client.send(scal(buffer(handle), queued=True))
    client.send({"op": "free", "handle": handle, "queued": True})
    client.send({"op": "sync"})
    client.send({"op": "sync"})
    assert [client.receive()["status"] for _ in range(5)] == [POINTER, SKIPPED, 0, SKIPPED, 0]


@pytest.mark.local
def test_a_sealed_memfd_is_shared_and_takes_no_holes(client):
    fd = memfd(4096)
    with mmap.mmap(fd, 4096) as memory:
        handle = client.ask({"op": "map"}, fds=[fd])["handle"]
        memory[:16] = doubles(1, 2)
        assert client.ask(scal(buffer(handle)))["status"] == 0
        assert memory[:16] == doubles(2, 4)
        with pytest.raises(PermissionError):
            memory.madvise(mmap.MADV_REMOVE)
    os.close(fd)


@pytest.mark.local
def test_any_other_descriptor_is_refused_and_closed(client, daemon, tmp_path):
    client.assert_works()
    before = daemon.descriptors()
    regular = os.open(tmp_path / "file", os.O_RDWR | os.O_CREAT)
    os.ftruncate(regular, 4096)
    cases = [
        (memfd(4096, seals=0), "F_SEAL_SHRINK"),
        (regular, "F_SEAL_SHRINK"),
        (memfd(0), "empty"),
        (memfd(4096, fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL), "F_SEAL_FUTURE_WRITE"),
        (memfd(1 << 46), "out of pinned host memory"),
    ]
    for fd, text in cases:
        assert text in client.ask({"op": "map"}, fds=[fd])["message"]
        os.close(fd)
    assert client.ask({"op": "map"})["status"] == UNSUPPORTED
    wait_for(lambda: daemon.descriptors() <= before)


@pytest.mark.local
def test_slots_work_as_documented_and_mix_with_inline_operands(client):
    count, size, header = 4, 256, 65536
    fd = memfd(header + count * size)
    slots = {"op": "slots", "slot_count": count, "slot_bytes": size}
    assert "need" in client.ask({**slots, "slot_bytes": 512}, fds=[fd])["message"]
    assert "slot_count is 1" in client.ask({**slots, "slot_count": 1}, fds=[fd])["message"]
    assert client.ask(slots, fds=[fd])["status"] == 0
    x, y = np.arange(200.0), np.ones(200)
    axpy = scal(inline(1600), routine="daxpy", n=200, y={"kind": "staged"}, incy=1)
    client.send(axpy, x.tobytes())
    with mmap.mmap(fd, 0) as memory:
        number = drained = 0
        while drained < 200:
            wait_for(lambda seen=number: struct.unpack_from("q", memory)[0] > seen)
            order = struct.unpack_from("7q", memory, 64 + number % 64 * 64)
            action, slot, operand, row, rows, col, cols = order
            assert (operand, row, rows) == (1, 0, 1)
            start = header + slot * size
            if action == 1:
                memory[start : start + cols * 8] = y[col : col + cols].tobytes()
            else:
                y[col : col + cols] = np.frombuffer(memory[start : start + cols * 8])
                drained += cols
            number += 1
            struct.pack_into("q", memory, 4160 + slot * 64, number)
    assert client.receive()["status"] == 0
    np.testing.assert_array_equal(y, 2 * x + 1)
    os.close(fd)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"GET / HTTP/1.1\r\n", "must be a msgpack map"),
        (b"\x81\xa1x\xdd\xff\xff\xff\xff", "longer than the limit of 8192 bytes"),
        (b"\x81\xa1x\xc1", "not valid msgpack"),
        (b"\x81\xa1x" + b"\x91" * 100 + b"\x01", "nested too deeply"),
        (msgpack.packb({"op": "sync", "payload": -1}), "payload must be"),
        (msgpack.packb({"op": "sync", "payload": 2}) + msgpack.packb(b"abc"), "not a bin chunk"),
        (msgpack.packb(gemm())[:-3], "truncated"),
        (msgpack.packb(gemm(payload=64)) + msgpack.packb(bytes(64))[:-1], "truncated"),
    ],
)
def test_a_broken_stream_ends_only_its_own_connection(client, daemon, data, text):
    with Client(daemon) as broken:
        broken.send({"op": "sync", "id": 4})
        broken.socket.sendall(data)
        broken.stop_sending()
        assert broken.receive()["id"] == 4
        broken.assert_dropped(text)
        assert broken.next_object() is None
    client.assert_works()


def test_before_hello_little_is_accepted(daemon):
    with Client(daemon, greet=False) as client:
        client.send({"op": "alloc", "bytes": 8})
        client.assert_dropped("the first message must be hello")
    with Client(daemon, greet=False) as client:
        client.send({"op": "hello", "version": 1, "padding": "x" * 2000})
        client.assert_dropped("the limit of 1024 bytes")


@pytest.mark.local
def test_a_flood_of_descriptors_ends_the_connection(daemon):
    before, fd = daemon.descriptors(), memfd(4096)
    with Client(daemon) as client:
        assert client.ask({"op": "sync"}, fds=[fd] * 20)["status"] == 0
        client.assert_dropped("descriptors were lost")
    os.close(fd)
    wait_for(lambda: daemon.descriptors() <= before)


def test_a_pending_call_brings_progress_and_holds_up_no_other_client(folder):
    with Daemon(folder, faulty=True) as held, Client(held) as client, Client(held) as other:
        (folder / "hold").touch()
        client.send(scal(inline(16)), doubles(1, 2))
        assert client.next_object() == {"op": "progress"}
        assert other.ask({"op": "info"})["info"]["inline_used"] == 32
        (folder / "hold").unlink()
        assert client.receive()["data"] == doubles(2, 4)


def test_a_request_waits_for_inline_memory_that_another_holds(folder):
    large = scal(inline(24000), n=3000, payload=24000)
    with Daemon(folder, "--inline-memory", "64K") as small, Client(small) as second:
        with Client(small) as stalled:
            stalled.send(large)
            wait_for(lambda: second.ask({"op": "info"})["info"]["inline_used"] == 48000)
            second.send(large, doubles(*[1] * 3000))
            assert second.next_object() == {"op": "progress"}
        assert second.receive()["data"] == doubles(*[2] * 3000)
