"""Times `refactor scan` beside lizard on this Python's own library, and on ten copies of it.

Usage: python3 benches/scan.py target/release/refactor
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from packages import WORK, print_table

LIZARD = "lizard==1.26.2"
TEST_FOLDERS = ["test", "tests", "idle_test"]


def copy_library(folder: Path, left_out: list[str]) -> None:
    library = Path(sysconfig.get_path("stdlib"))
    for path in (path.relative_to(library) for path in library.rglob("*.py")):
        if not {"site-packages", *left_out}.intersection(path.parts):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(library / path, folder / path)


def measure(command: list[str], folder: Path, runs: int) -> tuple[float, float]:
    """The median of seconds, and the most megabytes that one process held."""
    seconds, megabytes = [], 0.0
    for _ in range(runs):
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - began)
        megabytes = max(megabytes, usage.ru_maxrss * 1024 / 1e6)
        if status != 0:
            sys.exit(f"{command} ended with the status {status}.")
    return statistics.median(seconds), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    tools = WORK / "lizard"
    subprocess.run([sys.executable, "-m", "venv", tools], check=True)
    subprocess.run([tools / "bin/pip", "install", "--quiet", "--disable-pip-version-check", LIZARD], check=True)
    lizard = [str(tools / "bin/lizard"), "--languages", "python", "--ignore_warnings", "-1", "--working_threads"]
    rows = []
    for title, copies, left_out in [("Whole", 1, []), ("Without its tests", 1, TEST_FOLDERS), ("Ten copies", 10, [])]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for copy in range(copies):
                copy_library(folder / f"copy{copy}", left_out)
            lines = sum(path.read_bytes().count(b"\n") for path in folder.rglob("*.py"))
            seconds, megabytes = measure([options.binary, "scan", "--json"], folder, options.runs)
            # lizard passes over a file that it has seen before, so copies would flatter it.
            peers = [measure([*lizard, threads], folder, options.runs)[0] for threads in "12" if copies == 1]
            beside = [f"{peer:.1f} s ({peer / seconds:.1f} times)" for peer in peers] or ["", ""]
            rows.append([title, f"{lines:,}", f"{seconds:.1f} s", f"{megabytes:.0f} MB", *beside])
    print_table(["Library", "Lines", "`scan`", "Peak memory", "lizard, one thread", "lizard, two"], rows)


if __name__ == "__main__":
    main()
