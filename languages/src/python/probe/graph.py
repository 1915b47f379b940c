"""How values are used: a node for each variable and expression, and on each node what the code does with it."""

from __future__ import annotations

import re
from typing import Any, Hashable

from .values import representable

HINT, WEAK, STRONG, DECLARED = 1, 2, 6, 100
KINDS = {
    "NoneType": "null",
    "None": "null",
    "bool": "bool",
    **dict.fromkeys(["int", "long", "Integral"], "int"),
    **dict.fromkeys(["float", "Number", "Real"], "float"),
    **dict.fromkeys(["str", "unicode", "basestring", "Text", "string_types"], "text"),
    **dict.fromkeys(["bytes", "bytearray"], "bytes"),
    **dict.fromkeys("list List Sequence Iterable Iterator Collection MutableSequence deque".split(), "list"),
    **dict.fromkeys(["tuple", "Tuple"], "tuple"),
    **dict.fromkeys(["set", "Set", "frozenset", "FrozenSet"], "set"),
    **dict.fromkeys("dict Dict Mapping MutableMapping OrderedDict defaultdict".split(), "map"),
    **dict.fromkeys(["TextIO", "IO", "StringIO"], "stream"),
    **dict.fromkeys(["Path", "PathLike"], "path"),
    "Callable": "function",
    "Decimal": "decimal",
    "date": "date",
    "datetime": "date_time",
    "timedelta": "duration",
}
_MOST_LITERALS = 60


class Graph:
    def __init__(self) -> None:
        self.nodes: list[list[Any]] = []
        self._keyed: dict[Hashable, int] = {}

    def fresh(self, kind: str = "", weight: int = STRONG) -> int:
        self.nodes.append([])
        if kind:
            self.is_a(len(self.nodes) - 1, kind, weight)
        return len(self.nodes) - 1

    def named(self, name: str, *scope: Hashable) -> int:
        """The one node of a variable, field or result."""
        if (name, scope) not in self._keyed:
            self.rebind(name, *scope)
        return self._keyed[name, scope]

    def rebind(self, name: str, *scope: Hashable) -> int:
        node = self._keyed[name, scope] = self.fresh()
        self.add(node, "name", name)
        return node

    def field(self, name: str) -> int:
        """Fields are told apart by name alone, since the class of most values is unknown."""
        return self.named(name, "field")

    def add(self, node: int, use: str, *detail: Any) -> None:
        self.nodes[node].append({use: detail[0] if len(detail) == 1 else detail} if detail else use)

    def child(self, node: int, use: str, *detail: Any) -> int:
        """A new node for a part of `node`, such as an element."""
        part = self.fresh()
        self.add(node, use, *detail, part)
        return part

    def is_a(self, node: int, kind: str, weight: int = STRONG) -> None:
        self.add(node, "is", kind, weight)

    def flow(self, origin: int, destination: int) -> int:
        self.add(origin, "flows", destination)
        return destination

    def hold(self, sequence: int, position: int, part: int) -> None:
        """Makes `part` the item at `position` of each pair in a sequence, as `zip` does."""
        pair = self.fresh()
        self.add(part, "stored_at", position, pair)
        self.add(pair, "stored_in", sequence)

    def alike(self, one: int, other: int) -> None:
        self.add(one, "like", other)
        self.add(other, "like", one)

    def literals(self, node: int, values: Any, use: str = "literal") -> int:
        for data in representable(sorted(values, key=repr) if isinstance(values, (set, frozenset)) else values)[
            :_MOST_LITERALS
        ]:
            self.add(node, use, data)
        return node

    def constant(self, value: Any) -> int:
        """The node of a value that is known."""
        kind = KINDS.get(type(value).__name__, "")
        node = self.fresh(kind)
        return node if kind in ("list", "tuple", "set", "map") and not value else self.literals(node, [value])

    def pieces(self, node: int, texts: Any) -> None:
        """Texts that the code looks for inside a text."""
        for text in texts if isinstance(texts, (tuple, list)) else [texts]:
            if isinstance(text, str) and text and representable([text]):
                self.add(node, "piece", text)

    def spells(self, node: int, specification: str) -> None:
        """What a format specification such as `5.2f` says of its value."""
        if re.search(r"[dixXofeEgG%]$", specification):
            self.is_a(node, "int" if specification[-1] in "dixXo" else "float")
