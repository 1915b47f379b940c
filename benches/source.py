"""A Python module as text, to be edited at the places of its syntax nodes."""

from __future__ import annotations

import ast
import itertools
import textwrap
from typing import Any, Iterator

INDENT = "    "


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self.lines = text.splitlines(keepends=True)
        self.parent: dict[Any, Any] = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        # The parser counts columns in bytes.
        self._starts = [0, *itertools.accumulate(len(line.encode()) for line in self.lines)]

    def nodes(self, *kinds: type) -> list[Any]:
        """The nodes of these kinds inside functions, apart from docstrings."""
        found = [node for node in self.parent if isinstance(node, kinds) and not self.is_docstring(node)]
        return [node for node in found if self.functions_around(node)]

    def is_docstring(self, node: Any) -> bool:
        statement = self.parent[node] if isinstance(node, ast.Constant) else node
        return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

    def around(self, node: Any) -> Iterator[Any]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def functions_around(self, node: Any) -> list[Any]:
        return [outer for outer in self.around(node) if isinstance(outer, ast.FunctionDef)]

    def block_of(self, statement: Any) -> list[Any]:
        fields = (value for _, value in ast.iter_fields(self.parent[statement]))
        return next(value for value in fields if isinstance(value, list) and statement in value)

    def neighbours(self) -> list[tuple[Any, Any]]:
        """Each statement that has another after it, with that one."""
        blocks = ((statement, self.block_of(statement)) for statement in self.nodes(ast.stmt))
        return [(one, block[block.index(one) + 1]) for one, block in blocks if one is not block[-1]]

    def bound_at(self, node: Any) -> set[str]:
        """The local variables that surely have a value there."""
        bound: set[str] = set()
        for inner in (node, *self.around(node)):
            if isinstance(inner, ast.FunctionDef):
                return bound | {each.arg for each in ast.walk(inner.args) if isinstance(each, ast.arg)}
            if isinstance(inner, ast.stmt):
                block, outer = self.block_of(inner), self.parent[inner]
                bound |= stored(*(each for each in block[: block.index(inner)] if isinstance(each, ast.Assign)))
                if isinstance(outer, ast.For) and block is outer.body:
                    bound |= stored(outer.target)
        return bound

    def is_elif(self, statement: Any) -> bool:
        return self.of(statement).startswith("elif")

    def of(self, node: Any) -> str:
        start, end = self._span(node)
        return self.text.encode()[start:end].decode()

    def operand(self, node: Any) -> str:
        """A node's text, in brackets unless it can stand anywhere."""
        is_atom = isinstance(node, (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant))
        return self.of(node) if is_atom and node.lineno == node.end_lineno else f"({self.of(node)})"

    def replace(self, *changes: tuple[Any, str]) -> str:
        data = self.text.encode()
        for (start, end), text in sorted(((self._span(node), text) for node, text in changes), reverse=True):
            data = data[:start] + text.encode() + data[end:]
        return data.decode()

    def lines_of(self, *statements: Any, depth: int = 0) -> str:
        """The whole lines of a run of statements, indented from the margin."""
        lines = self.lines[statements[0].lineno - 1 : statements[-1].end_lineno]
        margin = " " * statements[0].col_offset
        bare = "".join(line[len(margin) :] if line.startswith(margin) else line for line in lines)
        return textwrap.indent(bare, INDENT * depth)

    def replace_lines(self, first: Any, last: Any, text: str) -> str:
        indented = textwrap.indent(text, " " * first.col_offset)
        return "".join([*self.lines[: first.lineno - 1], indented, *self.lines[last.end_lineno :]])

    def define_above(self, node: Any, definition: str, edited: str) -> str:
        """Adds a definition to a text that was edited at `node`, before the function or class that holds it."""
        top = list(self.around(node))[-2]
        line = min(each.lineno for each in (top, *getattr(top, "decorator_list", []))) - 1
        lines = edited.splitlines(keepends=True)
        return "".join([*lines[:line], definition, "\n\n", *lines[line:]])

    def _span(self, node: Any) -> tuple[int, int]:
        return self._starts[node.lineno - 1] + node.col_offset, self._starts[node.end_lineno - 1] + node.end_col_offset


def within(kind: Any, *nodes: Any) -> list[Any]:
    return [inner for node in nodes for inner in ast.walk(node) if isinstance(inner, kind)]


def stored(*nodes: Any) -> set[str]:
    return {name.id for name in within(ast.Name, *nodes) if isinstance(name.ctx, ast.Store)}
