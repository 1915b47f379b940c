"""Imports the project's modules, instrumented, and anew whenever a case has changed their state."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import os
import sys
import types
from collections import deque
from collections.abc import Iterator
from typing import Any, Sequence

from . import seams
from .mutants import Mutating
from .sites import Counting, Sites, with_ticks
from .source import Source, locate
from .support import Stub, World


class Snapshot:
    """Shallow copies of every container that the modules can reach. One comparison tells whether any has changed."""

    def __init__(self, modules: dict[str, types.ModuleType]) -> None:
        self._live: list[Any] = []
        self._copies: list[Any] = []
        self._cells: list[tuple[Any, Any]] = []
        self._caches: list[Any] = []
        self._opaque = False
        self._names = set(modules)
        seen, waiting = set(), [vars(module) for module in modules.values()]
        while waiting:
            value = waiting.pop()
            if id(value) not in seen:
                seen.add(id(value))
                waiting += self._watch(value)

    def _watch(self, value: Any) -> list[Any]:
        kind = type(value)
        if issubclass(kind, (dict, types.MappingProxyType)):
            self._live.append(value)
            self._copies.append(dict(value))
            return [item for key, item in value.items() if key != "__builtins__"]
        if issubclass(kind, (list, set, deque, bytearray)):
            self._live.append(value)
            self._copies.append(value.copy())
            return list(value)
        if issubclass(kind, (tuple, frozenset)):
            return list(value)
        if kind in (staticmethod, classmethod, property):
            return [getattr(value, "__func__", None), getattr(value, "fget", None)]
        if kind is types.FunctionType:
            cells = []
            with contextlib.suppress(ValueError):
                cells = [(cell, cell.cell_contents) for cell in value.__closure__ or ()]
            self._cells += cells
            return [value.__defaults__, value.__kwdefaults__, vars(value), *(held for _, held in cells)]
        if hasattr(kind, "cache_clear"):
            self._caches.append(value)
        if (value if issubclass(kind, type) else kind).__module__ in self._names or kind is types.SimpleNamespace:
            self._opaque |= not hasattr(value, "__dict__")
            return [getattr(value, "__dict__", None)]
        self._opaque |= kind is Stub or (issubclass(kind, Iterator) and kind.__module__ != "_io")
        self._opaque |= kind.__module__ in ("random", "queue", "_queue", "configparser", "_thread")
        return []

    def holds(self) -> bool:
        if self._opaque or any(cache.cache_info().currsize for cache in self._caches):
            return False
        try:
            return self._live == self._copies and all(cell.cell_contents is held for cell, held in self._cells)
        except Exception:
            return False


class Build:
    """One compiled form of the project: counting, or with mutants."""

    def __init__(self) -> None:
        self.modules: dict[str, types.ModuleType] = {}
        self.snapshot: Snapshot | None = None


class Project:
    def __init__(self, path: str, traced: Sequence[str], own: Sequence[str]) -> None:
        self.root = os.path.realpath(os.getcwd())
        self.path = path
        self.name, self.homes = locate(self.root, path)
        self.world = World(self.root, [self.name.partition(".")[0]])
        self.sites = Sites()
        self.mutants: list[dict[str, Any]] = []
        self.sources: dict[str, Source] = {}
        # What each module held when it was last imported, even if the import then failed.
        self.namespaces: dict[str, dict[str, Any]] = {}
        # Whether an import gives or takes anything outside, so that each case needs its own.
        self.imports_each_time = False
        self.counting, self.mutating = Build(), Build()
        self._build = self.counting
        self._specs: dict[str, Any] = {}
        self._traced = traced
        self._set_aside: list[str] = []
        self._code: dict[str, dict[Build, types.CodeType]] = {}
        for other in traced:
            self._instrument(Source(self.root, other, locate(self.root, other)[0]))
        # Otherwise an editable install could lead to the originals of these files.
        homes = dict.fromkeys([*self.homes, *(home for other in own for home in locate(self.root, other)[1])])
        sys.path[:0] = [os.path.join(self.root, home).rstrip("/") for home in homes]
        sys.meta_path.insert(0, self)
        self.world.__enter__()

    def _instrument(self, source: Source) -> None:
        trees = {self.counting: Counting(source, self.sites).module()}
        trees[self.mutating] = Mutating(source, self.sites, self.mutants).module()
        self._code[source.path] = {build: _compile(tree, source) for build, tree in trees.items()}

    def use(self, build: Build) -> None:
        if build is not self._build:
            self.world.forget_modules()
            sys.modules.update(build.modules)
            self._build = build

    def is_as_imported(self) -> bool:
        return self._build.snapshot is not None

    def spoil(self) -> None:
        self._build.snapshot = None

    def check_state(self) -> int:
        """Ends a case. Tells how many modules it leaves to be imported again."""
        build = self._build
        for name in self._set_aside:
            package, _, last = name.rpartition(".")
            sys.modules[name] = build.modules[name]
            vars(build.modules.get(package, types.ModuleType(package)))[last] = build.modules[name]
        replaced, self._set_aside = len(self._set_aside), []
        if build.snapshot is not None and not build.snapshot.holds():
            self.spoil()
        return replaced + (0 if self.is_as_imported() else len(build.modules))

    def load(self) -> None:
        """Imports the subject anew. Later cases use this import until one changes it."""
        build = self._build
        build.snapshot, build.modules = None, {}
        self.world.forget_modules()
        importlib.import_module(self.name)
        if not self.imports_each_time:
            build.snapshot = Snapshot(build.modules)

    def load_instrumented(self) -> None:
        """Imports only the instrumented modules anew, for this case, so that a mutant of theirs takes effect."""
        modules = self._build.modules
        self._set_aside = [name for name in modules if self.sources[name].path in self._traced]
        for name in self._set_aside:
            del sys.modules[name]
        for name in reversed(self._set_aside):
            importlib.import_module(name)

    def related_sources(self) -> list[Source]:
        """The subject and what it uses, without the many modules that a package may load beside them."""
        related = [name for name, source in self.sources.items() if name == self.name or source.path in self._traced]
        for name in related:
            for value in list(self.namespaces.get(name, {}).values()):
                kinds = (
                    value.__mro__ if isinstance(value, type) else [value] if callable(value) else type(value).__mro__
                )
                origins = (
                    [value.__name__]
                    if isinstance(value, types.ModuleType)
                    else [getattr(kind, "__module__", "") for kind in kinds]
                )
                related += [
                    origin for origin in dict.fromkeys(origins) if origin in self.sources and origin not in related
                ]
        return [source for name, source in self.sources.items() if name in related or seams.taken_by(source)]

    def importable_names(self) -> set[str]:
        return {name for namespace in self.namespaces.values() for name, value in namespace.items() if callable(value)}

    def is_own(self, file: str) -> bool:
        return file.startswith(self.root + os.sep) and "site-packages" not in file

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in self._specs:
            spec = importlib.machinery.PathFinder.find_spec(name, path)
            if spec is None or not (spec.origin or "").endswith(".py") or not self.is_own(spec.origin or ""):
                return None
            self._register(Source(self.root, os.path.relpath(spec.origin or "", self.root).replace(os.sep, "/"), name))
            spec.loader = _Loader(self, name, spec.origin or "")
            self._specs[name] = spec
        return self._specs[name]

    def _register(self, source: Source) -> None:
        self.sources[source.module] = source
        self.world.modules.add(source.module.partition(".")[0])
        for name in sorted(seams.taken_by(source) - set(self.world.outside)):
            with contextlib.suppress(ImportError, AttributeError):
                self.world.take(name)
                self.world.outside.append(name)

    def execute(self, name: str, module: types.ModuleType) -> None:
        source, build = self.sources[name], self._build
        if source.path not in self._code:
            self._code[source.path] = dict.fromkeys(
                (self.counting, self.mutating), _compile(with_ticks(source.parse()), source)
            )
        if name not in self._set_aside:
            build.snapshot = None
            build.modules[name] = module
            self.namespaces[name] = vars(module)
        exec(self._code[source.path][build], vars(module))


class _Loader(importlib.machinery.SourceFileLoader):
    def __init__(self, project: Project, name: str, path: str) -> None:
        super().__init__(name, path)
        self._project = project

    def exec_module(self, module: types.ModuleType) -> None:
        self._project.execute(self.name, module)


def _compile(tree: Any, source: Source) -> types.CodeType:
    code: types.CodeType = compile(tree, source.file, "exec", dont_inherit=True)
    return code
