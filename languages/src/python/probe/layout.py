"""Python source for plain data and for calls, broken over lines where it is too long for one."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple, Sequence, Union

WIDTH = 100
INDENT = "    "
BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}")}


class Group(NamedTuple):
    """Items between brackets. Without a separator, they are the lines of one text."""

    opening: str
    items: Sequence[Any]
    closing: str
    separator: str = ","


# Text, a group, or a list of those to be written one after the other.
Code = Union[str, Group, list]  # type: ignore[type-arg]


def flat(code: Code) -> str:
    if isinstance(code, str):
        return code
    if isinstance(code, list):
        return "".join(map(flat, code))
    if not code.separator:
        return '"' + "".join(part[1:-1] for part in code.items) + '"'
    comma = "," if code.opening == "(" and len(code.items) == 1 else ""
    return f"{code.opening}{', '.join(map(flat, code.items))}{comma}{code.closing}"


def lines(code: Code, indent: str, before: str = "", after: str = "") -> list[str]:
    """`before` and `after` share the first and the last line."""
    if len(indent + before + flat(code) + after) <= WIDTH and not _is_paragraph(code) or isinstance(code, str):
        return [indent + before + flat(code) + after]
    if isinstance(code, list):
        longest = max(range(len(code)), key=lambda index: (not isinstance(code[index], str), len(flat(code[index]))))
        return lines(code[longest], indent, before + flat(code[:longest]), flat(code[longest + 1 :]) + after)
    if not code.items:
        return [indent + before + flat(code) + after]
    inner = [line for item in code.items for line in lines(item, indent + INDENT, after=code.separator)]
    return [indent + before + code.opening, *inner, indent + code.closing + after]


def _is_paragraph(code: Code) -> bool:
    return isinstance(code, Group) and not code.separator and len(code.items) > 2


def quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"'}
    return '"' + "".join(escapes.get(letter) or repr(letter)[1:-1] for letter in text) + '"'


def literal(value: Any, imports: set[tuple[str, str]]) -> Code:
    """Adds the (module, name) pairs that the code needs to `imports`."""
    if isinstance(value, str):
        parts = value.splitlines(keepends=True)
        return (
            Group("(", [quoted(part) for part in parts], ")", "")
            if len(parts) > 1
            else repr(value)
            if '"' in value
            else quoted(value)
        )
    if isinstance(value, dict):
        return Group("{", [[literal(key, imports), ": ", literal(item, imports)] for key, item in value.items()], "}")
    if isinstance(value, (list, tuple)) or (isinstance(value, set) and value):
        items = [literal(item, imports) for item in (sorted(value, key=repr) if isinstance(value, set) else value)]
        opening, closing = BRACKETS[type(value).__name__]
        return Group(opening, items, closing)
    if isinstance(value, (date, datetime, time, timedelta)):
        imports.add(("datetime", type(value).__name__))
        return repr(value)[len("datetime.") :]
    if isinstance(value, Decimal):
        imports.add(("decimal", "Decimal"))
        return f'Decimal("{value}")'
    if isinstance(value, float) and not abs(value) < float("inf"):
        return f'float("{value}")'
    return repr(value)
