"""Turns what a case does into facts: a label, and a value as text."""

from __future__ import annotations

import inspect
import logging
import os
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from typing import Any, NamedTuple

from .exact import Exact, masked
from .loader import Project
from .support import CALLS, MOST_ITEMS, Keywords, Stub, attributes, properties, settle, state, steady

_LONGEST_STATE = 400
_MOST_ENTRIES = 30
_SAME_AS = {"os.unlink": "os.remove"}
_IMMUTABLE = (type(None), bool, int, float, str, bytes, Stub)


class Observer:
    """Observes nothing, for a search that needs only coverage. The executor calls these methods in this order."""

    def __init__(self) -> None:
        self.steps = 0

    def begin(self) -> None:
        pass

    def before(self, call: dict[str, Any], values: list[Any]) -> None:
        self.steps += 1

    def wrote(self, stream: str, text: str) -> None:
        pass

    def logged(self, record: logging.LogRecord) -> None:
        pass

    def settled(self, result: Any) -> Any:
        return result if type(result) in _IMMUTABLE else settle(result)

    def returned(self, result: Any, is_receiver: bool) -> None:
        pass

    def raised(self, error: BaseException, on_purpose: bool) -> None:
        pass

    def end(self) -> None:
        pass

    def facts(self) -> list[tuple[str, str, bool]]:
        """Each with whether it is notable, as opposed to a value that stayed as it was."""
        return []


class Finding(NamedTuple):
    plain: Any
    notable: bool
    # The functions that turn the live value into `plain`, innermost first.
    through: tuple[str, ...] = ()


class Raised(NamedTuple):
    kind: str
    message: str | None


def _public_globals(project: Project) -> dict[str, Any]:
    """The subject's public globals that its functions can change."""
    namespace = vars(sys.modules[project.name])
    names = (name for name in project.sources[project.name].changed_by_functions if name in namespace)
    return {
        name: namespace[name]
        for name in names
        if not inspect.ismodule(namespace[name]) and not callable(namespace[name])
    }


class Tested(Observer):
    """Sees exactly what a written test can assert."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.findings: dict[str, Finding] = {}
        self._project = project
        self.output: list[str] = []
        self._watched: list[tuple[str, Any, str]] = []
        self._receiver: Any = None
        self._at_start: dict[str, str] = {}
        self._through: tuple[str, ...] = ()

    def begin(self) -> None:
        CALLS.clear()
        self.output.clear()
        self._at_start = {
            f"global.{name}": repr(state(value)) for name, value in _public_globals(self._project).items()
        }

    def before(self, call: dict[str, Any], values: list[Any]) -> None:
        for argument, value in zip(call["args"], values):
            if type(value) not in _IMMUTABLE and "spread" not in argument["pass"]:
                self._watched.append((f"argument.{self.steps}.{argument['name']}", value, repr(state(value))))
        self._through = ()
        super().before(call, values)

    def wrote(self, stream: str, text: str) -> None:
        if stream == "stdout":
            self.output.append(text)

    def settled(self, result: Any) -> Any:
        self._through = ("settle",)
        items = super().settled(result)
        ends = inspect.isgenerator(result) and len(items) < MOST_ITEMS
        self._through = () if items is result else ("list",) if ends else self._through
        return items

    def returned(self, result: Any, is_receiver: bool) -> None:
        if is_receiver:
            self._receiver = result
            self._at_start.update({f"self.{name}": repr(state(value)) for name, value in _visible(result).items()})
        else:
            self._find(f"result.{self.steps - 1}", result, result is not None, self._through)

    def raised(self, error: BaseException, on_purpose: bool) -> None:
        kind = next(base for base in type(error).__mro__ if base.__name__[0] != "_" and "<" not in base.__qualname__)
        message = str(error) if on_purpose and str(error) == steady(str(error)) else None
        raised = Raised(f"{kind.__module__}:{kind.__qualname__}", message)
        self.findings[f"result.{self.steps - 1}"] = Finding(raised, True, self._through)

    def end(self) -> None:
        calls, output = state(CALLS), "".join(self.output)
        fields = _visible(self._receiver)
        for label, value, before in self._watched:
            if not any(value is field for field in fields.values()):
                self._find_state(label, value, before)
        for name, value in fields.items():
            self._find_state(f"self.{name}", value, self._at_start.get(f"self.{name}") if self.steps > 1 else None)
        for name, value in _public_globals(self._project).items():
            self._find_state(f"global.{name}", value, self._at_start.get(f"global.{name}"))
        self._find("output", output, bool(output))
        self.findings["calls"] = Finding(calls, bool(calls))

    def _find_state(self, label: str, value: Any, before: str | None) -> None:
        after = repr(state(value))
        if len(after) <= _LONGEST_STATE or (label.startswith("argument") and after != before):
            self._find(label, value, after != before)

    def _find(self, label: str, value: Any, notable: bool, through: tuple[str, ...] = ()) -> None:
        plain = state(value)
        self.findings[label] = Finding(plain, notable, through if _is_plain(value, plain) else (*through, "state"))

    def facts(self) -> list[tuple[str, str, bool]]:
        return [(label, repr(finding.plain), finding.notable) for label, finding in self.findings.items()]


def _visible(receiver: Any) -> dict[str, Any]:
    """What a test may assert of its receiver. A long table would bury the rest."""
    fields = {} if receiver is None else attributes(receiver) or properties(receiver)
    return {
        name: value for name, value in fields.items() if type(value) not in (list, dict) or len(value) <= _MOST_ENTRIES
    }


def _is_plain(value: Any, plain: Any) -> bool:
    if type(value) is not type(plain):
        return False
    if isinstance(value, dict):
        return len(value) == len(plain) and all(map(_is_plain, value.items(), plain.items()))
    return all(map(_is_plain, value, plain)) if isinstance(value, (list, tuple)) else bool(value == plain)


class Strict(Observer):
    """Sees all that a caller could: also identity, laziness, logging, and the order of output among outside calls."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._exact = Exact(project)
        self._facts: list[tuple[str, str, bool]] = []
        self._watched: list[tuple[str, Any]] = []
        self._manner = ""
        self._receiver: Any = None
        self._environment: dict[str, str] | None = None

    def begin(self) -> None:
        if "environ" in self._project.sources[self._project.name].text:
            self._environment = dict(os.environ)
        if not self._project.imports_each_time:
            CALLS.clear()

    def before(self, call: dict[str, Any], values: list[Any]) -> None:
        super().before(call, values)
        for position, value in enumerate(values, 1):
            if type(value) not in _IMMUTABLE:
                self._watched.append((f"argument {position} of call {self.steps}", value))
                self._exact.text(value, self._watched[-1][0])

    def wrote(self, stream: str, text: str) -> None:
        earlier = CALLS.pop()[1] if CALLS and CALLS[-1][0] == stream else ""
        CALLS.append((stream, earlier + text))

    def logged(self, record: logging.LogRecord) -> None:
        try:
            message = record.getMessage()
        except (TypeError, ValueError):
            message = f"{record.msg} (which cannot be formatted)"
        CALLS.append((f"log.{record.levelname.lower()}", message, *(["with its traceback"] if record.exc_info else [])))

    def settled(self, result: Any) -> Any:
        if isinstance(result, (Iterator, AsyncIterator, Coroutine)) and type(result) is not Stub:
            # What happens before this mark is eager, and what happens after it is lazy.
            CALLS.append(("resumed",))
        items = super().settled(result)
        self._manner = (
            "" if items is result else "a coroutine giving " if inspect.iscoroutine(result) else "an iterator over "
        )
        return items

    def returned(self, result: Any, is_receiver: bool) -> None:
        if is_receiver:
            self._receiver = result
            self._exact.introduce(result, "the object")
        self._step(
            "returns " + ("" if is_receiver else self._manner + self._exact.text(result, f"result {self.steps}"))
        )

    def raised(self, error: BaseException, on_purpose: bool) -> None:
        kind = next(base.__name__ for base in type(error).__mro__ if not base.__name__.startswith("_"))
        if on_purpose and error.__cause__:
            self._exact.hidden.append(f"caused by {type(error.__cause__).__name__}")
        self._step("raises " + (self._exact.text(error, "the error") if on_purpose else kind))

    def _step(self, outcome: str) -> None:
        calls = [(_SAME_AS.get(name, name), parts) for name, *parts in CALLS]
        effects = [f"{name}({', '.join(map(_shown, parts))})" for name, parts in calls]
        # Whether a name and a position are the same parameter, only the library knows.
        gist = [(name, sorted(repr(value) for part in parts for value in _values(part))) for name, parts in calls]
        CALLS.clear()
        self._facts.append((f"call {self.steps}", outcome, True))
        self._facts.append((f"effects of call {self.steps}", "; ".join(effects) or "none", True))
        if calls:
            self._facts.append((f"gist of effects of call {self.steps}", masked(repr(gist)), False))

    def end(self) -> None:
        states = [*self._watched, ("the object", self._receiver), *_public_globals(self._project).items()]
        self._facts += [(f"{place} afterwards", self._exact.text(value, place), True) for place, value in states]
        if self._environment is not None:
            changed = {name: os.environ.get(name) for name, _ in self._environment.items() ^ os.environ.items()}
            self._facts.append(("the environment afterwards", masked(repr(sorted(changed.items()))), True))
            for name in changed:
                os.environ.pop(name, None)
            os.environ.update({name: value for name, value in self._environment.items() if name in changed})
        self._exact.hide(_shared_elsewhere(self._project), "a module")
        self._facts.append(("hidden", " ".join(self._exact.hidden), False))

    def facts(self) -> list[tuple[str, str, bool]]:
        return self._facts


def _shared_elsewhere(project: Project) -> list[Any]:
    """The variables of the project's other modules that the subject changes."""
    places = (place.partition(".") for place in project.sources[project.name].changed_elsewhere)
    namespace = vars(sys.modules[project.name])
    modules = [(namespace.get(module), name) for module, _, name in places]
    return [vars(module).get(name) for module, name in modules if getattr(module, "__name__", "") in project.sources]


def _values(part: Any) -> Any:
    return part.values() if type(part) is Keywords else [part]


def _shown(part: Any) -> str:
    if type(part) is Keywords:
        return ", ".join(f"{name}={_shown(value)}" for name, value in sorted(part.items()))
    return repr(masked(part) if isinstance(part, str) else part)
