"""Notes the calls that a real run makes into some files, as cases. It is started before the run's own code."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import sys
import threading
from collections import Counter
from types import CodeType, FrameType
from typing import Any

from .source import locate
from .values import OPERATORS, Unrepresentable, to_data

_MOST_CASES_AN_ENTRY = 1000
_MOST_STEPS = 30
_MOST_OBJECTS = 100_000
_LONGEST_OBJECT = 20_000
_NAMED_IN_MAIN = '{"named": "__main__:'
_SPREADING: dict[int, str] = {
    inspect.Parameter.VAR_POSITIONAL: "spread",
    inspect.Parameter.VAR_KEYWORD: "spread_keywords",
}


class History:
    """How an object was built, and what was done to it since."""

    def __init__(self, subject: Any, make: dict[str, Any]) -> None:
        # Holding the object keeps its id.
        self.subject = subject
        self.make = make
        self.then: list[dict[str, Any]] = []
        # The call on it that is under way. Those that it makes in turn are no steps.
        self.busy: FrameType | None = None
        self.attributes: dict[str, Any] = {}

    def add(self, call: dict[str, Any]) -> None:
        self.then = [*self.then[1 - _MOST_STEPS :], call]

    def assigned(self) -> dict[str, Any]:
        """The public attributes that were assigned since this was last asked."""
        before, self.attributes = self.attributes, dict(getattr(self.subject, "__dict__", {}))
        changed = (name for name, value in self.attributes.items() if before.get(name, self) is not value)
        return {name: self.attributes[name] for name in changed if not name.startswith("_")}


class Recorder:
    def __init__(self, root: str, paths: list[str], log: str) -> None:
        self._root = root
        self._paths = paths
        self._log = log
        self._files: dict[str, str | None] = {}
        self._modules: dict[str, str] = {}
        self._starts: dict[CodeType, int] = {}
        self._histories: dict[int, History] = {}
        self._busy: dict[FrameType, History] = {}
        self._written: set[str] = set()
        self._counts: Counter[str] = Counter()

    def __call__(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame in self._busy:
            history = self._busy.pop(frame)
            history.busy = None
            with contextlib.suppress(Exception):
                history.assigned()
        elif event == "call" and self._is_start(frame):
            # A call that cannot be noted must not disturb the run.
            with contextlib.suppress(Exception):
                self._note(frame)

    def _is_start(self, frame: FrameType) -> bool:
        """A generator is also called each time that it goes on. A dataclass's constructor has no file."""
        code = frame.f_code
        is_own = self._path_of(code.co_filename) or (code.co_name == "__init__" and code.co_filename[:1] == "<")
        return bool(is_own) and self._starts.setdefault(code, frame.f_lasti) == frame.f_lasti

    def _path_of(self, file: str) -> str | None:
        if file not in self._files:
            path = os.path.relpath(os.path.realpath(file), self._root).replace(os.sep, "/")
            is_own = os.path.isfile(file) and not path.startswith("../") and "site-packages" not in path
            self._files[file] = path if is_own else None
        return self._files[file]

    def _module(self, name: str) -> str:
        """The name by which a test imports a module. It imports neither another test nor the program that was run."""
        if name not in self._modules:
            path = self._path_of(getattr(sys.modules[name], "__file__", None) or "")
            is_driver = name == "__main__" or name.rpartition(".")[2].startswith(("test_", "conftest"))
            if path is None or (is_driver and path not in self._paths):
                raise Unrepresentable
            self._modules[name] = locate(self._root, path)[0]
        return self._modules[name]

    def _class(self, kind: type) -> str:
        if "<" in kind.__qualname__:
            raise Unrepresentable
        return f"{self._module(kind.__module__)}:{kind.__qualname__}"

    def _note(self, frame: FrameType) -> None:
        name, is_target = frame.f_code.co_name, self._path_of(frame.f_code.co_filename) in self._paths
        if name.startswith("<") or (name.startswith("_") and name not in ("__init__", "__call__", *OPERATORS)):
            return
        if frame.f_code.co_varnames[:1] == ("self",):
            steps = self._on_object(frame, frame.f_locals["self"], name)
        else:
            steps = self._on_nothing(frame, name) if is_target else []
        if is_target and steps:
            self._write(steps)

    def _on_nothing(self, frame: FrameType, name: str) -> list[Any]:
        """A function, or a static or class method."""
        owners = [(f"{key}.", kind) for key, kind in frame.f_globals.items() if isinstance(kind, type)]
        found: list[tuple[str, Any]] = [
            ("", frame.f_globals.get(name)),
            *((key, getattr(kind, name, None)) for key, kind in owners),
        ]
        found = [(key, function) for key, function in found if callable(function)]
        exact = [pair for pair in found if getattr(inspect.unwrap(pair[1]), "__code__", None) is frame.f_code]
        owner, function = (exact or found)[0]
        entry = f"{self._module(frame.f_globals['__name__'])}:{owner}{name}"
        if self._counts[entry] >= _MOST_CASES_AN_ENTRY:
            return []
        return [{"entry": entry, "style": "function", "args": self._arguments(function, frame.f_locals)}]

    def _on_object(self, frame: FrameType, receiver: Any, name: str) -> list[Any]:
        kind, history = self._class(type(receiver)), self._histories.get(id(receiver))
        if history is None and name == "__init__" and len(self._histories) < _MOST_OBJECTS:
            make = {"entry": kind, "style": "constructor", "args": self._arguments(type(receiver), frame.f_locals)}
            history = self._histories[id(receiver)] = History(receiver, make)
        if history is None or history.busy:
            return []
        self._catch_up(history)
        history.busy, self._busy[frame] = frame, history
        if name != "__init__":
            member = inspect.getattr_static(type(receiver), name)
            if isinstance(member, property) and frame.f_code.co_argcount == 2:
                key = frame.f_code.co_varnames[1]
                history.add(self._assignment(f"{kind}.{name}", key, frame.f_locals[key]))
            elif not callable(member):
                return [history.make, *history.then, {"entry": f"{kind}.{name}", "style": "get", "args": []}]
            else:
                args = self._arguments(member.__get__(receiver), frame.f_locals)
                history.add({"entry": f"{kind}.{name}", "style": "method", "args": args})
        return [history.make, *history.then]

    def _catch_up(self, history: History) -> None:
        for name, value in history.assigned().items():
            with contextlib.suppress(Unrepresentable):
                history.add(self._assignment(f"{history.make['entry']}.{name}", name, value))

    def _assignment(self, member: str, name: str, value: Any) -> dict[str, Any]:
        argument = {"name": name, "pass": "position", "value": to_data(value, self._made)}
        return {"entry": f"{member}=", "style": "set", "args": [argument]}

    def _arguments(self, function: Any, values: dict[str, Any]) -> list[Any]:
        """An argument that has its default is left out, so optional ones go by name where they can."""
        parameters = inspect.signature(function).parameters.values()
        spreads = any(one.kind == one.VAR_POSITIONAL and values.get(one.name) for one in parameters)
        args = []
        for one in parameters:
            value = values[one.name]
            is_optional = one.default is not one.empty and one.kind != one.POSITIONAL_ONLY and not spreads
            passing = _SPREADING.get(one.kind, "keyword" if is_optional or one.kind == one.KEYWORD_ONLY else "position")
            if not (passing == "keyword" and value is one.default):
                value = list(value) if passing == "spread" else value
                args.append({"name": one.name, "pass": passing, "value": to_data(value, self._made)})
        return args

    def _made(self, value: Any) -> Any:
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            args = self._arguments(type(value), dict(zip(value._fields, value)))
            return {
                "new": {"make": {"entry": self._class(type(value)), "style": "constructor", "args": args}, "then": []}
            }
        history = self._histories.get(id(value))
        if history is None or history.busy:
            raise Unrepresentable
        self._catch_up(history)
        made = {"new": {"make": history.make, "then": history.then}}
        # Objects that hold each other's histories would grow without bound.
        if len(json.dumps(made)) > _LONGEST_OBJECT:
            raise Unrepresentable
        return made

    def _write(self, steps: list[Any]) -> None:
        entry = steps[-1]["entry"]
        if self._counts[entry] >= _MOST_CASES_AN_ENTRY:
            return
        line = json.dumps({"patches": [], "steps": steps})
        if _NAMED_IN_MAIN in line:
            line = line.replace(_NAMED_IN_MAIN, _NAMED_IN_MAIN.replace("__main__", self._module("__main__")))
        if line not in self._written:
            self._written.add(line)
            self._counts[entry] += 1
            # The run may have replaced `open`, and its processes share the file.
            log = os.open(self._log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            os.write(log, f"{line}\n".encode())
            os.close(log)


def start() -> None:
    recorder = Recorder(*json.loads(os.environ["REFACTOR_RECORD"]))
    sys.setprofile(recorder)
    threading.setprofile(recorder)
