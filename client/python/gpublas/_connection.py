"""The process's connections, and the memory on them.

One connection lasts, and holds the user's resident and shared arrays. Work from host to host runs
on a disposable one, which Ctrl-C can end at once. Only the main thread gets KeyboardInterrupt, so
it has a disposable connection of its own.

Operations on resident arrays are queued on the lasting connection. Only those that need no memory
are, so they fail only if the daemon does. The daemon skips all that follows a failure, which would
leave stale values in arrays. So any such failure ends the connection."""

from __future__ import annotations

import _thread
import ctypes
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from . import _library
from ._errors import ConnectionLostError, Error, OutOfMemoryError
from ._library import library

T = TypeVar("T")
Failure = tuple[type[Error], str] | None

# Queued work is counted in elements. A wait for less than the first of these ends sooner than
# anyone can press Ctrl-C. The second bounds the wait for room in the ring, which ignores signals.
BRIEF_WORK, MOST_QUEUED_WORK = 1 << 26, 1 << 33
# A GPU gets through at least this many times as much work as a CPU. A longer wait needs a thread,
# which adds a tenth of a millisecond or more.
GPU_SPEED_UP = 32

# Python's cycle collector runs the finalisers of a cycle in any order, while they can still reach
# each other. One could then use an array whose memory another has released. So an owner of memory
# is hidden from the collector, and is finalised only when nothing refers to it. It must never be
# part of a cycle itself.
hide_from_collector = ctypes.PYFUNCTYPE(None, ctypes.py_object)(
    ("PyObject_GC_UnTrack", ctypes.pythonapi)
)


class Connection:
    def __init__(self, is_disposable: bool) -> None:
        self.handle = self._queue = ctypes.c_void_p()
        self.is_disposable = is_disposable
        self.status = 0  # This becomes the status that has ended the connection.
        self.pool: Any = None  # _pool.py keeps this.
        self._cause, self._queued_work = "", 0
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._unused: list[ctypes.c_void_p] = []
        self.handle = _library.connect()
        self._queue = ctypes.c_void_p(library.gpublas_async(self.handle))
        self._brief_work = BRIEF_WORK
        if not is_disposable and self.info().backend == b"cuda":
            self._brief_work *= GPU_SPEED_UP

    # The default arguments outlive the module's globals when the interpreter shuts down.
    def __del__(
        self, cancel: Any = library.gpublas_cancel, close: Any = library.gpublas_close
    ) -> None:
        cancel(self.handle)
        close(self.handle)
        # In a cycle of garbage, the buffers of this connection's pool may be finalised after it.
        self.handle.value = self._queue.value = None

    @property
    def is_usable(self) -> bool:
        return self.status == 0 and self._process == os.getpid()

    def info(self) -> _library.Info:
        about = _library.Info(size=ctypes.sizeof(_library.Info))
        self.call(library.gpublas_get_info, ctypes.byref(about))
        return about

    def release(self, pointer: ctypes.c_void_p) -> None:
        """A finaliser calls this at any moment, so it leaves the freeing to any call that is under
        way."""
        self._unused.append(pointer)
        self._free_unused()

    def _free_unused(self, free: Any = library.gpublas_free) -> None:
        while self._unused and not self._lock.locked():
            with self._lock:
                if self._unused:
                    free(self._queue, self._unused.pop())

    def _explain(self, status: int, was_queued: bool) -> Failure:
        """Call this with the lock held."""
        if status == 0:
            return None
        kind, message = _library.last_error(status)
        if status in _library.FATAL:
            self.status, self._cause = status, message
        elif was_queued:
            self.status, self._cause = _library.LOST, f"a queued operation failed: {message}"
            library.gpublas_cancel(self.handle)
            return ConnectionLostError, self._cause
        return kind, message

    def _call_now(
        self, function: Any, arguments: Sequence[Any], is_wanted: list[bool], is_sure: bool = False
    ) -> Failure:
        with self._lock:
            has_queued, error = self._queued_work > 0, self._earlier_failure()
            if has_queued and not (is_sure or error):
                error = self._explain(library.gpublas_wait(self.handle), True)
            if is_wanted and not error:
                error = self._explain(function(self.handle, *arguments), has_queued and is_sure)
                self._queued_work = 0
        self._free_unused()
        return error

    def _earlier_failure(self) -> Failure:
        if self.status == 0:
            return None
        return ConnectionLostError, f"the connection has ended: {self._cause or 'Ctrl-C ended it'}"

    def call(self, function: Any, *arguments: Any, is_sure: bool = False) -> None:
        """Makes a brief call. One that `is_sure` to succeed need not first wait for queued calls in
        order to tell their failure from its own, which saves a round trip."""
        self._require_own_process()
        if self._queued_work > self._brief_work:
            self.wait()
        error = self._call_now(function, arguments, [True], is_sure)
        if error and error[0] is OutOfMemoryError and _free_spare_memory():
            error = self._call_now(function, arguments, [True])
        if error:
            raise error[0](error[1])

    def queue(self, function: Any, arguments: Sequence[Any], work: int) -> None:
        """Starts a call on resident arrays, and does not wait for it."""
        if self.is_disposable:
            return self.call_interruptibly(function, arguments, None, False)
        self._require_own_process()
        if self._queued_work > MOST_QUEUED_WORK:
            self.wait()
        with self._lock:
            self._queued_work += work + 1
            error = self._earlier_failure()
            if not error and (status := function(self._queue, *arguments)):
                error = self._explain_refusal(status)
        if self._unused:
            self._free_unused()
        if error:
            raise error[0](error[1])

    def _explain_refusal(self, status: int) -> Failure:
        """The library keeps the first failure among queued calls for the next wait. If that is this
        call's own, it was refused before it was sent, and no array has come to harm."""
        own = self._explain(status, False)
        first = 0 if self.status else library.gpublas_wait(self.handle)
        return own if not first or _library.last_error(first) == own else self._explain(first, True)

    def wait(self) -> None:
        """Waits for the queued calls."""
        self._require_own_process()
        self._call_in_thread(library.gpublas_wait, (), None, False)

    def call_interruptibly(
        self, function: Any, arguments: Sequence[Any], keep: object, must_finish: bool
    ) -> None:
        """On the lasting connection, an interrupted call runs on, and `keep` holds its arrays until
        it ends. With `must_finish`, the exception waits for that."""
        self._require_own_process()
        try:
            return self._call_in_thread(function, arguments, keep, must_finish)
        except OutOfMemoryError:
            if not _free_spare_memory():
                raise
        self._call_in_thread(function, arguments, keep, must_finish)

    def _call_in_thread(
        self, function: Any, arguments: Sequence[Any], keep: object, must_finish: bool
    ) -> None:
        """A signal cannot interrupt the library, so another thread makes the call while the main
        one waits."""
        is_wanted, errors, running = [True], list[Failure](), threading.Lock()

        def work(_: object) -> None:
            try:
                errors.append(self._call_now(function, arguments, is_wanted))
            finally:
                running.release()

        running.acquire()
        try:
            if threading.current_thread() is threading.main_thread():
                _thread.start_new_thread(work, (keep,))
            else:
                work(keep)
            running.acquire()
        except BaseException:
            is_wanted.clear()
            self._stop_waiting(must_finish)
            raise
        if error := errors.pop():
            raise error[0](error[1])

    def _stop_waiting(self, must_finish: bool) -> None:
        if self.is_disposable:
            self.status = _library.LOST
            library.gpublas_cancel(self.handle)
        if self.is_disposable or must_finish:
            with self._lock:
                pass

    def _require_own_process(self) -> None:
        if self._process != os.getpid():
            raise ConnectionLostError(
                "this array belongs to the parent process; publish it there, and open it here"
            )


class Memory:
    """One allocation, which is freed when no array uses it any more."""

    is_read_only = is_in_pool = False

    def __init__(self, connection: Connection) -> None:
        self.connection, self.pointer = connection, ctypes.c_void_p()
        if not self.is_in_pool:
            hide_from_collector(self)

    @classmethod
    def allocate(cls, connection: Connection, function: Any, size: int) -> Memory:
        memory = cls(connection)
        connection.call(function, ctypes.c_int64(size), ctypes.byref(memory.pointer))
        return memory

    @property
    def address(self) -> int:
        return self.pointer.value or 0

    def __del__(self) -> None:
        self.connection.release(self.pointer)


_connections: dict[tuple[bool, bool], Connection] = {}
_connecting = threading.Lock()


def _start_afresh() -> None:
    global _connecting
    _connecting = threading.Lock()


os.register_at_fork(after_in_child=_start_afresh)


def _free_spare_memory() -> bool:
    """Gives the daemon the memory that is only kept for reuse, and says whether there was any."""
    lasting = _connections.get((False, False))
    if not (lasting and lasting.is_usable and lasting.pool and lasting.pool.trim()):
        return False
    lasting.wait()
    return True


def _find_or_connect(is_disposable: bool) -> tuple[Connection, bool]:
    key = is_disposable, is_disposable and threading.current_thread() is threading.main_thread()
    with _connecting:
        known = _connections.get(key)
        if known and known.is_usable:
            return known, False
        _connections[key] = Connection(is_disposable)
        return _connections[key], True


def with_connection(work: Callable[[Connection], T], *, is_disposable: bool) -> T:
    """The daemon may have been restarted since the last call, so work that loses an old connection
    is done once more on a new one. It must not change its inputs."""
    connection, is_new = _find_or_connect(is_disposable)
    try:
        return work(connection)
    except ConnectionLostError:
        if is_new or connection.status != _library.LOST:
            raise
    return work(_find_or_connect(is_disposable)[0])
