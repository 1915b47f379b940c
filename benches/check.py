"""Counts the verdicts of `refactor check` on seeded faults and on correct refactorings of published packages.

Usage: python3 benches/check.py target/release/refactor
A package's own suite, which `check` never sees, fails on each fault and passes on each refactoring. For num2words
that is its Polish tests. The changes, and the misses of the last run, are kept in target/benches.
"""

from __future__ import annotations

import ast
import difflib
import functools
import hashlib
import itertools
import json
import random
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Sequence

from faults import FAULTS
from packages import PYTHON, WORK, Package, arguments, cached, prepare, print_table, run
from refactorings import REFACTORINGS
from source import Source

Kinds = Sequence[Callable[[Source], Iterator[str]]]

SEED = 1
# By the right verdict: the kinds of change, and how many of them each package gets.
SETS: dict[str, tuple[Kinds, int]] = {"differs": (FAULTS, 55), "same": (REFACTORINGS, 30)}
VERDICTS = ("same", "differs", "unproven", "error")
# Processor time, so that a busy machine does not pass for an endless loop.
LIMITED = ["sh", "-c", 'ulimit -c 0; ulimit -t 3; exec "$@"', "sh"]
MOST_SECONDS = 300
MISSES = WORK / "check-misses.md"


@dataclass
class Change:
    package: Package
    expected: str
    number: int
    kind: str
    text: str


@dataclass
class Result:
    change: Change
    verdict: str
    seconds: float
    output: str


def original(package: Package) -> str:
    return (package.download() / package.module).read_text(encoding="utf-8")


def candidates(source: Source, kinds: Kinds) -> Iterator[tuple[str, str]]:
    """Distinct changes that parse. The kinds take turns, each at random places."""
    chance, seen = random.Random(SEED), {ast.dump(source.tree)}
    piles = [[(kind.__name__, text) for text in kind(source)] for kind in kinds]
    for turn in itertools.zip_longest(*(chance.sample(pile, len(pile)) for pile in piles)):
        for kind, text in filter(None, turn):
            try:
                shape = ast.dump(ast.parse(text))
            except SyntaxError:
                continue
            if shape not in seen:
                seen.add(shape)
                yield kind, text


def draw(package: Package, expected: str) -> list[tuple[str, str]]:
    kinds, count = SETS[expected]
    with package.copy(with_suite=True) as project:

        def passes(text: str) -> bool:
            (project / package.module).write_text(text, encoding="utf-8")
            command = [*LIMITED, str(PYTHON), *package.suite_command.split()]
            return run(command, project, MOST_SECONDS, PYTHONPATH=package.import_root).returncode == 0

        def confirmed(change: tuple[str, str]) -> bool:
            agrees = passes(change[1]) == (expected == "same")
            if expected == "same" and not agrees:
                print(f"{package.name}: left out a {change[0]} that fails the suite", file=sys.stderr)
            return agrees

        if not passes(original(package)):
            sys.exit(f"The suite of {package.name} fails before any change.")
        return list(itertools.islice(filter(confirmed, candidates(Source(original(package)), kinds)), count))


def changes_of(package: Package, expected: str) -> list[Change]:
    generator = Path(sys.modules[SETS[expected][0][0].__module__].__file__ or "")
    version = hashlib.sha256(generator.read_bytes()).hexdigest()[:8]
    drawn = cached(f"{generator.stem}-{package.release}-{version}", functools.partial(draw, package, expected))
    return [Change(package, expected, number, kind, text) for number, (kind, text) in enumerate(drawn)]


def check(command: list[str], change: Change) -> Result:
    with change.package.copy() as before, change.package.copy() as after:
        (after / change.package.module).write_text(change.text, encoding="utf-8")
        began = time.perf_counter()
        done = run([*command, "--before", str(before)], after, MOST_SECONDS)
        seconds = time.perf_counter() - began
    verdict = json.loads(done.stdout)["verdict"] if done.returncode in (0, 1, 3) else "error"
    print(f"{title(change)}: {verdict}, {seconds:.1f} s", file=sys.stderr)
    return Result(change, verdict, seconds, done.stdout + done.stderr)


def title(change: Change) -> str:
    return f"{change.package.name} {'refactoring' if change.expected == 'same' else 'fault'} {change.number}"


def describe(result: Result) -> str:
    change = result.change
    versions = [text.splitlines(keepends=True) for text in (original(change.package), change.text)]
    diff = "".join(difflib.unified_diff(versions[0], versions[1], change.package.module, change.package.module))
    return f"## {title(change)}, {change.kind}: {result.verdict}\n\n```diff\n{diff}```\n\n```\n{result.output}```\n\n"


def row(name: str, results: list[Result]) -> list[object]:
    counts, times = Counter(result.verdict for result in results), [result.seconds for result in results]
    cells = [f"{counts[verdict]} ({counts[verdict] / len(results):.0%})" for verdict in VERDICTS]
    return [name, len(results), *cells, f"{statistics.median(times):.1f} s", f"{max(times):.1f} s"]


def report(heading: str, results: list[Result]) -> None:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.change.package.name, []).append(result)
    for result in sorted(results, key=lambda result: result.change.kind):
        groups.setdefault(result.change.kind.replace("_", " "), []).append(result)
    if results:
        rows = [row(name, group) for name, group in {"All": results, **groups}.items()]
        print_table([heading, "Changes", *VERDICTS, "Median", "Worst"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="check N of the changes, always the same ones")
    parser.add_argument("--workers", type=int, default=1, help="checks at a time")
    options = parser.parse_args()
    changes = [each for package in prepare(options.packages) for name in SETS for each in changes_of(package, name)]
    if not options.binary:
        return
    random.Random(SEED).shuffle(changes)
    command = [options.binary, "check", "--json", "--set", f"interpreter={PYTHON}"]
    if options.workers > 1 and "--jobs" in run([*command, "--help"], WORK, MOST_SECONDS).stdout:
        command += ["--jobs", "1"]
    with ThreadPoolExecutor(options.workers) as pool:
        results = list(pool.map(functools.partial(check, command), changes[: options.sample]))
    results.sort(key=lambda result: (result.change.package.name, result.change.expected, result.change.number))
    report("Faults", [result for result in results if result.change.expected == "differs"])
    report("Refactorings", [result for result in results if result.change.expected == "same"])
    misses = [describe(result) for result in results if result.verdict != result.change.expected]
    MISSES.write_text("".join(misses), encoding="utf-8")
    print(f"\n{len(misses)} misses are in {MISSES}. For num2words, the suite is its Polish tests.")


if __name__ == "__main__":
    main()
