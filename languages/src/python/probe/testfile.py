"""Writes the chosen cases as a test file. Cases that differ only in their values become the rows of a table."""

from __future__ import annotations

import itertools
import re
from typing import Any

from . import seams
from .draft import IMPORTS, Draft, Setting
from .execute import Executor
from .frameworks import Pytest, Unittest
from .layout import INDENT, Code, Group, flat, lines, literal, quoted
from .spell import SUPPORT, Spelling, import_lines, snake
from .values import member_of

_HOLE = re.compile("\0([0-9]+)\0")
_LONGEST_NAME = 90
_FEWEST_ROWS = 3
_MOST_COLUMNS = 8
_LONGEST_ROW = 400


class TestFile:
    def __init__(self, executor: Executor, request: dict[str, Any], needs_world: bool) -> None:
        project = self.project = executor.project
        self.framework = Unittest() if request["framework"] == "unittest" else Pytest()
        patched = any(chosen["case"]["patches"] for chosen in request["tests"])
        # Chance and the environment leave no trace of their use, and an edit may well make the subject call more.
        untraced = any(name == "random" or name.startswith(("$", "sys.")) for name in project.world.outside)
        subject = project.sources[project.name]
        self.controlled = needs_world or patched or untraced or bool(seams.taken_by(subject))
        self.reserved = project.importable_names()
        self.reserved |= project.world.modules if self.controlled else set()
        self.setting = Setting(project, self.framework, self.controlled, executor.prints_at_import, self.reserved)
        self._way_to_root: str = request["root"]
        self._imports: set[tuple[str, str]] = set()
        self._names: set[str] = set()
        # The test function that each case went into.
        self.functions: dict[int, str] = {}

    def write(self, drafts: list[Draft]) -> str:
        # None is worth asserting of a function that can return something else.
        giving = {entry for draft in drafts for entry, finding in draft.results().values() if finding.notable}
        for draft in drafts:
            draft.asserted |= {label for label, (entry, _) in draft.results().items() if entry in giving}
        for draft in drafts:
            alike = [other for other in drafts if other.calls == draft.calls and not other.chosen["bug"]]
            if len(alike) >= _FEWEST_ROWS and not draft.chosen["bug"]:
                draft.asserted |= {label for other in alike for label in other.asserted}
            if not draft.asserted:
                draft.asserted = {label for label in draft.findings if label.startswith(("result", "self"))}
        tables: dict[Any, list[tuple[Draft, Spelling]]] = {}
        for index, draft in enumerate(drafts):
            code = draft.spell()
            alone = draft.chosen["bug"] or not self._fits_a_row(code)
            if draft.checks_something():
                tables.setdefault(index if alone else flat(code.statements), []).append((draft, code))
        body = []
        for rows in tables.values():
            is_table = len(rows) >= _FEWEST_ROWS and 0 < len(_columns(rows)) <= _MOST_COLUMNS
            for group in [rows] if is_table else [[row] for row in rows]:
                name = self._name(group[0][0], with_behaviour=not is_table)
                body += self._test(name, group)
                self.functions.update({drafts.index(draft): name for draft, _ in group})
        return "\n".join(self._head("\n".join(body)) + body).rstrip() + "\n"

    def _fits_a_row(self, code: Spelling) -> bool:
        """A row is evaluated outside its test, so it cannot use the test's variables or its own import."""
        values = " ".join(flat(value) for _, value in code.holes)
        local = {flat(statement).partition(" = ")[0] for statement in code.statements} - {
            name for name, _ in code.holes
        }
        local |= self.reserved if self.controlled else set()
        words = set(re.findall(r"\w+", re.sub(r'"(\\.|[^"\\])*"', "", values)))
        if self.controlled and self.framework.rows_share_a_test:
            return False
        return len(values) <= _LONGEST_ROW and not words & (local - {"date", "datetime", "timedelta", "Decimal"})

    def _test(self, name: str, rows: list[tuple[Draft, Spelling]]) -> list[str]:
        draft, code = rows[0]
        columns, filling = _columns(rows), [value for _, value in code.holes]
        bound = {flat(statement): flat(statement).partition(" = ")[0] for statement in code.statements}
        for index in columns:
            # An argument that is bound only to be looked at afterwards becomes the column itself.
            own = [name for statement, name in bound.items() if statement == f"{name} = \0{index}\0"]
            filling[index] = own[0] if own else code.variable(code.holes[index][0])
        imports = {pair for _, other in rows for pair in other.imports}
        own_imports = {
            pair for pair in imports if self.controlled and pair[0].partition(".")[0] in self.project.world.modules
        }
        self._imports |= imports - own_imports
        statements: list[Code] = (
            [f"# Suspected bug, pinned as it is: {draft.chosen['bug']}"] if draft.chosen["bug"] else []
        )
        for statement in code.statements:
            filled = _filled(statement, filling)
            target, _, value = flat(filled).partition(" = ")
            statements += import_lines(own_imports) if statement == IMPORTS else [] if target == value else [filled]
        statements = _with_loops(statements)
        if columns and "output" in draft.asserted and self.framework.rows_share_a_test:
            statements = self.framework.start_capture() + statements
        titles = _distinct([other.chosen["behaviour"] or "example" for other, _ in rows])
        table = [(title, [other.holes[index][1] for index in columns]) for title, (_, other) in zip(titles, rows)]

        def body(indent: str) -> list[str]:
            return [line for statement in statements for line in _statement_lines(statement, indent)]

        return self.framework.test(name, [flat(filling[index]) for index in columns], table, body)

    def _name(self, draft: Draft, with_behaviour: bool) -> str:
        subject = snake(member_of(draft.chosen["case"]["steps"][draft.chosen["main_step"]]))
        wish = "_".join(filter(None, ["test", subject, snake(draft.chosen["behaviour"]) if with_behaviour else ""]))
        wish = re.sub("_+", "_", wish.encode("ascii", "ignore").decode())
        wish = wish if len(wish) <= _LONGEST_NAME else wish[:_LONGEST_NAME].rpartition("_")[0]
        name = next(name for name in [wish, *(f"{wish}_{n}" for n in range(2, 9999))] if name not in self._names)
        self._names.add(name)
        return name

    def _head(self, body: str) -> list[str]:
        project, way = self.project, self._way_to_root
        title = "".join(word.capitalize() for word in snake(project.name.rpartition(".")[2]).split("_"))
        world = None
        if self.controlled:
            self._imports.add((SUPPORT, "World"))
            lists = [literal(sorted(project.world.modules), set()), literal(project.world.outside, set())]
            world = Group("World(", ["ROOT", ["modules=", lists[0]], ["outside=", lists[1]]], ")")
        set_up = self.framework.set_up(title, world, self.framework.output in body)
        text = "\n".join(set_up) + body
        self._imports |= {(module, "") for module in self.framework.imports if f"{module}." in text}
        self._imports |= {("sys", ""), ("pathlib", "Path")}
        late = {
            pair for pair in self._imports if pair[0] == SUPPORT or pair[0].partition(".")[0] in project.world.modules
        }
        paths = [f"str(ROOT / {quoted(home)})" if home else "str(ROOT)" for home in project.homes]
        paths += ["str(Path(__file__).resolve().parent)"] if self.uses_support() else []
        root = f"Path(__file__).resolve().parents[{way.count('..')}]"
        rest = "/".join(part for part in way.split("/") if part != "..")
        return [
            f'"""Characterisation tests of {quoted(project.path)[1:-1]}: what it does today, right or wrong."""',
            "",
            *(
                line
                for statement in import_lines(self._imports - late - {("pytest", "")})
                for line in lines(statement, "")
            ),
            *(["", "import pytest"] if ("pytest", "") in self._imports else []),
            "",
            f"ROOT = {root} / {quoted(rest)}" if rest else f"ROOT = {root}",
            *lines(["sys.path[:0] = ", Group("[", paths, "]")], ""),
            "",
            *(line for statement in import_lines(late) for line in _marked(lines(statement, ""))),
            "",
            "",
            *set_up,
        ]

    def uses_support(self) -> bool:
        return any(module == SUPPORT for module, _ in self._imports)


def _marked(statement: list[str]) -> list[str]:
    return [f"{statement[0]}  # noqa: E402", *statement[1:]]


def _columns(rows: list[tuple[Draft, Spelling]]) -> list[int]:
    holes = [[flat(value) for _, value in code.holes] for _, code in rows]
    return [index for index, values in enumerate(zip(*holes)) if len(set(values)) > 1]


def _filled(code: Code, filling: list[Code]) -> Code:
    if isinstance(code, Group):
        return code._replace(items=[part for item in code.items for part in _unspread(_filled(item, filling))])
    if isinstance(code, list):
        return [_filled(part, filling) for part in code]
    whole = _HOLE.fullmatch(code)
    return filling[int(whole[1])] if whole else _HOLE.sub(lambda hole: flat(filling[int(hole[1])]), code)


def _unspread(argument: Code) -> list[Code]:
    """`f(*[1, 2])` is `f(1, 2)`."""
    if isinstance(argument, list) and argument[:1] == ["*"] and isinstance(argument[1], Group):
        return list(argument[1].items)
    return [argument]


def _with_loops(statements: list[Code]) -> list[Code]:
    """Three or more of the same statement in a row become a loop."""
    rolled: list[Code] = []
    for _, run in itertools.groupby(statements, flat):
        same = list(run)
        rolled += same if len(same) < 3 else [f"for _ in range({len(same)}):", [INDENT, same[0]]]
    return rolled


def _statement_lines(statement: Code, indent: str) -> list[str]:
    if isinstance(statement, list) and statement[0] == INDENT:
        return lines(statement[1], indent + INDENT)
    return lines(statement, indent)


def _distinct(titles: list[str]) -> list[str]:
    counts = [titles[: index + 1].count(title) for index, title in enumerate(titles)]
    return [title if count == 1 else f"{title} ({count})" for title, count in zip(titles, counts)]
