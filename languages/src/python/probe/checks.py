"""The tests of a file, and the statements in them whose expectations are plain enough to be written anew."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

_LITERAL_NAMES = {"date", "datetime", "time", "timedelta", "Decimal", "float", "set"}


class Equality(NamedTuple):
    actual: ast.expr
    expected: ast.expr
    by_identity: bool


class Raising(NamedTuple):
    action: ast.expr
    kind: ast.expr
    message: ast.expr | None


class Check(NamedTuple):
    """One statement, or the block that expects an error and the assertion on its message."""

    statements: list[ast.stmt]
    expects: Equality | Raising | None


class Table(NamedTuple):
    columns: list[str]
    listing: ast.List
    # The decorator of a pytest table, or the loop of a unittest one.
    holder: ast.Call | ast.For

    def cells(self, row: int) -> list[ast.expr]:
        entry = self.listing.elts[row]
        cells: list[ast.expr] = entry.args if isinstance(entry, ast.Call) else getattr(entry, "elts", [])
        return cells


class Test:
    def __init__(self, function: ast.FunctionDef, owner: ast.ClassDef | None) -> None:
        self.function = function
        self.name = f"{owner.name}.{function.name}" if owner else function.name
        self.is_unittest = owner is not None and bool(owner.bases)
        self.table, self.body = _table(function)

    def checks(self, body: list[ast.stmt]) -> list[Check]:
        found: list[Check] = []
        for index, statement in enumerate(body):
            if not found or statement not in found[-1].statements:
                found.append(self._raising(statement, body[index + 1 :]) or Check([statement], _equality(statement)))
        return found

    def all_checks(self, body: list[ast.stmt]) -> Iterator[tuple[Check, list[ast.stmt]]]:
        """Each with the block that it stands in."""
        for check in self.checks(body):
            yield check, body
            if is_plain_block(check):
                yield from self.all_checks(getattr(check.statements[0], "body", []))

    def is_literal(self, node: ast.expr) -> bool:
        columns = self.table.columns if self.table else []
        is_plain = all(
            not isinstance(part, ast.Attribute) and (not isinstance(part, ast.Name) or part.id in _LITERAL_NAMES)
            for part in ast.walk(node)
        )
        return is_plain or (isinstance(node, ast.Name) and node.id in columns)

    def _raising(self, block: ast.stmt, rest: list[ast.stmt]) -> Check | None:
        if not (isinstance(block, ast.With) and len(block.items) == len(block.body) == 1):
            return None
        opener, alias, action = block.items[0].context_expr, block.items[0].optional_vars, block.body[0]
        arguments = _arguments(opener, "raises", "assertRaises")
        if len(arguments) != 1 or getattr(opener, "keywords", []) or not isinstance(action, ast.Expr):
            return None
        if alias is None:
            return Check([block], Raising(action.value, arguments[0], None))
        said, name = _equality(rest[0]) if rest else None, getattr(alias, "id", "")
        if said is None or not any(_mentions(part, name) for part in _arguments(said.actual, "str")):
            return None
        if any(_mentions(later, name) for later in rest[1:]) or not self.is_literal(said.expected):
            return None
        return Check([block, rest[0]], Raising(action.value, arguments[0], said.expected))


def tests_in(tree: ast.Module) -> list[Test]:
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    members = [(node, None) for node in tree.body] + [(node, owner) for owner in classes for node in owner.body]
    return [Test(node, owner) for node, owner in members if isinstance(node, ast.FunctionDef)]


def is_plain_block(check: Check) -> bool:
    """A `with` that only sets the scene, such as a patch."""
    block = check.statements[0]
    return isinstance(block, ast.With) and "raises" not in ast.dump(block.items[0]).lower()


def _arguments(node: ast.AST, *callees: str) -> list[ast.expr]:
    if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in callees:
        return node.args
    return []


def _mentions(node: ast.AST, name: str) -> bool:
    return any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def _equality(statement: ast.stmt) -> Equality | None:
    if isinstance(statement, ast.Assert) and isinstance(statement.test, ast.Compare):
        test = statement.test
        if len(test.ops) == 1 and isinstance(test.ops[0], (ast.Eq, ast.Is)):
            return Equality(test.left, test.comparators[0], isinstance(test.ops[0], ast.Is))
    for method in ("assertEqual", "assertIs"):
        arguments = _arguments(statement.value, method) if isinstance(statement, ast.Expr) else []
        if len(arguments) >= 2:
            return Equality(arguments[0], arguments[1], method == "assertIs")
    return None


def _table(function: ast.FunctionDef) -> tuple[Table | None, list[ast.stmt]]:
    """The table that a test runs through, and the statements that each row runs."""
    table, body = None, function.body
    decorator = function.decorator_list[0] if len(function.decorator_list) == 1 else None
    if isinstance(decorator, ast.Call) and len(_arguments(decorator, "parametrize")) == 2 and not decorator.keywords:
        names, listing = decorator.args
        if isinstance(names, ast.Constant) and isinstance(listing, ast.List):
            table = Table([name.strip() for name in str(names.value).split(",")], listing, decorator)
    elif len(body) == 2 and isinstance(body[0], ast.Assign) and isinstance(body[1], ast.For):
        listing, loop = body[0].value, body[1]
        inner = loop.body[0]
        is_subtest = isinstance(inner, ast.With) and _arguments(inner.items[0].context_expr, "subTest")
        if isinstance(listing, ast.List) and isinstance(loop.target, ast.Tuple) and is_subtest and len(loop.body) == 1:
            table = Table([getattr(name, "id", "") for name in loop.target.elts], listing, loop)
            body = getattr(inner, "body", [])
    if table and all(len(table.cells(row)) == len(table.columns) for row in range(len(table.listing.elts))):
        return table, body
    return None, function.body
