"""Numbers the statements, branches and conditions of a file, and rewrites it to count each one as it runs."""

from __future__ import annotations

import ast
import copy
from typing import Any

from . import trace
from .blind_spots import blind_spots
from .phrases import noun, phrase
from .source import BLOCKS, FUNCTIONS, Source, dotted, is_docstring, is_main_block, statements


def call(name: str, *args: Any) -> ast.Call:
    values = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.Name(name, ast.Load()), values, [])


def is_inert(statement: ast.stmt) -> bool:
    """Whether a statement does nothing when it runs, or has to stay first."""
    future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return future or is_docstring(statement) or isinstance(statement, ast.Pass)


def header(statement: ast.stmt) -> ast.stmt:
    """A statement without the blocks below it."""
    bare = copy.copy(statement)
    for block in BLOCKS:
        if hasattr(bare, block):
            setattr(bare, block, [header(part) for part in getattr(bare, block)] if block in BLOCKS[3:] else [])
    return bare


def with_ticks(tree: ast.Module) -> ast.Module:
    """Makes each call and each turn of a loop use up fuel."""
    for node in list(statements(tree)):
        if isinstance(node, (*FUNCTIONS, ast.For, ast.AsyncFor, ast.While)):
            tick = ast.fix_missing_locations(ast.copy_location(ast.Expr(call(trace.TICK)), node))
            node.body.insert(int(is_docstring(node.body[0])), tick)
    return tree


class Sites:
    def __init__(self) -> None:
        self.all: list[dict[str, Any]] = []
        self.of_statement: dict[tuple[str, int, int], int] = {}


class Counting(ast.NodeTransformer):
    """Expressions are rewritten by the visitor's methods, and statements by `block`."""

    def __init__(self, source: Source, sites: Sites) -> None:
        self._source = source
        self._sites = sites
        self._scope: list[str] = []
        self._in_function = False
        self._excluded = False
        self._statement = 0
        # The parameters of the current function that are None unless they are given.
        self._optional: list[str] = []

    def module(self) -> ast.Module:
        tree = self._source.parse()
        tree.body = self.block(tree.body, "")
        return with_ticks(ast.fix_missing_locations(tree))

    def block(self, body: list[ast.stmt], context: str) -> list[ast.stmt]:
        counted: list[ast.stmt] = []
        for statement in body:
            counted += [statement] if is_inert(statement) else self._count(statement, context)
        return counted

    def _count(self, node: Any, context: str) -> list[ast.stmt]:
        was_excluded, self._excluded = self._excluded, self._excluded or is_main_block(node)
        site = self._statement = len(self._sites.all)
        self._add_statement(node, context)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            self._definition(node, site)
        else:
            self._compound(node, f"{context}/{type(node).__name__}")
        self._excluded = was_excluded
        return [node] if isinstance(node, FUNCTIONS) else [_hit(site, node), node]

    def _add_statement(self, node: Any, context: str) -> None:
        bare = header(node)
        site = self._add("statement", node, self._source.text_of(node))
        self._sites.of_statement[self._source.path, node.lineno, node.col_offset] = site
        binds, reads = _names(bare, not self._in_function)
        self._sites.all[site].update(
            key=f"{context} {ast.dump(bare)}", binds=binds, reads=reads, literals=_literals(bare)
        )
        owner = "".join(self._scope[:1])
        self._sites.all[site].update(blind_spots=blind_spots(self._source, bare, not self._in_function, owner))
        if isinstance(node, FUNCTIONS):
            self._sites.all[site].update(kind="function", function=".".join([*self._scope, node.name]), at_import=False)

    def _definition(self, node: Any, site: int) -> None:
        was_in_function = self._in_function
        self._in_function = was_in_function or isinstance(node, FUNCTIONS)
        self._scope.append(node.name)
        outer, self._optional = self._optional, _none_by_default(node.args) if isinstance(node, FUNCTIONS) else []
        node.body = self.block(node.body, "")
        if isinstance(node, FUNCTIONS):
            # A function's own site counts its calls, which is when a changed signature shows.
            node.body.insert(int(is_docstring(node.body[0])), _hit(site, node))
        self._scope.pop()
        self._optional = outer
        self._in_function = was_in_function

    def _compound(self, node: Any, context: str) -> None:
        own = self._statement
        arms: tuple[list[ast.stmt], list[ast.stmt]] = ([], [])
        if isinstance(node, (ast.If, ast.While)) and not isinstance(node.test, ast.Constant):
            text = self._source.text_of(node.test)
            for arm, holds in zip(arms, (True, False)):
                said = f"`{text}` is {str(holds).lower()}"
                arm.append(_hit(self._add("branch", node, said, phrase(node.test, holds)), node))
        elif isinstance(node, (ast.For, ast.AsyncFor)):
            arms[0].append(
                _hit(
                    self._add(
                        "branch", node, "the loop is entered", noun(node.iter) and f"{noun(node.iter)} is not empty"
                    ),
                    node,
                )
            )
            arms[1].append(_hit(self._add("branch", node, "the loop runs to its end"), node))
        self._expressions(node)
        for name, arm in zip(BLOCKS, (*arms, [])):
            if hasattr(node, name):
                setattr(node, name, arm + self.block(getattr(node, name), f"{context}.{name}"))
        for index, clause in enumerate([*getattr(node, "handlers", ()), *getattr(node, "cases", ())]):
            self._statement, start = own, getattr(clause, "pattern", clause)
            words = f"{noun(clause.type)} is raised" if getattr(clause, "type", None) else ""
            site = self._add("clause", start, f"`{self._source.text_of(start)}` is entered", words)
            kinds = [self._caught(kind) for kind in getattr(getattr(clause, "type", None), "elts", ())]
            clause.body = [_hit(site, start), *kinds, *self.block(clause.body, f"{context}.{index}")]

    def _caught(self, kind: ast.expr) -> ast.stmt:
        """Each of the errors that one handler takes has to be met."""
        site = self._add("condition", kind, f"`{self._source.text_of(kind)}` is caught")
        return ast.fix_missing_locations(ast.copy_location(ast.Expr(call(trace.CAUGHT, site, kind)), kind))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if dotted(node.func) == "sorted" and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            site = self._add("condition", node, f"`{self._source.text_of(node)}` changes the order")
            self.generic_visit(node)
            return ast.copy_location(ast.Call(call(trace.SORTING, site, node.func), node.args, node.keywords), node)
        return self.generic_visit(node)

    def _expressions(self, node: Any) -> None:
        for name, value in ast.iter_fields(node):
            if name == "test":
                node.test = self._test(value)
            elif name not in (*BLOCKS, "annotation"):
                if isinstance(value, list):
                    value[:] = [self.visit(item) if isinstance(item, ast.AST) else item for item in value]
                elif isinstance(value, ast.AST):
                    setattr(node, name, self.visit(value))

    def _test(self, node: ast.expr) -> ast.expr:
        """An expression of which only the truth matters."""
        if isinstance(node, ast.BoolOp):
            node.values = [self._test(value) for value in node.values]
            return node
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._test(node.operand)
            return node
        if isinstance(node, ast.Constant) or _is_comparison(node):
            return self._visited(node)
        site = self._condition(node)
        return call(trace.TESTED, site, ast.IfExp(self.visit(node), ast.Constant(True), ast.Constant(False)))

    def _visited(self, node: ast.expr) -> ast.expr:
        visited: ast.expr = self.visit(node)
        return visited

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if not _is_comparison(node):
            return self.generic_visit(node)
        site = self._condition(node)
        if isinstance(node.ops[0], (ast.Is, ast.IsNot)) and getattr(node.comparators[0], "value", 0) is None:
            if dotted(node.left) in self._optional:
                self._sites.all[site + isinstance(node.ops[0], ast.IsNot)]["needs_argument"] = dotted(node.left)
        for kind in ("distance", "near", "near", "near", "distance"):
            self._add(kind, node, "")
        counted = call(
            trace.COMPARE, site, type(node.ops[0]).__name__, *map(self.visit, (node.left, *node.comparators))
        )
        return ast.copy_location(counted, node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        *deciding, last = node.values
        node.values = [self._operand(value) for value in deciding] + [self.visit(last)]
        return node

    def _operand(self, node: ast.expr) -> ast.expr:
        if isinstance(node, (ast.BoolOp, ast.Constant)) or _is_comparison(node):
            return self._visited(node)
        return call(trace.TESTED, self._condition(node), self.visit(node))

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.test, node.body, node.orelse = self._test(node.test), self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        entered = self._entered(node.iter, "has an item")
        node.iter = self.visit(node.iter)
        node.ifs = [entered, *map(self._test, node.ifs)]
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        node.body = ast.BoolOp(ast.And(), [self._entered(node, "is called"), self.visit(node.body)])
        return node

    def _entered(self, node: ast.expr, event: str) -> ast.expr:
        """A true expression that counts code which a statement may run without."""
        site = self._add("condition", node, f"`{self._source.text_of(node)}` {event}")
        return call(trace.TESTED, site - 1, call(trace.TICK))

    def _condition(self, node: ast.expr) -> int:
        text = self._source.text_of(node)
        site = self._add("condition", node, f"`{text}` is false", phrase(node, False))
        self._add("condition", node, f"`{text}` is true", phrase(node, True))
        return site

    def _add(self, kind: str, node: Any, text: str, words: str = "") -> int:
        self._sites.all.append(
            {
                "kind": kind,
                "path": self._source.path,
                "line": node.lineno,
                "function": ".".join(self._scope),
                "statement": self._statement,
                "text": text,
                "phrase": words,
                "at_import": not self._in_function,
                "in_main": self._excluded,
            }
        )
        return len(self._sites.all) - 1


def _none_by_default(parameters: ast.arguments) -> list[str]:
    pairs = [
        *zip(parameters.args[::-1], parameters.defaults[::-1]),
        *zip(parameters.kwonlyargs, parameters.kw_defaults),
    ]
    return [parameter.arg for parameter, value in pairs if isinstance(value, ast.Constant) and value.value is None]


def _is_comparison(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) and len(node.ops) == 1


def _hit(site: int, near: ast.AST) -> ast.stmt:
    counter = ast.parse(f"{trace.HITS}[{site}] += 1").body[0]
    for part in ast.walk(counter):
        ast.copy_location(part, near)
    return counter


def _names(statement: ast.AST, at_import: bool) -> tuple[list[str], list[str]]:
    """The names that a statement binds, and those that it reads. An attribute's has a dot before it."""
    binds: set[str] = {getattr(statement, "name", None) or ""}
    reads: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            binds.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            binds.add(node.arg)
        elif isinstance(node, (ast.Name, ast.Attribute)):
            name = node.id if isinstance(node, ast.Name) else f".{node.attr}"
            (reads if isinstance(node.ctx, ast.Load) else binds).add(name)
    # At import, a statement such as `TABLE.update(...)` changes what it reads.
    return sorted(filter(None, binds if any(binds) or not at_import else reads)), sorted(reads)


def _literals(statement: ast.AST) -> list[str | float]:
    values = [node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)]
    texts = [value for value in values if isinstance(value, str) and 0 < len(value) < 24 and value.isascii()]
    numbers = [value for value in values if isinstance(value, (int, float)) and 1 < abs(value) < 1e15]
    pairs = [(node.left, *node.comparators) for node in ast.walk(statement) if isinstance(node, ast.Compare)]
    asks_for_nan = any(dotted(left) == dotted(right) != "" for left, right, *_ in pairs)
    return [*texts, *numbers, *["nan"] * asks_for_nan][:12]
