#!/usr/bin/env python3
"""Loads a daemon of its own with many connections, checks every answer, and kills and kicks
clients at random. It fails after a wrong answer, an error, or memory that grows or does not come
back. It needs a build, and openssl."""

import argparse
import collections
import contextlib
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROCESSES = 20
KINDS = ("connect", "small", "queued", "shared", "solve", "large")
KICKED = 3  # load_client's exit code
KICK_INTERVAL_S = 5
MOST_GROWTH = 1.1


class Daemon:
    def __init__(self, build: Path, backend: str, folder: Path) -> None:
        self.build, self.folder, self.socket = build, folder, str(folder / "socket")
        for user in ("many", "one"):
            (folder / user).write_text(f"{secrets.token_hex(16)} {user}\n")
        (folder / "tokens").touch(0o600)
        (folder / "tokens").write_text((folder / "many").read_text() + (folder / "one").read_text())
        flags = ["--backend", backend, "--listen", self.socket, "--listen", "tcp://127.0.0.1:0"]
        self.certificate, key = str(folder / "certificate"), str(folder / "key")
        request = (
            "req -x509 -newkey rsa:2048 -nodes -subj /CN=load -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(
            ["openssl", *request.split(), "-keyout", key, "-out", self.certificate],
            check=True,
            capture_output=True,
        )
        flags += ["--listen", "tls://127.0.0.1:0", "--tls-cert", self.certificate, "--tls-key", key]
        with open(folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [str(build / "bin/gpublasd"), *flags, "--token-file", str(folder / "tokens")],
                stderr=log,
            )
        while not re.search(r"listening on tls://\S+\n", self.log()):
            if self.process.poll() is not None:
                sys.exit(self.log())
            time.sleep(0.02)
        found = re.findall(r"listening on ((\w+)://\S+)", self.log())
        self.addresses = {"unix": self.socket, **{link: address for address, link in found}}

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def status(self) -> Any:
        cli = self.build / "bin/gpublas-cli"
        return json.loads(
            subprocess.check_output([cli, "status", "--json", "--server", self.socket])
        )

    def kick(self, dice: random.Random) -> None:
        """The client may have left by itself meanwhile."""
        number = str(dice.choice(self.status()["clients"])["id"])
        command = [str(self.build / "bin/gpublas-cli"), "kick", number, "--server", self.socket]
        subprocess.run(command, capture_output=True, check=False)

    def memory_kib(self, kind: str = "RssAnon") -> int:
        """By default its own, without what clients share with it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{kind}:")[2].split()[0])

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def start_client(
        self, link: str, user: str, output: str, *words: object
    ) -> subprocess.Popen[bytes]:
        """On the Unix socket, the user is the one who runs this."""
        environment = {**os.environ, "GPUBLAS_SERVER": self.addresses[link]}
        if link != "unix":
            environment["GPUBLAS_TOKEN_FILE"] = str(self.folder / user)
            environment["GPUBLAS_TLS_CA"] = self.certificate
        command = [str(self.build / "bench/load_client"), *map(str, words)]
        with open(self.folder / output, "ab") as rounds:
            return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=rounds)

    def take_rounds(self, output: str) -> dict[str, list[float]]:
        """The times of those that have ended since it was last asked."""
        with open(self.folder / output, "r+") as rounds:
            lines = rounds.read().splitlines()
            rounds.truncate(0)
        times = collections.defaultdict(list)
        for kind, microseconds in (words for words in map(str.split, lines) if len(words) == 2):
            times[kind].append(float(microseconds))
        return times


@contextlib.contextmanager
def own_daemon(build: Path, backend: str) -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(build, backend, Path(folder))
        try:
            yield daemon
        finally:
            daemon.process.terminate()
            if daemon.process.wait() != 0:
                sys.exit(f"the daemon failed:\n{daemon.log()}")


def finish(clients: list[subprocess.Popen[bytes]]) -> None:
    for client in clients:
        if client.stdin:
            client.stdin.close()
    if any(client.wait() not in (0, KICKED) for client in clients):
        sys.exit("a client failed")


def hold(daemon: Daemon, connections: int, seconds: float, rate: float, kills: bool) -> list[int]:
    """Gives the daemon's memory, second by second. A fifth of the clients are on TCP, and a fifth
    on TLS."""
    dice = random.Random(1)

    def start(number: int) -> subprocess.Popen[bytes]:
        words = ("mixed", connections // PROCESSES, rate / PROCESSES, dice.randrange(1 << 16))
        return daemon.start_client(
            ["unix", "unix", "unix", "tcp", "tls"][number % 5], "many", "mixed", *words
        )

    clients = [start(number) for number in range(PROCESSES)]
    samples, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(1)
        if any(client.poll() not in (None, KICKED) for client in clients):
            sys.exit("a client failed")
        samples.append(daemon.memory_kib())
        if kills:
            if len(samples) % KICK_INTERVAL_S == 0:
                daemon.kick(dice)
            doomed = dice.choice(clients)
            doomed.kill()
            for number, client in enumerate(clients):
                if client.returncode is None and client.pid != doomed.pid:
                    continue
                client.communicate()
                clients[number] = start(number)
    finish(clients)
    return samples


def kib_per_connection(daemon: Daemon, connections: int) -> float:
    """Of connections that have a ring and a buffer. The first few pay for what is made once."""
    clients, sizes = [], []
    for count in (PROCESSES, connections):
        for _ in range(PROCESSES):
            clients.append(
                daemon.start_client("unix", "", "idle", "idle", count // PROCESSES, 0, 0)
            )
        while len((daemon.folder / "idle").read_text().splitlines()) < count:
            if any(client.poll() is not None for client in clients):
                sys.exit("a client failed")
            time.sleep(0.05)
        daemon.take_rounds("idle")
        sizes.append(daemon.memory_kib() + daemon.memory_kib("RssShmem"))
    finish(clients)
    return (sizes[1] - sizes[0]) / connections


def compare(build: Path, backend: str, seconds: float, rate: float) -> None:
    print(f"\nMedian microseconds, at {rate:g} rounds a second; the daemon's KiB per connection")
    print(f"{'connections':>11}", *(f"{kind:>8}" for kind in (*KINDS, "KiB")))
    for connections in (100, 1000):
        with own_daemon(build, backend) as daemon:
            kib = kib_per_connection(daemon, connections)
            hold(daemon, connections, seconds, rate, kills=False)
            times = daemon.take_rounds("mixed")
        medians = (f"{statistics.median(times[kind]):8.0f}" for kind in KINDS)
        print(f"{connections:11}", *medians, f"{kib:8.0f}", flush=True)


def endure(daemon: Daemon, seconds: float, rate: float) -> None:
    hold(daemon, 2 * PROCESSES, 1, rate, kills=False)
    time.sleep(1)
    descriptors = daemon.descriptors()
    samples = hold(daemon, 1000, seconds, rate, kills=True)
    times = daemon.take_rounds("mixed")
    fifth = len(samples) // 5
    means = [statistics.mean(samples[i * fifth : (i + 1) * fifth]) / 1024 for i in range(5)]
    time.sleep(3)
    descriptors_left = max(daemon.descriptors() - descriptors, 0)
    health, kicks = daemon.status()["health"], daemon.log().count("kicked by")
    print(f"\n1000 connections for {seconds:g} s, with {len(samples)} kills and {kicks} kicks")
    rounds = sum(len(times[kind]) for kind in KINDS[1:])
    print(f"{rounds} checked rounds, {health['calls']} calls, no wrong answer")
    print("MiB in each fifth of the time:", *(f"{mean:.1f}" for mean in means), flush=True)
    left = {
        key: health[key] for key in ("connections", "device_used", "pinned_used", "inline_used")
    }
    left["descriptors"] = descriptors_left
    if any(left.values()):
        sys.exit(f"not all came back: {left}")
    if means[-1] > MOST_GROWTH * means[1]:
        sys.exit("the daemon's memory grew")


def products_a_second(
    daemon: Daemon, users: dict[str, tuple[str, int, int]], seconds: float
) -> dict[str, float]:
    """Each user has a link, a number of connections and a size. The calls of many connections end
    in bunches, which would make a count jump, so a rate comes from the mean time of a call."""
    clients = [
        daemon.start_client(link, user, f"{user}.out", "product", *load, 0)
        for user, (link, *load) in users.items()
    ]
    time.sleep(seconds / 2)
    for user in users:
        daemon.take_rounds(f"{user}.out")
    time.sleep(seconds)
    rates = {
        user: connections * 1e6 / statistics.mean(daemon.take_rounds(f"{user}.out")["product"])
        for user, (_, connections, _) in users.items()
    }
    finish(clients)
    return rates


def share(daemon: Daemon, sizes: list[int], seconds: float) -> None:
    print("\nTwo users multiply resident matrices; each one's rate, as a share of its rate alone")
    print("size on 16 connections   size on 1   its link   share   share")
    many = {n: products_a_second(daemon, {"many": ("tcp", 16, n)}, seconds)["many"] for n in sizes}
    small, middle, large = sizes
    pairs = [(middle, middle), (large, middle), (middle, large), (small, large), (large, small)]
    for link in ("unix", "tcp"):
        one = {n: products_a_second(daemon, {"one": (link, 1, n)}, seconds)["one"] for n in sizes}
        for first, second in pairs:
            users = {"many": ("tcp", 16, first), "one": (link, 1, second)}
            rates = products_a_second(daemon, users, seconds)
            shares = f"{rates['many'] / many[first]:7.0%} {rates['one'] / one[second]:7.0%}"
            print(f"{first:22} {second:11} {link:>10} {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--backend", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--seconds", type=float, default=180, help="of the long run; at least 10")
    parser.add_argument("--rate", type=float, default=1000, help="rounds a second, in all")
    parser.add_argument("--only", action="append", choices=["compare", "share", "endure"])
    arguments = parser.parse_args()
    build, backend = arguments.build.resolve(), arguments.backend
    parts = arguments.only or ["compare", "share", "endure"]
    with own_daemon(build, backend) as daemon:
        print(f"{daemon.status()['info']['device']}, {len(os.sched_getaffinity(0))} cores")
        if "share" in parts:
            share(
                daemon, *(([1024, 4096, 8192], 1) if backend == "cuda" else ([200, 512, 1024], 6))
            )
    if "endure" in parts:
        with own_daemon(build, backend) as daemon:
            endure(daemon, max(arguments.seconds, 10), arguments.rate)
    if "compare" in parts:
        compare(build, backend, 8, arguments.rate)


if __name__ == "__main__":
    main()
