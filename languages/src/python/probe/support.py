"""Helpers for the characterisation tests beside this file. They need only the standard library."""

from __future__ import annotations

import contextlib
import datetime
import decimal
import enum
import functools
import importlib
import inspect
import io
import itertools
import logging
import os
import random
import re
import sys
import time
import types
from collections import deque
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any, Callable, Dict, Generator, Iterable

CALLS: list[tuple[Any, ...]] = []
MOST_ITEMS = 100
_PLAIN = {type(None), bool, int, bytes, complex, range, decimal.Decimal, datetime.date, datetime.timedelta}
_MOMENTS = (datetime.datetime, datetime.time)
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
_DATETIME, _DATE = datetime.datetime, datetime.date
_roots: list[str] = []


def state(value: Any, parents: tuple[int, ...] = ()) -> Any:
    """A value as plain data. An object becomes its public attributes, so its own `==` is never trusted."""
    kind: Any = type(value)
    if kind in _PLAIN:
        return value
    if kind is str:
        return steady(value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str):
        return steady(str.__str__(value))
    if isinstance(value, float):
        return float(value) if abs(value) < float("inf") else repr(float(value))
    if isinstance(value, _MOMENTS):
        return value if kind in _MOMENTS and value.tzinfo is None else value.isoformat()
    if id(value) in parents:
        return "<cycle>"
    parents += (id(value),)
    if isinstance(value, (list, deque, bytearray)):
        return [state(item, parents) for item in value]
    if isinstance(value, tuple):
        return tuple(state(item, parents) for item in value)
    if isinstance(value, (set, frozenset)):
        in_order = sorted((_as_key(item, parents) for item in value), key=repr)
        return set(in_order)
    if isinstance(value, Mapping):
        return {_as_key(key, parents): state(item, parents) for key, item in value.items()}
    if isinstance(value, (io.StringIO, io.BytesIO)):
        return "<closed>" if value.closed else value.getvalue()
    if kind is Stub:
        return repr(value)
    if isinstance(value, (type, types.ModuleType)) or (callable(value) and inspect.isroutine(value)):
        return "<class>" if inspect.isclass(value) else "<callable>"
    if isinstance(value, (BaseException, os.PathLike, int)):
        return steady(str(value))
    fields = attributes(value) or properties(value)
    if not fields and (kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__):
        return steady(str(value))
    return {name: state(item, parents) for name, item in fields.items()}


def _as_key(value: Any, parents: tuple[int, ...]) -> Any:
    plain = state(value, parents)
    return plain if type(plain) in (*_PLAIN, str, float) else repr(plain)


def steady(text: str) -> str:
    """Text without what changes from run to run: object addresses and the project's folder."""
    for root in _roots:
        text = text.replace(root, "<project>")
    return _ADDRESS.sub("<address>", text) if " at 0x" in text else text


def attributes(value: Any) -> dict[str, Any]:
    """The public attributes that an object stores."""
    kind: Any = type(value)
    slots = (name for name in _members(kind, types.MemberDescriptorType) if hasattr(value, name))
    public = {
        name: getattr(value, name) for name in sorted((*getattr(value, "__dict__", ()), *slots)) if name[:1] != "_"
    }
    return {name: item for name, item in public.items() if type(item) is not types.MethodType}


def properties(value: Any) -> dict[str, Any]:
    """The public properties of an object that can be read."""
    kind: Any = type(value)
    found = {}
    for name in _members(kind, property):
        with contextlib.suppress(Exception):
            found[name] = getattr(value, name)
    return found


@functools.lru_cache(maxsize=256)
def _members(kind: type, sort: type) -> list[str]:
    return [name for name in dir(kind) if name[0] != "_" and isinstance(getattr(kind, name, None), sort)]


def settle(value: Any) -> Any:
    """Runs a coroutine to its end, or takes the first items of an iterator."""
    if inspect.iscoroutine(value) or isinstance(value, AsyncIterator):
        return importlib.import_module("asyncio").run(_settle_async(value))
    if isinstance(value, Iterator) and not isinstance(value, (Stub, io.IOBase)):
        return list(itertools.islice(value, MOST_ITEMS))
    return value


async def _settle_async(value: Any) -> Any:
    if inspect.iscoroutine(value):
        return await value
    items = []
    async for item in value:
        items.append(item)
        if len(items) == MOST_ITEMS:
            break
    return items


async def ready(value: Any) -> Any:
    """An answer for code that awaits it."""
    return value


def failure(kind: type[BaseException]) -> BaseException:
    """An answer that is raised."""
    signatures: list[Any] = [("failed",), (1, "failed"), ("failed", "", 0), ("url", 500, "failed", {}, None), ()]
    for args in signatures:
        with contextlib.suppress(TypeError):
            return kind(*args)
    return kind.__new__(kind)


class Keywords(Dict[str, Any]):
    """The arguments that a recorded call passed by name."""


class Stub:
    """Stands in for a collaborator. Every call on it is recorded in `CALLS`."""

    def __init__(self, name: str, /, *rows: Any, **members: Any) -> None:
        vars(self).update(members, _name=name, _rows=rows, _answers=[])
        for key, member in members.items():
            if type(member) is Stub and not member._name:
                member._name = f"{name}.{key}"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, Stub(f"{self._name}.{name}"))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            CALLS.append((f"{self._name}.{name} =", state(value)))
        vars(self)[name] = value

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        CALLS.append((self._name or "callback", *state(args), *([Keywords(state(keywords))] if keywords else [])))
        return _next_answer(self._answers) if self._answers else Stub(f"{self._name}()")

    def __iter__(self) -> Iterator[Any]:
        yield from self._rows

    def __enter__(self) -> Stub:
        return self

    def __exit__(self, kind: object = None, *rest: object) -> None:
        CALLS.append((f"{self._name}.__exit__", *(["with an error"] if kind else [])))

    async def __aenter__(self) -> Stub:
        return self

    async def __aexit__(self, *error: object) -> None:
        self.__exit__(*error)

    def __await__(self) -> Generator[Any, None, Any]:
        return ready(self).__await__()

    def __repr__(self) -> str:
        return f"<{self._name or 'callback'}>"


def returns(*answers: Any, name: str = "") -> Stub:
    """A function that gives these answers in turn, and then repeats the last."""
    stub = Stub(name)
    stub._answers = list(answers)
    return stub


def _next_answer(answers: list[Any]) -> Any:
    answer = answers.pop(0) if len(answers) > 1 else answers[0]
    if isinstance(answer, BaseException):
        raise answer
    return answer


def _file(name: str, contents: str, mode: str) -> Any:
    """A file in memory. What is written to it is recorded, as one call for each unbroken run of writes."""
    base: Any = io.BytesIO if "b" in mode else io.StringIO
    label = f"write {steady(name)}"

    def write(self: Any, data: Any) -> Any:
        size = base.write(self, data)
        earlier = CALLS.pop()[1] if CALLS and CALLS[-1][0] == label else data[:0]
        CALLS.extend([(label, earlier + data)] if earlier + data else [])
        return size

    if "r" not in mode:
        contents = ""
    return type("File", (base,), {"write": write, "name": name})(contents.encode() if "b" in mode else contents)


class World:
    """Takes the clock, chance, the environment and outside calls from the project's `modules`, and imports them anew.

    `outside` names what to take: "clock", "random", "$VARIABLE", "sys.argv", "sys.stdin", or a library's function
    such as "sqlite3.connect". Other code, the test runner included, still gets the real functions.
    """

    NOW = _DATETIME(2024, 3, 15, 10, 30)

    def __init__(self, root: Any, modules: Iterable[str], outside: Iterable[str] = ()) -> None:
        self.root = str(root)
        self.modules = set(modules)
        self.outside = list(outside)
        self.answers: dict[str, list[Any]] = {}
        self.asked: set[str] = set()
        self._slept = 0.0
        self._undo = contextlib.ExitStack()

    def __enter__(self) -> World:
        earlier, environment = self.forget_modules(), dict(os.environ)
        self._undo.callback(self._restore, earlier, environment, os.getcwd(), logging.root.manager.disable)
        self._undo.callback(vars(sys).update, argv=sys.argv, stdin=sys.stdin)
        _roots[:] = [self.root]
        os.chdir(self.root)
        logging.disable()
        os.environ["TZ"] = "UTC"
        getattr(time, "tzset", lambda: None)()
        for name in self.outside:
            self.take(name)
        self.reset()
        return self

    def __exit__(self, *error: object) -> None:
        self._undo.close()

    def script(self, name: str, *answers: Any) -> None:
        """Sets what an outside function or the clock answers, in turn; or the value of any other name."""
        if name == "random":
            random.seed(answers[0])
        elif name.startswith("$"):
            os.environ[name[1:]] = answers[0]
        elif name == "sys.argv":
            sys.argv[1:] = answers[0]
        elif name == "sys.stdin":
            sys.stdin = io.StringIO(answers[0])
        else:
            self.answers[name] = list(answers)

    def reset(self) -> None:
        CALLS.clear()
        self.answers.clear()
        self.asked.clear()
        self._slept = 0.0
        sys.argv, sys.stdin = ["program"], io.StringIO()
        for name in self.outside:
            if name == "random":
                random.seed(0)
            elif name.startswith("$"):
                os.environ.pop(name[1:], None)

    def forget_modules(self) -> dict[str, Any]:
        names = [name for name in sys.modules if name.partition(".")[0] in self.modules]
        return {name: sys.modules.pop(name) for name in names}

    def take(self, name: str) -> None:
        if name == "clock":
            self._take_clock()
        elif name == "random":
            self._take_chance()
        elif name == "open":
            self._divert("builtins.open", self._open)
        elif not name.startswith(("$", "sys.")):
            self._divert(name, lambda real, *args, **keywords: self._answer(name, *args, **keywords))

    def _restore(self, modules: dict[str, Any], environment: dict[str, str], folder: str, quiet: int) -> None:
        self.forget_modules()
        sys.modules.update(modules)
        os.environ.clear()
        os.environ.update(environment)
        getattr(time, "tzset", lambda: None)()
        os.chdir(folder)
        logging.disable(quiet)

    def _replace(self, name: str, make: Callable[[Any], Any]) -> None:
        first, *middle, last = name.split(".")
        owner = importlib.import_module(first)
        for part in middle:
            owner = getattr(owner, part, None) or importlib.import_module(f"{owner.__name__}.{part}")
        real = getattr(owner, last)
        self._undo.callback(setattr, owner, last, real)
        setattr(owner, last, make(real))

    def _divert(self, name: str, stand_in: Callable[..., Any]) -> None:
        def make(real: Any) -> Any:
            def diverted(*args: Any, **keywords: Any) -> Any:
                if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] in self.modules:
                    return stand_in(real, *args, **keywords)
                return real(*args, **keywords)

            return diverted

        self._replace(name, make)

    def _answer(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        self.asked.add(name)
        unscripted = Stub(name)(*args, **keywords)
        if name.endswith(".sleep"):
            self._slept += float(args[0])
            return ready(None) if name.startswith("asyncio") else None
        return _next_answer(self.answers[name]) if name in self.answers else unscripted

    def _open(self, real: Any, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        path = os.path.abspath(os.fspath(file))
        if set(mode) <= set("rbt") and path.startswith(self.root + os.sep) and os.path.isfile(path):
            return real(file, mode, *args, **keywords)
        options = {**dict(zip(("buffering", "encoding", "errors", "newline"), args)), **keywords}
        given = {name: value for name, value in sorted(options.items()) if value is not None}
        contents = self._answer("open", file, mode.replace("t", ""), **given)
        return _file(str(file), contents if isinstance(contents, str) else "", mode)

    def _now(self) -> float:
        self.asked.add("clock")
        moment = _next_answer(self.answers.get("clock") or [self.NOW])
        return float(moment.replace(tzinfo=datetime.timezone.utc).timestamp()) + self._slept

    def _at_time(self, real: Any, seconds: float | None = None) -> Any:
        return real(self._now() if seconds is None else seconds)

    def _take_clock(self) -> None:
        for name in ("time", "monotonic", "perf_counter"):
            self._divert(f"time.{name}", lambda real: self._now())
            self._divert(f"time.{name}_ns", lambda real: int(self._now()) * 10**9)
        for name in ("localtime", "gmtime", "ctime"):
            self._divert(f"time.{name}", self._at_time)
        self._divert("time.strftime", lambda real, form, *when: real(form, *(when or [time.gmtime(self._now())])))
        readings: dict[str, Any] = {
            "now": lambda tz=None: _DATETIME.fromtimestamp(self._now(), tz),
            "utcnow": lambda: _DATETIME.fromtimestamp(self._now()),
            "today": lambda: _DATETIME.fromtimestamp(self._now()),
        }
        self._replace("datetime.datetime", lambda real: _with_readings(real, readings))
        today = {"today": lambda: _DATE.fromtimestamp(self._now())}
        self._replace("datetime.date", lambda real: _with_readings(real, today))

    def _take_chance(self) -> None:
        def seeded_bytes(size: int) -> bytes:
            return bytes(random.getrandbits(8) for _ in range(size))

        self._undo.callback(random.setstate, random.getstate())
        self._replace("os.urandom", lambda real: seeded_bytes)
        self._replace("random._urandom", lambda real: seeded_bytes)
        self._replace("random.Random.seed", lambda real: lambda own, a=None, **rest: real(own, a or 0, **rest))


def _with_readings(real: Any, readings: Mapping[str, Any]) -> Any:
    """A stand-in for a class that cannot be patched. It makes and accepts the real class's instances."""

    class Accepting(type):
        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, real) if cls is stand_in else super().__instancecheck__(value)

    def make(cls: Any, *args: Any, **keywords: Any) -> Any:
        return real.__new__(real if cls is stand_in else cls, *args, **keywords)

    members = {name: staticmethod(reading) for name, reading in readings.items()}
    stand_in = Accepting(
        real.__name__, (real,), {**members, "__new__": make, "__module__": "datetime", "__slots__": ()}
    )
    return stand_in
