"""Measures the tests that `refactor pin` and Pynguin write in the same time, by coverage.py and mutmut.

Usage: python3 benches/pin.py target/release/refactor
The tests, and Pynguin's figures, are kept in target/benches. Linux only.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import json
import os
import re
import shutil
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from judges import MOST_SECONDS, Score, judge
from packages import PYTHON, WORK, Package, arguments, cached, prepare, print_table, run

SEED = "1"
SAMPLE_SECONDS = 0.1


def pynguin(package: Package, budget: int) -> dict[str, Any]:
    """The budget is for its search alone. It makes its assertions afterwards."""
    command = [str(PYTHON.with_name("pynguin")), "--project-path", package.import_root, "--output-path", "tests"]
    command += ["--module-name", package.import_name, "--maximum-search-time", str(budget), "--seed", SEED]
    # By default it spends minutes on thinning its assertions out by mutation. This keeps them all.
    command += ["--assertion-generation", "SIMPLE"]
    with package.copy() as project:
        began = time.perf_counter()
        done = run(command, project, MOST_SECONDS, PYNGUIN_DANGER_AWARE="1", PYTHONHASHSEED="0")
        seconds = time.perf_counter() - began
        if done.returncode:
            sys.exit(f"Pynguin ended with {done.returncode} on {package.name}:\n{done.stdout}{done.stderr}")
        return {"seconds": seconds, "score": keep_and_judge(package, project, "pynguin")}


def pin(binary: str, package: Package, budget: int) -> dict[str, Any]:
    command = [binary, "pin", package.module, "--budget", str(budget), "--seed", SEED, "--out", "tests", "--json"]
    command += ["--set", f"interpreter={PYTHON}"]
    with package.copy() as project, ThreadPoolExecutor(1) as pool:
        began, peak = time.perf_counter(), 0.0
        running = pool.submit(run, command, project, MOST_SECONDS)
        while not running.done():
            peak = max(peak, megabytes_below(os.getpid()))
            time.sleep(SAMPLE_SECONDS)
        seconds, done = time.perf_counter() - began, running.result()
        if done.returncode:
            sys.exit(f"pin ended with {done.returncode} on {package.name}:\n{done.stdout}{done.stderr}")
        score = keep_and_judge(package, project, "pin")
    return {"seconds": seconds, "score": score, "megabytes": peak, "report": json.loads(done.stdout)}


def megabytes_below(pid: int) -> float:
    """The proportional set size of all descendants, so that a page which forks share counts once."""
    total = 0.0
    # A process may end while it is being read.
    with contextlib.suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                total += megabytes_below(int(child))
                with contextlib.suppress(OSError):
                    sizes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{child}/smaps_rollup").read_text(), re.MULTILINE)
                    total += sum(map(int, sizes)) * 1024 / 1e6
    return total


def keep_and_judge(package: Package, project: Path, tool: str) -> dict[str, Any]:
    kept = WORK / f"{tool}-tests" / package.name
    shutil.rmtree(kept, ignore_errors=True)
    shutil.copytree(project / "tests", kept)
    return dataclasses.asdict(judge(project, package.module))


def strength_rows(tool: str, results: dict[str, Any]) -> list[list[object]]:
    scores = {name: Score(**result["score"]) for name, result in results.items()}
    rows: list[list[object]] = [
        [
            name,
            tool,
            f"{results[name]['seconds']:.0f} s",
            f"{score.tests} ({score.failing})",
            f"{score.branches_hit} of {score.branches}, {score.branches_hit / score.branches:.0%}",
            f"{score.caught} of {score.mutants}, {score.caught / score.mutants:.0%}",
            score.timed_out,
            score.untested,
        ]
        for name, score in scores.items()
    ]
    branches = statistics.mean(score.branches_hit / score.branches for score in scores.values())
    caught = statistics.mean(score.caught / score.mutants for score in scores.values())
    return [*rows, ["Mean", tool, "", "", f"{branches:.1%}", f"{caught:.1%}", "", ""]]


def speed_row(name: str, result: dict[str, Any]) -> list[object]:
    """A run is one case on one mutant. mutmut's figure is of distinct mutants, on the tests that `pin` wrote."""
    runs, theirs = result["report"]["mutant_runs"], result["score"]["mutants_a_second"]
    rates = [count / runs["seconds"] for count in (runs["count"], result["report"]["mutants"]["total"])]
    cells = [f"{rate:,.0f} ({rate / theirs:.1f}x)" for rate in rates]
    return [name, *cells, f"{theirs:.1f}", f"{result['megabytes']:.0f} MB"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--budget", type=int, default=30, help="seconds for each package and tool")
    options = parser.parse_args()
    packages, budget = prepare(options.packages), options.budget
    theirs = {
        package.name: cached(f"pynguin-{package.release}-{budget}s", functools.partial(pynguin, package, budget))
        for package in packages
    }
    ours = {package.name: pin(options.binary, package, budget) for package in packages if options.binary}
    rows = strength_rows("Pynguin", theirs) + (strength_rows("`pin`", ours) if ours else [])
    heads = ["Package", "Tool", "Wall time", "Tests (failing)", "Branches", "Mutants caught", "By timeout", "Not run"]
    print_table(heads, rows)
    if ours:
        heads = ["Package", "Mutant runs a second", "Mutants judged a second", "mutmut's", "Peak memory"]
        print_table(heads, (speed_row(name, result) for name, result in ours.items()))


if __name__ == "__main__":
    main()
