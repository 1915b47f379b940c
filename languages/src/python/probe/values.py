"""Turns the data of a case into live values, and plain live values into data."""

from __future__ import annotations

import enum
import importlib
import io
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any, Callable

from .support import Stub, failure, ready, returns

SPECIAL: dict[str, Callable[[Any], Any]] = {
    "bytes": str.encode,
    "float": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "date_time": datetime.fromisoformat,
    "duration": lambda seconds: timedelta(seconds=seconds),
    "stream": io.StringIO,
    "path": Path,
    "awaitable": ready,
}
_BINARY = "add + sub - mul * truediv / floordiv // mod % pow ** and & or | xor ^ lshift << rshift >>".split()
_RELATIONS = "eq == ne != lt < le <= gt > ge >=".split()
# How each special method is called by those who use it. {0} is the receiver.
OPERATORS = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in zip(_BINARY[::2], _BINARY[1::2])},
    **{f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in zip(_BINARY[::2], _BINARY[1::2])},
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in zip(_RELATIONS[::2], _RELATIONS[1::2])},
    **{f"__{name}__": f"{name}({{0}})" for name in "str repr len bool int float abs iter reversed".split()},
    "__hash__": "hash({0}) == hash({0})",
    "__neg__": "-{0}",
    "__pos__": "+{0}",
    "__invert__": "~{0}",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
}
_MOST_ITEMS = 40


class Unrepresentable(Exception):
    pass


def resolve(name: str) -> Any:
    """What `module:Dotted.name` stands for."""
    module, _, path = name.partition(":")
    return reduce(getattr, path.split("."), sys.modules.get(module) or importlib.import_module(module))


def member_of(call: dict[str, Any]) -> str:
    entry: str = call["entry"]
    return entry.rstrip("=").rpartition(":")[2].rpartition(".")[2]


@lru_cache(maxsize=None)
def _operator(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda a, b=None: {OPERATORS[name].format('a', 'b')}")
    return function


class Builder:
    """Builds the values of one case. It remembers each object, for a later value that is the same one."""

    def __init__(self) -> None:
        self._objects: list[Any] = []

    def build(self, data: Any) -> Any:
        if type(data) is not dict:
            return data
        ((kind, content),) = data.items()
        if kind in ("list", "tuple", "set"):
            return {"list": list, "tuple": tuple, "set": set}[kind](map(self.build, content))
        if kind == "map":
            return {self.build(key): self.build(value) for key, value in content}
        if kind == "special":
            return SPECIAL[content[0]](self.build(content[1]))
        if kind == "returns":
            return returns(*map(self.build, content))
        if kind == "same":
            return self._objects[content % len(self._objects)]
        if kind in ("named", "raise"):
            return resolve(content) if kind == "named" else failure(resolve(content))
        return self.remember(self._stub(content) if kind == "stub" else self._new(content))

    def remember(self, made: Any) -> Any:
        self._objects.append(made)
        return made

    def arguments(self, call: dict[str, Any]) -> list[Any]:
        return [self.build(argument["value"]) for argument in call["args"]]

    def _stub(self, content: dict[str, Any]) -> Stub:
        rows = [self.build(row) for row in content["rows"]]
        return Stub(content["name"], *rows, **{name: self.build(value) for name, value in content["members"]})

    def _new(self, content: dict[str, Any]) -> Any:
        made = perform(content["make"], None, self.arguments(content["make"]))
        for call in content["then"]:
            perform(call, made, self.arguments(call))
        return made


def perform(call: dict[str, Any], receiver: Any, values: list[Any]) -> Any:
    args: list[Any] = []
    keywords: dict[str, Any] = {}
    for argument, value in zip(call["args"], values):
        how = argument["pass"]
        if how in ("position", "spread"):
            args += [value] if how == "position" else value
        else:
            keywords.update({argument["name"]: value} if how == "keyword" else value)
    style, member = call["style"], member_of(call)
    if style in ("function", "constructor"):
        return resolve(call["entry"])(*args, **keywords)
    if style == "get":
        return getattr(receiver, member)
    if style == "set":
        return setattr(receiver, member, *args)
    if member in OPERATORS:
        return _operator(member)(receiver, *args)
    return getattr(receiver, member)(*args, **keywords)


def to_data(value: Any, otherwise: Callable[[Any], Any] | None = None, depth: int = 0) -> Any:
    kind = type(value)
    if value is None or kind is bool or (kind is int and abs(value) < 2**62):
        return value
    if kind is float:
        return value if abs(value) < float("inf") else {"special": ["float", repr(value)]}
    if kind is str and len(value) < 2000 and not any("\ud800" <= letter <= "\udfff" for letter in value):
        return value
    if kind is bytes and value.isascii():
        return {"special": ["bytes", value.decode()]}
    if kind in (Decimal, date) or (kind is datetime and value.tzinfo is None):
        return {"special": [{Decimal: "decimal", date: "date", datetime: "date_time"}[kind], str(value)]}
    if kind is timedelta:
        return {"special": ["duration", int(value.total_seconds())]}
    if isinstance(value, enum.Enum) and value.name:
        return {"named": f"{kind.__module__}:{kind.__qualname__}.{value.name}"}
    if isinstance(value, type) and "<" not in value.__qualname__:
        return {"named": f"{value.__module__}:{value.__qualname__}"}
    if depth < 5 and kind in (list, tuple, set, dict) and len(value) <= _MOST_ITEMS:
        if kind is dict:
            return {
                "map": [
                    [to_data(key, otherwise, depth + 1), to_data(item, otherwise, depth + 1)]
                    for key, item in value.items()
                ]
            }
        return {
            kind.__name__: [
                to_data(item, otherwise, depth + 1) for item in (sorted(value, key=repr) if kind is set else value)
            ]
        }
    if otherwise is None:
        raise Unrepresentable
    return otherwise(value)


def representable(values: Any) -> list[Any]:
    """The data of those values that have any."""
    found = []
    for value in values:
        try:
            found.append(to_data(value))
        except Unrepresentable:
            continue
    return found
