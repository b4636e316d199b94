#!/usr/bin/env python3
"""Fails unless a run of CTest skipped exactly the cases that are expected.

Usage: .ci/check_skips.py RUN LOG, where RUN is one of the names below and LOG is CTest's log."""

import re
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CGROUPS = Path("/proc/self/cgroup").read_text()


def has_commit(name: str) -> bool:
    probe = ["git", "-C", str(ROOT), "cat-file", "-e", f"{name}^{{commit}}"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def expected_skips(run: str) -> list[str]:
    """Gives patterns of the form TEST/CASE. The runs are plain, optional, address and thread."""
    plain, sanitized = run == "plain", run in ("address", "thread")
    whole = plain or sanitized
    # Each row says why some cases are skipped, whether that applies to this run, and which.
    rows = [
        (
            "The optional run has these, and their programs are not built with sanitizers.",
            whole,
            "programs/* lapack_testers/* interop/* service/* scalapack/* array_api_*/*",
        ),
        (
            "The optional run has these, with NumPy's and SciPy's wheels.",
            plain,
            "python_accelerate/*wheels* python_accelerate/*_with_numpy_2_* "
            "python_accelerate/test_the_suites_* python_arrays/test_scipys_* "
            "python_linalg/test_the_signatures_*",
        ),
        (
            "The optional run and the address run have gpublas-mpi.",
            run in ("plain", "thread"),
            "mpi/*",
        ),
        (
            "A library with sanitizers cannot be preloaded into a program without them.",
            sanitized,
            "drop_in/* drop_in_callers/* drop_in_conventions/* drop_in_lapack/* netlib/* "
            "python_*/* readme/test_the_python_* report/* run/* "
            "destinations/test_run_passes_closed_streams_*",
        ),
        (
            "These test the files that users install, which have no sanitizers.",
            sanitized,
            "library/* release/*",
        ),
        (
            "These limit the address space, of which a sanitizer needs terabytes.",
            sanitized,
            "faults/test_running_out_of_memory_* files/test_files_may_be_larger_than_* "
            "limits/test_an_administrator_gets_in_when_the_memory_* limits/test_under_a_ulimit_*",
        ),
        (
            "This measures a rank's memory, to which a sanitizer adds its own.",
            run == "address",
            "mpi/test_a_rank_holds_its_share_and_two_panels*",
        ),
        (
            "TSan allows no threads after a fork, and no jump out of a signal handler.",
            run == "thread",
            "drop_in_faults/a_fork_in_another_threads_call_* "
            "drop_in_faults/a_handler_may_jump_out_* drop_in_faults/a_jump_*",
        ),
        (
            "TSan's own thread keeps a process from entering a user namespace.",
            run == "thread",
            "server_list/cgroup_v1s_*",
        ),
        (
            "This checkout lacks the last release's commit.",
            plain and not has_commit("2680e6f"),
            "release/*",
        ),
        (
            "There are no sample files beside this checkout.",
            whole and not (ROOT.parent / "shared/samples").exists(),
            "files/test_sample_files_*",
        ),
        (
            "This machine has no cgroup v1.",
            whole and ":memory:" not in CGROUPS,
            "config/test_default_limits_keep_within_*memory.limit_in_bytes* "
            "server_list/cgroup_v1s_*",
        ),
        (
            "This machine has no cgroup v2.",
            whole and "0::" not in CGROUPS,
            "config/test_default_limits_keep_within_*memory.max*",
        ),
    ]
    return [pattern for _, applies, patterns in rows if applies for pattern in patterns.split()]


def skips_in(log: str) -> set[str]:
    """Both cmocka and tests/conftest.py print a line for each case that they skip."""
    tests = re.findall(r"^\d+/\d+ Test: (\S+)(.*?)^<end of output>", log, re.M | re.S)
    return {
        f"{test}/{case}"
        for test, output in tests
        for case in re.findall(r"\[  SKIPPED \] (\D.*)", output)
    }


def main() -> int:
    run, log = sys.argv[1:]
    unexplained = skips = skips_in(Path(log).read_text(errors="replace"))
    faults = []
    for pattern in expected_skips(run):
        matches = {skip for skip in skips if fnmatchcase(skip, pattern)}
        unexplained = unexplained - matches
        if not matches:
            faults.append(f"Nothing was skipped that matches {pattern}; update {__file__}.")
    faults += [f"This skip was not expected: {skip}" for skip in sorted(unexplained)]
    print("\n".join(faults) or f"All {len(skips)} skipped cases were expected.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
