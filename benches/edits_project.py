"""A copy of a package with its whole suite, which is edited, judged and put back."""

from __future__ import annotations

import difflib
import json
import re
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from edits_draws import Module
from packages import PYTHON, Package, cached, run

MOST_SECONDS = 300
# Processor time, so that a busy machine does not pass for an endless loop.
LIMITED = ["sh", "-c", 'ulimit -c 0; ulimit -t 30; exec "$@"', "sh"]
REFUSED = 6


@dataclass
class Outcome:
    # applied, refused, broken or error
    kind: str
    seconds: float
    detail: str


class Project:
    def __init__(self, package: Package, root: Path) -> None:
        self.package, self.root = package, root
        self.original = self._contents()
        # Bytecode that is checked against its source's hash cannot go stale.
        self._python("-m", "compileall", "-q", "--invalidation-mode", "checked-hash", ".")
        self.tests, output = self._run_suite()
        if not self.tests:
            sys.exit(f"The suite of {package.name} fails before any change:\n{output}")

    def modules(self) -> list[Module]:
        """The package's own modules, with the lines that its suite runs."""
        reached = cached(f"reached-{self.package.release}", self._reached)
        own = [path for path in sorted(reached) if not path.startswith(self.package.suite)]
        return [Module(self.package.name, path, self.original[path].decode(), reached[path]) for path in own]

    def attempt(self, command: list[str]) -> Outcome:
        began = time.perf_counter()
        done = run(command, self.root, MOST_SECONDS)
        seconds, said = time.perf_counter() - began, (done.stdout + done.stderr).strip()
        shutil.rmtree(self.root / ".refactor", ignore_errors=True)
        now = self._contents()
        changed = [path for path in self.original if now[path] != self.original[path]]
        if not changed:
            return Outcome("refused" if done.returncode == REFUSED else "error", seconds, said)
        tests, output = self._run_suite()
        for path in changed:
            (self.root / path).write_bytes(self.original[path])
        if tests == self.tests and done.returncode == 0:
            return Outcome("applied", seconds, "")
        diff = "".join(difference(path, self.original[path], now[path]) for path in changed)
        return Outcome("broken", seconds, f"{diff}\n{output[-1500:]}")

    def _suite(self) -> list[str]:
        """The benchmarks on one module run only a part of a folder of tests."""
        words = self.package.suite_command.split()
        if not words[-1].startswith(f"{self.package.suite}."):
            return words
        # The tests of a command line need the package installed.
        tests = sorted(path.stem for path in (self.root / self.package.suite).glob("test_*.py"))
        return words[:-1] + [f"{self.package.suite}.{name}" for name in tests if name != "test_cli"]

    def _run_suite(self) -> tuple[int, str]:
        """How many tests ran, or none if one failed."""
        status, output = self._python(*self._suite())
        count = re.search(r"Ran (\d+) tests|(\d+) passed", output)
        return int(count[1] or count[2]) if count and status == 0 else 0, output

    def _reached(self) -> dict[str, list[int]]:
        self._python("-m", "coverage", "run", "--include", f"{self.root}/*", *self._suite())
        files = json.loads(self._python("-m", "coverage", "json", "-q", "-o", "-")[1])["files"]
        return {path: file["executed_lines"] for path, file in files.items()}

    def _python(self, *words: str) -> tuple[int, str]:
        done = run([*LIMITED, str(PYTHON), *words], self.root, MOST_SECONDS, PYTHONPATH=self.package.import_root)
        return done.returncode, done.stdout + done.stderr

    def _contents(self) -> dict[str, bytes]:
        paths = (path for path in self.root.rglob("*") if path.suffix in (".py", ".pyi"))
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}


def difference(path: str, old: bytes, new: bytes) -> str:
    before, after = (text.decode(errors="replace").splitlines(keepends=True) for text in (old, new))
    return "".join(difflib.unified_diff(before, after, path, path))
