"""The project's functions and classes by name, and what their type annotations declare."""

from __future__ import annotations

import ast
from typing import Any

from .graph import DECLARED, KINDS, Graph
from .source import FUNCTIONS, dotted, key_of


class Definitions:
    """Every function and class of the project, by its last name."""

    def __init__(self) -> None:
        self.functions: dict[str, list[tuple[str, Any]]] = {}
        self.classes: dict[str, tuple[str, ast.ClassDef]] = {}

    def add(self, body: list[ast.stmt], prefix: str) -> None:
        for node in body:
            if isinstance(node, FUNCTIONS):
                self.functions.setdefault(node.name, []).append((prefix + node.name, node))
                self.add(node.body, f"{prefix}{node.name}.<locals>.")
            elif isinstance(node, ast.ClassDef):
                self.classes[node.name] = (prefix + node.name, node)
                self.add(node.body, f"{prefix}{node.name}.")
            else:
                self.add([part for part in ast.iter_child_nodes(node) if isinstance(part, ast.stmt)], prefix)

    def constructors(self, name: str, depth: int = 0) -> list[tuple[str, Any]]:
        identity, node = self.classes[name]
        own = [found for found in self.functions.get("__init__", ()) if found[0] == f"{identity}.__init__"]
        bases = [base for base in (dotted(base).rpartition(".")[2] for base in node.bases) if base in self.classes]
        return own or [found for base in bases if depth < 9 for found in self.constructors(base, depth + 1)]


def declare(graph: Graph, definitions: Definitions, node: int, annotation: Any) -> None:
    """Adds what a type annotation says of a node."""
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        annotation = ast.Name(annotation.value)
    if isinstance(annotation, ast.BinOp):
        declare(graph, definitions, node, annotation.left)
        declare(graph, definitions, node, annotation.right)
    generic = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    name = "None" if isinstance(generic, ast.Constant) else dotted(generic).rpartition(".")[2]
    key = key_of(annotation) if isinstance(annotation, ast.Subscript) else ast.Tuple([])
    inner = [part for part in getattr(key, "elts", [key]) if getattr(part, "value", None) is not Ellipsis]
    if name in KINDS or name == "Optional":
        graph.is_a(node, KINDS.get(name, "null"), DECLARED)
    elif name in definitions.classes:
        graph.add(node, "class", definitions.classes[name][0])
        graph.is_a(node, "object", DECLARED)
    if name == "Literal":
        graph.literals(node, [part.value for part in inner if isinstance(part, ast.Constant)])
    elif KINDS.get(name) == "map" and len(inner) == 2:
        key_node = graph.fresh()
        declare(graph, definitions, key_node, inner[0])
        declare(graph, definitions, graph.child(node, "item", key_node), inner[1])
    elif name != "Callable":
        for position, part in enumerate(inner):
            if name in ("Optional", "Union"):
                declare(graph, definitions, node, part)
            elif len(inner) > 1:
                declare(graph, definitions, graph.child(node, "field", position, False), part)
            else:
                declare(graph, definitions, graph.child(node, "element"), part)
