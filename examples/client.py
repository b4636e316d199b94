#!/usr/bin/env python3
"""A matrix product through gpublasd, with nothing but a socket and the msgpack package.

docs/protocol.md describes the messages. GPUBLAS_SERVER is the daemon's socket.
"""

import os
import socket
import sys
from array import array
from typing import Any

import msgpack


class Connection:
    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(path)
        self.stream = msgpack.Unpacker(self.socket.makefile("rb", buffering=0))
        self.info = self.ask(op="hello", version=1)["info"]

    def ask(self, data: bytes = b"", **request: Any) -> dict[str, Any]:
        """Sends a request with its payload, and returns the reply with its own as "data"."""
        chunk = msgpack.packb(data) if data else b""
        self.socket.sendall(msgpack.packb({**request, "payload": len(data)}) + chunk)
        while True:
            reply = {**self.stream.unpack(), "data": bytearray()}
            while len(reply["data"]) < reply.get("payload", 0):
                reply["data"] += self.stream.unpack()
            if reply["op"] == "reply" and reply["status"] != 0:
                raise RuntimeError(reply["message"])
            if reply["op"] == "reply":
                return reply


daemon = Connection(os.environ["GPUBLAS_SERVER"])
a = array("d", [1, 2, 3, 4, 5, 6]).tobytes()  # 2 x 3
b = array("d", [7, 8, 9, 10, 11, 12]).tobytes()  # 3 x 2
answer = daemon.ask(
    a + b, op="call", routine="dgemm", layout="row", trans_a="n", trans_b="n", m=2, n=2, k=3,
    alpha=1, a={"kind": "inline", "bytes": len(a)}, lda=3,
    b={"kind": "inline", "bytes": len(b)}, ldb=2, beta=0, c={"kind": "inline"}, ldc=2,
)  # fmt: skip
product = array("d", answer["data"]).tolist()
right = product == [58, 64, 139, 154]
print(f"{daemon.info['device']} gave {product}, which is {'right' if right else 'WRONG'}")
sys.exit(not right)
