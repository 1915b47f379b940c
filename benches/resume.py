"""Times `status` and `resume` on the demo's session, and on journals of up to 10,000 entries; then `mock`.

Usage: python3 benches/resume.py target/release/refactor
"""

from __future__ import annotations

import hashlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

RUNS = 11
SIZES = (1000, 2500, 5000, 10000)
WAITING = 4


def call(binary: Path, folder: Path, *words: str) -> Any:
    done = subprocess.run([str(binary), "--json", *words], cwd=folder, capture_output=True)
    if done.returncode not in (0, WAITING):
        sys.exit(f"{' '.join(words)}: {done.stdout.decode()}")
    return json.loads(done.stdout)


def walk_demo(binary: Path, folder: Path) -> Any:
    """Approves everything up to the result of the last step."""
    now = call(binary, folder, "start", "--demo", "--set", "run=sandbox", "--set", "test_framework=unittest")
    while not now["pending"]["summary"].startswith("Result: magic-numbers"):
        digest = now["pending"]["digest"]
        words = ["answer", digest, "--skip"] if now["pending"]["kind"] == "question" else ["approve", digest]
        now = call(binary, folder / "refactor-demo", *words)
    return now


def lengthen(journal: Path, size: int) -> None:
    """Repeats the last two entries, a rejection and the plan that it brought back, as a person could."""
    lines = journal.read_text(encoding="utf-8").split("\n")[:-1]
    while len(lines) + 2 <= size:
        for _ in range(2):
            line, number = json.loads(lines[-2]), len(lines) + 1
            message, phase = line["entry"]["message"], line["entry"]["phase"]
            message["id"] = number
            if "need" in phase:
                phase["need"] = number
            else:
                message["answers"] = number - 1
            line["hash"] = hashlib.sha256(
                (json.loads(lines[-1])["hash"] + json.dumps(line["entry"])).encode()
            ).hexdigest()
            lines.append(json.dumps(line))
    journal.write_text("\n".join(lines) + "\n", encoding="utf-8")


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(binary: Path, folder: Path, command: str, field: str) -> str:
    """The median wall and processor time of a command whose reply must have `field`."""
    wall, processor = [], []
    for _ in range(RUNS):
        began, used = time.perf_counter(), processor_time()
        assert call(binary, folder, command)[field]
        wall.append(time.perf_counter() - began)
        processor.append(processor_time() - used)
    return f"{statistics.median(wall) * 1000:,.0f} ms ({statistics.median(processor) * 1000:,.0f})"


def report(binary: Path, project: Path, journal: Path) -> None:
    medians = [timed(binary, project, command, "pending") for command in ("status", "resume")]
    data = journal.read_bytes()
    print(f"| {len(data.splitlines()):,} | {len(data) / 1e6:.2f} MB | {' | '.join(medians)} |", flush=True)


def main(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        now = walk_demo(binary, Path(folder))
        project, journal = Path(folder, "refactor-demo"), Path(now["session_dir"], "journal.jsonl")
        print("| Entries | Journal | `status` | `resume` |\n|---|---|---|---|")
        report(binary, project, journal)
        for _ in range(2):
            now = call(binary, project, "reject", now["pending"]["digest"])
        for size in SIZES:
            lengthen(journal, size)
            report(binary, project, journal)
        print("\nThe bundled scenarios:", timed(binary, Path(folder), "mock", "passed"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
