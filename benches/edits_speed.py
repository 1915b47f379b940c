"""Times `refactor apply rename` in a project of 100,000 lines: the first modules of this Python's own library.

Usage: python3 benches/edits_speed.py target/release/refactor
"""

from __future__ import annotations

import argparse
import os
import statistics
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from edits_draws import Module, draws
from edits_project import MOST_SECONDS, REFUSED
from packages import print_table, run

LINES = 100_000


def copy_library(root: Path) -> list[Module]:
    modules: list[Module] = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        if sum(len(module.lines) for module in modules) < LINES:
            text = path.read_text(encoding="utf-8")
            (root / path.name).write_text(text, encoding="utf-8")
            modules.append(Module("library", path.name, text, range(text.count("\n") + 1)))
    return modules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--sample", type=int, default=60, metavar="N", help="how many renames to time")
    options = parser.parse_args()
    groups: dict[str, list[tuple[float, bool]]] = {"All": []}
    with tempfile.TemporaryDirectory() as folder:
        modules = copy_library(Path(folder))
        for draw in draws(modules, "rename", 1)[: options.sample]:
            began = time.perf_counter()
            done = run([options.binary, "apply", *draw.words, "--dry-run"], Path(folder), MOST_SECONDS)
            seconds = time.perf_counter() - began
            if done.returncode not in (0, REFUSED):
                sys.exit(f"{draw} ended with {done.returncode}:\n{done.stderr}")
            print(f"{draw}: {seconds:.2f} s {' '.join(done.stderr.split())}", file=sys.stderr)
            for group in "All", draw.subject:
                groups.setdefault(group, []).append((seconds, done.returncode == REFUSED))
    rows = []
    for group, results in groups.items():
        times, refused = [seconds for seconds, _ in results], sum(is_refused for _, is_refused in results)
        rows.append([group, len(results), refused, f"{statistics.median(times):.2f} s", f"{max(times):.2f} s"])
    lines = sum(len(module.lines) for module in modules)
    print_table([f"{lines:,} lines", "Renames", "Refused", "Median", "Worst"], rows)


if __name__ == "__main__":
    main()
