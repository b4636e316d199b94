"""Clients that speak docs/protocol.md with the stock msgpack package, and check nothing."""

import contextlib
import fcntl
import mmap
import os
import socket
import ssl
import struct

import msgpack
import pytest
from conftest import CERTIFICATE, TLS_USER, token_of, wait_for

ARGUMENT, POINTER, OVERLAP, NO_MEMORY, LIMIT, UNSUPPORTED, SKIPPED = range(1, 8)
PERMISSION, LOST, TIMEOUT, PROTOCOL, NOT_FOUND = 9, 11, 12, 14, 15
RING_BYTES, POSTED, WAKE_AT, COMPLETED, FAILED, ERROR, RECORDS, PAYLOAD = (
    593920, 0, 128, 256, 264, 512, 4096, 69632,
)  # fmt: skip
SLOTS_HEADER = 65536
HELLO = {"op": "hello", "version": 1, "token": TLS_USER and token_of(TLS_USER)}


@contextlib.contextmanager
def as_user(daemon, uid):
    if os.geteuid() != 0:
        pytest.skip("only root can connect as two users")
    daemon.folder.chmod(0o711)
    daemon.socket.chmod(0o666)
    os.seteuid(uid)
    try:
        yield
    finally:
        os.seteuid(0)


class Client:
    """A `user` connects over TCP or TLS, with a token. As root it can take another `uid`."""

    def __init__(self, daemon, greet=True, user=None, uid=None, tls=bool(TLS_USER), program=None):
        user = user or (TLS_USER if tls else None)
        self.socket = socket.socket(socket.AF_INET if user else socket.AF_UNIX)
        self.socket.settimeout(60)
        if tls:
            context = ssl.create_default_context(cafile=CERTIFICATE)
            self.socket = context.wrap_socket(self.socket, server_hostname="127.0.0.1")
        with as_user(daemon, uid) if uid else contextlib.nullcontext():
            self.socket.connect(
                ("127.0.0.1", daemon.tls_port if tls else daemon.port)
                if user
                else str(daemon.socket)
            )
        self.unpacker = msgpack.Unpacker()
        hello = {"op": "hello", "version": 1, "token": user and token_of(user), "program": program}
        self.info = self.ask(hello)["info"] if greet else None

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.socket.close()

    def send(self, message, *chunks, fds=()):
        if chunks:
            message = {"payload": sum(map(len, chunks)), **message}
        if fds:
            socket.send_fds(self.socket, [msgpack.packb(message)], fds)
        else:
            self.socket.sendall(b"".join(map(msgpack.packb, (message, *chunks))))

    def stop_sending(self):
        """The method of Python's TLS socket would also stop it from reading."""
        socket.socket.shutdown(self.socket, socket.SHUT_WR)

    def next_object(self):
        while True:
            for item in self.unpacker:
                return item
            data = self.socket.recv(1 << 16)
            if not data:
                return None
            self.unpacker.feed(data)

    def receive(self):
        while (reply := self.next_object()) == {"op": "progress"}:
            pass
        reply["data"] = b""
        while len(reply["data"]) < reply.get("payload", 0):
            reply["data"] += self.next_object()
        return reply

    def ask(self, message, *chunks, fds=()):
        self.send(message, *chunks, fds=fds)
        return self.receive()

    def assert_works(self):
        assert self.ask(scal(inline(16)), doubles(1, 2))["data"] == doubles(2, 4)

    def assert_dropped(self, text, status=PROTOCOL):
        reply = self.receive()
        assert (reply["status"], reply["fatal"]) == (status, True)
        assert text in reply["message"]


def doubles(*values):
    return struct.pack(f"{len(values)}d", *values)


def inline(count=0):
    return {"kind": "inline", "bytes": count}


def buffer(handle, offset=0):
    return {"kind": "buffer", "handle": handle, "offset": offset}


def scal(x, **changes):
    return {"op": "call", "routine": "dscal", "n": 2, "alpha": 2, "x": x, "incx": 1, **changes}


def gemm(**changes):
    return {
        "op": "call", "routine": "dgemm", "layout": "row", "trans_a": "n", "trans_b": "n",
        "m": 2, "n": 2, "k": 2, "alpha": 1.0, "beta": 0,
        "a": inline(32), "lda": 2, "b": inline(32), "ldb": 2, "c": inline(), "ldc": 2,
        **changes,
    }  # fmt: skip


def memfd(size, seals=fcntl.F_SEAL_SHRINK):
    fd = os.memfd_create("test", os.MFD_ALLOW_SEALING)
    os.ftruncate(fd, size)
    fcntl.fcntl(fd, fcntl.F_ADD_SEALS, seals)
    return fd


class RingClient(Client):
    def __init__(self, daemon):
        super().__init__(daemon, tls=False)
        fd = memfd(RING_BYTES)
        self.ring = mmap.mmap(fd, RING_BYTES)
        self.counters = memoryview(self.ring).cast("q")
        assert self.ask({"op": "ring"}, fds=[fd])["status"] == 0
        os.close(fd)
        self.handle = self.ask({"op": "alloc", "bytes": 64})["handle"]
        self.ask(self.memcpy(buffer(self.handle), inline(64)), doubles(*range(8)))

    @staticmethod
    def memcpy(dst, src):
        return {"op": "call", "routine": "memcpy", "dst": dst, "src": src, "bytes": 64}

    def contents(self):
        return self.ask(self.memcpy(inline(), buffer(self.handle)))["data"]

    def post(self, arrays, n=2, alpha=(2, 0), routine=b"daxpy", op=1, queued=0):
        count = self.counters[POSTED // 8]
        words = [word for array in arrays for word in array] + [0] * 4
        struct.pack_into("ii8q24sqddqq", self.ring, RECORDS + count % 256 * 256,
                         op, queued, *words, routine, n, *alpha, 1, 1)  # fmt: skip
        self.counters[POSTED // 8] = count + 1

    def finish(self):
        self.send({"op": "wake"})
        wait_for(lambda: self.counters[COMPLETED // 8] == self.counters[POSTED // 8])

    def error(self):
        status, argument, message = struct.unpack_from("q24s488s", self.ring, ERROR)
        return status, argument.split(b"\0")[0].decode(), message.split(b"\0")[0].decode()


def open_slots(client, count=4, size=4096):
    fd = memfd(SLOTS_HEADER + count * size)
    memory = mmap.mmap(fd, 0)
    reply = client.ask({"op": "slots", "slot_count": count, "slot_bytes": size}, fds=[fd])
    assert reply["status"] == 0
    os.close(fd)
    return memory


def alloc(client, count):
    return buffer(client.ask({"op": "alloc", "bytes": count})["handle"])


def endless(client):
    """A call on 16 bytes that takes hours."""
    x = alloc(client, 16)
    return scal(x, routine="daxpy", n=1 << 40, incx=0, y={**x, "offset": 8}, incy=0)
