"""A parsed source file of the project."""

from __future__ import annotations

import ast
import functools
import importlib.util
import os
from typing import Any, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_CHANGING = "append extend insert pop popitem remove clear sort reverse add discard update setdefault".split()


class Source:
    def __init__(self, root: str, path: str, module: str) -> None:
        self.path = path
        self.module = module
        self.file = os.path.join(root, path)
        with open(self.file, "rb") as stream:
            self.text = importlib.util.decode_source(stream.read())

    @functools.cached_property
    def tree(self) -> ast.Module:
        return self.parse()

    @functools.cached_property
    def imports(self) -> dict[str, str]:
        return dict(self._imported_names())

    @functools.cached_property
    def _lines(self) -> list[bytes]:
        return [line.encode() for line in self.text.split("\n")]

    def parse(self) -> ast.Module:
        return ast.parse(self.text, self.file)

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        """The node's first line, shortened for a report."""
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        text = self._lines[node.lineno - 1][node.col_offset : end].decode(errors="replace").strip()
        return text if len(text) <= 70 else text[:69] + "…"

    def full_name(self, node: ast.expr) -> str:
        """A dotted name with its first part spelt as it was imported: `get` may be `requests.get`."""
        first, dot, rest = dotted(node).partition(".")
        return self.imports.get(first, first) + dot + rest

    @functools.cached_property
    def changed_by_functions(self) -> list[str]:
        """Public names that some function rebinds as globals, stores into, or calls a changing method on."""
        names = set()
        for node in (
            part for function in ast.walk(self.tree) if isinstance(function, FUNCTIONS) for part in ast.walk(function)
        ):
            if isinstance(node, ast.Global):
                names.update(node.names)
            elif isinstance(node, (ast.Attribute, ast.Subscript)):
                if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in _CHANGING:
                    owner = node.value
                    while isinstance(owner, (ast.Attribute, ast.Subscript)):
                        owner = owner.value
                    names.add(dotted(owner))
        return sorted(name for name in names if name and not name.startswith("_"))

    @functools.cached_property
    def borrowed(self) -> set[str]:
        """Every name that an import binds. `imports` has only those that stand for another."""
        plain = [alias for node in statements(self.tree) if isinstance(node, ast.Import) for alias in node.names]
        return {*self.imports, *(alias.name.partition(".")[0] for alias in plain if not alias.asname)}

    @functools.cached_property
    def changed_elsewhere(self) -> list[str]:
        """Each `module.name` of an imported module that is stored to, or has a method called for its effect."""
        nodes = list(ast.walk(self.tree))
        stores = [node for node in nodes if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))]
        calls = [getattr(node.value, "func", None) for node in nodes if isinstance(node, ast.Expr)]
        places: list[Any] = [*stores, *(getattr(node, "value", None) for node in (*stores, *calls))]
        names = {dotted(place) for place in places}
        return sorted(name for name in names if name.count(".") == 1 and name.partition(".")[0] in self.borrowed)

    def _imported_names(self) -> Iterator[tuple[str, str]]:
        for node in statements(self.tree):
            if isinstance(node, ast.Import):
                yield from ((alias.asname, alias.name) for alias in node.names if alias.asname)
            elif isinstance(node, ast.ImportFrom):
                origin = "." * node.level + (node.module or "")
                yield from ((alias.asname or alias.name, f"{origin}.{alias.name}") for alias in node.names)


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement and clause below a node. This is much quicker than visiting expressions too."""
    for block in BLOCKS:
        for statement in getattr(node, block, ()):
            yield statement
            yield from statements(statement)


def dotted(node: ast.expr) -> str:
    """`a.b.c` for a chain of names, and nothing for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and dotted(node.value):
        return f"{dotted(node.value)}.{node.attr}"
    return ""


def key_of(node: ast.Subscript) -> ast.expr:
    """Python 3.8 wraps a subscript's key in a node of its own."""
    return getattr(node.slice, "value", node.slice) if type(node.slice).__name__ == "Index" else node.slice


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_main_block(node: ast.AST) -> bool:
    if not isinstance(node, ast.If) or not isinstance(node.test, ast.Compare):
        return False
    sides = [node.test.left, *node.test.comparators]
    names = {
        dotted(side) or getattr(side, "value", None) for side in sides if isinstance(side, (ast.Name, ast.Constant))
    }
    return isinstance(node.test.ops[0], ast.Eq) and names == {"__name__", "__main__"}


def locate(root: str, path: str) -> tuple[str, list[str]]:
    """The name that a file is imported by, and the folders of the project to import from."""
    *folders, file = path.split("/")
    parts = [] if file == "__init__.py" and folders else [file[: -len(".py")]]
    with open(os.path.join(root, path), "rb") as stream:
        in_package = any(line.lstrip().startswith(b"from .") for line in stream)
    while folders and (in_package or os.path.exists(os.path.join(root, *folders, "__init__.py"))):
        parts.insert(0, folders.pop())
        in_package = False
    homes = ["/".join(folders), ""] + (["src"] if os.path.isdir(os.path.join(root, "src")) else [])
    return ".".join(parts), list(dict.fromkeys(homes))
