"""Device memory for arrays, kept for reuse so that a temporary costs no round trip.

A connection's calls take effect in order, so a block may be used again as soon as no array refers
to it, even while queued calls still do. Sizes are rounded up to a few classes. Small blocks are cut
from a larger buffer, and a large block is a buffer of its own.

A finaliser gives a block back at any moment and on any thread. So there is no lock, and each list
changes only by append and pop."""

from __future__ import annotations

import _thread
import collections
import contextlib
import time
from typing import Any

from ._connection import Connection, Memory, hide_from_collector
from ._errors import OutOfMemoryError
from ._library import library

LEAST_BYTES, SHARED_BUFFER_BYTES, BLOCKS_IN_A_BUFFER = 256, 2 << 20, 64
IDLE_S = 1.0


def _class_bytes(size: int) -> int:
    """A small block wastes up to a quarter of its size, and a large one up to a thirty-second."""
    kept_bits = 3 if size <= SHARED_BUFFER_BYTES else 6
    granule = max(1 << max(size.bit_length() - kept_bits, 0), LEAST_BYTES)
    return max(size + -size % granule, LEAST_BYTES)


class Buffer(Memory):
    """The pool's buffers form a cycle with their connection, so the collector must see them. It
    leaves one alone while a block refers to it."""

    is_in_pool = True


class SizeClass:
    def __init__(self, pool: Pool, block_bytes: int) -> None:
        self.pool, self.block_bytes, self.was_used = pool, block_bytes, True
        self.blocks_each = min(max(SHARED_BUFFER_BYTES // block_bytes, 1), BLOCKS_IN_A_BUFFER)
        self.free: list[tuple[int, Memory]] = []

    def trim(self) -> bool:
        """Frees the buffers of which no block is in use."""
        by_buffer = collections.defaultdict(list)
        with contextlib.suppress(IndexError):
            while True:
                block = self.free.pop()
                by_buffer[block[1]].append(block)
        in_use = [blocks for blocks in by_buffer.values() if len(blocks) < self.blocks_each]
        for blocks in in_use:
            self.free.extend(blocks)
        return len(in_use) < len(by_buffer)


class Block:
    """One array's part of a buffer. It stands in for a Memory."""

    __slots__ = ("_buffer", "_size_class", "address", "connection")
    is_read_only = False

    def __init__(self, size_class: SizeClass, address: int, buffer: Memory) -> None:
        self.connection, self.address = buffer.connection, address
        self._size_class, self._buffer = size_class, buffer
        hide_from_collector(self)

    def __del__(self) -> None:
        size_class = self._size_class
        size_class.free.append((self.address, self._buffer))
        size_class.was_used = True
        if not size_class.pool.is_watched:
            size_class.pool.watch()


class Pool:
    def __init__(self) -> None:
        self.classes: dict[int, SizeClass] = {}
        self.is_watched = False

    def trim(self) -> bool:
        return sum(each.trim() for each in list(self.classes.values())) > 0

    # The default argument outlives the module's globals when the interpreter shuts down.
    def watch(self, start: Any = _thread.start_new_thread) -> None:
        """Starts a thread that trims each class once it is idle, and ends when all of them are."""
        self.is_watched = True
        try:
            start(self._trim_when_idle, ())
        except RuntimeError:
            self.is_watched = False

    def _trim_when_idle(self) -> None:
        is_busy = True
        while is_busy:
            time.sleep(IDLE_S)
            is_busy = False
            for each in list(self.classes.values()):
                was_used, each.was_used = each.was_used, False
                is_busy |= was_used
                if not was_used:
                    each.trim()
        self.is_watched = False
        self.trim()

    def add_buffer(self, connection: Connection, wanted: SizeClass) -> tuple[int, Memory]:
        """Spare blocks of other sizes go first if they are much larger, so that a program whose
        arrays keep changing in size does not fill the GPU."""
        size = wanted.block_bytes * wanted.blocks_each
        spare = sum(len(each.free) * each.block_bytes for each in list(self.classes.values()))
        if size > SHARED_BUFFER_BYTES and spare > 4 * size:
            self.trim()
        buffer = Buffer.allocate(connection, library.gpublas_device_alloc, size)
        others = range(
            buffer.address + wanted.block_bytes, buffer.address + size, wanted.block_bytes
        )
        wanted.free.extend([(address, buffer) for address in others])
        return buffer.address, buffer


def allocate(connection: Connection, size: int) -> Block | Memory:
    """The contents are stale. A disposable connection keeps nothing, and so starts no thread."""
    if connection.is_disposable:
        return Memory.allocate(connection, library.gpublas_device_alloc, size)
    pool = connection.pool = connection.pool or Pool()
    block_bytes = _class_bytes(size)
    size_class = pool.classes.get(block_bytes) or pool.classes.setdefault(
        block_bytes, SizeClass(pool, block_bytes)
    )
    try:
        return Block(size_class, *size_class.free.pop())
    except IndexError:
        pass
    with contextlib.suppress(OutOfMemoryError):
        return Block(size_class, *pool.add_buffer(connection, size_class))
    return Memory.allocate(connection, library.gpublas_device_alloc, size)
