"""Has failed tests expect what the code does now. `watch` prepares a run of them, and `revise` reads what it logged."""

from __future__ import annotations

import ast
import collections
import json
import re
import sys
from pathlib import Path
from typing import Any, Iterator

from .checks import Test, tests_in
from .rewrite import Rewriter

_STAND_IN = (
    "import sys\nsys.path.append({!r})\nfrom refactor_probe.watch import load\nload(globals(), {!r}, {!r}, {!r})\n"
)


def main() -> None:
    tools, step = Path(sys.argv[1]), sys.argv[2]
    request = json.loads((tools / "failed.json").read_text(encoding="utf-8"))
    revised = []
    for number, path in enumerate(request["paths"]):
        failed = [name for name in request["failed"] if _is_in(name, path, request["paths"])]
        original, log = tools / f"original-{number}", tools / f"log-{number}"
        if failed and step == "watch":
            original.write_bytes(Path(path).read_bytes())
            log.touch()
            names = [test.name for test, _ in _failed_tests(original.read_bytes(), failed)]
            Path(path).write_text(_STAND_IN.format(str(tools), str(original), str(log), names), encoding="utf-8")
        elif failed:
            revised.append(_revise(path, original.read_bytes(), log, failed))
    print(json.dumps(revised))


def _is_in(failed: str, path: str, paths: list[str]) -> bool:
    """pytest names a test by its path, and unittest by its module."""
    file = failed.partition("::")[0]
    return file == path if file in paths else Path(path).stem in re.findall(r"\w+", failed)


def _failed_tests(source: bytes, failed: list[str]) -> Iterator[tuple[Test, list[str]]]:
    for test in tests_in(ast.parse(source)):
        parts = set(test.name.split("."))
        names = [name for name in failed if parts <= set(re.findall(r"\w+", name.partition("[")[0]))]
        if names:
            yield test, names


def _revise(path: str, source: bytes, log: Path, failed: list[str]) -> dict[str, Any]:
    events = [json.loads(line) for line in log.read_text().splitlines()]
    runs = collections.Counter((event["row"], event["line"]) for event in events if "begun" in event)
    rewriter, unexplained = Rewriter(source), set(failed)
    tests: list[dict[str, Any]] = []
    for test, names in _failed_tests(source, failed):
        span = range(test.function.lineno, (test.function.end_lineno or 0) + 1)
        own = [event for event in events if event["line"] in span and "begun" not in event]
        # A statement that ran twice saw two things, and can expect only one.
        is_plain = all("after" in event and runs[event["row"], event["line"]] == 1 for event in own)
        changes = rewriter.follow(test, own) if is_plain else []
        tests.append({"name": test.name, "failed": names, "changes": changes})
        unexplained -= set(names)
    tests += [{"name": None, "failed": sorted(unexplained), "changes": []}] if unexplained else []
    return {"path": path, "text": rewriter.text(), "tests": tests}
