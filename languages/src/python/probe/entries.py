"""The classes and functions that a case can call, found on the imported modules."""

from __future__ import annotations

import ast
import enum
import inspect
from typing import Any, Iterator

from .definitions import Definitions
from .graph import Graph
from .loader import Project
from .source import FUNCTIONS, Source, dotted
from .values import OPERATORS, representable

_PASSING = {
    inspect.Parameter.POSITIONAL_ONLY: "position",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "position",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "spread",
    inspect.Parameter.VAR_KEYWORD: "spread_keywords",
}
_NEVER_CALLED = ("__init__", "__new__", "__del__", "__init_subclass__", "__post_init__", "__setattr__", "__exit__")


def is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")


class Entries:
    def __init__(self, project: Project, sources: list[Source], graph: Graph, definitions: Definitions) -> None:
        self.entries: list[dict[str, Any]] = []
        self.classes: list[dict[str, Any]] = []
        # Public names of the subject, and of its classes, that are not called: constants, mostly.
        self.names: dict[str, Any] = {}
        self._project = project
        self._graph = graph
        self._definitions = definitions
        for source in sources:
            for name, value in list(project.namespaces.get(source.module, {}).items()):
                self._add_global(source.module, name, value)

    def _add_global(self, module: str, name: str, value: Any) -> None:
        is_subject = module == self._project.name
        is_local = getattr(value, "__module__", None) == module
        if inspect.isclass(value) and is_local and value.__name__ == name:
            self._add_class(value, is_subject)
        elif is_subject and is_local and inspect.isfunction(inspect.unwrap(value)):
            self._add(f"{module}:{name}", "function", value, public=is_public(name))
        elif is_subject and not name.startswith("_") and not inspect.ismodule(value):
            if not callable(value) or name not in self._project.sources[module].imports or self._is_own(value):
                self.names[name] = value

    def _is_own(self, value: Any) -> bool:
        return getattr(value, "__module__", None) in self._project.sources

    def _add_class(self, kind: type, is_subject: bool) -> None:
        identity, public = f"{kind.__module__}:{kind.__qualname__}", is_public(kind.__name__)
        own = [base for base in kind.__mro__ if self._is_own(base)]
        members = {name: value for base in reversed(own) for name, value in vars(base).items()}
        fields = self._fields(own)
        constants = representable(kind) if issubclass(kind, enum.Enum) else []
        bases = [f"{base.__module__}:{base.__qualname__}" for base in own]
        self.classes.append({"id": identity, "bases": bases, "members": [*members, *fields], "constants": constants})
        first = len(self.entries)
        if not constants and not inspect.isabstract(kind) and not getattr(kind, "_is_protocol", False):
            self._add(identity, "constructor", kind, public, identity)
        taken = {parameter["name"] for entry in self.entries[first:] for parameter in entry["params"]}
        for name, is_state in fields.items():
            if is_public(name) and name not in taken and not isinstance(members.get(name), property) and not constants:
                self._add_field(identity, name, is_state)
        for name, member in members.items():
            if name not in _NEVER_CALLED:
                self._add_member(identity, name, member, public and is_public(name))
        for entry in self.entries[first:]:
            entry["in_subject"] = is_subject and entry["in_subject"]
        if is_subject and public:
            data = {name: value for name, value in members.items() if not name.startswith("_")}
            plain = {name: value for name, value in data.items() if not hasattr(value, "__get__") or constants}
            self.names.update({f"{kind.__name__}.{name}": value for name, value in plain.items()})
            self.names[kind.__name__] = kind
            # Handlers and `isinstance` see a class's bases, so one that is lost counts as a name that is gone.
            self.names.update(
                {f"{kind.__name__}.{base.__name__}": base for base in kind.__mro__[1:-1] if is_public(base.__name__)}
            )

    def _fields(self, classes: list[type]) -> dict[str, bool]:
        """Each attribute of an instance, and whether it is the object's own state, as opposed to an option."""
        fields: dict[str, bool] = {}
        for kind in classes:
            fields.update(dict.fromkeys([*vars(kind).get("__annotations__", ()), *getattr(kind, "_fields", ())], False))
            for name, is_state in self._stores(kind):
                fields[name] = fields.get(name, False) or is_state
        return fields

    def _stores(self, kind: type) -> Iterator[tuple[str, bool]]:
        for method in getattr(self._definitions.classes.get(kind.__name__, ("", None))[1], "body", ()):
            nodes = list(ast.walk(method)) if isinstance(method, FUNCTIONS) else []
            options = [
                node.targets[0]
                for node in nodes
                if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
            ]
            for node in nodes:
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and dotted(node.value) == "self":
                    yield node.attr, method.name != "__init__" or node not in options

    def _add_field(self, owner: str, name: str, is_state: bool) -> None:
        parameter = {"name": name, "nodes": [self._graph.field(name)], "optional": False, "pass": "position"}
        entry = {"id": f"{owner}.{name}=", "style": "set", "owner": owner, "params": [parameter], "public": True}
        self.entries.append({**entry, "in_subject": not is_state, "defined": None})

    def _add_member(self, owner: str, name: str, member: Any, public: bool) -> None:
        identity = f"{owner}.{name}"
        if isinstance(member, (staticmethod, classmethod)):
            self._add(identity, "function", member.__func__, public, owner, skip=isinstance(member, classmethod))
        elif isinstance(member, property) or type(member).__name__ == "cached_property":
            self._add(
                identity, "get", getattr(member, "fget", None) or getattr(member, "func", None), public, owner, True
            )
            self._add(f"{identity}=", "set", getattr(member, "fset", None), public, owner, skip=True)
        elif inspect.isfunction(function := inspect.unwrap(member)) and (
            # A dataclass writes these itself.
            self._project.is_own(function.__code__.co_filename) or name in ("__repr__", "__eq__")
        ):
            self._add(identity, "method", member, public, owner, skip=True)

    def _add(self, identity: str, style: str, target: Any, public: bool, owner: Any = None, skip: bool = False) -> None:
        try:
            parameters = list(inspect.signature(target).parameters.values())[skip:]
        except (TypeError, ValueError):
            if style != "constructor":
                return
            parameters = []
        function = inspect.unwrap(target.__init__ if style == "constructor" else target)
        if style == "constructor" and not inspect.isfunction(function):
            function = target.__new__
        source = self._project.sources.get(getattr(function, "__module__", ""))
        is_written = source and self._project.is_own(getattr(getattr(function, "__code__", None), "co_filename", ""))
        scope = f"{function.__module__}:{function.__qualname__}" if is_written else "field"
        operator = identity.rpartition(".")[2] in OPERATORS
        self.entries.append(
            {
                "id": identity,
                "style": style,
                "owner": owner,
                "params": [self._parameter(parameter, scope, operator or style == "set") for parameter in parameters],
                "public": public,
                "in_subject": True,
                "defined": [source.path, function.__qualname__.replace(".<locals>", "")]
                if source and is_written
                else None,
            }
        )

    def _parameter(self, parameter: inspect.Parameter, scope: str, unnamed: bool) -> dict[str, Any]:
        passing = _PASSING[parameter.kind]
        return {
            "name": parameter.name,
            "nodes": [self._graph.named(parameter.name, scope)],
            "optional": parameter.default is not parameter.empty or passing.startswith("spread"),
            "pass": passing,
            "nameless": unnamed or parameter.kind == parameter.POSITIONAL_ONLY or passing.startswith("spread"),
        }
