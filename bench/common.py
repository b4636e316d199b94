"""What the parts of the benchmark share: timing, and a daemon of their own."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Array = Any  # NumPy's or CuPy's
Row = dict[str, list[float]]  # the samples in each column
Table = dict[str, Row]
Tables = dict[str, Table]

LEAST_RUNS, MOST_RUNS, ENOUGH_S = 3, 31, 0.3
LONG_MS = 1500


def time_once_ms(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) * 1000


def repeat(measure: Callable[[], float]) -> list[float]:
    """Samples for about ENOUGH_S of measured time, after one that does not count. A call that takes
    longer than LONG_MS is sampled once."""
    measure()
    samples = [measure()]
    if samples[0] > LONG_MS:
        return samples
    limit = time.monotonic() + 2 * ENOUGH_S
    while len(samples) < LEAST_RUNS or (
        len(samples) < MOST_RUNS and sum(samples) < ENOUGH_S * 1000 and time.monotonic() < limit
    ):
        samples.append(measure())
    return samples


@contextlib.contextmanager
def own_daemon(build: Path, *flags: str) -> Iterator[int]:
    """Gives its pid. Clients that start meanwhile find it."""
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "socket"
        os.environ["GPUBLAS_SERVER"] = str(socket)
        command = [str(build / "bin/gpublasd"), "--backend", "cuda", "--listen", str(socket)]
        with subprocess.Popen([*command, "--log-level", "warning", *flags]) as daemon:
            try:
                while not socket.exists():
                    if daemon.poll() is not None:
                        raise RuntimeError("the daemon did not start")
                    time.sleep(0.02)
                yield daemon.pid
            finally:
                daemon.terminate()


def under_drop_in(build: Path, command: list[str | Path]) -> list[str | Path]:
    return [build / "bin/gpublas-cli", "run", "--", *command]


def with_package(build: Path, python: list[str | Path]) -> list[str | Path]:
    """The command starts with the interpreter."""
    return ["env", f"PYTHONPATH={build / 'python'}", python[0], "-m", "gpublas", *python[1:]]


class Caller(subprocess.Popen[str]):
    """A process that answers each line that it is told with one of its own."""

    def __init__(
        self, command: list[str | Path], environment: dict[str, str] | None = None
    ) -> None:
        pipe = subprocess.PIPE
        super().__init__(command, stdin=pipe, stdout=pipe, text=True, env=environment)

    def tell(self, line: str) -> None:
        print(line, file=self.stdin, flush=True)

    def hear(self) -> str:
        line = self.stdout.readline() if self.stdout else ""
        if not line:
            raise RuntimeError("a calling process failed")
        return line
