"""Random places to refactor, among the code that a package's suite runs. They share no code with the product."""

from __future__ import annotations

import ast
import itertools
import random
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Iterator, TypeVar

from source import Source, stored, within

Item = TypeVar("Item")
SHORTEST_RUN = 4


@dataclass(frozen=True)
class Draw:
    package: str
    edit: str
    # What is renamed. For the other edits, the edit again.
    subject: str
    path: str
    line: int
    column: int
    last_line: int
    name: str

    @property
    def words(self) -> list[str]:
        """The arguments of `refactor apply`."""
        if self.edit == "flatten":
            return [self.edit, f"{self.path}:{self.line}"]
        place = f"{self.line}-{self.last_line}" if self.edit == "extract" else f"{self.line}:{self.column}"
        return [self.edit, f"{self.path}:{place}", self.name]

    def __str__(self) -> str:
        return " ".join([self.package, *self.words])


class Module(Source):
    def __init__(self, package: str, path: str, text: str, reached: Iterable[int]) -> None:
        super().__init__(text)
        self.package, self.path, self.reached = package, path, set(reached)

    def is_run(self, node: Any) -> bool:
        """Whether a statement is, or a function's body, or the statement around any other node."""
        if isinstance(node, ast.FunctionDef):
            return any(each.lineno in self.reached for each in node.body)
        return next(each for each in (node, *self.around(node)) if isinstance(each, ast.stmt)).lineno in self.reached

    def running(self, *kinds: type) -> list[Any]:
        return [node for node in self.nodes(*kinds) if self.is_run(node)]

    def draw(self, edit: str, node: Any, name: str = "", last: Any = None) -> Draw:
        column = len(self.lines[node.lineno - 1].encode()[: node.col_offset].decode()) + 1
        return Draw(self.package, edit, edit, self.path, node.lineno, column, (last or node).end_lineno, name)

    def renames(self, subject: str, named: Iterable[tuple[Any, str]]) -> Iterator[Draw]:
        """One for each name, at its first place. No tool can rename the names that belong to Python."""
        seen = {"_"}
        for node, name in sorted(named, key=lambda each: (each[0].lineno, each[0].col_offset)):
            if name not in seen and not name.endswith("__"):
                seen.add(name)
                column = self.draw("rename", node).column
                if isinstance(node, ast.Attribute):
                    column += len(self.of(node)) - len(name)
                elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                    column = self.lines[node.lineno - 1].index(f" {name}", column) + 2
                yield Draw(self.package, "rename", subject, self.path, node.lineno, column, node.lineno, f"{name}_2")


def names(module: Module) -> Iterator[Draw]:
    for scope in within((ast.Module, ast.ClassDef, ast.FunctionDef), module.tree):
        own = [node for node in ast.walk(scope) if scope_of(module, node) is scope]
        variables = [(node, node.id) for node in own if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        for kind, subject in (ast.ClassDef, "class"), (ast.FunctionDef, "function"):
            subject = "method" if subject == "function" and isinstance(scope, ast.ClassDef) else subject
            definitions = [(node, node.name) for node in own if isinstance(node, kind) and module.is_run(node)]
            yield from module.renames(subject, definitions)
        if isinstance(scope, ast.ClassDef):
            stores = [node for node in within(ast.Attribute, scope) if isinstance(node.ctx, ast.Store)]
            fields = [(node, node.attr) for node in stores if module.of(node.value) == "self" and module.is_run(node)]
            yield from module.renames("field", variables + fields)
        elif isinstance(scope, ast.FunctionDef) and module.is_run(scope):
            parameters = {node.arg: node for node in own if isinstance(node, ast.arg)}
            yield from module.renames("local", [(node, name) for node, name in variables if name not in parameters])
            given = [(node, name) for name, node in parameters.items() if name not in ("self", "cls")]
            yield from module.renames("parameter", given)


def scope_of(module: Module, node: Any) -> Any:
    scopes = (ast.Module, ast.ClassDef, ast.FunctionDef)
    return next((outer for outer in module.around(node) if isinstance(outer, scopes)), None)


def runs(module: Module) -> Iterator[Draw]:
    for first in module.running(ast.stmt):
        block = module.block_of(first)
        for last in block[block.index(first) :][:3]:
            if last.end_lineno - first.lineno + 1 >= SHORTEST_RUN and not module.is_elif(first):
                yield module.draw("extract", first, "extracted_part", last)


def literals(module: Module) -> Iterator[Draw]:
    for node in module.running(ast.Constant):
        if type(node.value) in (int, float, str) and not isinstance(module.parent[node], ast.JoinedStr):
            yield module.draw("constant", node, "NAMED_VALUE")


def dependencies(module: Module) -> Iterator[Draw]:
    """Calls of what the module imports or defines at its top."""
    top = [node for node in module.parent if scope_of(module, node) is module.tree]
    known = {node.asname or node.name for node in top if isinstance(node, ast.alias)}
    known |= {node.name for node in top if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    for call in module.running(ast.Call):
        parts = module.of(call.func).split(".")
        if all(map(str.isidentifier, parts)) and parts[0] in known - stored(*module.functions_around(call)):
            yield module.draw("inject", call, "injected")


def nestings(module: Module) -> Iterator[Draw]:
    for node in module.running(ast.If):
        inner = [each for each in node.body + node.orelse if isinstance(each, ast.If) and not module.is_elif(each)]
        if inner and not module.is_elif(node):
            yield module.draw("flatten", node)


# Where each edit can be tried, and how many places are drawn at most.
EDITS: dict[str, tuple[Callable[[Module], Iterator[Draw]], int]] = {
    "rename": (names, 300),
    "extract": (runs, 300),
    "constant": (literals, 100),
    "inject": (dependencies, 100),
    "flatten": (nestings, 100),
}


def draws(modules: list[Module], edit: str, seed: int) -> list[Draw]:
    """Subjects take turns, and so do packages within each, for as long as they have places left."""
    places, count = EDITS[edit]
    piles: dict[str, dict[str, list[Draw]]] = {}
    for draw in (draw for module in modules for draw in places(module)):
        piles.setdefault(draw.subject, {}).setdefault(draw.package, []).append(draw)
    chance = random.Random(seed)
    subjects = [in_turn(chance.sample(pile, len(pile)) for pile in piles[name].values()) for name in sorted(piles)]
    return in_turn(subjects)[:count]


def in_turn(piles: Iterable[list[Item]]) -> list[Item]:
    return [item for turn in itertools.zip_longest(*piles) for item in turn if item is not None]
