"""Edits that keep behaviour on any input. Each kind yields every text that it can make of a module."""

from __future__ import annotations

import ast
import builtins
import re
from typing import Any, Iterator

from source import INDENT, Source, stored, within

JUMPS = (ast.Return, ast.Break, ast.Continue)


def rename_local(source: Source) -> Iterator[str]:
    outside = set(dir(builtins)) | stored(*(each for each in source.tree.body if isinstance(each, ast.Assign)))
    for function in within(ast.FunctionDef, source.tree):
        if source.functions_around(function) or within((ast.Global, ast.Nonlocal), function):
            continue
        for old in sorted(stored(function) - outside - {each.arg for each in within(ast.arg, function)}):
            yield source.replace(*((name, f"the_{old}") for name in within(ast.Name, function) if name.id == old))


def rename_private(source: Source) -> Iterator[str]:
    names = {each.name for each in within(ast.FunctionDef, source.tree)}
    names |= {each.attr for each in source.nodes(ast.Attribute) if isinstance(each.ctx, ast.Store)}
    # A name in a string may be looked up by `hasattr`.
    texts = {each.value for each in source.nodes(ast.Constant)}
    for old in sorted(names - texts):
        if re.match("_[a-z]", old):
            yield re.sub(rf"\b{old}\b", f"_own{old}", source.text)


def extract_variable(source: Source) -> Iterator[str]:
    """Only what a statement evaluates first, so that the order stays."""
    for statement in source.nodes(ast.If, ast.For, ast.Assign, ast.Return):
        node = main_expression(statement)
        while node and not isinstance(node, (ast.Name, ast.Constant)) and not source.is_elif(statement):
            lines = source.replace((node, "extracted")).splitlines(keepends=True)
            lines.insert(statement.lineno - 1, f"{' ' * statement.col_offset}extracted = {source.operand(node)}\n")
            yield "".join(lines)
            node = node.values[0] if isinstance(node, ast.BoolOp) else getattr(node, "left", None)


def invert_if(source: Source) -> Iterator[str]:
    for node in source.nodes(ast.If):
        if has_else(source, node):
            head = f"{'elif' if source.is_elif(node) else 'if'} {negated(source, node.test)}:\n"
            blocks = [source.lines_of(*block, depth=1) for block in (node.orelse, node.body)]
            yield source.replace_lines(node, node, head + "else:\n".join(blocks))


def guard_clause(source: Source) -> Iterator[str]:
    for node in source.nodes(ast.If):
        outer = source.parent[node]
        jump = {ast.FunctionDef: "return", ast.For: "continue", ast.While: "continue"}.get(type(outer))
        if source.is_elif(node) or (node.orelse and not has_else(source, node)):
            continue
        if node.orelse and isinstance(node.body[-1], (*JUMPS, ast.Raise)):
            yield source.replace_lines(node, node, source.lines_of(node, node.body[-1]) + source.lines_of(*node.orelse))
        elif jump and node is outer.body[-1]:
            otherwise = source.lines_of(*node.orelse, depth=1) if node.orelse else ""
            if not node.orelse or not isinstance(node.orelse[-1], (*JUMPS, ast.Raise)):
                otherwise += f"{INDENT}{jump}\n"
            guard = f"if {negated(source, node.test)}:\n{otherwise}"
            yield source.replace_lines(node, node, guard + source.lines_of(*node.body))


def de_morgan(source: Source) -> Iterator[str]:
    for node in source.nodes(ast.BoolOp):
        if isinstance(source.parent[node], (ast.If, ast.While)):
            word = " or " if isinstance(node.op, ast.And) else " and "
            yield source.replace((node, f"not ({word.join(negated(source, each) for each in node.values)})"))


def name_constant(source: Source) -> Iterator[str]:
    for node in source.nodes(ast.Constant):
        if type(node.value) in (int, float, str) and not isinstance(source.parent[node], ast.JoinedStr):
            yield source.define_above(node, f"_NAMED = {source.operand(node)}\n", source.replace((node, "_NAMED")))


def extract_expression(source: Source) -> Iterator[str]:
    for statement in source.nodes(ast.If, ast.While, ast.Assign, ast.Return):
        node = main_expression(statement)
        if isinstance(node, (ast.BinOp, ast.BoolOp, ast.Compare, ast.Call)) and (call := helper_call(source, [node])):
            helper = f"def {call}:\n{INDENT}return {source.operand(node)}\n"
            yield source.define_above(node, helper, source.replace((node, call)))


def extract_statements(source: Source) -> Iterator[str]:
    runs = [[node] for node in source.nodes(ast.If, ast.For, ast.While) if not source.is_elif(node)]
    for run in runs + [list(pair) for pair in source.neighbours()]:
        call, changed = helper_call(source, run), ", ".join(sorted(stored(*run)))
        # A handler would not see what the helper assigned before it raised.
        is_tried = any(isinstance(outer, ast.Try) for outer in source.around(run[0]))
        if call and not is_tried and not within((*JUMPS, ast.Yield, ast.FunctionDef), *run):
            helper = f"def {call}:\n{source.lines_of(*run, depth=1)}" + (f"{INDENT}return {changed}\n" * bool(changed))
            edited = source.replace_lines(run[0], run[-1], f"{changed} = {call}\n" if changed else f"{call}\n")
            yield source.define_above(run[0], helper, edited)


def expand_assignment(source: Source) -> Iterator[str]:
    """Only on numbers and texts: `+=` changes a list in place."""
    for node in source.nodes(ast.AugAssign):
        if not isinstance(node.target, ast.Name) or not isinstance(node.op, (ast.Add, ast.Sub)):
            continue
        name, function = node.target.id, source.functions_around(node)[0]
        values = [each.value for each in within(ast.Assign, function) if name in stored(*each.targets)]
        starts_as_literal = values and all(isinstance(value, ast.Constant) for value in values)
        if starts_as_literal or (isinstance(node.value, ast.Constant) and isinstance(node.value.value, int)):
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            yield source.replace((node, f"{name} = {name} {sign} {source.operand(node.value)}"))


def comprehension_to_loop(source: Source) -> Iterator[str]:
    for statement in source.nodes(ast.Assign, ast.Return):
        node = statement.value
        if isinstance(node, ast.Call) and node.args:
            node = node.args[0]
        if not isinstance(node, ast.ListComp) or len(node.generators) > 1 or node.generators[0].ifs:
            continue
        loop, function = node.generators[0], source.functions_around(node)[-1]
        # The loop's variable outlives the loop.
        others = {name.id for name in set(within(ast.Name, function)) - set(within(ast.Name, node))}
        if not stored(loop.target) & others:
            head = f"for {source.of(loop.target)} in {source.operand(loop.iter)}:"
            rest = source.of(statement).replace(source.of(node), "collected")
            lines = ["collected = []", head, f"{INDENT}collected.append({source.of(node.elt)})", rest]
            yield source.replace((statement, f"\n{' ' * statement.col_offset}".join(lines)))


def main_expression(statement: Any) -> Any:
    return next(getattr(statement, field) for field in ("test", "iter", "value") if hasattr(statement, field))


def has_else(source: Source, node: Any) -> bool:
    return bool(node.orelse) and not source.is_elif(node.orelse[0])


def negated(source: Source, test: Any) -> str:
    is_negation = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    return source.operand(test.operand) if is_negation else f"not {source.operand(test)}"


def helper_call(source: Source, nodes: list[Any]) -> str | None:
    """The call of a helper that holds these nodes, unless a variable that they use may have no value yet."""
    function = source.functions_around(nodes[0])[-1]
    variables = stored(function) | {each.arg for each in within(ast.arg, function)}
    variables |= {each.name for each in within((ast.FunctionDef, ast.ExceptHandler), *function.body)}
    used = {name.id for name in within(ast.Name, *nodes)} & {*variables, "super"}
    return f"_helper({', '.join(sorted(used))})" if used <= source.bound_at(nodes[0]) else None


REFACTORINGS = (
    rename_local,
    rename_private,
    extract_variable,
    invert_if,
    guard_clause,
    de_morgan,
    name_constant,
    extract_expression,
    extract_statements,
    expand_assignment,
    comprehension_to_loop,
)
