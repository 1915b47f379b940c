"""The templates: how each test framework spells an assertion, a table and the set-up."""

from __future__ import annotations

from typing import Any, Sequence

from .layout import INDENT, Code, Group, lines, quoted


class Pytest:
    imports = ("pytest",)
    rows_share_a_test = False
    world = "world"
    output = "capsys.readouterr().out"
    error = "error.value"

    def equal(self, actual: Code, expected: Code, is_singleton: bool) -> Code:
        return ["assert ", actual, " is " if is_singleton else " == ", expected]

    def raises(self, kind: Code, named: bool) -> Code:
        return ["with pytest.raises(", kind, ") as error:" if named else "):"]

    def start_capture(self) -> list[Code]:
        return ["capsys.readouterr()"]

    def set_up(self, title: str, world: Code | None, captures: bool) -> list[str]:
        if world is None:
            return []
        body = [*lines(["with ", world, " as world:"], INDENT), f"{INDENT * 2}yield world"]
        return ["@pytest.fixture(autouse=True)", "def world():", *body, "", ""]

    def test(self, name: str, columns: Sequence[str], rows: Sequence[tuple[str, list[Code]]], body: Any) -> list[str]:
        text = "\n".join(body(INDENT))
        fixtures = [fixture for fixture in ("world", "capsys") if f"{fixture}." in text]
        table = Group("[", [Group("pytest.param(", [*row, f"id={quoted(title)}"], ")") for title, row in rows], "]")
        decorator = lines(Group("@pytest.mark.parametrize(", [quoted(", ".join(columns)), table], ")"), "")
        return [*(decorator if columns else []), f"def {name}({', '.join([*fixtures, *columns])}):", text, "", ""]


class Unittest:
    imports = ("contextlib", "io", "unittest")
    rows_share_a_test = True
    world = "self.world"
    output = "self.output.getvalue()"
    error = "error.exception"

    def equal(self, actual: Code, expected: Code, is_singleton: bool) -> Code:
        return Group("self.assertIs(" if is_singleton else "self.assertEqual(", [actual, expected], ")")

    def raises(self, kind: Code, named: bool) -> Code:
        return ["with self.assertRaises(", kind, ") as error:" if named else "):"]

    def start_capture(self) -> list[Code]:
        return ["self.output.seek(0)", "self.output.truncate()"]

    def set_up(self, title: str, world: Code | None, captures: bool) -> list[str]:
        inner = INDENT * 2
        body = [f"{inner}stack = contextlib.ExitStack()", f"{inner}self.addCleanup(stack.close)"]
        if captures:
            body.append(f"{inner}self.output = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))")
        if world is not None:
            body += lines(Group("self.world = stack.enter_context(", [world], ")"), inner)
        method = [f"{INDENT}def setUp(self):", *body, ""] if captures or world is not None else []
        return [f"class {title}Test(unittest.TestCase):", *method]

    def test(self, name: str, columns: Sequence[str], rows: Sequence[tuple[str, list[Code]]], body: Any) -> list[str]:
        head = [f"{INDENT}def {name}(self):"]
        if columns:
            table = Group("[", [Group("(", [quoted(title), *row], ")") for title, row in rows], "]")
            head += lines(["rows = ", table], INDENT * 2)
            head += [f"{INDENT * 2}for case, {', '.join(columns)} in rows:", f"{INDENT * 3}with self.subTest(case):"]
        return [*head, *body(INDENT * (4 if columns else 2)), ""]
