#!/usr/bin/env python3
"""Writes the results of cluster.py, and the cost model beside them, into docs/cluster.md."""

import argparse
import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from common import Table
from report import markdown, number, rewrite, table_text

ELEMENT_BYTES = 8
CALIBRATION = (4, 16384)
NETWORKS = {"10 Gb/s": 1.25e9, "100 Gb/s or more": math.inf}


@dataclass(frozen=True)
class Model:
    """Rates are in bytes and flops a second, and times in seconds."""

    panel_rate: float
    bus_rate: float
    flop_rate: float

    def panels(self, ranks: int, n: int) -> float:
        p, q = grid_of(ranks)
        steps = hops(q, n) / p + hops(p, n) / q
        return ELEMENT_BYTES * n * n * steps / self.panel_rate

    def gpu(self, ranks: int, gpus: int, n: int) -> float:
        p, q = grid_of(ranks)
        results = n / width_of(n) - 1 if ranks > 1 else 0
        bus = ELEMENT_BYTES * n * n * (p + q + results) / gpus / self.bus_rate
        compute = 2 * n**3 / gpus / self.flop_rate
        return max(bus, compute) + min(bus, compute) / 4

    def time(self, ranks: int, gpus: int, n: int) -> float:
        return self.panels(ranks, n) + self.gpu(ranks, gpus, n)

    def least_size(self, nodes: int, speedup: float) -> str:
        for n in range(10_000, 5_000_000, 10_000):
            if self.time(1, 1, n) > speedup * self.time(nodes, nodes, n):
                return f"{n:,}"
        return "past 5,000,000"


def grid_of(ranks: int) -> tuple[int, int]:
    p = max(each for each in range(1, math.isqrt(ranks) + 1) if ranks % each == 0)
    return p, ranks // p


def width_of(n: int) -> int:
    return min(n // 4, 4096)


def hops(ring: int, n: int) -> float:
    """How many of a panel's steps round a ring are not hidden behind another panel's."""
    return max(min(ring - 1, 2 + 2 * (ring - 2) * width_of(n) / n), 0)


def comparison(table: Table) -> str:
    ours = median(table["gpublas"]["later calls"])
    for row in table.values():
        row["times gpublas's"] = [median(row["later calls"]) / ours]
    return table_text(table)


def check(model: Model, table: Table) -> str:
    rows = []
    for job, row in table.items():
        ranks, n = map(int, job.split())
        times = (
            median(row["MPI"]),
            1000 * model.panels(ranks, n),
            median(row["all"]),
            1000 * model.time(ranks, 1, n),
        )
        rows.append([str(ranks), str(n), *map(number, times), f"{times[3] / times[2] - 1:+.0%}"])
    return markdown(
        ["ranks", "n", "panels", "by the model", "in all", "by the model", "error"], rows
    )


def projection(model: Model) -> str:
    rows = []
    for name, rate in NETWORKS.items():
        linked = replace(model, panel_rate=min(rate, model.panel_rate))
        for nodes in (4, 16, 64):
            rows.append(
                [name, str(nodes), linked.least_size(nodes, 1), linked.least_size(nodes, nodes / 2)]
            )
    return markdown(
        ["network", "nodes", "faster than one GPU from n =", "half of the ideal speed from n ="],
        rows,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    results = json.loads(parser.parse_args().json.read_text())
    tables, info = results["tables"], results["info"]
    model = Model(1, info["upload_rate"], info["dgemm_rate"])
    measured_s = median(tables["model"]["{} {}".format(*CALIBRATION)]["MPI"]) / 1000
    model = replace(model, panel_rate=model.panels(*CALIBRATION) / measured_s)
    sections = {
        "machine": f"{results['machine']}.",
        "pdgemm": comparison(tables["pdgemm"]),
        "files": table_text(tables["files"]),
        "rates": f"Here R is {model.panel_rate / 1e9:.1f} GB/s, fitted to the "
        f"{CALIBRATION[0]} ranks at {CALIBRATION[1]}. "
        f"The daemon measured B as {model.bus_rate / 1e9:.0f} GB/s and F as "
        f"{model.flop_rate / 1e12:.0f} TFLOP/s.",
        "check": check(model, tables["model"]),
        "projection": projection(model),
    }
    rewrite(Path(__file__).parent.parent / "docs/cluster.md", sections)


if __name__ == "__main__":
    main()
