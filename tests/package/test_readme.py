"""The README's commands work as they are written, and the manual's links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from conftest import BUILD, ROOT, SANITIZED, answers, wait_for
from package import python

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def readme_commands():
    """Leaves out the scripts, which would build and test again."""
    commands = re.findall(r"^    (\S.*)", FENCED.sub("", README), re.MULTILINE)
    assert [each.split()[0] for each in commands[:2]] == ["scripts/demo", "scripts/test"]
    if SANITIZED:  # a Python that was built without sanitizers cannot load such a drop-in
        return [each for each in commands[2:] if not each.startswith("gpublas-cli run")]
    return commands[2:]


def readme_script():
    """Waits for the daemon as its reader would, and stops it at the end."""
    lines = (
        [f'cc() {{ command cc "$@" -fsanitize={os.environ["GPUBLAS_SANITIZE"]}; }}']
        if SANITIZED
        else []
    )
    for command in readme_commands():
        lines.append(command)
        if command.endswith("&"):
            lines += ["trap 'kill $!; wait $!' EXIT", "read -r"]
    return "\n".join(lines)


def newcomers_environment(home):
    """Has this Python as python3, and no setting that could point to another gpublas."""
    tools = home / "tools"
    tools.mkdir()
    (tools / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    (tools / "python3").chmod(0o755)
    return {
        **{key: value for key, value in os.environ.items() if not key.startswith("GPUBLAS_")},
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "PATH": f"{tools}:{os.environ['PATH']}",
    }


def test_the_commands_and_the_c_example_work(folder):
    (folder / "build").symlink_to(BUILD)
    source = dict(FENCED.findall(README))["c"]
    (folder / re.search(r"`(\w+\.c)`", README)[1]).write_text(source)

    with subprocess.Popen(
        ["bash", "-exc", readme_script()],
        cwd=folder,
        env=newcomers_environment(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as shell:
        wait_for(lambda: shell.poll() is not None or answers(folder / "gpublas.sock"))
        printed = shell.communicate("\n")[0].splitlines()

    assert shell.returncode == 0
    a, b, c = (np.load(folder / f"{name}.npy") for name in "abc")
    np.testing.assert_allclose(c @ c[0], a @ (b @ c[0]), rtol=0, atol=1e-7)
    assert printed[-1] == re.search(r"# prints (.*)", README)[1]
    assert SANITIZED or float(printed[-2]) == pytest.approx(np.linalg.norm(a, 2))


@pytest.mark.skipif(SANITIZED, reason="Python is not built with sanitizers")
@pytest.mark.usefixtures("with_daemon")
def test_the_python_examples_work(tmp_path):
    """The first runs a script, which here holds the second."""
    blocks = dict(FENCED.findall(README))
    start = "import gpublas, numpy as np\na, b = 2 * np.eye(3), np.ones(3)\n"
    (tmp_path / "script.py").write_text(start + blocks["python"] + "print(np.asarray(d @ x))")
    assert python(*blocks["sh"].split()[1:], cwd=tmp_path).stdout == "[1. 1. 1.]\n"


@pytest.mark.skipif(SANITIZED, reason="Python is not built with sanitizers")
@pytest.mark.usefixtures("with_daemon")
def test_the_python_example_of_resident_arrays_works():
    example = dict(FENCED.findall((ROOT / "docs/arrays.md").read_text()))["python"]
    printed = np.array(python("-c", example).stdout.strip("[]\n").split(), float)
    np.testing.assert_allclose(printed, np.linspace(-1, 1, 30)[-3:], 1e-6)


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    links = re.findall(r"\]\((?!\w+://)([^)\s]+)\)", prose_of(page))
    assert links
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\|.*\]\(docs/(\S+)\) \|$", README, re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))
