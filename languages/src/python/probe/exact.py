"""The strict view of values, for comparing two versions of the code: types, order and identity all count."""

from __future__ import annotations

import ast
import enum
import functools
import inspect
import io
import re
import sys
import types
from collections import deque
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Iterable

from .loader import Project
from .source import FUNCTIONS, Source, is_docstring
from .support import Stub, attributes, properties, steady

_TRACEBACK = re.compile(r'( *File "[^"\n]*", line \d+[^\n]*\n(?: {4}[^\n]*\n)*)+')
_SHOWN_AS_THEY_ARE = {type(None), bool, int, float, bytes, Stub, date, datetime, timedelta, Decimal}
_MOST_PARTS = 50_000


class TooLarge(BaseException):
    pass


def masked(text: str) -> str:
    return _TRACEBACK.sub("<traceback>\n", steady(text)) if "File " in text else steady(text)


class Exact:
    """Describes the values of one case. A mutable value that was seen before says where."""

    def __init__(self, project: Project) -> None:
        # What results and arguments hold that no caller can see yet: private fields, and the variables of closures.
        self.hidden: list[str] = []
        self._modules = project.sources
        self._seen: dict[int, tuple[str, Any]] = {}
        self._open: set[int] = set()
        self._parts = 0

    def introduce(self, value: Any, place: str) -> None:
        self._seen.setdefault(id(value), (place, value))

    def text(self, value: Any, place: str) -> str:
        kind = type(value)
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise TooLarge
        if kind is str:
            return repr(masked(value))
        if kind in _SHOWN_AS_THEY_ARE:
            return repr(value)
        if isinstance(value, enum.Enum):
            return f"{kind.__name__}.{value.name}"
        if isinstance(value, (type, types.ModuleType)):
            return f"<{_public_name(value)}>"
        if id(value) in self._open:
            return "<cycle>"
        self._open.add(id(value))
        first = self._seen.setdefault(id(value), (place, value))[0] if self._is_mutable(value) else place
        content = self._content(value, place)
        self._open.discard(id(value))
        return content if first == place else f"{content} <the same object as {first}>"

    def _is_mutable(self, value: Any) -> bool:
        own = type(value).__module__ in self._modules and not isinstance(value, tuple)
        return own or isinstance(value, (list, dict, set, deque, bytearray))

    def _content(self, value: Any, place: str) -> str:
        kind: Any = type(value)
        name = "" if kind in (list, tuple, set, dict) else _public_name(kind)
        if kind.__module__ in self._modules and kind.__mro__[-2].__module__ in self._modules:
            return self._object(value, name, place)
        if isinstance(value, Mapping):
            pairs = ((self.text(key, place), item) for key, item in value.items())
            return name + "{" + ", ".join(f"{key}: {self.text(item, f'{place}[{key}]')}" for key, item in pairs) + "}"
        if isinstance(value, (set, frozenset)):
            return name + (
                "{" + ", ".join(sorted(self.text(item, place) for item in value)) + "}" if value else "set()"
            )
        if isinstance(value, (list, tuple, deque)):
            items = ", ".join(self.text(item, f"{place}[{index}]") for index, item in enumerate(value))
            return name + (f"({items}{',' * (len(value) == 1)})" if isinstance(value, tuple) else f"[{items}]")
        if isinstance(value, (io.StringIO, io.BytesIO)):
            return "<closed stream>" if value.closed else f"<stream {value.getvalue()!r} at {value.tell()}>"
        if callable(value) and inspect.isroutine(value):
            if inspect.isfunction(value) and place.startswith("result"):
                self.hidden.append(self._body_of(value))
            self.hide(inspect.getclosurevars(value).nonlocals.values() if inspect.isfunction(value) else (), place)
            return "<function>"
        if isinstance(value, re.Pattern):
            return f"re.compile({value.pattern!r}, {value.flags})"
        return self._object(value, name, place)

    def _object(self, value: Any, name: str, place: str) -> str:
        kind: Any = type(value)
        fields = attributes(value)
        if place.startswith(("result", "argument")):
            self.hide([item for key, item in getattr(value, "__dict__", {}).items() if key not in fields], place)
            fields.update(properties(value) if kind.__module__ in self._modules else {})
        elif kind.__module__ in self._modules and _settable(kind):
            fields.update({key: item for key, item in properties(value).items() if key in _settable(kind)})
        parts = [f"{key}={self.text(fields[key], f'{place}.{key}')}" for key in sorted(fields)]
        if kind.__module__ not in self._modules or isinstance(value, (BaseException, str, int, float)):
            parts.insert(0, masked(repr(value) if not isinstance(value, BaseException) else repr(str(value))))
        return f"{name}({', '.join(parts)})"

    def _body_of(self, function: Any) -> str:
        """Nothing calls a function that is returned, so it goes by its code."""
        source = self._modules.get(function.__module__)
        return _bodies(source).get(function.__code__.co_firstlineno, "") if source else ""

    def hide(self, values: Iterable[Any], place: str) -> None:
        seen, self._seen = self._seen, {}
        self.hidden += sorted(self.text(value, f"{place} inside") for value in values)
        self._seen = seen


@functools.lru_cache(maxsize=16)
def _bodies(source: Source) -> dict[int, str]:
    """By the first line of each function."""
    found: dict[int, str] = {}
    functions: list[Any] = [node for node in ast.walk(source.tree) if isinstance(node, (*FUNCTIONS, ast.Lambda))]
    for node in functions:
        line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        body = node.body if isinstance(node.body, list) else [node.body]
        found[line] = found.get(line, "") + "".join(ast.dump(part) for part in body if not is_docstring(part))
    return found


@functools.lru_cache(maxsize=256)
def _settable(kind: Any) -> set[str]:
    """A property with a setter is a field by another means."""
    return {name for name in dir(kind) if getattr(inspect.getattr_static(kind, name, None), "fset", None)}


@functools.lru_cache(maxsize=256)
def _public_name(kind: Any) -> str:
    """A private class may be renamed freely, so it goes by its nearest public base."""
    if inspect.ismodule(kind) or kind.__module__ not in sys.modules:
        return str(kind.__name__)
    return next(str(base.__name__) for base in kind.__mro__ if not base.__name__.startswith("_"))
