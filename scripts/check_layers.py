#!/usr/bin/env python3
"""Checks that the includes follow the layers in docs/architecture.md, and that they have no cycles.

Run it from the repository's root, with the source files as its arguments."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# A file may include from its own folder, and from those before it in its stack.
PROTOCOL = ["protocol/call", "protocol/os", "protocol/wire"]
SERVER = "util backend solver plan sched device exec config net monitor".split()
LIBRARY = [*PROTOCOL, "client/include", "client/lib", "client/report"]
STACKS = [
    [*PROTOCOL, "protocol/generator"],
    [*PROTOCOL, *(f"server/{name}" for name in SERVER), "server"],
    [*LIBRARY, "client/blas", "client/blas/lapack", "client/blas/scalapack"],
    [*LIBRARY, "client/formats", "client/cli", "client/cli/commands"],
    [*LIBRARY, "client/formats", "client/cli", "client/python"],
    *(
        [*LIBRARY, "client/formats", f"client/formats/{name}"]
        for name in ("archive", "hdf5", "matlab")
    ),
]
# gpublas-mpi stands on both the drop-in and the command line.
STACKS.append([*STACKS[2], "client/formats", "client/cli", "client/mpi"])
# These two call the commands, so they stand in the commands' layer, above the rest of their folder.
CLI_DISPATCH = ("client/cli/main", "client/cli/command_table")

# The only places that may see these libraries, even through another header.
FENCES = {
    r"uv\.h": ("server/net/", "server/config/reload", "server/monitor/", "server/server.c"),
    r"(cuda|cublas|cusolver).*": ("server/backend/cuda/",),
    r"(archive|expat).*": ("client/formats/archive/",),
    r"hdf5\.h": ("client/formats/hdf5/",),
    r"matio\.h": ("client/formats/matlab/",),
    r"gnutls/.*": ("protocol/os/tls.c", "protocol/os/gnutls_library"),
    r"mpi\.h": ("client/mpi/",),
}


def layer_of(path: str) -> str | None:
    """The back ends' folders count as one layer. Any other folder must be listed itself."""
    if module_of(path) in CLI_DISPATCH:
        return "client/cli/commands"
    folder = "server/backend" if path.startswith("server/backend/") else str(Path(path).parent)
    return folder if any(folder in stack for stack in STACKS) else None


def may_include(source: str, header: str) -> bool:
    own, other = layer_of(source), layer_of(header)
    return any(own in stack and other in stack[: stack.index(own) + 1] for stack in STACKS if own)


def module_of(path: str) -> str:
    return path.partition(".")[0]


def includes_of(path: str, brackets: str) -> list[str]:
    names = re.findall(
        rf"^\s*#\s*include {brackets[0]}(.*){brackets[1]}", Path(path).read_text(), re.M
    )
    return ["client/include/gpublas.h" if name == "gpublas.h" else name for name in names]


def libraries_seen_by(path: str, visited: set[str]) -> set[str]:
    visited.add(path)
    seen = set(includes_of(path, "<>"))
    for header in includes_of(path, '""'):
        if header not in visited:
            seen |= libraries_seen_by(header, visited)
    return seen


def faults_in(paths: list[str]) -> Iterator[str]:
    uses: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        if not layer_of(path):
            yield f"{path} is in no layer; move it, or add its folder to {__file__}"
            continue
        for header in includes_of(path, '""'):
            if not may_include(path, header):
                yield f"{path} may not include {header}, which is not in a layer below it"
            uses[module_of(path)] |= {module_of(header)} - {module_of(path)}
        for library in sorted(libraries_seen_by(path, set())):
            for pattern, places in FENCES.items():
                if re.fullmatch(pattern, library) and not path.startswith(places):
                    yield f"{path} sees <{library}>, which is only for {', '.join(places)}"
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        yield f"these modules include each other: {' <- '.join(cycle.args[1])}"


def main() -> int:
    faults = list(faults_in(sys.argv[1:]))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
