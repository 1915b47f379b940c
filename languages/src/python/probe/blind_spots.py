"""What a statement does that no run in the sandbox would show, or only on inputs too odd to be generated."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from .source import Source, dotted

# All clocks are one here, in one zone, and no file is ever on a disk.
_BY_MEMBER = {
    **dict.fromkeys(("now", "today", "localtime", "fromtimestamp", "mktime"), "local time"),
    **dict.fromkeys(("utcnow", "gmtime", "utcfromtimestamp", "timegm"), "universal time"),
    **dict.fromkeys(("monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns"), "a clock with no fixed start"),
    **dict.fromkeys(("flush", "fsync"), "a flush"),
    **dict.fromkeys(("acquire", "release"), "a lock"),
    **dict.fromkeys(("SystemRandom", "urandom"), "the system's source of chance"),
}
_BEYOND_ASCII = ("isdecimal", "isnumeric", "casefold")
# These leave most values as they are.
_ADJUSTS = ("lower", "upper", "floor", "ceil", "trunc", "round")
_CODECS = re.compile(r"(un)?(quote(_plus)?|escape)|normalize|normpath|expand(user|vars)")
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "property", "setter", "abstractmethod", "override", "dataclass")


def blind_spots(source: Source, statement: Any, at_import: bool, owner: str) -> list[str]:
    """`statement` is without its blocks. `owner` is the class or function at the top of the file that it is in."""
    return sorted({*_of_whole(source, statement, at_import), *_of_parts(statement, owner), *_codecs(source, statement)})


def _codecs(source: Source, statement: ast.AST) -> Iterator[str]:
    """They are counted, since a second of a kind may go while the first stays."""
    called = [dotted(node.func).split(".") for node in ast.walk(statement) if isinstance(node, ast.Call)]
    names = [parts[-1] for parts in called if parts[0] in source.borrowed and _CODECS.fullmatch(parts[-1])]
    for index, name in enumerate(names):
        count = names[: index + 1].count(name)
        yield f"a call of `{name}`" + (f" {count} times in a statement" if count > 1 else "")


def _of_whole(source: Source, statement: Any, at_import: bool) -> Iterator[str]:
    for decorator in getattr(statement, "decorator_list", ()):
        name = dotted(getattr(decorator, "func", decorator)).rpartition(".")[2]
        options = [keyword.arg for keyword in getattr(decorator, "keywords", ()) if keyword.arg in ("frozen", "slots")]
        yield from (f"the option `{option}`" for option in options)
        if name not in _PLAIN_DECORATORS and not name.startswith("_"):
            yield f"the decorator `{name}`"
    if any(dotted(item.context_expr) for item in getattr(statement, "items", ())):
        yield "a lock"
    if at_import and isinstance(statement, (ast.Expr, ast.Assign)):
        root = statement.targets[0] if isinstance(statement, ast.Assign) else statement.value
        is_plain_store = isinstance(root, ast.Name)
        while isinstance(root, (ast.Attribute, ast.Call, ast.Subscript)):
            root = root.func if isinstance(root, ast.Call) else root.value
        if dotted(root) in source.borrowed and not is_plain_store:
            yield f"`{ast.get_source_segment(source.text, statement)}`, which sets up another module"


def _of_parts(statement: ast.AST, owner: str) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute) and node.attr in _BEYOND_ASCII:
            yield f"`{node.attr}`, whose meaning beyond ASCII is its own"
        if not isinstance(node, ast.Call):
            continue
        name, first = getattr(node.func, "attr", dotted(node.func)), node.args[0] if node.args else None
        has_zone = name == "now" and bool(node.args or node.keywords)
        if name in _BY_MEMBER:
            yield _BY_MEMBER["utcnow" if has_zone else name]
        if name in _ADJUSTS:
            yield f"a call of `{name}`"
        if name in ("int", "floor") and isinstance(getattr(first, "op", None), ast.Div):
            yield "a division by floats, which is inexact for huge integers"
        on_class = dotted(node.func).rpartition(".")[0] == owner != ""
        if on_class and first is not None and dotted(first) == "self":
            yield "a call that no subclass can override"
    value = getattr(statement, "value", None)
    targets: list[ast.expr] = getattr(statement, "targets", [])
    if isinstance(value, ast.Call) and dotted(value.func) in ("list", "tuple") and len(targets) == len(value.args) == 1:
        if dotted(targets[0]) == dotted(value.args[0]) != "":
            yield "a copy, which lets an iterator be read twice"
