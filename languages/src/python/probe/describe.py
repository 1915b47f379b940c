"""Everything that the search needs to know of a module before it makes the first case."""

from __future__ import annotations

import ast
import contextlib
import enum
import importlib
from typing import Any, Iterator

from . import seams
from .definitions import Definitions
from .entries import Entries
from .exact import Exact, TooLarge
from .graph import DECLARED, Graph
from .library import UNKNOWN
from .loader import Project
from .source import FUNCTIONS, Source, dotted, is_docstring, key_of
from .uses import Uses
from .values import representable

_VALUE_SEAMS = {"clock": "date_time", "random": "int", "sys.argv": "list", "sys.stdin": "text"}


def describe(project: Project, examples: list[str], imported: bool) -> dict[str, Any]:
    """If the import failed, this still tells which outside answers might get it through."""
    graph, definitions = Graph(), Definitions()
    sources = project.related_sources() if imported else list(project.sources.values())
    for source in sources:
        definitions.add(source.tree.body, f"{source.module}:")
    readers = [Uses(graph, definitions, source, project.namespaces.get(source.module, {})) for source in sources]
    for reader in readers:
        reader.visit(reader.source.tree)
    subject = next((reader for reader in readers if reader.source.module == project.name), None)
    for tree in _examples(project, examples) if subject else ():
        Uses(graph, definitions, project.sources[project.name], {}).visit(tree)
    entries = Entries(project, sources, graph, definitions) if imported else None
    found = list(_library_seams(project, graph, readers))
    if imported and subject:
        found += [*_function_seams(project, graph, readers), *_global_seams(project, graph, readers)]
    caught = [
        kind for reader in readers for kind in reader.caught if isinstance(kind, type) and issubclass(kind, Exception)
    ]
    constants = (
        [node.value for node in ast.walk(subject.source.tree) if isinstance(node, ast.Constant)] if subject else []
    )
    return {
        "entries": entries.entries if entries else [],
        "classes": entries.classes if entries else [],
        "names": {name: _name(project, name, value) for name, value in entries.names.items()} if entries else {},
        "exports": _exports(project.namespaces.get(project.name, {})),
        "nodes": graph.nodes,
        "seams": found,
        "errors": sorted({f"{kind.__module__}:{kind.__qualname__}" for kind in caught if "<" not in kind.__qualname__}),
        "literals": representable(
            dict.fromkeys(value for value in constants if type(value) in (int, str) and len(str(value)) < 50)
        ),
        "sites": project.sites.all,
        "mutants": project.mutants,
    }


def _exports(namespace: dict[str, Any]) -> list[str]:
    return [str(name) for name in namespace.get("__all__", [name for name in namespace if not name.startswith("_")])]


def _name(project: Project, name: str, value: Any) -> dict[str, Any]:
    origin = getattr(value, "__module__", project.name) if callable(value) and "." not in name else project.name
    imported = name in project.sources[project.name].imports or origin != project.name
    try:
        text = Exact(project).text((value, value.value) if isinstance(value, enum.Enum) else value, name)
    except (Exception, TooLarge):
        text = "<too large to show>"
    loops = [node.target for node in project.sources[project.name].tree.body if isinstance(node, ast.For)]
    is_left_over = any(getattr(node, "id", "") == name for target in loops for node in ast.walk(target))
    incidental = is_left_over or (imported and not project.path.endswith("__init__.py"))
    return {"value": text, "imported": imported, "incidental": incidental}


def _examples(project: Project, paths: list[str]) -> Iterator[ast.AST]:
    """Existing tests and docstring examples. They are only read, for the arguments that they pass."""
    for path in paths:
        with contextlib.suppress(SyntaxError, ValueError, OSError):
            yield Source(project.root, path, path).tree
    for node in ast.walk(project.sources[project.name].tree):
        text = str(getattr(getattr(node, "value", None), "value", "")) if is_docstring(node) else ""
        if ">>>" in text:
            with contextlib.suppress(SyntaxError, ValueError):
                # It is slow to import, and most files have no use for it.
                for example in importlib.import_module("doctest").DocTestParser().get_examples(text):
                    yield ast.parse(example.source)


def _seam(name: str, nodes: list[int], kind: str) -> dict[str, Any]:
    return {"name": name, "nodes": nodes, "kind": kind, "subject": seams.subject_of(name)}


def _library_seams(project: Project, graph: Graph, readers: list[Uses]) -> Iterator[dict[str, Any]]:
    for name in project.world.outside:
        kind = seams.OUTSIDE.get(name) or _VALUE_SEAMS.get(name, "text")
        nodes = [node for reader in readers for called, node in reader.outside if called == name]
        is_used = kind != "null" and (kind != "stub" or any(graph.nodes[node] for node in nodes))
        nodes = nodes or [graph.fresh()]
        for node in nodes:
            graph.is_a(node, kind, DECLARED + 1)
            if kind != "stub":
                graph.add(node, "name", name.rpartition(".")[2].lstrip("$"))
            if kind == "list":
                element = graph.child(node, "element")
                graph.is_a(element, "text", DECLARED)
                graph.literals(element, _options(project) if name == "sys.argv" else [])
        if name in seams.OUTSIDE:
            yield _seam(name, nodes, "answers" if is_used else "effect")
        else:
            yield _seam(name, nodes, "clock" if name == "clock" else "value")


def _options(project: Project) -> list[Any]:
    """The words that the subject's command-line parser knows."""
    calls = [node for node in ast.walk(project.sources[project.name].tree) if isinstance(node, ast.Call)]
    adding = [call for call in calls if getattr(call.func, "attr", "") in ("add_argument", "add_option", "add_parser")]
    return [argument.value for call in adding for argument in call.args if isinstance(argument, ast.Constant)]


def _function_seams(project: Project, graph: Graph, readers: list[Uses]) -> Iterator[dict[str, Any]]:
    """Functions of the project that only raise, and other modules' functions whose answer is left to chance."""
    called = {
        dotted(node.func).rpartition(".")[2] or getattr(node.func, "attr", "")
        for node in ast.walk(project.sources[project.name].tree)
        if isinstance(node, ast.Call)
    }
    for source in (reader.source for reader in readers):
        classes = [node for node in source.tree.body if isinstance(node, ast.ClassDef)]
        owners: list[tuple[str, Any]] = [("", source.tree), *((f"{node.name}.", node) for node in classes)]
        for prefix, owner in owners:
            for node in owner.body:
                if not isinstance(node, FUNCTIONS) or node.name not in called or node.name.startswith("__"):
                    continue
                by_chance = source.module != project.name and "random" in seams.taken_by(
                    source, owner if prefix else node
                )
                if _only_raises(node) or by_chance:
                    name = f"{source.module}:{prefix}{node.name}"
                    graph.add(graph.named("", name), "name", node.name)
                    yield _seam(name, [graph.named("", name)], "function")


def _only_raises(function: Any) -> bool:
    body = [statement for statement in function.body if not is_docstring(statement)]
    if len(body) != 1 or not isinstance(body[0], ast.Raise) or body[0].exc is None:
        return False
    # One that is abstract, or that builds its error from its arguments, is doing its job.
    names = {node.id for node in ast.walk(body[0]) if isinstance(node, ast.Name)}
    return not names & {"NotImplementedError", *(argument.arg for argument in function.args.args)}


def _global_seams(project: Project, graph: Graph, readers: list[Uses]) -> Iterator[dict[str, Any]]:
    """Public globals that are switches or state rather than constants."""
    reader = next(reader for reader in readers if reader.source.module == project.name)
    tree, seen = reader.source.tree, set()
    rebound = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
    for node in (part for function in ast.walk(tree) if isinstance(function, FUNCTIONS) for part in ast.walk(function)):
        compared = isinstance(node, ast.Compare) and isinstance(node.comparators[0], ast.Constant)
        place = node.left if isinstance(node, ast.Compare) else node
        path, value = _setting(reader, place)
        is_switch = value is None or type(value) is bool or (type(value) is str and (compared or not value))
        is_state = path in rebound or (type(value) in (list, dict, set) and not value)
        if (
            path
            and path not in seen
            and "._" not in f".{path}"
            and (is_switch or is_state)
            and isinstance(place, ast.expr)
        ):
            seen.add(path)
            start = graph.constant(value)
            graph.flow(
                start,
                graph.named(dotted(place).rpartition(".")[2], "", "local")
                if dotted(place) == path
                else reader.visit(place),
            )
            graph.flow(start, graph.field(path.rpartition(".")[2]))
            if isinstance(place, ast.Subscript):
                graph.flow(start, graph.named(reader.known(key_of(place)), "key"))
            yield _seam(f"{project.name}:{path}", [start], "global")


def _setting(reader: Uses, node: ast.AST) -> tuple[str, Any]:
    if isinstance(node, ast.Subscript):
        table, key = reader.known(node.value), reader.known(key_of(node))
        if type(table) is dict and type(key) is str and key in table and dotted(node.value):
            return f"{dotted(node.value)}[{key!r}]", table[key]
    elif isinstance(node, (ast.Name, ast.Attribute)) and reader.known(node) is not UNKNOWN:
        is_library = reader.source.full_name(node).partition(".")[0] in ("sys", "os", "six", "typing")
        return ("" if is_library else dotted(node)), reader.known(node)
    return "", UNKNOWN
