"""Times `harness hook` on tool calls, with and without an open session. It fails if a median is over the aim.

Usage: python3 benches/hook.py target/release/refactor
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AIM_MS = 5
RUNS = 200
WAITING = 4
IGNORED = "__pycache__/ *.py[cod] *.so build/ dist/ *.egg-info/ .tox/ .coverage .coverage.* *.log .env .venv"
COMMIT = "cd src && git add -A && git commit -m \"$(cat <<'END'\nName the rate\nEND\n)\""
# The name, the tool, its input, and the ruling on main, on a branch and in a session.
CALLS = (
    ("a read", "Bash", {"command": "git log --oneline 2>/dev/null | head -3"}, ("allow", "allow", "allow")),
    ("a commit", "Bash", {"command": COMMIT}, ("deny", "allow", "deny")),
    ("an edit", "Edit", {"file_path": "src/shop.py"}, ("deny", "allow", "deny")),
    ("sed -i", "Bash", {"command": "sed -i 's/1/2/' src/a.py src/b.py src/c.py"}, ("deny", "allow", "deny")),
    ("an approval", "Bash", {"command": "refactor approve 1a2b --json"}, ("allow", "allow", "ask")),
)


def milliseconds(binary: Path, event: bytes, expected: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([binary, "harness", "hook"], input=event, stdout=subprocess.PIPE, check=True)
    taken = time.perf_counter() - start
    ruling = json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("permissionDecision", "allow")
    if ruling != expected:
        sys.exit(f"{event.decode()}: {ruling}, and not {expected}")
    return taken * 1000


def main(binary: Path, folder: Path) -> int:
    (folder / "src").mkdir()
    (folder / "src/shop.py").write_text("def f(price):\n    return price * 17\n")
    (folder / "refactor.toml").write_text('run = "sandbox"\ntest_framework = "unittest"\n')
    (folder / ".gitignore").write_text(IGNORED.replace(" ", "\n"))
    states: tuple[tuple[str, list[str], int], ...] = (
        ("on main", ["git", "init", "-qb", "main"], 0),
        ("on a branch", ["git", "switch", "-qc", "task"], 0),
        ("in a session", [str(binary), "start", "src/shop.py", "--json"], WAITING),
    )
    slowest = 0.0
    print("| State | Call | Median | 95th percentile |\n|---|---|---|---|")
    for index, (state, step, code) in enumerate(states):
        done = subprocess.run(step, cwd=folder, stdout=subprocess.PIPE)
        if done.returncode != code:
            sys.exit(f"{' '.join(step)}: {done.stdout.decode()}")
        for name, tool, given, rulings in CALLS:
            event = {"hook_event_name": "PreToolUse", "cwd": str(folder), "tool_name": tool, "tool_input": given}
            times = sorted(milliseconds(binary, json.dumps(event).encode(), rulings[index]) for _ in range(RUNS))
            slowest = max(slowest, statistics.median(times))
            print(f"| {state} | {name} | {statistics.median(times):.1f} ms | {times[RUNS * 95 // 100]:.1f} ms |")
    print(f"\nThe slowest median is {slowest:.1f} ms, and the aim {AIM_MS} ms.")
    return int(slowest > AIM_MS)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]).resolve(), Path(scratch)))
