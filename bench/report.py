#!/usr/bin/env python3
"""Writes the results of run.py into docs/performance.md, between its markers, and draws its plot.
It needs Matplotlib."""

import argparse
import json
import re
from pathlib import Path
from statistics import median

from common import Table, Tables

PLOTS = {"ordinary": "from ordinary memory", "pinned": "from pinned memory", "resident": "resident"}
BOUND = "schedule bound"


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
            if label != BOUND:
                width = 2.5 if label == "gpublas" else 1
                axes.loglog(*zip(*points.items(), strict=True), ".-", label=label, linewidth=width)
        if limits:
            axes.loglog(sizes, [limits[f"dgemm {n}"][BOUND] for n in sizes], "k:", label=BOUND)
        axes.set_xticks(sizes[::2], map(str, sizes[::2]))
        axes.set(title=f"dgemm, {caption}", xlabel="m = n = k")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend(fontsize="x-small", loc="upper left")
    panels[0].set_ylabel("ms")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def rewrite(page: Path, sections: dict[str, str]) -> None:
    """Leaves the page's other sections as they are."""
    text = re.sub(
        r"(<!-- BEGIN (.*?), by bench/\S+ -->\n)(.*?)\n(<!-- END -->)",
        lambda match: f"{match[1]}{sections.get(match[2], match[3])}\n{match[4]}",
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
    sections["machine"] = f"{results['machine']}. The run took {results['seconds']} s."
    rewrite(arguments.page, sections)
    if PLOTS.keys() <= tables.keys():
        plot(tables, arguments.page.with_suffix(".svg"))


if __name__ == "__main__":
    main()
