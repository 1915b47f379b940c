"""Counts the edits that `refactor apply` and rope apply, refuse and get wrong, at random places in published packages.

Usage: python3 benches/edits.py target/release/refactor
Each edit is judged by the package's whole suite. What rope does is cached, and the misses of the last run are kept, in
target/benches.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import statistics
import sys
from collections import Counter
from pathlib import Path

from edits_draws import EDITS, Draw, draws
from edits_project import Outcome, Project
from packages import PYTHON, WORK, arguments, cached, pip, prepare, print_table

ROPE = "rope==1.16.0"
ROPE_SCRIPT = Path(__file__).resolve().with_name("edits_rope.py")
OUTCOMES = ("applied", "refused", "broken", "error")
MISSES = WORK / "edits-misses.md"


@dataclasses.dataclass
class Result:
    draw: Draw
    tool: str
    outcome: Outcome


def with_rope(project: Project, draw: Draw) -> Outcome:
    def attempt() -> dict[str, object]:
        return dataclasses.asdict(project.attempt([str(PYTHON), str(ROPE_SCRIPT), *draw.words]))

    key = hashlib.sha256(f"{project.package.release} {draw}".encode() + ROPE_SCRIPT.read_bytes()).hexdigest()[:16]
    (WORK / ROPE).mkdir(exist_ok=True)
    return Outcome(**cached(f"{ROPE}/{key}", attempt))


def try_one(project: Project, draw: Draw, binary: str | None, has_rope: bool) -> list[Result]:
    results = [Result(draw, "refactor", project.attempt([binary, "apply", *draw.words]))] if binary else []
    # rope has nothing like `flatten`.
    if has_rope and draw.edit != "flatten":
        results.append(Result(draw, "rope", with_rope(project, draw)))
    print(f"{draw}: {', '.join(f'{each.tool} {each.outcome.kind}' for each in results)}", file=sys.stderr)
    return results


def row(group: str, tool: str, outcomes: list[Outcome]) -> list[object]:
    counts, times = Counter(each.kind for each in outcomes), [each.seconds for each in outcomes]
    cells = [f"{counts[kind]} ({counts[kind] / len(outcomes):.0%})" for kind in OUTCOMES]
    return [group, tool, len(outcomes), *cells, f"{statistics.median(times):.2f} s", f"{max(times):.2f} s"]


def report(edit: str, results: list[Result]) -> None:
    draws = [result.draw for result in results]
    groups = ["All", *sorted({draw.subject for draw in draws} - {edit}), *sorted({draw.package for draw in draws})]
    rows = []
    for tool in "refactor", "rope":
        for group in groups:
            own = [each for each in results if group in ("All", each.draw.subject, each.draw.package)]
            outcomes = [each.outcome for each in own if each.tool == tool]
            rows += [row(group, tool, outcomes)] if outcomes else []
    print_table([edit, "Tool", "Draws", *OUTCOMES, "Median", "Worst"], rows)


def describe(result: Result) -> str:
    heading = f"{result.tool} {result.outcome.kind}, {result.draw.subject}: {result.draw}"
    return f"## {heading}\n\n```\n{result.outcome.detail}\n```\n\n"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--edits", nargs="+", choices=list(EDITS), default=list(EDITS))
    parser.add_argument("--sample", type=int, metavar="N", help="only the first N draws of each edit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-rope", action="store_true")
    options = parser.parse_args()
    packages = prepare(options.packages)
    pip("install", ROPE)
    misses: list[Result] = []
    with contextlib.ExitStack() as stack:
        projects = {each.name: Project(each, stack.enter_context(each.copy(with_suite=True))) for each in packages}
        modules = [module for project in projects.values() for module in project.modules()]
        for edit in options.edits:
            results = []
            for draw in draws(modules, edit, options.seed)[: options.sample]:
                results += try_one(projects[draw.package], draw, options.binary, not options.no_rope)
            report(edit, results)
            misses += [result for result in results if result.outcome.kind != "applied"]
    misses.sort(key=lambda each: (each.tool, each.outcome.kind, each.draw.subject, str(each.draw)))
    MISSES.write_text("".join(map(describe, misses)), encoding="utf-8")
    print(f"\n{len(misses)} misses are in {MISSES}.")


if __name__ == "__main__":
    main()
