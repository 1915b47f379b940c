"""A case as Python statements, the same ones for a test and for a counterexample."""

from __future__ import annotations

import keyword
import re
from typing import Any

from .layout import BRACKETS, WIDTH, Code, Group, flat, literal, quoted
from .values import OPERATORS, SPECIAL, member_of

SUPPORT = "characterisation_support"
_SPECIAL = {"stream": ("io", "StringIO"), "path": ("pathlib", "Path"), "awaitable": (SUPPORT, "ready")}
_TAKEN = {
    "world",
    "capsys",
    "error",
    "self",
    "state",
    "returns",
    "settle",
    "ready",
    "failure",
    "pytest",
    "rows",
    "case",
}
_TAKEN |= {
    "list",
    "str",
    "repr",
    "len",
    "hash",
    "set",
    "float",
    "int",
    "bool",
    "abs",
    "iter",
    "date",
    "datetime",
    "time",
}


def snake(name: str) -> str:
    return re.sub(r"\W+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()


class Spelling:
    """It must build values in the order of `values.Builder`, so that both number the objects alike."""

    def __init__(self, case: dict[str, Any], reserved: set[str], world: str = "world") -> None:
        self.statements: list[Code] = []
        self.imports: set[tuple[str, str]] = set()
        self.holes: list[tuple[str, Code]] = []
        self.holes_at_leaves = False
        self.receiver = ""
        self._reserved = _TAKEN | reserved
        self._names: set[str] = set()
        self._world = world
        self._objects: list[str] = []
        self._shares = "'same'" in repr(case)

    def variable(self, wish: str) -> str:
        wish = snake(wish).lstrip("0123456789_") or "value"
        wish = f"the_{wish}" if wish in self._reserved or keyword.iskeyword(wish) else wish
        choices = [wish, *(f"{wish}_{number}" for number in range(2, len(self._names) + 3))]
        name = next(name for name in choices if name not in self._names)
        self._names.add(name)
        return name

    def bind(self, wish: str, code: Code) -> str:
        if isinstance(code, str) and code in self._names:
            return code
        name = self.variable(wish)
        self.statements.append([name, " = ", code])
        return name

    def hole(self, name: str, code: Code) -> str:
        """A place in a test that each row of a table may fill with its own value."""
        self.holes.append((name, code))
        return f"\0{len(self.holes) - 1}\0"

    def named(self, identity: str) -> str:
        module, _, path = identity.partition(":")
        if module != "builtins":
            self.imports.add((module, path.partition(".")[0]))
        return path

    def helper(self, name: str, *args: Code) -> Group:
        if name != "list":
            self.imports.add((SUPPORT, name))
        return Group(f"{name}(", args, ")")

    def script(self, patch: dict[str, Any]) -> None:
        answers = [self.value(answer, patch["seam"]) for answer in patch["answers"]]
        module, colon, place = patch["seam"].partition(":")
        if not colon:
            self.statements.append(Group(f"{self._world}.script(", [quoted(module), *answers], ")"))
            return
        self.imports.add((module, ""))
        value = self.helper("returns", *answers, f"name={quoted(place)}") if patch["kind"] == "function" else answers[0]
        self.statements.append([f"{module}.{place} = ", value])

    def call(self, call: dict[str, Any], receiver: str, values: list[Code]) -> Code:
        args: list[Code] = []
        for argument, value in zip(call["args"], values):
            prefix = {"keyword": f"{argument['name']}=", "spread": "*", "spread_keywords": "**"}.get(
                argument["pass"], ""
            )
            args.append([prefix, value] if prefix else value)
        style, member = call["style"], member_of(call)
        if style in ("function", "constructor"):
            return Group(f"{self.named(call['entry'])}(", args, ")")
        if style in ("get", "set"):
            return [f"{receiver}.{member}", *([" = ", args[0]] if style == "set" else [])]
        if member in OPERATORS:
            code = OPERATORS[member].format(receiver, *map(flat, args))
            return f"({code})" if re.search(" (==|!=|<=?|>=?|in) ", OPERATORS[member]) else code
        return Group(f"{receiver}(" if member == "__call__" else f"{receiver}.{member}(", args, ")")

    def construct(self, call: dict[str, Any], values: list[Code]) -> None:
        self.receiver = self.bind(member_of(call), self.call(call, "", values))
        self._objects.append(self.receiver)

    def value(self, data: Any, name: str) -> Code:
        if type(data) is not dict:
            return self.hole(name, literal(data, self.imports)) if self.holes_at_leaves else literal(data, self.imports)
        ((kind, content),) = data.items()
        if kind in ("list", "tuple", "set"):
            opening, closing = BRACKETS[kind]
            items = [self.value(item, name) for item in content]
            return Group(opening, items, closing) if items or kind != "set" else "set()"
        if kind == "map":
            return Group("{", [[self._key(key), ": ", self.value(item, str(key))] for key, item in content], "}")
        if kind == "special" and content[0] in _SPECIAL:
            return Group(f"{self.named(':'.join(_SPECIAL[content[0]]))}(", [self.value(content[1], name)], ")")
        if kind == "special":
            return literal(SPECIAL[content[0]](content[1]), self.imports)
        if kind == "returns":
            return self.helper("returns", *(self.value(answer, name) for answer in content))
        if kind == "same":
            return self._objects[int(content) % len(self._objects)]
        if kind in ("named", "raise"):
            return self.named(content) if kind == "named" else self.helper("failure", self.named(content))
        code = self._stub(content) if kind == "stub" else self._new(content)
        if self._shares and not isinstance(code, str):
            code = self.bind(content["name"] if kind == "stub" else member_of(content["make"]), code)
        self._objects.append(flat(code))
        return code

    def arguments(self, call: dict[str, Any]) -> list[Code]:
        return [self.value(argument["value"], argument["name"]) for argument in call["args"]]

    def _key(self, key: Any) -> Code:
        return self.value(key, "key") if type(key) is dict else literal(key, self.imports)

    def _stub(self, content: dict[str, Any]) -> Code:
        rows = [self.value(row, "row") for row in content["rows"]]
        members = [[f"{name}=", self.value(value, name)] for name, value in content["members"]]
        return self.helper("Stub", quoted(content["name"]), *rows, *members)

    def _new(self, content: dict[str, Any]) -> Code:
        code = self.call(content["make"], "", self.arguments(content["make"]))
        if not content["then"]:
            return code
        name = self.bind(member_of(content["make"]), code)
        for call in content["then"]:
            self.statements.append(self.call(call, name, self.arguments(call)))
        return name


def import_lines(imports: set[tuple[str, str]]) -> list[Code]:
    """A pair without a name imports the module itself."""
    found: list[Code] = [f"import {module}" for module, name in sorted(imports) if not name]
    for module in sorted({module for module, _ in imports}):
        names = sorted(name for owner, name in imports if owner == module and name)
        if len(module + ", ".join(names)) > WIDTH - 12:
            found.append(Group(f"from {module} import (", names, ")"))
        elif names:
            found.append(f"from {module} import {', '.join(names)}")
    return found
