"""Notes the calls that a real run makes into some files, as cases. It is started before the run's own code."""

from __future__ import annotations

import inspect
import json
import os
import sys
import threading
from collections import Counter
from types import FrameType
from typing import Any

from .source import locate
from .values import Unrepresentable, to_data

_MOST_CASES_AN_ENTRY = 40
_MOST_STEPS = 30


class Recorder:
    def __init__(self, root: str, paths: list[str], log: str) -> None:
        self._root = root
        self._paths = paths
        self._log = log
        self._files: dict[str, str | None] = {}
        # Each object of the project that was seen being built, with the calls on it since. Holding it keeps its id.
        self._histories: dict[int, tuple[Any, list[Any]]] = {}
        self._written: set[str] = set()
        self._counts: Counter[str] = Counter()

    def __call__(self, frame: FrameType, event: str, _: Any) -> None:
        path = self._path_of(frame) if event == "call" else None
        if path is not None and not frame.f_code.co_name.startswith("<"):
            try:
                self._note(frame, path)
            except (Unrepresentable, KeyError, RecursionError):
                return

    def _path_of(self, frame: FrameType) -> str | None:
        file = frame.f_code.co_filename
        if file not in self._files:
            path = os.path.relpath(os.path.realpath(file), self._root).replace(os.sep, "/")
            is_own = os.path.isfile(file) and not path.startswith("..") and "site-packages" not in path
            self._files[file] = path if is_own else None
        return self._files[file]

    def _module(self, frame: FrameType, path: str, name: str) -> str:
        """A file that was started as a program is known to tests by the name that imports it."""
        return locate(self._root, path)[0] if name == frame.f_globals["__name__"] else name

    def _note(self, frame: FrameType, path: str) -> None:
        name, arguments = frame.f_code.co_name, inspect.getargvalues(frame)
        names = arguments.args
        receiver = arguments.locals["self"] if names[:1] == ["self"] else None
        caller = frame.f_back
        is_inner = receiver is not None and caller is not None and caller.f_locals.get("self") is receiver
        if is_inner or (name.startswith("_") and not name.endswith("__")):
            return
        names = names[1:] if names[:1] in (["self"], ["cls"]) else names
        args = [{"name": key, "pass": "position", "value": to_data(arguments.locals[key], self._made)} for key in names]
        if receiver is None:
            owners = [kind for kind in frame.f_globals.values() if inspect.isclass(kind) and name in vars(kind)]
            owner = f"{owners[0].__name__}." if owners and name not in frame.f_globals else ""
            entry = f"{locate(self._root, path)[0]}:{owner}{name}"
            steps = [{"entry": entry, "style": "function", "args": args}]
        else:
            kind = f"{self._module(frame, path, type(receiver).__module__)}:{type(receiver).__qualname__}"
            if name == "__init__":
                self._histories[id(receiver)] = (receiver, [{"entry": kind, "style": "constructor", "args": args}])
            steps = self._histories[id(receiver)][1]
            if name != "__init__" and len(steps) < _MOST_STEPS:
                steps.append({"entry": f"{kind}.{name}", "style": "method", "args": args})
        if path in self._paths:
            self._write(steps)

    def _made(self, value: Any) -> Any:
        if id(value) not in self._histories:
            raise Unrepresentable
        make, *then = self._histories[id(value)][1]
        return {"new": {"make": make, "then": [call for call in then if call["args"]]}}

    def _write(self, steps: list[Any]) -> None:
        line = json.dumps({"patches": [], "steps": steps})
        if line not in self._written and self._counts[steps[-1]["entry"]] < _MOST_CASES_AN_ENTRY:
            self._written.add(line)
            self._counts[steps[-1]["entry"]] += 1
            with open(self._log, "a", encoding="ascii") as log:
                print(line, file=log)


def start() -> None:
    recorder = Recorder(*json.loads(os.environ["REFACTOR_RECORD"]))
    sys.setprofile(recorder)
    threading.setprofile(recorder)
