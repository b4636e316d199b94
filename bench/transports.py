#!/usr/bin/env python3
"""Times copies to and from a daemon of its own over loopback, through TCP and through TLS. It needs
a build and openssl, and no GPU."""

import argparse
from pathlib import Path

from common import Table
from load import finish, own_daemon
from report import table_text

MIB, ROUNDS = 256, 21


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--backend", choices=["cuda", "cpu"], default="cpu")
    arguments = parser.parse_args()
    rates: dict[str, dict[str, list[float]]] = {
        link: {"upload": [], "download": []} for link in ("tcp", "tls")
    }
    with own_daemon(arguments.build.resolve(), arguments.backend) as daemon:
        for _ in range(ROUNDS):
            for link in rates:
                finish([daemon.start_client(link, "one", "copies", "copy", 1, MIB << 20, 0)])
                for direction, times_us in daemon.take_rounds("copies").items():
                    rates[link][direction].append((MIB << 20) / times_us[-1] / 1000)
    table: Table = {link: dict(row) for link, row in rates.items()}
    print(f"GB/s, for {MIB} MiB\n{table_text(table)}")


if __name__ == "__main__":
    main()
