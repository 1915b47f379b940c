"""The published packages that the benchmarks work on, and the tools that judge the results."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator

WORK = Path(__file__).resolve().parents[1] / "target" / "benches"
PYTHON = WORK / "venv" / "bin" / "python"
TOOLS = "coverage==7.18.0 mutmut==3.10.0 pynguin==0.48.0 pytest==8.4.2 six==1.17.0 wcwidth==0.9.6".split()


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    module: str
    suite: str
    suite_command: str
    import_root: str = "."

    @property
    def release(self) -> str:
        return f"{self.name}-{self.version}"

    @property
    def import_name(self) -> str:
        parts = Path(self.module).relative_to(self.import_root).with_suffix("").parts
        return ".".join(part for part in parts if part != "__init__")

    def download(self) -> Path:
        if not (WORK / self.release).exists():
            wanted = f"{self.name}=={self.version}"
            pip("download", "--no-deps", "--no-binary", self.name, "--dest", str(WORK), wanted)
            shutil.unpack_archive(WORK / f"{self.release}.tar.gz", WORK)
        return WORK / self.release

    @contextlib.contextmanager
    def copy(self, with_suite: bool = False) -> Iterator[Path]:
        with scratch_copy(self.download()) as project:
            suite = project / self.suite
            if not with_suite:
                shutil.rmtree(suite) if suite.is_dir() else suite.unlink()
            yield project


PACKAGES = (
    Package("jsmin", "3.0.1", "jsmin/__init__.py", "jsmin/test.py", "-m unittest -f jsmin.test"),
    Package("texttable", "1.6.7", "texttable.py", "tests.py", "-m pytest -xq --tb=no tests.py"),
    # The module is the Polish one, so only the Polish tests run.
    Package("num2words", "0.5.13", "num2words/lang_PL.py", "tests", "-m unittest -f tests.test_pl"),
    Package(
        "isodate",
        "0.6.1",
        "src/isodate/duration.py",
        "src/isodate/tests",
        "-m unittest -f isodate.tests.test_suite",
        import_root="src",
    ),
)


def arguments(usage: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    names = [package.name for package in PACKAGES]
    parser.add_argument("binary", nargs="?", type=os.path.abspath, help="without it, only the cache is filled")
    parser.add_argument("--packages", nargs="+", choices=names, default=names)
    return parser


def prepare(names: list[str]) -> list[Package]:
    """Installs the tools and fetches the named packages."""
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", str(PYTHON.parents[1])], check=True)
    pip("install", *TOOLS)
    chosen = [package for package in PACKAGES if package.name in names]
    for package in chosen:
        package.download()
    return chosen


def pip(*words: str) -> None:
    subprocess.run([str(PYTHON), "-m", "pip", "--quiet", "--disable-pip-version-check", *words], check=True)


@contextlib.contextmanager
def scratch_copy(folder: Path) -> Iterator[Path]:
    """A copy outside this repository, which `refactor` would otherwise take for the project."""
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns("__pycache__", ".git")
        yield Path(shutil.copytree(folder, Path(scratch, "project"), ignore=unwanted))


def run(command: list[str], folder: Path, seconds: float, **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a command. When time is up it is killed with its children, and its status is negative."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **variables}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as reason:
            os.killpg(process.pid, signal.SIGKILL)
            if isinstance(reason, KeyboardInterrupt):
                raise
            output, errors = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def cached(name: str, compute: Callable[[], Any]) -> Any:
    path = WORK / f"{name}.json"
    if not path.exists():
        path.write_text(json.dumps(compute(), indent=1), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))


def print_table(heads: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
