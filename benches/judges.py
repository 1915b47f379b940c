"""What coverage.py and mutmut make of the tests in a project's `tests` folder."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from packages import PYTHON, run, scratch_copy

MOST_SECONDS = 3600
# mutmut's exit codes for one mutant.
KILLED, TIMED_OUT, UNTESTED = (1, 3), (36, 24, -24, 152, 255), (5, 33)
# By default mutmut waits 15 s for each endless loop, which would understate its speed.
SETTINGS = """\
[coverage:run]
branch = True
include = {module}
[coverage:report]
exclude_also = if __name__ == .__main__.:
[mutmut]
source_paths = {top}
only_mutate = {module}
also_copy = {others}
pytest_add_cli_args_test_selection = tests
use_git_change_detection = false
timeout_multiplier = 3
"""
# mutmut needs a green run. `--deselect` matches by prefix, and would take test_10 out with test_1.
LEAVE_OUT = """
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.nodeid not in {failing!r}]
"""


@dataclass
class Score:
    tests: int
    failing: int
    branches_hit: int
    branches: int
    killed: int
    timed_out: int
    untested: int
    mutants: int
    mutants_a_second: float

    @property
    def caught(self) -> int:
        return self.killed + self.timed_out


def judge(folder: Path, module: str) -> Score:
    """Tests that fail on the unchanged code are counted, and then left out."""
    with scratch_copy(folder) as project:
        configure(project, module)
        outcomes = python(project, "-m pytest tests -q --tb=no -rA", allowed=(0, 1))
        failing = re.findall(r"^(?:FAILED|ERROR) (tests/.*?)(?: - .*)?$", outcomes, re.MULTILINE)
        passing = re.findall(r"^(?:PASSED|XFAIL|XPASS) tests/", outcomes, re.MULTILINE)
        if failing:
            with (project / "tests" / "conftest.py").open("a", encoding="utf-8") as conftest:
                conftest.write(LEAVE_OUT.format(failing=failing))
        python(project, "-m coverage run -m pytest tests -q")
        totals = json.loads(python(project, "-m coverage json -q -o -"))["totals"]
        speed = re.findall(r"([\d.]+) mutations/second", python(project, "-m mutmut run"))[-1]
        results = json.loads((project / "mutants" / f"{module}.meta").read_text(encoding="utf-8"))
    codes = list(results["exit_code_by_key"].values())
    return Score(
        tests=len(passing) + len(failing),
        failing=len(failing),
        branches_hit=totals["covered_branches"],
        branches=totals["num_branches"],
        killed=sum(code in KILLED for code in codes),
        timed_out=sum(code in TIMED_OUT for code in codes),
        untested=sum(code in UNTESTED for code in codes),
        mutants=len(codes),
        mutants_a_second=float(speed),
    )


def configure(project: Path, module: str) -> None:
    for name in ("pyproject.toml", "tox.ini", "pytest.ini", ".coveragerc"):
        (project / name).unlink(missing_ok=True)
    top = Path(module).parts[0]
    others = "\n  ".join(path.name for path in project.iterdir() if path.name != top)
    (project / "setup.cfg").write_text(SETTINGS.format(module=module, top=top, others=others), encoding="utf-8")


def python(project: Path, words: str, allowed: tuple[int, ...] = (0,)) -> str:
    # Without bytecode, a test that imports the module anew would compile all its mutants again.
    variables = {"PYTHONPATH": "src", "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": ""}
    done = run([str(PYTHON), *words.split()], project, MOST_SECONDS, **variables)
    if done.returncode not in allowed:
        sys.exit(f"python {words} ended with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout
