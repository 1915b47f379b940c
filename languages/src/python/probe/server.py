"""The protocol: one JSON request a line on stdin, one reply a line on stdout."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
from typing import Any

from . import trace
from .describe import describe
from .draft import Draft
from .execute import Executor
from .layout import lines
from .loader import Project
from .spell import Spelling, import_lines
from .testfile import TestFile
from .values import representable

_MOST_OPERANDS = 200
_MEMORY_FOR_CASES = 150 * 2**20


class Server:
    """Each public method answers the request of its name."""

    _executor: Executor | None = None

    @property
    def executor(self) -> Executor:
        assert self._executor is not None, "the first request must be `open`"
        return self._executor

    def open(self, path: str, traced: list[str], own: list[str], patches: list[Any], examples: list[str] | None) -> Any:
        """Without `examples`, it only imports the subject."""
        try:
            self._executor = self._executor or Executor(Project(path, traced, own))
        except (SyntaxError, ValueError) as error:
            return {"failure": f"this Python cannot compile it: {error}"}
        project = self.executor.project
        failure = self.executor.first_import(patches)
        if not all(part.isidentifier() for part in project.name.split(".")):
            failure = f"`{project.name}` is not a name that Python can import"
        opened: dict[str, Any] = {
            "failure": failure,
            "hits": list(trace.hits.items()),
            "asked": sorted(project.world.asked),
        }
        opened["lacks_a_package"] = "ModuleNotFoundError" in (failure or "")
        if examples is not None:
            opened["description"] = describe(project, examples, failure is None)
        if failure is None:
            _limit_memory()
            gc.freeze()
        return opened

    def run(self, case: Any, fuel: int, view: str | None, mutant: int | None, operands: bool) -> Any:
        trace.operands = [] if operands else None
        ran, observer = self.executor.run(case, fuel, view, mutant)
        pairs = (representable(pair) for pair in (trace.operands or [])[:_MOST_OPERANDS])
        return {**ran, "facts": observer.facts(), "operands": [pair for pair in pairs if len(pair) == 2]}

    def spell(self, case: Any) -> Any:
        project = self.executor.project
        code = Spelling(case, project.importable_names() | project.world.modules)
        for patch in sorted(case["patches"], key=lambda patch: ":" in patch["seam"]):
            code.script(patch)
        for call in case["steps"]:
            values = code.arguments(call)
            if call["style"] == "constructor":
                code.construct(call, values)
            else:
                code.statements.append(code.call(call, code.receiver, values))
        return "\n".join(
            line for statement in import_lines(code.imports) + code.statements for line in lines(statement, "")
        )

    def write(self, **request: Any) -> Any:
        executor, observed, needs_world = self.executor, [], False
        outside = set(executor.project.world.outside)
        for chosen in request["tests"]:
            observed.append(executor.run(chosen["case"], request["fuel"], "tested", None)[1].findings)
            needs_world |= not executor.project.is_as_imported() or bool(executor.project.world.asked & outside)
        file = TestFile(executor, request, needs_world)
        text = file.write(
            [Draft(chosen, findings, file.setting) for chosen, findings in zip(request["tests"], observed)]
        )
        functions = [file.functions.get(index) for index in range(len(observed))]
        return {"text": text, "needs_support": file.uses_support(), "functions": functions}


def _limit_memory() -> None:
    """Far below the sandbox's cap, so that a greedy case ends quickly."""
    with contextlib.suppress(ImportError, OSError, ValueError), open("/proc/self/statm") as sizes:
        import resource

        used = int(sizes.read().split()[5]) * resource.getpagesize()
        resource.setrlimit(
            resource.RLIMIT_DATA, (used + _MEMORY_FOR_CASES, resource.getrlimit(resource.RLIMIT_DATA)[1])
        )


def main() -> None:
    # The project's code may read, write or close the standard streams, so the protocol moves off them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere, real_errors = os.open(os.devnull, os.O_RDWR), sys.stderr
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    server = Server()
    try:
        for line in requests:
            ((name, fields),) = json.loads(line).items()
            reply = json.dumps(getattr(server, name)(**fields), ensure_ascii=False)
            replies.write(reply.encode(errors="replace") + b"\n")
            replies.flush()
    finally:
        sys.stderr = real_errors
