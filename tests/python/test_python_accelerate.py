"""python -m gpublas, and gpublas.accelerate."""

import os
import re
import sys

import pytest
from conftest import BUILD, CLI, ROOT, Daemon
from drop_in import PROGRAMS, RUNS_ALL_TESTERS, with_programs
from package import FOLDER, marks, python

pytestmark = marks
WHEELS = BUILD / "wheels/bin/python"
SOLVE = (
    "import numpy as np; "
    "print(np.linalg.solve(2 * np.eye(9), np.ones((9, 9)) @ np.ones((9, 1))).sum())"
)


def accelerated(*arguments, **options):
    return python("-m", "gpublas", *arguments, **{"GPUBLAS_OFFLOAD": "always", **options})


def offloaded(report):
    return {
        name: int(count) for name, count in re.findall(r"^(\S+) +\d+ +(\d+) +\d+\.", report, re.M)
    }


def test_the_program_sees_what_it_would_see_alone(tmp_path):
    script = "import sys; print(sys.argv, sys.path, sys.flags, __name__, 'numpy' in sys.modules)"
    script += "; exit(3)"
    (tmp_path / "script.py").write_text(script)
    (tmp_path / "sitecustomize.py").write_text("print('customised')")
    options = {"cwd": tmp_path, "code": 3, "PYTHONPATH": f"{FOLDER}:{tmp_path}"}
    for program in (["script.py"], ["-m", "script"], ["-c", script]):
        alone = python("-B", *program, "--report", **options).stdout
        for start in (["-B", "-m", "gpublas"], ["-Bm", "gpublas"], ["-Bmgpublas"]):
            done = python(*start, *program, "--report", **options)
            assert (done.stdout, done.stderr) == ("customised\n" + alone, "")


def test_it_shares_the_drop_ins_report_with_its_workers(tmp_path):
    script = f"""
import multiprocessing, subprocess, sys
def work():
    exec({SOLVE!r})
if __name__ == "__main__":
    work()
    subprocess.run([sys.executable, "-c", {SOLVE!r}], check=True)
    for method in ("fork", "spawn", "forkserver"):
        worker = multiprocessing.get_context(method).Process(target=work)
        worker.start()
        worker.join()
"""
    (tmp_path / "workers.py").write_text(script)
    done = accelerated("--report", tmp_path / "workers.py")
    counts = offloaded(done.stderr)
    assert done.stdout == "40.5\n" * 5 and "python -m gpublas" not in done.stderr
    assert counts["numpy.linalg.solve"] == counts["dgemv"] == 5 and "dgesv" not in counts


def test_the_report_of_run_points_to_it():
    command = "run", "--report", "--", sys.executable
    assert "python -m gpublas" in python(*command, "-c", SOLVE, program=CLI).stderr
    report = python(
        *command, "-m", "gpublas", "-c", SOLVE, program=CLI, GPUBLAS_OFFLOAD="always"
    ).stderr
    assert offloaded(report)["numpy.linalg.solve"] == 1 and "python -m gpublas" not in report


def test_it_gives_the_settings_that_run_gives():
    script = "import os; print(sorted(x for x in os.environ.items() if x[0][:3] in 'OPE KMP GOM'))"
    for chosen in (
        {},
        {"OMP_WAIT_POLICY": "active"},
        {"GOTO_THREAD_TIMEOUT": "9", "KMP_LIBRARY": "serial"},
    ):
        wanted = python("run", "--", sys.executable, "-c", script, program=CLI, **chosen).stdout
        assert accelerated("-c", script, **chosen).stdout == wanted


@pytest.mark.parametrize("is_late", [False, True])
def test_accelerate_says_once_if_numpy_came_first(is_late):
    script = (
        "import numpy; " * is_late
        + "import gpublas; gpublas.accelerate(); gpublas.load_ipython_extension(None); "
    )
    done = python("-c", script + SOLVE, GPUBLAS_OFFLOAD="always", GPUBLAS_VERBOSE=1)
    assert done.stdout == "40.5\n" and "numpy.linalg.solve: 1 calls, 1 offloaded" in done.stderr
    assert done.stderr.count("NumPy was imported first") == is_late
    assert ("dgemv: 1 calls, 1 offloaded" in done.stderr) != is_late


def test_small_calls_and_those_without_a_gpu_go_to_the_original():
    done = accelerated("-c", SOLVE, GPUBLAS_SERVER="/absent")
    assert done.stdout == "40.5\n" and done.stderr.count("\n") == 1 and "gpublasd" in done.stderr
    script = SOLVE + "; import sys; assert 'gpublas._array' not in sys.modules"
    assert accelerated("-c", script, GPUBLAS_OFFLOAD="auto").stdout == "40.5\n"


@pytest.mark.parametrize("fault", ["spoil_matrix spoil_safe", "solver_error", "scarce"])
def test_trouble_with_the_daemon_goes_to_the_original(fault, folder):
    script = """
import numpy as np
a = np.random.default_rng(1).standard_normal((200, 200))
for _ in range(5):
    q, r = np.linalg.qr(a)
    assert np.allclose(q @ r, a) and np.allclose(np.linalg.solve(a, a[:, 0]), np.eye(200)[0])
"""
    with Daemon(folder, faulty=True) as faulty:
        for name in fault.split():
            (folder / name).touch()
        report = accelerated("--report", "-c", script, GPUBLAS_SERVER=faulty.socket).stderr
    counts = offloaded(report)
    assert counts.get("numpy.linalg.qr", 0) + counts.get("numpy.linalg.solve", 0) < 15


def test_a_large_call_goes_to_a_fast_gpu_by_itself(folder):
    script = "from numpy import *; print(*(linalg.cholesky(4 * eye(n)).sum() for n in (1800, 330)))"
    (folder / "boast").touch()
    (folder / "idle").touch()
    one_core = "--cpu-list", str(min(os.sched_getaffinity(0))), sys.executable
    with Daemon(folder, faulty=True) as fast:
        (folder / "idle").unlink()
        done = python(
            *one_core,
            "-m",
            "gpublas",
            "--report",
            "-c",
            script,
            program="taskset",
            GPUBLAS_SERVER=fast.socket,
        )
    assert done.stdout == "3600.0 660.0\n" and offloaded(done.stderr)["numpy.linalg.cholesky"] == 1


@pytest.mark.parametrize(
    "program", [sys.executable, pytest.param(WHEELS, marks=with_programs)], ids=["system", "wheels"]
)
def test_a_program_cannot_tell_the_replacements_from_the_originals(program, tmp_path):
    script, seen = PROGRAMS / "compare_replacements.py", tmp_path / "seen"
    python(script, "save", seen, program=program)
    counts = offloaded(accelerated("--report", script, "compare", seen, program=program).stderr)
    both = "solve inv det cholesky qr lstsq eigh eig svd "
    names = ["numpy.linalg." + name for name in (both + "slogdet eigvalsh eigvals svdvals").split()]
    if program == WHEELS:
        others = "lu lu_factor lu_solve cho_factor cho_solve solve_triangular expm"
        names += ["scipy.linalg." + name for name in (both + others).split()]
    assert [name for name in names if counts.get(name, 0) < 4] == []


def with_stand_in_scipy(folder, linalg, script):
    """Runs the script accelerated, with `linalg` as the source of scipy.linalg."""
    (folder / "scipy").mkdir()
    (folder / "scipy/__init__.py").touch()
    (folder / "scipy/linalg.py").write_text(linalg)
    return accelerated("--report", "-c", script, PYTHONPATH=f"{FOLDER}:{folder}")


def test_a_scipy_whose_functions_have_changed_keeps_its_calls(tmp_path):
    linalg = """
import numpy, warnings
def inv(a, check_finite=True, scale=1): return scale * numpy.linalg.inv(a)
def det(a): return 7.0
def expm(A): warnings.warn("old"); return A
def cholesky(matrix): return matrix
"""
    script = """
import numpy, scipy.linalg as L
a = 2 * numpy.eye(5)
print(L.inv(a)[0, 0], L.inv(a, scale=3)[0, 0], L.det(a), L.expm(a) is a, L.cholesky(a) is a)
"""
    done = with_stand_in_scipy(tmp_path, linalg, script)
    assert done.stdout == "0.5 1.5 7.0 True True\n" and done.stderr.count("UserWarning") == 1
    assert {k: v for k, v in offloaded(done.stderr).items() if "scipy" in k} == {
        "scipy.linalg.inv": 1
    }


@pytest.mark.parametrize(("rest", "wanted"), [("0", "0.0"), ("numpy.tril(a, -1)", "1.0")])
def test_cho_factor_leaves_in_the_other_triangle_what_this_scipy_does(rest, wanted, tmp_path):
    linalg = f"""
import numpy
def cho_factor(a, lower=False): return numpy.linalg.cholesky(a.T).T + {rest}, lower
"""
    script = "import numpy, scipy.linalg as L; print(L.cho_factor(numpy.eye(5) + 1)[0][4, 0])"
    done = with_stand_in_scipy(tmp_path, linalg, script)
    assert done.stdout.strip() == wanted and offloaded(done.stderr)["scipy.linalg.cho_factor"] == 1


@with_programs
def test_with_wheels_expm_gives_each_matrix_of_a_stack_what_it_gets_alone():
    script = """
import numpy, scipy.linalg as L
stack = numpy.random.default_rng(1).standard_normal((3, 6, 6))
print(numpy.array_equal(L.expm(stack), [L.expm(each) for each in stack]))
"""
    done = accelerated("--report", "-c", script, program=WHEELS)
    assert done.stdout == "True\n" and offloaded(done.stderr)["scipy.linalg.expm"] == 6


@with_programs
def test_the_package_passes_its_tests_with_numpy_2_and_scipy():
    files = [ROOT / f"tests/python/test_python_{name}.py" for name in ("arrays", "linalg")]
    done = python("-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, program=WHEELS)
    assert "skipped" not in done.stdout


SUITES = ["numpy.linalg", "scipy.linalg", "sklearn.decomposition", "sklearn.linear_model"]


@with_programs
@pytest.mark.parametrize(
    "module", SUITES if RUNS_ALL_TESTERS else ["scipy.linalg.tests.test_matfuncs"]
)
def test_the_suites_have_no_failure_that_they_lack_alone(module, tmp_path):
    arguments = "-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "not slow", "--pyargs", module
    options = {"program": WHEELS, "cwd": tmp_path, "code": None}
    done = accelerated("--report", *arguments, **options)
    assert int(re.findall(r"(\d+) passed", done.stdout)[-1]) > 50
    assert any(".linalg." in name for name in offloaded(done.stderr))
    pattern = re.compile(r"^(?:FAILED|ERROR) (\S+)", re.M)
    found = set(pattern.findall(done.stdout))
    assert not found or found <= set(pattern.findall(python(*arguments, **options).stdout))
