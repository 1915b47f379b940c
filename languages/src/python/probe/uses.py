"""Reads a file's code into the graph of uses. It is flow-insensitive, and follows calls and fields by name."""

from __future__ import annotations

import ast
import inspect
import re
from typing import Any

from . import library, seams
from .definitions import Definitions, declare
from .graph import HINT, STRONG, WEAK, Graph
from .library import UNKNOWN
from .source import Source, dotted, key_of

_CONVERSION = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")


class Uses(ast.NodeVisitor):
    """Visiting an expression gives its node."""

    def __init__(self, graph: Graph, definitions: Definitions, source: Source, namespace: dict[str, Any]) -> None:
        self.graph = graph
        # The node of each call to an outside function, and the classes that handlers catch.
        self.outside: list[tuple[str, int]] = []
        self.caught: list[Any] = []
        self._definitions = definitions
        self.source = source
        self._namespace = namespace
        self._prefix = f"{source.module}:"
        self._functions: list[tuple[str, set[str]]] = []
        self._class: Any = None
        self._receiver = ""
        self._nesting = 0
        # Variables that hold a function, such as `match = PATTERN.match`.
        self._aliases: dict[str, str] = {}

    def generic_visit(self, node: ast.AST) -> int:
        self._nesting += 1
        super().generic_visit(node)
        self._nesting -= 1
        return self.graph.fresh() if isinstance(node, ast.expr) else 0

    def known(self, node: ast.expr) -> Any:
        """The value of a literal, or of a constant as it is after import."""
        if isinstance(node, ast.Name):
            if node.id == self._receiver:
                return self._class or UNKNOWN
            builtin = self._namespace.get("__builtins__", {}).get(node.id, UNKNOWN)
            return UNKNOWN if self._scope_of(node.id) else self._namespace.get(node.id, builtin)
        if isinstance(node, ast.Attribute):
            owner = self.known(node.value)
            return UNKNOWN if owner is UNKNOWN else inspect.getattr_static(owner, node.attr, UNKNOWN)
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            items = tuple(map(self.known, node.elts))
            return UNKNOWN if any(item is UNKNOWN for item in items) else items
        if isinstance(node, ast.Dict) and all(node.keys):
            keys = [self.known(key) for key in node.keys if key]
            return dict.fromkeys(keys) if all(type(key) in (str, int) for key in keys) else UNKNOWN
        if (
            isinstance(node, ast.UnaryOp)
            and isinstance(node.op, ast.USub)
            and type(self.known(node.operand)) in (int, float)
        ):
            return -self.known(node.operand)
        return node.value if isinstance(node, ast.Constant) else UNKNOWN

    def _scope_of(self, name: str) -> str:
        return next((function for function, names in reversed(self._functions) if name in names), "")

    def _variable(self, name: str) -> int:
        scope = self._scope_of(name)
        in_class_body = self._class is not None and not self._functions
        return self.graph.field(name) if in_class_body else self.graph.named(name, scope, "local")

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        outer = self._prefix, self._class
        owner = vars(self._class) if isinstance(self._class, type) else self._namespace
        self._prefix, self._class = f"{self._prefix}{node.name}.", owner.get(node.name, UNKNOWN)
        for statement in node.body:
            self.visit(statement)
        self._prefix, self._class = outer

    def visit_FunctionDef(self, node: Any) -> None:
        graph, identity, arguments = self.graph, self._prefix + node.name, node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        every = [*positional, *arguments.kwonlyargs, *filter(None, (arguments.vararg, arguments.kwarg))]
        defaults = [*zip(positional[::-1], arguments.defaults[::-1]), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
        for argument, default in defaults:
            if default is not None:
                graph.add(graph.named(argument.arg, identity), "like", self.visit(default))
        for argument in every:
            graph.flow(graph.named(argument.arg, identity), graph.rebind(argument.arg, identity, "local"))
            spread = argument is arguments.vararg or argument is arguments.kwarg
            declare(
                self.graph,
                self._definitions,
                graph.named(argument.arg, identity),
                None if spread else argument.annotation,
            )
        stored = {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
        shared = {
            name for part in ast.walk(node) if isinstance(part, (ast.Global, ast.Nonlocal)) for name in part.names
        }
        outer = self._prefix, self._receiver, self._nesting
        if positional and positional[0].arg in ("self", "cls"):
            self._receiver = positional[0].arg
        self._prefix, self._nesting = f"{identity}.<locals>.", 0
        self._functions.append((identity, (stored - shared) | {argument.arg for argument in every}))
        for statement in node.body:
            self.visit(statement)
        self._functions.pop()
        self._prefix, self._receiver, self._nesting = outer

    visit_AsyncFunctionDef = visit_FunctionDef

    def _assign(self, target: ast.expr, value: int) -> None:
        graph = self.graph
        if isinstance(target, (ast.Tuple, ast.List)):
            graph.is_a(value, "tuple")
            for position, part in enumerate(target.elts):
                self._assign(part, graph.child(value, "field", position, False))
        elif isinstance(target, ast.Name):
            # Outside any branch or loop, the name now stands for another value.
            if not self._nesting and self._functions and target.id in self._functions[-1][1]:
                graph.rebind(target.id, self._functions[-1][0], "local")
            graph.flow(value, self._variable(target.id))
        elif isinstance(target, ast.Attribute):
            graph.flow(value, graph.field(target.attr))
            graph.flow(value, self.visit(target))
        elif isinstance(target, ast.Subscript):
            container, key = self.visit(target.value), key_of(target)
            graph.add(value, "stored_in", container)
            if isinstance(self.known(key), str):
                graph.is_a(container, "map")
                graph.flow(value, graph.named(self.known(key), "key"))
            else:
                graph.child(container, "item", self.visit(key))

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self._assign(target, value)
            if isinstance(target, ast.Name) and isinstance(node.value, ast.Attribute):
                self._aliases[target.id] = node.value.attr

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assign(node.target, self.visit(node.value))
        declare(self.graph, self._definitions, self.visit(node.target), node.annotation)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(ast.BinOp(node.target, node.op, node.value))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> int:
        return self.graph.flow(self.visit(node.value), self._variable(node.target.id))

    def visit_For(self, node: Any) -> None:
        self._nesting += 1
        self._assign(node.target, self.graph.child(self.visit(node.iter), "element"))
        for statement in [*getattr(node, "body", ()), *getattr(node, "orelse", ())]:
            self.visit(statement)
        self._nesting -= 1

    visit_AsyncFor = visit_For

    def visit_withitem(self, node: ast.withitem) -> None:
        value = self.visit(node.context_expr)
        if node.optional_vars is not None:
            self._assign(node.optional_vars, value)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        caught = Exception if node.type is None else self.known(node.type)
        self.caught += caught if isinstance(caught, tuple) else [caught]
        self.generic_visit(node)

    def visit_Return(self, node: Any) -> int:
        if node.value is not None and self._functions:
            use = "flows" if isinstance(node, ast.Return) else "stored_in"
            self.graph.add(self.visit(node.value), use, self.graph.named("", self._functions[-1][0]))
        return self.graph.fresh()

    visit_Yield = visit_Return

    def visit_If(self, node: Any) -> int:
        self._tested(node.test)
        result = self.graph.fresh()
        self._nesting += 1
        for part in [node.body, node.orelse] if isinstance(node, ast.IfExp) else [*node.body, *node.orelse]:
            value = self.visit(part)
            if isinstance(node, ast.IfExp):
                self.graph.flow(value, result)
        self._nesting -= 1
        return result

    visit_While = visit_IfExp = visit_If

    def visit_Match(self, node: Any) -> None:
        values = [part.value for part in ast.walk(node) if type(part).__name__ == "MatchValue"]  # type: ignore[attr-defined]
        self.graph.literals(self.visit(node.subject), map(self.known, values))
        self.generic_visit(node)

    def _tested(self, node: ast.expr) -> int:
        value: int = self.visit(node)
        self.graph.add(value, "tested")
        return value

    def visit_BoolOp(self, node: ast.BoolOp) -> int:
        result = self.graph.fresh()
        for value in node.values:
            self.graph.flow(self._tested(value), result)
        return result

    def visit_UnaryOp(self, node: ast.UnaryOp) -> int:
        if isinstance(node.op, ast.Not):
            self._tested(node.operand)
            return self.graph.fresh("bool")
        if self.known(node) is not UNKNOWN:
            return self.graph.constant(self.known(node))
        operand: int = self.visit(node.operand)
        self.graph.is_a(operand, "int", WEAK)
        return operand

    def visit_Await(self, node: ast.Await) -> int:
        name = dotted(getattr(node.value, "func", node.value)).rpartition(".")[2]
        value: int = self.visit(node.value)
        return value if name in self._definitions.functions else self.graph.child(value, "decoded", "awaited")

    def visit_Constant(self, node: ast.Constant) -> int:
        return self.graph.constant(node.value)

    def visit_Name(self, node: ast.Name) -> int:
        return self._with_known(node, self._variable(node.id))

    def _with_known(self, node: ast.expr, value: int) -> int:
        known = self.known(node)
        if known is UNKNOWN or inspect.isroutine(known) or dotted(node) == self._receiver:
            return value
        return self.graph.flow(value, self.graph.constant(known))

    def visit_Attribute(self, node: ast.Attribute) -> int:
        graph, name = self.graph, node.attr
        if self.source.full_name(node) in ("sys.argv", "sys.stdin"):
            return self._from_outside(self.source.full_name(node))
        part = graph.field(name)
        if dotted(node.value) != self._receiver or not self._receiver:
            part = graph.flow(part, self._member(self.visit(node.value), name))
        for identity, _ in self._definitions.functions.get(name, ()):
            graph.flow(graph.named("", identity), part)
        return self._with_known(node, part)

    def _member(self, owner: int, name: str) -> int:
        part = self.graph.child(owner, "member", name)
        self.graph.add(part, "name", name)
        library.by_convention(self.graph, part, name)
        kind = library.MEMBERS.get(name) or library.COMMON_MEMBERS.get(name)
        if kind:
            self.graph.add(owner, "member_of", name, kind)
        return part

    def visit_Subscript(self, node: ast.Subscript) -> int:
        key, variable = key_of(node), seams.variable_read(self.source, node)
        if variable:
            return self._from_outside(variable)
        container: int = self.visit(node.value)
        if isinstance(key, ast.Slice):
            for bound in filter(None, (key.lower, key.upper, key.step)):
                self.graph.is_a(self.visit(bound), "int")
            self.graph.add(container, "length", self.graph.fresh())
            return self.graph.flow(container, self.graph.fresh())
        return library.subscript(self.graph, container, self.known(node.value), self.visit(key), self.known(key))

    def visit_List(self, node: Any) -> int:
        result = self.graph.fresh(type(node).__name__.lower())
        for position, item in enumerate(node.elts):
            at = ("stored_at", position) if isinstance(node, ast.Tuple) else ("stored_in",)
            self.graph.add(self.visit(item), *at, result)
        return self._as_example(node, result)

    visit_Tuple = visit_Set = visit_List

    def visit_Dict(self, node: ast.Dict) -> int:
        result = self.graph.fresh("map")
        for key, item in zip(node.keys, node.values):
            name, value = self.known(key) if key else None, self.visit(item)
            if isinstance(name, str):
                self.graph.flow(value, self.graph.named(name, "key"))
            elif key:
                self.graph.child(result, "item", self.visit(key))
                self.graph.add(value, "stored_in", result)
        return self._as_example(node, result)

    def _as_example(self, node: ast.expr, result: int) -> int:
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            return result
        return self.graph.literals(result, [value] if value else [])

    def visit_ListComp(self, node: Any) -> int:
        for generator in node.generators:
            self.visit_For(generator)
            for condition in generator.ifs:
                self._tested(condition)
        result = self.graph.fresh("map" if isinstance(node, ast.DictComp) else "list")
        if isinstance(node, ast.DictComp):
            self.visit(node.key)
        self.graph.add(self.visit(node.value if isinstance(node, ast.DictComp) else node.elt), "stored_in", result)
        return result

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node: ast.Lambda) -> int:
        identity = f"{self._prefix}<lambda {node.lineno}:{node.col_offset}>"
        self._functions.append((identity, {argument.arg for argument in node.args.args}))
        first = self._variable(node.args.args[0].arg) if node.args.args else self.graph.fresh()
        self.visit(node.body)
        self._functions.pop()
        return first

    def visit_JoinedStr(self, node: ast.JoinedStr) -> int:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                last = getattr(part.format_spec, "values", [None])[-1:]
                self.graph.spells(self.visit(part.value), str(getattr(last[0] if last else None, "value", "")))
        return self.graph.fresh("text")

    def visit_BinOp(self, node: ast.BinOp) -> int:
        graph, form = self.graph, self.known(node.left)
        if isinstance(node.op, ast.Mod) and isinstance(form, str):
            conversions = [letter for letter in _CONVERSION.findall(form) if letter != "%"]
            for part, letter in zip(getattr(node.right, "elts", [node.right]), conversions + [""] * 99):
                graph.spells(self.visit(part), letter)
            return graph.fresh("text")
        left, right, result = self.visit(node.left), self.visit(node.right), graph.fresh()
        adds = isinstance(node.op, (ast.Add, ast.Sub))
        for side, other, known in ((left, right, self.known(node.right)), (right, left, form)):
            if adds:
                graph.add(side, "added_to", other)
                graph.add(result, "added_to", side)
            if isinstance(node.op, (ast.Mod, ast.FloorDiv, ast.Div)) and type(known) is int:
                graph.literals(side, [known, 2 * known])
            if not isinstance(node.op, ast.Add):
                graph.is_a(side, "int", HINT if adds else WEAK)
            graph.add(side, "like", result)
        if not adds:
            graph.is_a(result, "int", WEAK)
        return result

    def visit_Compare(self, node: ast.Compare) -> int:
        graph, sides = self.graph, [node.left, *node.comparators]
        values = [self.visit(side) for side in sides]
        for index, operator in enumerate(node.ops):
            left, right = values[index : index + 2]
            if isinstance(operator, (ast.In, ast.NotIn)):
                self._membership(left, self.known(sides[index]), right, self.known(sides[index + 1]))
                continue
            graph.alike(left, right)
            for value, other in ((left, sides[index + 1]), (right, sides[index])):
                graph.literals(value, [self.known(other)])
                if isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                    graph.is_a(value, "int", HINT)
        return graph.fresh("bool")

    def _membership(self, item: int, known_item: Any, container: int, known: Any) -> None:
        graph = self.graph
        if type(known) in (tuple, list, set, frozenset, dict, str, range) and known:
            graph.literals(item, [known[0], known[-1]] if isinstance(known, range) else known)
        elif isinstance(known_item, str):
            graph.pieces(container, known_item)
            graph.is_a(container, "text" if not known_item.isidentifier() else "map", WEAK)
            graph.add(graph.child(container, "field", known_item, True), "name", known_item)
        else:
            graph.alike(item, graph.child(container, "element"))

    def _from_outside(self, name: str) -> int:
        self.outside.append((name, self.graph.fresh()))
        return self.outside[-1][1]

    def visit_Call(self, node: ast.Call) -> int:
        graph, callee = self.graph, node.func
        name = callee.attr if isinstance(callee, ast.Attribute) else dotted(callee)
        name = self._aliases.get(name, name) if isinstance(callee, ast.Name) else name
        args = [self.visit(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.visit(keyword.value) for keyword in node.keywords}
        if name in ("getattr", "hasattr") and len(args) > 1 and isinstance(self.known(node.args[1]), str):
            self._member(args[0], self.known(node.args[1]))
        if args and "key" in keywords:
            graph.add(args[0], "element", keywords["key"])
        call = library.Call(graph, name, args, [self.known(argument) for argument in node.args])
        outside = seams.variable_read(self.source, node) or seams.function_called(self.source, callee)
        if outside:
            for argument in args[:1]:
                graph.is_a(argument, "text", WEAK)
            return self._from_outside(outside)
        owner = self.known(callee.value) if isinstance(callee, ast.Attribute) else None
        if isinstance(callee, ast.Attribute) and not inspect.ismodule(owner) and not isinstance(owner, type):
            receiver = self.visit(callee.value)
            graph.add(self._member(receiver, name), "call", call.as_method(receiver, owner))
            if "key" in keywords:
                graph.add(receiver, "element", keywords["key"])
        elif name in self._definitions.functions or name in self._definitions.classes:
            graph.nodes[call.result].clear()
        else:
            graph.add(self.visit(callee), "call", call.as_function(self.source.full_name(callee)))
        self._pass_on(name, node, args, keywords, call.result)
        return call.result

    def _pass_on(self, name: str, node: ast.Call, args: list[int], keywords: dict[str, int], result: int) -> None:
        """Lets arguments flow into every function of the project that has the name called."""
        graph, definitions = self.graph, self._definitions
        functions = definitions.functions.get(name, [])
        if name in definitions.classes:
            graph.add(result, "class", definitions.classes[name][0])
            graph.is_a(result, "object", STRONG)
            functions = definitions.constructors(name)
        for identity, function in functions:
            names = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
            explicit_receiver = bool(node.args) and dotted(node.args[0]) == self._receiver != "" and name == "__init__"
            names = names[1:] if names[:1] in (["self"], ["cls"]) and not explicit_receiver else names
            for parameter, value in [*zip(names, args), *keywords.items()]:
                graph.flow(value, graph.named(parameter, identity))

            graph.flow(graph.named("", identity), result)
