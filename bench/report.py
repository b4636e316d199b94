#!/usr/bin/env python3
"""Writes the results of run.py into docs/performance.md, between its markers, and draws its plot.
It needs Matplotlib."""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from common import Table, Tables

PLOTS = {"ordinary": "from ordinary memory", "pinned": "from pinned memory", "resident": "resident"}


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def spread(samples: list[float]) -> str:
    middle = number(median(samples))
    return f"{middle} ({number(min(samples))}-{number(max(samples))})" if samples[1:] else middle


def markdown(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def table_text(table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    rows = [
        [name, *(spread(row[column]) if column in row else "" for column in columns)]
        for name, row in table.items()
    ]
    return markdown(["", *columns], rows)


def ratios(tables: Tables) -> Iterator[tuple[str, float, float]]:
    """What is compared, the ratio that was measured, and the least that is aimed for."""
    at = {
        title: {
            name: {key: median(each) for key, each in row.items()} for name, row in rows.items()
        }
        for title, rows in tables.items()
    }

    def speed(title: str, name: str, peer: str, ours: str = "gpublas") -> float:
        return at[title][name][peer] / at[title][name][ours]

    def small(column: str, peer: str) -> float:
        return at["small"]["gpublas"][column] / at["small"][peer][column]

    for name, peer, target in (
        ("dgemm 4096", "NVBLAS", 1.8),
        ("dgemm 8192", "NVBLAS", 2.5),
        ("dgemm 4096", "CuPy", 3.5),
        ("dgemm 8192", "CuPy", 4),
        ("dgemm 8192", "malloc, copy, cuBLAS, copy", 3.5),
        *((f"{routine} 8192", "NVBLAS", 2) for routine in ("sgemm", "zgemm", "dsyrk", "dtrsm")),
    ):
        yield f"{name}, ordinary, against {peer}", speed("ordinary", name, peer), target
    for name in ("dgemm 2048", "dgemm 40000 x 300 x 784", "dgemm 5000 x 10000 x 10000"):
        ratio = min(speed("ordinary", name, peer) for peer in ("NVBLAS", "CuPy"))
        yield f"{name}, ordinary, against the faster of NVBLAS and CuPy", ratio, 2
    for name in ("dgemm 4096", "dgemm 8192"):
        yield f"{name}, shared, against cuBLASXt", speed("pinned", name, "cuBLASXt"), 1.6
    name = "dgemm 16384"
    ratio = min(at["resident"][name].values()) / at["pinned"][name]["gpublas"]
    yield f"{name}, shared, against the kernel alone", ratio, 1 / 1.25
    ratio = speed("pinned", name, "gpublas", "gpublas in 2 GiB")
    yield f"{name}, shared, in 2 GiB against no cap", ratio, 1 / 2
    for name, target in (("dgemm 8192", 0.98), ("dgemv 8192", 0.9)):
        yield f"{name}, resident, against cuBLAS", speed("resident", name, "cuBLAS"), target
    for column, peer, target in (
        ("1, blocking", "a context each", 1 / 1.15),
        ("12, blocking", "a context each", 25),
        ("12, blocking", "MPS", 0.4),
        ("12, 64 in flight", "MPS", 5),
    ):
        yield f"dgemm 64, clients: {column}, against {peer}", small(column, peer), target
    yield "GPU memory of 12 contexts against gpublas's", 1 / small("GPU MiB", "a context each"), 5
    ratio = 1 / small("first result, ms", "a context each")
    yield "a new process's first result, against its own context", ratio, 30
    ratio = speed("beside", "ms", "one dgemm 16384", "99th percentile")
    yield "a long call against the 99th percentile of small ones beside it", ratio, 50
    for name in at["qgemm"]:
        for where, target in (("from host", 3.5), ("resident", 1)):
            ratio = speed("qgemm", name, f"CuPy {where}", f"gpublas {where}")
            yield f"qgemm 3000, {name}, {where}, against CuPy", ratio, target
    for name in at["command"]:
        ratio = speed("command", name, "Python with CuPy", "gpublas-cli")
        yield f"gpublas-cli gemm on {name}, against Python with CuPy", ratio, 4
    for peer, target in (("CPU alone", 30), ("NVBLAS", 2.5)):
        ratio = speed("NumPy", "a @ b 8192", peer, "drop-in")
        yield f"the drop-in, a @ b 8192, against {peer}", ratio, target
    ratio, name = min((speed("NumPy", name, "CPU alone", "drop-in"), name) for name in at["NumPy"])
    yield f"the drop-in at its worst, {name}, against the CPU alone", ratio, 1 / 1.05


def targets_text(tables: Tables) -> str:
    rows = [
        [label, f"{ratio:.3g}x", f"{target:.3g}x", "yes" if ratio >= target else "**no**"]
        for label, ratio, target in ratios(tables)
    ]
    return markdown(["speed, as a ratio", "measured", "target", "met"], rows)


def plot(tables: Tables, path: Path) -> None:
    from matplotlib import pyplot  # the GPU's host needs only the tables

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gpublas"})
    figure, panels = pyplot.subplots(1, len(PLOTS), figsize=(13, 4.4), sharey=True)
    for axes, (title, caption) in zip(panels, PLOTS.items(), strict=True):
        sizes = [int(name[6:]) for name in tables[title] if re.fullmatch(r"dgemm \d+", name)]
        limits = {} if title == "resident" else tables["pinned"]
        rows = {n: tables[title][f"dgemm {n}"] for n in sizes}
        for label in dict.fromkeys(label for row in rows.values() for label in row):
            points = {n: median(row[label]) for n, row in rows.items() if label in row}
            if label != "limit":
                width = 2.5 if label == "gpublas" else 1
                axes.loglog(*zip(*points.items(), strict=True), ".-", label=label, linewidth=width)
        if limits:
            axes.loglog(sizes, [limits[f"dgemm {n}"]["limit"] for n in sizes], "k:", label="limit")
        axes.set_xticks(sizes[::2], map(str, sizes[::2]))
        axes.set(title=f"dgemm, {caption}", xlabel="m = n = k")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend(fontsize="x-small", loc="upper left")
    panels[0].set_ylabel("ms")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def rewrite(page: Path, sections: dict[str, str]) -> None:
    text = re.sub(
        r"(<!-- BEGIN (.*?), by bench/\S+ -->\n).*?(<!-- END -->)",
        lambda match: f"{match[1]}{sections[match[2]]}\n{match[3]}",
        page.read_text(),
        flags=re.DOTALL,
    )
    page.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    parser.add_argument(
        "--page", type=Path, default=Path(__file__).parent.parent / "docs/performance.md"
    )
    arguments = parser.parse_args()
    results = json.loads(arguments.json.read_text())
    tables = results["tables"]
    sections = {title: table_text(table) for title, table in tables.items()}
    sections["targets"] = targets_text(tables)
    sections["machine"] = f"{results['machine']}. The run took {results['seconds']} s."
    rewrite(arguments.page, sections)
    plot(tables, arguments.page.with_suffix(".svg"))


if __name__ == "__main__":
    main()
