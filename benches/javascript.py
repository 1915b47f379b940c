"""Pins two published npm packages and has c8 judge the tests, then has their own suites judge random edits.

Usage: python3 benches/javascript.py target/release/refactor
Refusals and broken edits are kept in target/benches/javascript-misses.md.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path

from packages import WORK, print_table, scratch_copy

HOME = WORK / "javascript"
TOOLS = ["c8@12.0.0", "mocha@12.0.3", "tape@5.9.0"]
# The module, and the arguments with which Node.js runs the package's suite.
PACKAGES = {
    "minimist@1.2.8": ("index.js", ["node_modules/tape/bin/tape", "test/*.js"]),
    "sprintf-js@1.0.3": ("src/sprintf.js", ["node_modules/mocha/bin/mocha.js", "test/test.js"]),
}
# A test of sprintf-js reads the clock twice, and fails whenever it has moved.
STOPPED_CLOCK = "--import=data:text/javascript,const now = Date.now(); Date.now = () => now;"
# Where each edit may start.
PLACES = {
    "rename": r"(?<![\w.$'\"%])(?!(?:var|if|else|for|while|in|function|return|typeof|case|break|new)\b)[A-Za-z_]\w*",
    "constant": r"(?<![\w.])\d+\b|'[\w -]+'|\"[\w -]+\"",
    "extract": r"(?m)^ *\t*[a-z]",
    "flatten": r"\bif \(",
    "inject": r"\b(?:Object|Array|Number|String|JSON|RegExp|parseInt|parseFloat)\b",
}


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)


def prepare(project: Path) -> None:
    (project / "refactor.toml").touch()
    (project / "node_modules").symlink_to(HOME / "node_modules")


def pin(binary: str, project: Path, module: str) -> list[object]:
    shutil.rmtree(project / "test")
    start = time.monotonic()
    net = json.loads(run([binary, "pin", module, "--json", "--set", "test_framework=node:test"], project).stdout)
    seconds = time.monotonic() - start
    judge = ["node_modules/.bin/c8", "--config", "none.json", "-r", "json-summary", "--include", module]
    (project / "none.json").write_text("{}")
    run([*judge, "node", net["tests"][0]], project).check_returncode()
    branches = json.loads((project / "coverage/coverage-summary.json").read_text())["total"]["branches"]
    return [net["cases"], f"{branches['covered']} of {branches['total']} ({branches['pct']:.0f}%)", f"{seconds:.1f} s"]


def draw(edit: str, module: str, text: str, chance: random.Random) -> list[str]:
    code = re.sub(r"(?m)^\s*//.*", lambda comment: re.sub(r"[^\n]", " ", comment[0]), text)
    at = chance.choice([found.start() for found in re.finditer(PLACES[edit], code)])
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    if edit == "flatten":
        return [edit, f"{module}:{line}"]
    if edit == "extract":
        return [edit, f"{module}:{line}-{line + chance.choice([0, 0, 1, 2, 2, 3, 4, 6, 9])}", "movedLines"]
    return [edit, f"{module}:{line}:{column}", "FRESH_NAME" if edit == "constant" else "freshName"]


def edit_at_random(binary: str, project: Path, package: str, count: int, misses: list[str]) -> Counter[tuple[str, str]]:
    """Draws until `count` different edits have been applied."""
    (module, suite), chance = PACKAGES[package], random.Random(1)
    text, tried = (project / module).read_text(), set()
    counts: Counter[tuple[str, str]] = Counter()
    while sum(number for (_, outcome), number in counts.items() if outcome != "refused") < count:
        words = draw(chance.choice(list(PLACES)), module, text, chance)
        if tuple(words) in tried:
            continue
        tried.add(tuple(words))
        applied = run([binary, "apply", *words], project)
        is_green = applied.returncode == 0 and run(["node", STOPPED_CLOCK, *suite], project).returncode == 0
        outcome = "refused" if applied.returncode == 6 else "applied" if is_green else "broken"
        counts[words[0], outcome] += 1
        if not is_green:
            misses.append(f"## {outcome}: {package} {' '.join(words)}\n\n{applied.stdout}{applied.stderr}\n")
        (project / module).write_text(text)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--edits", type=int, default=100, help="how many to apply to each package")
    options = parser.parse_args()
    HOME.mkdir(parents=True, exist_ok=True)
    run(["npm", "install", "--prefix", ".", "--no-package-lock", *TOOLS, *PACKAGES], HOME).check_returncode()
    nets = []
    misses: list[str] = []
    counts: Counter[tuple[str, str]] = Counter()
    for package, (module, _) in PACKAGES.items():
        with scratch_copy(HOME / "node_modules" / package.split("@")[0]) as project:
            prepare(project)
            counts += edit_at_random(options.binary, project, package, options.edits, misses)
            nets.append([package, *pin(options.binary, project, module)])
    print_table(["Package", "Cases", "Branches by c8", "Time"], nets)
    outcomes = ["applied", "refused", "broken"]
    print_table(["Edit", *outcomes], [[edit, *(counts[edit, outcome] for outcome in outcomes)] for edit in PLACES])
    (WORK / "javascript-misses.md").write_text("".join(misses), encoding="utf-8")


if __name__ == "__main__":
    main()
