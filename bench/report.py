"""Timings as Markdown."""

import statistics


def spread(ms: list[float]) -> str:
    digits = 0 if min(ms) >= 100 else 1 if min(ms) >= 10 else 2
    return f"{statistics.median(ms):.{digits}f} ({min(ms):.{digits}f}-{max(ms):.{digits}f})"


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    print()
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(row), "|")
