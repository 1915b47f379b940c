"""Rewrites a file so that each of its mutants is compiled in, behind one switch."""

from __future__ import annotations

import ast
import copy
from typing import Any, Iterator

from . import trace
from .sites import Sites, call, is_inert, with_ticks
from .source import FUNCTIONS, Source, dotted, is_main_block

_SYMBOLS = dict(
    zip(
        "Add Sub Mult Div FloorDiv Mod Pow LShift RShift BitAnd BitOr BitXor And Or Eq NotEq Lt LtE Gt GtE".split(),
        "+ - * / // % ** << >> & | ^ and or == != < <= > >=".split(),
    ),
    Is="is",
    IsNot="is not",
    In="in",
    NotIn="not in",
)
_SWAPS = {
    **dict(pair.split(">") for pair in "Add>Sub Sub>Add Mult>Div Div>Mult FloorDiv>Div Mod>Div Pow>Mult".split()),
    **dict(pair.split(">") for pair in "LShift>RShift RShift>LShift BitAnd>BitOr BitOr>BitAnd BitXor>BitAnd".split()),
    **dict(pair.split(">") for pair in "And>Or Or>And Eq>NotEq NotEq>Eq Is>IsNot IsNot>Is In>NotIn NotIn>In".split()),
    **dict(pair.split(">") for pair in "Lt>LtE LtE>Lt Gt>GtE GtE>Gt".split()),
}
_METHOD_SWAPS = {"lower": "upper", "lstrip": "rstrip", "find": "rfind", "ljust": "rjust", "split": "rsplit"}
_METHOD_SWAPS.update({other: one for one, other in _METHOD_SWAPS.items()})
# They count as operators, since most inputs pass through one of them unchanged.
_CASES = ("lower", "upper")
_UNTOUCHED = ("annotation", "returns", "decorator_list", "pattern", "bases", "type_params", "format_spec")
# Each mutant copies the expression around it, so a huge table would take quadratic room.
_MOST_NODES = 150


class Mutating:
    def __init__(self, source: Source, sites: Sites, mutants: list[dict[str, Any]]) -> None:
        self._source = source
        self._sites = sites
        self._mutants = mutants
        self._statement = 0
        self._at_import = True
        self._constants = {
            dotted(node.targets[0]): node.value
            for node in ast.walk(source.tree)
            if isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Constant)
            and dotted(node.targets[0]).isupper()
        }

    def module(self) -> ast.Module:
        tree = self._source.parse()
        tree.body = [self._visit(statement, tree) for statement in tree.body]
        return with_ticks(ast.fix_missing_locations(tree))

    def _visit(self, node: Any, parent: ast.AST) -> Any:
        if not isinstance(node, ast.AST) or is_main_block(node) or (isinstance(node, ast.stmt) and is_inert(node)):
            return node
        if isinstance(node, ast.stmt):
            self._statement = self._sites.of_statement[self._source.path, node.lineno, node.col_offset]
            if dotted(getattr(node, "targets", [node])[0]).startswith("__"):
                return node
        original: Any = node
        switches = [(self._register(node, parent, *change), other) for other, *change in self._variants(node, parent)]
        node = self._with_children_mutated(node)
        for number, other in switches:
            chosen = ast.Compare(ast.Name(trace.MUTANT, ast.Load()), [ast.Eq()], [ast.Constant(number)])
            node = ast.If(chosen, [other], [node]) if isinstance(node, ast.stmt) else ast.IfExp(chosen, other, node)
            ast.copy_location(node, original)
        return node

    def _with_children_mutated(self, original: Any) -> Any:
        node = copy.copy(original)
        was_at_import = self._at_import
        for name, value in ast.iter_fields(original):
            if name in _UNTOUCHED:
                continue
            if name == "body" and isinstance(node, FUNCTIONS):
                self._at_import = False
            if isinstance(value, list):
                setattr(node, name, [self._visit(item, original) for item in value])
            else:
                setattr(node, name, self._visit(value, original))
        self._at_import = was_at_import
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, call(trace.TICK))
        return node

    def _variants(self, node: Any, parent: ast.AST) -> Iterator[tuple[Any, str, bool]]:
        """Each replacement for a node, in words too, and whether it alters a literal or an operator."""
        if isinstance(node, ast.Constant) and not isinstance(parent, ast.JoinedStr):
            for value in _other_values(node.value, isinstance(parent, ast.Compare) or self._at_import):
                yield ast.Constant(value), repr(value), True
        if isinstance(node, ast.JoinedStr):
            yield _changed(node, values=[*node.values, ast.Constant("X")]), "the same with `X` added", True
        if not isinstance(node, (ast.expr, ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)):
            return
        if sum(1 for _ in ast.walk(node)) > _MOST_NODES:
            return
        for other, words in _operator_swaps(node):
            yield other, words, True
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not self._at_import:
            if swap := _METHOD_SWAPS.get(node.func.attr):
                yield _changed(node, func=_changed(node.func, attr=swap)), f"the same with `{swap}`", swap in _CASES
        if not self._at_import:
            for other, words in _omissions(node):
                yield other, words, False
        # A statement that only hands a name on can run, and be noticed, with the wrong name in it.
        if _is_entry(node, parent) and not self._at_import:
            yield ast.Constant(None), "None", True

    def _register(self, node: Any, parent: ast.AST, words: Any, is_token: Any) -> int:
        around = parent if isinstance(node, ast.Constant) else node
        outline = dotted(node) if words == "None" else self._outline(around)
        self._mutants.append(
            {
                "statement": self._statement,
                "line": node.lineno,
                "change": f"`{self._source.text_of(node)}` becomes {words}",
                "token": f"{words} in {outline}" if is_token else None,
                "at_import": self._at_import,
            }
        )
        return len(self._mutants) - 1

    def _outline(self, node: Any, depth: int = 0) -> str:
        """The operators and literals of an expression. It survives a move, a rename and the naming of a constant."""
        node = self._constants.get(dotted(node).rpartition(".")[2], node) if depth else node
        if isinstance(node, ast.Constant):
            return repr(node.value)
        if depth and isinstance(node, ast.expr):
            return "_"
        parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]
        return f"{type(node).__name__}({' '.join(self._outline(part, depth + 1) for part in parts[:8])})"


def _other_values(value: Any, both_ways: bool) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, (int, float)):
        return [value + 1, value - 1] if both_ways else [value + 1]
    if isinstance(value, str):
        return [f"X{value[:20]}X"]
    return [b"X" + value[:20]] if isinstance(value, bytes) else []


def _changed(node: Any, **fields: Any) -> Any:
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _operator_swaps(node: Any) -> Iterator[tuple[Any, str]]:
    if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.UAdd):
        yield node.operand, "its operand"
    formats_text = isinstance(getattr(node, "left", None), ast.Constant) and isinstance(node.left.value, str)
    operators = node.ops if isinstance(node, ast.Compare) else [getattr(node, "op", None)]
    for index, operator in enumerate(operators):
        swap = _SWAPS.get(type(operator).__name__)
        if swap and not (formats_text and isinstance(node, ast.BinOp)):
            others = [*operators[:index], getattr(ast, swap)(), *operators[index + 1 :]]
            fields = {"ops": others} if isinstance(node, ast.Compare) else {"op": others[0]}
            yield (
                _changed(node, **fields),
                f"the same with `{_SYMBOLS[swap]}`" + (f" as operator {index + 1}" * (len(operators) > 1)),
            )


def _omissions(node: Any) -> Iterator[tuple[Any, str]]:
    nothing = ast.Constant(None)
    if isinstance(node, (ast.Expr, ast.AugAssign, ast.Break, ast.Continue)):
        yield ast.Pass(), "`pass`"
    # At its boundary an order may make no difference, and then nothing else would show that the condition counts.
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
        yield ast.UnaryOp(ast.Not(), node), "its opposite"
    if isinstance(node, ast.Continue):
        yield ast.Break(), "`break`"
    if isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value), "a plain assignment"
    if isinstance(node, (ast.Assign, ast.Return)) and node.value is not None and not _is_none(node.value):
        yield _changed(node, value=nothing), "the same with None"
    if isinstance(node, ast.Call):
        for index, argument in enumerate(node.args):
            if not isinstance(argument, (ast.Constant, ast.Starred)) and dotted(node.func) not in ("len", "isinstance"):
                others = [*node.args[:index], nothing, *node.args[index + 1 :]]
                yield _changed(node, args=others), f"the same with None for argument {index + 1}"
        for keyword in node.keywords:
            rest = [other for other in node.keywords if other is not keyword]
            yield _changed(node, keywords=rest), f"the same without `{keyword.arg or '**'}`"


def _is_entry(node: Any, parent: ast.AST) -> bool:
    """Whether it is a name that is put in a collection."""
    entries = parent.values if isinstance(parent, ast.Dict) else getattr(parent, "elts", ())
    return isinstance(getattr(node, "ctx", None), ast.Load) and bool(dotted(node)) and node in entries


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
