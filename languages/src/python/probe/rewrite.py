"""Edits a test so that it expects what a watched run saw. Nothing outside that test changes."""

from __future__ import annotations

import ast
import codecs
import itertools
import re
from typing import Any, Tuple

from .checks import Check, Equality, Raising, Table, Test
from .frameworks import Pytest, Unittest
from .layout import INDENT, WIDTH, Code, lines, literal
from .spell import snake

Edit = Tuple[int, int, str]
Event = Any
_BUG_NOTE = re.compile(r" *# Suspected bug, pinned as it is: .*\n")


class Unclear(Exception):
    """The test is not one whose expectations can be told from the rest."""


class Rewriter:
    def __init__(self, source: bytes) -> None:
        self._mark = "\ufeff" if source.startswith(codecs.BOM_UTF8) else ""
        self._ending = "\r\n" if b"\r\n" in source else "\n"
        self._text = source.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        self._lines = [f"{line}\n" for line in self._text.split("\n")]
        self._starts = [0, *itertools.accumulate(map(len, self._lines))]
        self._edits: list[Edit] = []
        self._names = set(re.findall(r"\w+", self._text))
        self._survives = self._saved(self._text).encode() == source

    def text(self) -> str | None:
        return self._saved(self._edited(0, len(self._text), self._edits)) if self._edits else None

    def follow(self, test: Test, events: list[Event]) -> list[tuple[str, str, str]]:
        """Returns the code, the old expectation and the new one of each change; none if the test stays as it is."""
        try:
            if not (events and self._survives):
                raise Unclear
            start, end = self._whole(test.function)
            text = self._table(test, test.table, events) if test.table else self._single(test, events, start, end)
        except Unclear:
            return []
        self._edits.append((start, end, text))
        return [self._change(test, event) for event in events]

    def _single(self, test: Test, events: list[Event], start: int, end: int) -> str:
        text = self._edited(start, end, [self._edit(test, event) for event in events])
        if _BUG_NOTE.search(text) and not any("error" in event for event in events):
            return _BUG_NOTE.sub("", text).replace("_crashes_with_", "_no_longer_crashes_with_", 1)
        return text

    def _table(self, test: Test, table: Table, events: list[Event]) -> str:
        """A row that no longer fits the table's statements becomes a test of its own."""
        edits: list[Edit] = []
        kept, detached = [], []
        for row, entry in enumerate(table.listing.elts):
            own = [event for event in events if event["row"] == row]
            cells = [cell for cell in (self._cell(test, table, event) for event in own) if cell]
            if len(cells) == len(own):
                edits += cells
                kept.append(self._edited(*self._span(entry), cells))
            else:
                detached.append(self._detached(test, table, row, own))
        if detached:
            indent = self._indent(table.listing)
            rows = "".join(f"{indent}{INDENT}{row},\n" for row in kept)
            edits = [(*self._span(table.listing), f"[\n{rows}{indent}]")]
        rest = [self._edited(*self._whole(test.function), edits)] if kept else []
        return ("\n\n" if self._indent(test.function) else "\n\n\n").join(rest + detached)

    def _cell(self, test: Test, table: Table, event: Event) -> Edit | None:
        expects = self._check(test, event)[0].expects
        if not isinstance(expects, Equality) or "error" in event or self._imports(event):
            return None
        column = getattr(expects.expected, "id", "")
        uses = [node for part in test.body for node in ast.walk(part) if getattr(node, "id", None) == column]
        if column not in table.columns or len(uses) > 1 or (expects.by_identity and not event["singleton"]):
            return None
        return self._replacing(table.cells(event["row"])[table.columns.index(column)], event)

    def _detached(self, test: Test, table: Table, row: int, events: list[Event]) -> str:
        outer, inner = self._indent(test.function), self._indent(test.body[0])
        start, end = self._starts[test.body[0].lineno - 1], self._line_end(test.body[-1])
        body = self._edited(start, end, [self._edit(test, event) for event in events])
        body = re.sub(f"(?m)^{inner}", outer + INDENT, body)
        cells = [(name, cell) for name, cell in zip(table.columns, table.cells(row)) if re.search(rf"\b{name}\b", body)]
        given = [f"{outer}{INDENT}{name} = {self._source(cell)}" for name, cell in cells]
        wish = f"{test.function.name}_{snake(self._title(table, row))}"
        name = next(name for name in (wish + "_again" * n for n in itertools.count()) if name not in self._names)
        self._names.add(name)
        fixtures = [argument.arg for argument in test.function.args.args if argument.arg not in table.columns]
        return "\n".join([f"{outer}def {name}({', '.join(fixtures)}):", *given, body])

    def _edit(self, test: Test, event: Event) -> Edit:
        (check, block), framework = self._check(test, event), Unittest() if test.is_unittest else Pytest()
        expects, first, last = check.expects, check.statements[0], check.statements[-1]
        if isinstance(expects, Equality) and not test.is_literal(expects.expected):
            raise Unclear
        statements: list[Code] = [*self._imports(event)]
        if "error" in event:
            statements += [] if test.is_unittest or "import pytest\n" in self._lines else ["import pytest"]
            statements += [framework.raises(event["error"], bool(event["message"])), INDENT + self._action(check)]
            if event["message"]:
                statements.append(framework.equal(f"str({framework.error})", literal(event["message"], set()), False))
            # Past an error that it did not expect, the test has never run.
            last = last if isinstance(expects, Raising) else block[-1]
        elif isinstance(expects, Equality) and not statements and (event["singleton"] or not expects.by_identity):
            return self._replacing(expects.expected, event)
        else:
            statements.append(framework.equal(self._action(check), event["after"], event["singleton"]))
        indent = self._indent(first)
        text = "\n".join(line for statement in statements for line in lines(statement, indent))
        return self._span(first)[0], self._span(last)[1], text[len(indent) :]

    def _action(self, check: Check) -> str:
        if check.expects is None:
            if not isinstance(check.statements[0], (ast.Expr, ast.Assign)):
                raise Unclear
            return self._source(check.statements[0].value)
        node = check.expects[0]
        is_tight = isinstance(node, (ast.Call, ast.Name, ast.Attribute, ast.Subscript))
        return self._source(node) if is_tight else f"({self._source(node)})"

    def _imports(self, event: Event) -> list[str]:
        imported = [line for line in self._lines if line.startswith("from ")]
        is_there = [any(re.search(rf"import.*\b{name}\b", line) for line in imported) for _, name in event["imports"]]
        return [f"from {pair[0]} import {pair[1]}" for pair, there in zip(event["imports"], is_there) if not there]

    def _replacing(self, node: ast.expr, event: Event) -> Edit:
        fits = node.col_offset + len(event["after"]) <= WIDTH and len(event["lines"]) == 1
        return (*self._span(node), event["after"] if fits else f"\n{self._indent(node)}".join(event["lines"]))

    def _change(self, test: Test, event: Event) -> tuple[str, str, str]:
        code = " ".join(self._action(self._check(test, event)[0]).split())
        if test.table:
            cells = zip(test.table.columns, test.table.cells(event["row"]))
            given = [f"{name}={self._source(cell)}" for name, cell in cells if re.search(rf"\b{name}\b", code)]
            code += f" for {' '.join(', '.join(given).split()) or self._title(test.table, event['row'])}"
        return code, event.get("before", "no error"), event["after"]

    def _title(self, table: Table, row: int) -> str:
        titles = [keyword.value for keyword in getattr(table.listing.elts[row], "keywords", []) if keyword.arg == "id"]
        titles += table.cells(row)[:1] if isinstance(table.holder, ast.For) else []
        return str(getattr(titles[0], "value", row + 1)) if titles else f"row {row + 1}"

    def _check(self, test: Test, event: Event) -> tuple[Check, list[ast.stmt]]:
        found = [pair for pair in test.all_checks(test.body) if pair[0].statements[0].lineno == event["line"]]
        if len(found) != 1:
            raise Unclear
        return found[0]

    def _span(self, node: Any) -> tuple[int, int]:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        start, end = (self._starts[line - 1] + len(self._lines[line - 1].encode()[:at].decode()) for line, at in ends)
        return start, end

    def _whole(self, function: ast.FunctionDef) -> tuple[int, int]:
        first = min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])
        return self._starts[first - 1], self._line_end(function)

    def _line_end(self, node: Any) -> int:
        end: int = self._starts[node.end_lineno] - 1
        return end

    def _source(self, node: ast.expr) -> str:
        return self._edited(*self._span(node), [])

    def _indent(self, node: ast.expr | ast.stmt) -> str:
        line = self._lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def _edited(self, start: int, end: int, edits: list[Edit]) -> str:
        parts = []
        for first, last, text in sorted(edits):
            parts += [self._text[start:first], text]
            start = last
        return "".join([*parts, self._text[start:end]])

    def _saved(self, text: str) -> str:
        return self._mark + text.replace("\n", self._ending)
