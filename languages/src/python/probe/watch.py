"""Runs in place of a test file. Its failed tests log what each check really sees, and go on past a mismatch."""

from __future__ import annotations

import ast
import contextlib
import datetime
import decimal
import json
import os
import traceback
from pathlib import Path
from typing import Any, Callable, Iterator

from .checks import Check, Equality, Raising, Test, is_plain_block, tests_in
from .layout import flat, lines, literal

_PLAIN = (type(None), bool, int, float, str, bytes, decimal.Decimal)
_MOMENTS = (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)


def load(module: dict[str, Any], original: str, log: str, failed: list[str]) -> None:
    tree = ast.parse(Path(original).read_bytes())
    for test in tests_in(tree):
        if test.name in failed:
            _instrument(test)
    module["_watch"] = Watch(module["__file__"], log)
    exec(compile(ast.fix_missing_locations(tree), module["__file__"], "exec", dont_inherit=True), module)


class Watch:
    def __init__(self, file: str, log: str) -> None:
        self._file = file
        # Opened now, since a test may replace `open`.
        self._log = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self._row = self._line = 0

    @contextlib.contextmanager
    def row(self, number: int) -> Iterator[None]:
        self._row = number
        try:
            yield
        except Exception as error:
            is_from_the_code = traceback.extract_tb(error.__traceback__)[-1].filename not in (self._file, __file__)
            self._note(**(_error(error) if is_from_the_code and not isinstance(error, AssertionError) else {}))

    def at(self, line: int) -> None:
        self._line = line
        self._note(begun=True)

    def equal(self, actual: Any, expected: Any, by_identity: bool) -> None:
        if not (actual is expected if by_identity else actual == expected):
            self._note(before=_value(expected).get("after", repr(expected)), **_value(actual))

    def raises(self, action: Callable[[], Any], kind: Any, message: str | None) -> None:
        before = f"raises {getattr(kind, '__name__', kind)}" + (f": {message}" if message else "")
        try:
            result = action()
        except Exception as error:
            if not isinstance(error, kind) or message not in (None, str(error)):
                self._note(before=before, **_error(error))
        else:
            self._note(before=before, **_value(result))

    def _note(self, **event: Any) -> None:
        os.write(self._log, json.dumps({"row": self._row, "line": self._line, **event}).encode() + b"\n")


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple, set, dict):
        return all(map(_is_plain, value.items() if type(value) is dict else value))
    return (type(value) in _PLAIN and value == value) or (type(value) in _MOMENTS and not getattr(value, "tzinfo", 0))


def _value(value: Any) -> dict[str, Any]:
    if not _is_plain(value):
        return {}
    imports: set[tuple[str, str]] = set()
    code = literal(value, imports)
    is_singleton = value is None or isinstance(value, bool)
    return {"after": flat(code), "lines": lines(code, ""), "singleton": is_singleton, "imports": sorted(imports)}


def _error(error: Exception) -> dict[str, Any]:
    kind, message = type(error), str(error)
    if "<" in kind.__qualname__:
        return {}
    imports = [] if kind.__module__ == "builtins" else [(kind.__module__, kind.__qualname__.partition(".")[0])]
    after = f"raises {kind.__name__}" + (f": {message}" if message else "")
    return {"after": after, "error": kind.__qualname__, "message": message, "imports": imports}


def _call(method: str, *arguments: Any) -> ast.Call:
    nodes = [value if isinstance(value, ast.expr) else ast.Constant(value) for value in arguments]
    return ast.Call(ast.Attribute(ast.Name("_watch", ast.Load()), method, ast.Load()), nodes, [])


def _instrument(test: Test) -> None:
    row: Any = 0
    if test.table:
        # Each row carries its own number, in one more column.
        row, holder = ast.Name("_row", ast.Load()), test.table.holder
        for number in range(len(test.table.listing.elts)):
            test.table.cells(number).append(ast.Constant(number))
        if isinstance(holder, ast.For):
            getattr(holder.target, "elts", []).append(ast.Name("_row", ast.Store()))
        else:
            holder.args[0] = ast.Constant(",".join([*test.table.columns, "_row"]))
            test.function.args.args.append(ast.arg("_row"))
    test.body[:] = [ast.With([ast.withitem(_call("row", row))], _watched(test, test.body))]


def _watched(test: Test, body: list[ast.stmt]) -> list[ast.stmt]:
    statements: list[ast.stmt] = []
    for check in test.checks(body):
        statements += [ast.Expr(_call("at", check.statements[0].lineno)), _in_place_of(test, check)]
    return statements


def _in_place_of(test: Test, check: Check) -> ast.stmt:
    expects, first = check.expects, check.statements[0]
    if isinstance(expects, Equality):
        return ast.Expr(_call("equal", *expects))
    if isinstance(expects, Raising):
        later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), expects.action)
        return ast.Expr(_call("raises", later, expects.kind, expects.message))
    if isinstance(first, ast.With) and is_plain_block(check):
        first.body = _watched(test, first.body)
    return first
