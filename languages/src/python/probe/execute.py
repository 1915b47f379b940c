"""Runs one case from a clean state, and tells how it ended."""

from __future__ import annotations

import contextlib
import dis
import io
import logging
import os
import random
import signal
import sys
import traceback
import warnings
from typing import Any, Callable, Iterator

from . import guard, trace
from .exact import TooLarge
from .loader import Project
from .observe import Observer, Strict, Tested
from .support import CALLS, Stub, returns
from .values import OPERATORS, Builder, member_of, perform

_IMPORT_FUEL = 5_000_000
# A backstop for code that counts no steps, such as a regular expression. The lab ends a probe that ignores it.
_SECONDS = 1.0
_IMPORT_SECONDS = 15.0


class Overdue(BaseException):
    pass


class Screen(io.TextIOBase):
    """Stays in place of stdout for good, since code may keep a reference to it, or close it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.observer: Observer = Observer()

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.observer.wrote(self.name, text)
        return len(text)

    def close(self) -> None:
        pass


class Executor:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.prints_at_import = False
        self._screens = [Screen("stdout"), Screen("stderr")]
        self._quiet = True
        sys.stdout, sys.stderr = self._screens
        warnings.simplefilter("ignore")
        logging.root.setLevel(logging.DEBUG)
        logger: Any = logging.Logger
        logger.callHandlers = lambda _, record: self._screens[0].observer.logged(record)
        guard.install(project.is_own)
        _note_unscripted_members(project.world.asked)
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, _overdue)

    def first_import(self, patches: list[dict[str, Any]]) -> str | None:
        """Why the subject cannot be imported, if it cannot."""
        world = self.project.world
        observer = Tested(self.project)
        self._prepare(observer, None)
        try:
            self._script(patches, Builder())
            chance = random.getstate()
            with _watching_environment() as variables:
                self._import(self.project.load)
        except BaseException as error:
            return self._explain(error)
        finally:
            _alarm(0)
        self.prints_at_import = bool(observer.output)
        reads_values = any(name[1:] in variables or name.startswith("sys.") for name in world.outside)
        has_effects = bool(CALLS or world.asked or observer.output)
        self.project.imports_each_time = has_effects or reads_values or chance != random.getstate()
        return None

    def _explain(self, error: BaseException) -> str:
        where = ":".join(map(str, (self._origin(error) or [self.project.path])[:2]))
        if guard.escapes:
            return f"importing it has an effect: {guard.escapes[0]}"
        if isinstance(error, (Overdue, trace.OutOfFuel)):
            return f"importing it does not end (it was at {where})"
        if isinstance(error, SystemExit):
            return f"importing it exits the program, at {where}"
        return f"importing it raises {traceback.format_exception_only(type(error), error)[-1].strip()}, at {where}"

    def run(self, case: dict[str, Any], fuel: int, view: str | None, mutant: int | None) -> tuple[dict[str, Any], Any]:
        project = self.project
        observer = {"tested": Tested, "strict": Strict}[view](project) if view else Observer()
        self._prepare(observer, mutant)
        at_import = mutant is not None and project.mutants[mutant]["at_import"]
        end: Any = "finished"
        try:
            builder = Builder()
            self._script(case["patches"], builder)
            if project.imports_each_time:
                trace.switch_on(mutant)
            if project.imports_each_time or not project.is_as_imported():
                self._import(project.load)
            trace.switch_on(mutant)
            if at_import and not project.imports_each_time:
                self._import(project.load_instrumented)
            trace.hits.clear()
            trace.fuel = fuel
            _alarm(_SECONDS * (1 + fuel / 200_000))
            end = self._perform(case, builder, observer)
        except (trace.OutOfFuel, RecursionError):
            end = "endless"
        except (Overdue, MemoryError, TooLarge):
            end = {"unusable": "it takes too much time or memory"}
        except BaseException as error:
            end = {"misuse": f"its input cannot be built: {type(error).__name__}"}
        finally:
            _alarm(0)
        if guard.escapes:
            end = {"unusable": guard.escapes[0]}
        elif trace.fuel < 0:
            end = "endless"
        ran = {
            "end": end,
            "steps": observer.steps,
            "ticks": max(0, fuel - trace.fuel),
            "hits": list(trace.hits.items()),
        }
        return {**ran, "imports": project.check_state(), "asked": sorted(project.world.asked)}, observer

    def _prepare(self, observer: Observer, mutant: int | None) -> None:
        self.project.use(self.project.counting if mutant is None else self.project.mutating)
        self.project.world.reset()
        trace.switch_on(None)
        guard.escapes.clear()
        sys.stdout, sys.stderr = self._screens
        for screen in self._screens:
            screen.observer = observer
        if self._quiet == isinstance(observer, Strict):
            self._quiet = not self._quiet
            logging.disable(logging.CRITICAL if self._quiet else logging.NOTSET)

    def _script(self, patches: list[dict[str, Any]], builder: Builder) -> None:
        for patch in patches:
            if ":" not in patch["seam"]:
                self.project.world.script(patch["seam"], *map(builder.build, patch["answers"]))

    def _import(self, load: Callable[[], None]) -> None:
        trace.fuel = _IMPORT_FUEL
        _alarm(_IMPORT_SECONDS)
        load()

    def _perform(self, case: dict[str, Any], builder: Builder, observer: Observer) -> Any:
        for patch in case["patches"]:
            if ":" in patch["seam"]:
                self._replace(patch["seam"], patch["kind"], [builder.build(answer) for answer in patch["answers"]])
        observer.begin()
        receiver, end = None, "finished"
        for call in case["steps"]:
            values = builder.arguments(call)
            observer.before(call, values)
            try:
                result = observer.settled(perform(call, receiver, values))
            except (RecursionError, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                ending = self._ending(error, case["steps"][: observer.steps])
                observer.raised(error, ending is None)
                if ending is not None or call["style"] == "constructor":
                    end = ending or end
                    break
            else:
                if call["style"] == "constructor":
                    receiver = builder.remember(result)
                observer.returned(result, call["style"] == "constructor")
        observer.end()
        return end

    def _replace(self, seam: str, kind: str, answers: list[Any]) -> None:
        module, _, place = seam.partition(":")
        self.project.spoil()
        value = returns(*answers, name=place) if kind == "function" else answers[0]
        exec(f"module.{place} = value", {"module": sys.modules[module], "value": value})

    def _ending(self, error: BaseException, steps: list[dict[str, Any]]) -> Any:
        """Nothing for an error that the project raised on purpose."""
        last: Any = error.__traceback__
        while last.tb_next:
            last = last.tb_next
        frame = last.tb_frame
        instruction = dis.opname[frame.f_code.co_code[last.tb_lasti]]
        origin, name = self._origin(error), type(error).__name__
        if isinstance(error, SystemExit) or (self.project.is_own(frame.f_code.co_filename) and "RAISE" in instruction):
            return None
        if origin is None:
            declined = member_of(steps[-1]) in OPERATORS and isinstance(error, TypeError)
            return None if declined else {"misuse": f"{name}: {error}"}
        if frame.f_code.co_name == "_next_answer":
            return "passed_on"
        given_nothing = "None" in repr([call["args"] for call in steps])
        met_nothing = "NoneType" in str(error) and not given_nothing
        if isinstance(error, (TypeError, AttributeError)) and not met_nothing:
            return {"misuse": f"{name}: {error}"}
        return {"crash": {"path": origin[0], "line": origin[1], "function": origin[2], "error": name}}

    def _origin(self, error: BaseException) -> tuple[str, int, str] | None:
        """The last line of the project that an error came through."""
        own = [
            (frame.f_code, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self.project.is_own(frame.f_code.co_filename)
        ]
        if not own:
            return None
        code, line = own[-1]
        return code.co_filename[len(self.project.root) + 1 :].replace(os.sep, "/"), line, code.co_name


def _note_unscripted_members(asked: set[str]) -> None:
    """A stub makes up any member that it lacks. The lab must know, so as not to shrink away one that is used."""
    stub: Any = Stub
    make_up = stub.__getattr__

    def noting(owner: Stub, name: str) -> Any:
        member = make_up(owner, name)
        asked.add(f".{name}")
        return member

    stub.__getattr__ = noting


@contextlib.contextmanager
def _watching_environment() -> Iterator[set[str]]:
    """Gives the names of the variables that are read."""
    kind: Any = type(os.environ)
    read, real = set(), kind.__getitem__

    def watched(environment: Any, name: str) -> Any:
        read.add(name)
        return real(environment, name)

    kind.__getitem__ = watched
    try:
        yield read
    finally:
        kind.__getitem__ = real


def _overdue(*_: object) -> None:
    raise Overdue


def _alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        # It repeats, because a bare `except` can swallow it.
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.1 if seconds else 0)
