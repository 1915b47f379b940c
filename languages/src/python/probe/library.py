"""What a call to the standard library says about its receiver, its arguments and its result."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

from . import patterns
from .graph import HINT, KINDS, STRONG, WEAK, Graph

UNKNOWN = object()


def _each(names: str, value: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), value)


_TEXT_TO_TEXT = "strip lstrip rstrip lower upper title capitalize casefold swapcase replace expandtabs translate encode"
_TEXT_SEARCHES = "startswith endswith find rfind removeprefix removesuffix"
_TEXT_TESTS = {"isdigit": "42", "isnumeric": "42", "isdecimal": "42", "isalpha": "abc", "isalnum": "a1"}
_TEXT_TESTS.update(isspace=" ", isupper="ABC", islower="abc", istitle="Abc", isidentifier="abc")
_SPLITS = "split rsplit splitlines partition rpartition"
# The kind of value that has each member.
MEMBERS = {
    **_each(f"{_TEXT_TO_TEXT} {_TEXT_SEARCHES} {_SPLITS} {' '.join(_TEXT_TESTS)}", "text"),
    **_each("join format ljust rjust center zfill", "text"),
    **_each("append extend insert sort reverse", "list"),
    **_each("items keys values get setdefault popitem", "map"),
    **_each("discard union intersection difference issubset issuperset", "set"),
    **_each("read readline readlines write writelines getvalue seek", "stream"),
    **_each("year month day weekday isoweekday isocalendar toordinal strftime isoformat timetuple", "date"),
    **_each("hour minute second timestamp tzinfo astimezone", "date_time"),
    **_each("days seconds microseconds total_seconds", "duration"),
    **_each("quantize to_integral_value as_tuple", "decimal"),
    **_each("read_text write_text suffix stem", "path"),
    "decode": "bytes",
}
# Members of containers that other classes often have too.
COMMON_MEMBERS = {**_each("pop remove index count copy clear", "list"), "add": "set", "update": "map"}
_RESULTS = {
    **_each("len ord int hash randint randrange floor ceil count find index toordinal weekday", "int"),
    **_each("float time random uniform total_seconds timestamp sqrt", "float"),
    **_each("str repr chr format join strftime isoformat hexdigest ljust rjust center zfill dumps sub group", "text"),
    **_each("isinstance bool any all hasattr callable startswith endswith", "bool"),
    **_each("now utcnow datetime strptime fromtimestamp", "date_time"),
    **_each("today date", "date"),
    "timedelta": "duration",
    "Decimal": "decimal",
}
# What the members of the usual outside objects hold, or give when they are called.
_CONVENTIONAL: dict[str, list[Any]] = {
    "status_code": [200, 404, 500],
    "status": [200, 404],
    "returncode": [0, 1],
    "rowcount": [1, 0],
    "lastrowid": [1],
    "ok": [True],
    "fetchone": [(1,), None],
    "fetchall": [[(1,)]],
    "fetchmany": [[(1,)]],
    "communicate": [("out", "")],
    "json": [{"id": 1}],
}
_ARGUMENTS = {
    **_each("range chr randint randrange timedelta date datetime divmod hex bin ljust rjust center zfill", "int"),
    **_each("round abs floor ceil sqrt sleep uniform log pow fabs", "float"),
    **_each("ord open exists isfile isdir basename dirname splitext wrap quote urlparse Path StringIO", "text"),
    **_each("md5 sha1 sha256 b64encode", "bytes"),
    "fromtimestamp": "int",
}
_PASSING = _each("sorted list tuple set frozenset reversed iter dict copy deepcopy Counter deque OrderedDict", True)
_REDUCING = _each("sum min max any all next choice mean median", True)
_REGEX = _each("match search fullmatch findall finditer sub subn split", True)


class Call:
    """One call: its function's last name, and a node and (where known) a value for each argument."""

    def __init__(self, graph: Graph, name: str, args: list[int], known: list[Any]) -> None:
        self.graph = graph
        self.name = name
        self.args = args
        self.known = known + [UNKNOWN] * 3
        self.result = graph.fresh(_RESULTS.get(name, ""))

    def as_function(self, full_name: str) -> int:
        graph, name, args = self.graph, self.name, self.args
        for argument in args if name in _ARGUMENTS else ():
            graph.is_a(argument, _ARGUMENTS[name], WEAK if _ARGUMENTS[name] == "float" else STRONG)
        if not args:
            return self.result
        if name == "callable":
            graph.is_a(args[0], "function", 4)
        if name == "ord":
            graph.literals(args[0], "aZ5 é漢\u0301")
        if full_name.startswith("re.") and name in _REGEX:
            self._matched(self.known[0], 0, args[-1] if name.startswith("sub") else args[:2][-1])
        elif name in ("int", "float", "Decimal", "round", "abs", "str", "StringIO", "floor", "ceil"):
            self._converted(args[0])
        elif name in ("isinstance", "len", "strptime", "fromisoformat", "loads", "load", "reader", "DictReader"):
            self._inspected(args[0])
        else:
            self._iterated(args)
        return self.result

    def _converted(self, argument: int) -> None:
        if self.name != "str":
            self.graph.add(argument, "like", self.result)
        if self.name in ("int", "float", "Decimal"):
            self.graph.is_a(argument, "float" if self.name == "int" else "int", HINT)
            self.graph.is_a(argument, "text", HINT)
            self.graph.add(argument, "decoded", "number", self.result)
        elif self.name in ("str", "StringIO"):
            self.graph.add(argument, "decoded", "same", self.result)

    def _inspected(self, argument: int) -> None:
        graph, name, second = self.graph, self.name, self.known[1]
        if name == "isinstance":
            graph.is_a(argument, "any", WEAK)
            for kind in second if isinstance(second, tuple) else [second]:
                if isinstance(kind, type) and kind.__name__ in KINDS:
                    graph.is_a(argument, KINDS[kind.__name__], STRONG + 1)
                elif isinstance(kind, type):
                    graph.add(argument, "class", f"{kind.__module__}:{kind.__qualname__}")
        elif name == "len":
            graph.add(argument, "length", self.result)
        elif name in ("strptime", "fromisoformat"):
            form = second if isinstance(second, str) else "%Y-%m-%d"
            moments = [datetime(2024, 3, day, 10, 30) for day in (1, 14, 15, 16, 31)] + [datetime(2023, 1, 2)]
            graph.is_a(argument, "text")
            graph.literals(argument, [moment.strftime(form) for moment in moments])
        else:
            graph.is_a(argument, "text" if name == "loads" else "stream")
            graph.add(argument, "decoded", {"reader": "rows", "DictReader": "table"}.get(name, "json"), self.result)

    def _iterated(self, args: list[int]) -> None:
        graph, name = self.graph, self.name
        if name in _PASSING:
            graph.flow(args[0], self.result)
            graph.add(args[0], "element", graph.fresh())
        elif name in ("min", "max") and len(args) > 1:
            for argument in args:
                graph.is_a(graph.flow(argument, self.result), "int", HINT)
                graph.alike(argument, args[0])
        elif name in _REDUCING:
            graph.add(args[0], "element", self.result)
            if name in ("sum", "min", "max", "mean", "median"):
                graph.is_a(self.result, "int", WEAK)
        elif name in ("enumerate", "zip"):
            for position, argument in enumerate(args[:1] if name == "enumerate" else args, name == "enumerate"):
                graph.hold(self.result, position, graph.child(argument, "element"))
        elif name in ("filter", "map") and len(args) > 1:
            element = graph.child(args[1], "element")
            if self.known[0] in (int, float):
                graph.add(element, "decoded", "number", graph.fresh("int"))

    def _matched(self, pattern: Any, flags: int, text: int) -> None:
        self.graph.is_a(text, "text")
        self.graph.literals(text, patterns.samples(pattern, flags))
        self.graph.pieces(text, patterns.samples(pattern, flags)[:4])

    def as_method(self, receiver: int, known: Any) -> int:
        graph, name, args = self.graph, self.name, self.args
        by_convention(graph, self.result, name)
        if isinstance(known, re.Pattern) and name in _REGEX and args:
            self._matched(known.pattern, known.flags, args[-1] if name.startswith("sub") else args[0])
        elif name in ("get", "setdefault", "pop") and args and not isinstance(self.known[0], int):
            graph.flow(subscript(graph, receiver, known, args[0], self.known[0], optional=True), self.result)
            for default in args[1:2]:
                graph.flow(default, self.result)
        elif MEMBERS.get(name) in ("text", "bytes"):
            self._on_text(receiver)
        elif name in ("read", "readline"):
            graph.add(receiver, "decoded", "same", self.result)
        elif name == "copy":
            graph.flow(receiver, self.result)
        elif name == "readlines":
            graph.add(receiver, "decoded", {"split": "\n"}, self.result)
        else:
            self._on_container(receiver)
        return self.result

    def _on_text(self, receiver: int) -> None:
        graph, name, first = self.graph, self.name, self.known[0]
        if name in _SPLITS.split():
            separator = "\n" if name == "splitlines" else first if isinstance(first, str) else " "
            graph.pieces(receiver, separator)
            graph.is_a(self.result, "list")
            if "partition" not in name:
                graph.add(receiver, "decoded", {"split": separator}, self.result)
        elif name == "join" and self.args:
            graph.is_a(graph.child(self.args[0], "element"), "text")
        elif name in _TEXT_TESTS:
            graph.pieces(receiver, _TEXT_TESTS[name])
        elif name in f"{_TEXT_TO_TEXT} {_TEXT_SEARCHES} decode".split():
            graph.pieces(receiver, first if self.args and "code" not in name else " " if "strip" in name else "")
            for argument in self.args[:2] if name in ("replace", "startswith", "endswith") else ():
                graph.is_a(argument, "text")
            if name not in _TEXT_SEARCHES.split():
                graph.add(receiver, "decoded", "same", self.result)

    def _on_container(self, receiver: int) -> None:
        graph, name, args = self.graph, self.name, self.args
        if name in ("append", "add", "insert", "remove", "discard", "index", "count") and args:
            graph.add(args[-1], "stored_in", receiver)
            if name in ("remove", "discard", "index", "count"):
                graph.alike(args[0], graph.child(receiver, "element"))
        elif name in ("extend", "update") and args:
            graph.is_a(graph.flow(args[0], receiver), "list" if name == "extend" else "map", WEAK)
        elif name == "pop":
            graph.add(receiver, "element", self.result)
        elif name in ("items", "keys", "values"):
            key = graph.fresh()
            value = graph.child(receiver, "item", key)
            if name == "items":
                graph.hold(self.result, 0, key)
                graph.hold(self.result, 1, value)
            else:
                graph.add(key if name == "keys" else value, "stored_in", self.result)


def by_convention(graph: Graph, node: int, member: str) -> None:
    for value in _CONVENTIONAL.get(member, ()):
        graph.is_a(node, KINDS[type(value).__name__], 3 if value != (1,) else 5)
        if isinstance(value, int):
            graph.add(node, "like", graph.constant(value))
        elif isinstance(value, list):
            graph.is_a(graph.child(node, "element"), "tuple", 5)


def subscript(graph: Graph, container: int, known: Any, key: int, known_key: Any, optional: bool = False) -> int:
    """The node of `container[key]`."""
    if isinstance(known, dict):
        graph.literals(key, list(known))
    elif isinstance(known, (list, tuple, str)):
        graph.is_a(key, "int")
        graph.literals(key, [0, len(known) - 1])
    if type(known_key) in (str, int):
        part = graph.child(container, "field", known_key, optional)
        if isinstance(known_key, str):
            graph.flow(graph.named(known_key, "key"), part)
            graph.add(part, "name", known_key)
        return part
    return graph.child(container, "item", key)
