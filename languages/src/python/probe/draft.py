"""One case as the statements of a test, with holes for its arguments and expected values."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from .frameworks import Pytest, Unittest
from .layout import INDENT, Code, flat, literal
from .loader import Project
from .observe import Finding, Raised
from .spell import SUPPORT, Spelling

_STATEFUL = re.compile("'(new|stub|returns|same|stream|awaitable)'")
# Stands where a test imports the project's names, after the outside world is scripted.
IMPORTS = "\0imports\0"


class Setting(NamedTuple):
    """What all the tests of a file share."""

    project: Project
    framework: Pytest | Unittest
    # Whether each test runs inside a `World`, and imports the project anew.
    controlled: bool
    prints_at_import: bool
    reserved: set[str]


class Draft:
    def __init__(self, chosen: dict[str, Any], findings: dict[str, Finding], file: Setting) -> None:
        self.chosen = chosen
        self.findings = findings
        self.asserted = {label for label, finding in findings.items() if finding.notable} | set(chosen["also"])
        case = chosen["case"]
        self.calls = [call["entry"] for call in case["steps"]] + sorted(patch["seam"] for patch in case["patches"])
        self._file = file

    def results(self) -> dict[str, tuple[str, Finding]]:
        """The entry and finding of each step that returned, by its label."""
        steps = ((f"result.{index}", call["entry"]) for index, call in enumerate(self.chosen["case"]["steps"]))
        found = {label: (entry, self.findings[label]) for label, entry in steps if label in self.findings}
        return {label: result for label, result in found.items() if not isinstance(result[1].plain, Raised)}

    def spell(self) -> Spelling:
        file, case = self._file, self.chosen["case"]
        self.asserted = (self.asserted & set(self.findings)) - set(self.chosen["unstable"])
        code = self._code = Spelling(case, file.reserved, file.framework.world)
        for patch in sorted(case["patches"], key=lambda patch: ":" in patch["seam"]):
            if ":" in patch["seam"] and IMPORTS not in code.statements:
                code.statements.append(IMPORTS)
            code.script(patch)
        if IMPORTS not in code.statements:
            code.statements.append(IMPORTS)
        self._forget_import()
        afterwards = {"output": file.framework.output, "calls": "CALLS"}
        for index, call in enumerate(case["steps"]):
            self._step(index, call, afterwards)
        for label, finding in self.findings.items():
            kind, _, name = label.partition(".")
            if label in self.asserted and kind != "result":
                owner = {"self": code.receiver, "global": file.project.name}.get(kind)
                code.imports |= {"global": {(file.project.name, "")}, "calls": {(SUPPORT, "CALLS")}}.get(kind, set())
                self._expect(
                    afterwards.get(label) or f"{owner}.{name}", finding, f"expected_{name.rpartition('.')[2] or kind}"
                )
        return code

    def _forget_import(self) -> None:
        if "calls" in self.asserted and (self._file.project.imports_each_time or not self._file.controlled):
            self._code.statements.append("CALLS.clear()")
        if "output" in self.asserted and self._file.controlled and self._file.prints_at_import:
            self._code.statements += self._file.framework.start_capture()

    def _step(self, index: int, call: dict[str, Any], afterwards: dict[str, str]) -> None:
        code, values = self._code, []
        for argument in call["args"]:
            label = f"argument.{index}.{argument['name']}"
            # A table is built once, so its rows may hold only what no run of the test can change.
            is_kept = call["style"] != "function" or self.findings.get(label, Finding(None, False)).notable
            code.holes_at_leaves = is_kept or bool(_STATEFUL.search(repr(argument["value"])))
            value = code.value(argument["value"], argument["name"])
            value = value if code.holes_at_leaves else code.hole(argument["name"], value)
            code.holes_at_leaves = False
            if label in self.asserted:
                value = afterwards[label] = code.bind(argument["name"], value)
            values.append(value)
        finding = self.findings.get(f"result.{index}")
        if finding is None:
            code.construct(call, values)
            return
        action = code.call(call, code.receiver, values)
        if isinstance(finding.plain, Raised):
            self._expect_error(self._through(action, finding), finding.plain, f"result.{index}" in self.asserted)
        elif f"result.{index}" in self.asserted and call["style"] != "set":
            self._expect(action, finding, "expected")
        else:
            code.statements.append(
                self._through(action, finding._replace(through=tuple(set(finding.through) - {"state"})))
            )

    def _through(self, actual: Code, finding: Finding) -> Code:
        for function in finding.through:
            actual = self._code.helper(function, actual)
        return actual

    def _expect(self, actual: Code, finding: Finding, name: str) -> None:
        code, is_singleton = self._code, finding.plain is None or isinstance(finding.plain, bool)
        expected = code.hole(name, literal(finding.plain, code.imports))
        code.statements.append(self._file.framework.equal(self._through(actual, finding), expected, is_singleton))

    def _expect_error(self, action: Code, raised: Raised, with_message: bool) -> None:
        code, framework = self._code, self._file.framework
        message = raised.message if with_message else None
        code.statements += [framework.raises(code.named(raised.kind), bool(message)), [INDENT, action]]
        if message:
            self._expect(f"str({framework.error})", Finding(message, True), "message")

    def checks_something(self) -> bool:
        return any("assert" in flat(statement) or "raises" in flat(statement) for statement in self._code.statements)
