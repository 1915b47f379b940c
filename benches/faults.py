"""Slips that a person or a model makes in one place. Each kind yields every text that it can make of a module."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from source import Source, within

SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Break, ast.Continue)
WRONG_OPERATORS = {
    ast.Add: "-",
    ast.Sub: "+",
    ast.Mult: "+",
    ast.FloorDiv: "%",
    ast.BitAnd: "|",
    ast.Eq: ">=",
    ast.NotEq: "<",
    ast.Lt: ">",
    ast.Gt: ">=",
    ast.LtE: "==",
    ast.GtE: ">",
    ast.In: "==",
}


def wrong_variable(source: Source) -> Iterator[str]:
    for name in source.nodes(ast.Name):
        variables = source.bound_at(name) - {"self", "cls"}
        if name.id in variables:
            yield from (source.replace((name, other)) for other in sorted(variables - {name.id}))


def wrong_attribute(source: Source) -> Iterator[str]:
    """Another attribute of the same object, and a method for a method."""

    def role(node: Any) -> tuple[str, bool]:
        return ast.dump(node.value), getattr(source.parent[node], "func", None) is node

    roles = {node: role(node) for node in source.nodes(ast.Attribute)}
    for node in roles:
        for other in sorted({each.attr for each in roles if roles[each] == roles[node]} - {node.attr}):
            yield source.replace((node, f"{source.operand(node.value)}.{other}"))


def swapped_arguments(source: Source) -> Iterator[str]:
    rows = [call.args for call in source.nodes(ast.Call)] + [each.elts for each in source.nodes(ast.Tuple)]
    rows += [[each.left, each.right] for each in source.nodes(ast.BinOp) if not isinstance(each.op, ast.Mod)]
    for row in rows:
        for one, other in zip(row, row[1:]):
            yield source.replace((one, source.operand(other)), (other, source.operand(one)))


def swapped_statements(source: Source) -> Iterator[str]:
    for one, other in source.neighbours():
        yield source.replace_lines(one, other, source.lines_of(other) + source.lines_of(one))


def dropped_statement(source: Source) -> Iterator[str]:
    for statement in source.nodes(*SIMPLE, ast.If):
        if len(source.block_of(statement)) > 1:
            yield source.replace_lines(statement, statement, "")


def doubled_statement(source: Source) -> Iterator[str]:
    for statement in source.nodes(ast.Assign, ast.AugAssign, ast.Expr):
        if isinstance(statement, ast.AugAssign) or within(ast.Call, statement):
            yield source.replace_lines(statement, statement, source.lines_of(statement) * 2)


def dropped_condition(source: Source) -> Iterator[str]:
    for node in source.nodes(ast.BoolOp):
        word = " and " if isinstance(node.op, ast.And) else " or "
        for dropped in node.values:
            yield source.replace((node, word.join(source.operand(each) for each in node.values if each is not dropped)))
    for node in source.nodes(ast.If):
        if not node.orelse and not source.is_elif(node):
            yield source.replace_lines(node, node, source.lines_of(*node.body))


def dropped_call(source: Source) -> Iterator[str]:
    """`int(x)` or `x.strip()` becomes `x`."""
    for call in source.nodes(ast.Call):
        inner = call.func.value if isinstance(call.func, ast.Attribute) else call.args[0] if call.args else None
        if inner and not isinstance(source.parent[call], ast.Expr) and source.of(inner) != "self":
            yield source.replace((call, source.operand(inner)))


def off_by_one(source: Source) -> Iterator[str]:
    bounds = [bound for each in source.nodes(ast.Slice) for bound in (each.lower, each.upper) if bound]
    bounds += [each.slice for each in source.nodes(ast.Subscript) if not isinstance(each.slice, ast.Slice)]
    for call in source.nodes(ast.Call):
        bounds += {"range": call.args, "len": [call]}.get(source.of(call.func), [])
    for bound in bounds:
        yield from (source.replace((bound, f"({source.operand(bound)} {sign} 1)")) for sign in "+-")


def wrong_constant(source: Source) -> Iterator[str]:
    """A text that lost its last letter, or a number from elsewhere in the module. Tables count too."""
    constants = [node for node in within(ast.Constant, source.tree) if not source.is_docstring(node)]
    numbers = sorted({node.value for node in constants if type(node.value) is int})
    for node in constants:
        if isinstance(node.value, str):
            yield source.replace((node, repr(node.value[:-1] if node.value else " ")))
        elif isinstance(node.value, bool):
            yield source.replace((node, repr(not node.value)))
        elif isinstance(node.value, int):
            place = numbers.index(node.value)
            yield from (source.replace((node, repr(other))) for other in numbers[max(place - 1, 0) : place + 2])


def wrong_indentation(source: Source) -> Iterator[str]:
    """A statement slips into the block before it, or the last of a block slips out."""
    for one, other in source.neighbours():
        if isinstance(one, (ast.If, ast.For, ast.While)):
            yield source.replace_lines(other, other, source.lines_of(other, depth=1))
    for outer in source.nodes(ast.If, ast.For, ast.While):
        *others, last = outer.orelse or outer.body
        if others:
            yield source.replace_lines(outer, outer, source.lines_of(outer, others[-1]) + source.lines_of(last))


def wrong_operator(source: Source) -> Iterator[str]:
    sides = [(node, node.left, node.op, node.right) for node in source.nodes(ast.BinOp)]
    comparisons = [node for node in source.nodes(ast.Compare) if len(node.ops) == 1]
    sides += [(node, node.left, node.ops[0], node.comparators[0]) for node in comparisons]
    for node, left, operator, right in sides:
        if type(operator) in WRONG_OPERATORS:
            wrong = WRONG_OPERATORS[type(operator)]
            yield source.replace((node, f"{source.operand(left)} {wrong} {source.operand(right)}"))


def wrong_branching(source: Source) -> Iterator[str]:
    """A negated condition, or `if` for `elif`."""
    for node in source.nodes(ast.If):
        yield source.replace((node.test, f"not {source.operand(node.test)}"))
        if source.is_elif(node):
            yield source.replace((node, source.of(node)[len("el") :]))


FAULTS = (
    wrong_variable,
    wrong_attribute,
    swapped_arguments,
    swapped_statements,
    dropped_statement,
    doubled_statement,
    dropped_condition,
    dropped_call,
    off_by_one,
    wrong_constant,
    wrong_indentation,
    wrong_operator,
    wrong_branching,
)
