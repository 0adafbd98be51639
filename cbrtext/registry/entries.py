"""The registry: every declared contribution, by id."""

import copy
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from cbrtext.errors import ManifestError, SettingError, did_you_mean
from cbrtext.registry.calls import check_options
from cbrtext.registry.discovery import Location, find_manifests, folder_location
from cbrtext.registry.documents import load_document
from cbrtext.registry.manifest import (
    Declaration,
    EditorDeclaration,
    Kind,
    Manifest,
    MeasureDeclaration,
    RepresentationDeclaration,
)

__all__ = ["Entries", "Entry", "Plugins", "Registry", "current_registry", "using_plugins"]

type Plugins = Iterable[str | os.PathLike[str]] | str | os.PathLike[str] | None

_folders: ContextVar[tuple[Location, ...]] = ContextVar("plugin_folders", default=())


@dataclass(frozen=True)
class Entry[D: Declaration]:
    """One contribution of one plugin."""

    id: str
    group: str
    declared: D
    location: Location
    field: str  # where the manifest declares it, such as "measures[0]"

    def load(self, key: str = "function") -> Callable[..., Any]:
        """Import the code that a key of the declaration names."""
        reference = getattr(self.declared, key)
        module, _, name = reference.partition(":")
        where = f"{self.location.path}, {self.field}.{key}"
        try:
            function: Callable[..., Any] = getattr(self.location.import_module(module), name)
        except (Exception, SystemExit) as cause:
            raise ManifestError(f"{where}: cannot load {reference!r} ({type(cause).__name__}: {cause}).") from cause
        if not callable(function):
            raise ManifestError(f"{where}: {reference!r} is not a function.")
        return function

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the manifest's options with those of a call on top, checked against the function."""
        try:
            # A copy, so that a function which changes a list it was given does not change the next call.
            declared = check_options(self.id, self.load(), copy.deepcopy(self.declared.options))
        except SettingError as cause:
            raise ManifestError(f"{self.location.path}, {self.field}.options: {cause}") from None
        return declared | check_options(self.id, self.load(), given)


class Entries[D: Declaration](dict[str, Entry[D]]):
    """The contributions of one kind."""

    def __init__(self, noun: str, problems: list[ManifestError]) -> None:
        super().__init__()
        self._noun, self._problems = noun, problems

    def matches(self, name: str) -> list[Entry[D]]:
        """Return what a name can mean: an id; or else a published name or an id without its group, in any case."""
        if name in self:
            return [self[name]]
        published = [e for e in self.values() if name.lower() in map(str.lower, e.declared.aliases)]
        return published or [e for e in self.values() if name.lower() in (e.id.lower(), e.declared.id.lower())]

    def find(self, name: str) -> Entry[D]:
        """Return the one contribution of that name."""
        matches = self.matches(name)
        if len(matches) > 1:
            raise SettingError(f"{name!r} has several meanings; say which: {' or '.join(e.id for e in matches)}.")
        if not matches:
            known = {known for e in self.values() for known in (e.id, e.group, *e.declared.aliases)}
            names = sorted({e.group if self._noun == "measure" else e.id for e in self.values()})
            offer = f"The {'groups' if self._noun == 'measure' else 'choices'} are: {', '.join(names)}."
            offer += " For one of your own, load its folder with --plugin (plugins=)."
            broken = "".join(f" A plugin did not load: {problem}" for problem in self._problems)
            raise SettingError(f"There is no {self._noun} {name!r}.{did_you_mean(name, known)} {offer}{broken}")
        return matches[0]


class Registry:
    """What the manifests declare. A broken manifest goes to ``problems`` and spares the rest."""

    def __init__(self, found: Iterable[Location | ManifestError]) -> None:
        self.problems: list[ManifestError] = []
        self.manifests: dict[Location, Manifest] = {}
        self.measures = Entries[MeasureDeclaration]("measure", self.problems)
        self.representations = Entries[RepresentationDeclaration]("representation", self.problems)
        self.classifiers = Entries[Declaration]("classifier", self.problems)
        self.editors = Entries[EditorDeclaration]("editor", self.problems)
        for location in found:
            if isinstance(location, ManifestError):
                self.problems.append(location)
            elif all(location.path != known.path for known in self.manifests):
                self._add(location)

    def _add(self, location: Location) -> None:
        try:
            manifest = self.manifests[location] = load_document(location.path, Manifest, ManifestError)
        except ManifestError as problem:
            self.problems.append(problem)
            return
        for kind in get_args(Kind.__value__):
            entries = getattr(self, kind)
            for position, declared in enumerate(getattr(manifest, kind)):
                name = declared.id if location.built_in and kind != "measures" else f"{manifest.name}.{declared.id}"
                entry = Entry(name, manifest.name, declared, location, f"{kind}[{position}]")
                if (other := entries.setdefault(name, entry)) is not entry:
                    raise ManifestError(
                        f"{location.path}, {entry.field}.id: duplicate id {name!r}, which {other.location.path}, "
                        f"{other.field} also declares. Rename one of them."
                    )


@contextmanager
def using_plugins(plugins: Plugins) -> Iterator[None]:
    """Make the plugins in the given folders known inside the block."""
    given = [plugins] if isinstance(plugins, str | os.PathLike) else list(plugins or ())
    locations = tuple(map(folder_location, given))
    for location in locations:
        if not location.path.is_file():
            raise SettingError(f"There is no plugin at {location.path.parent}: the folder needs a plugin.yaml.")
    token = _folders.set(_folders.get() + locations)
    try:
        yield
    finally:
        _folders.reset(token)


def current_registry() -> Registry:
    """Return the registry in force; a manifest is read again only when it has changed."""
    found = tuple(find_manifests(_folders.get()))
    loose = [place.path for place in found if isinstance(place, Location) and not place.installed]
    return _registry(found, tuple(path.stat().st_mtime_ns for path in loose if path.exists()))


@lru_cache(maxsize=8)
def _registry(found: tuple[Location | ManifestError, ...], _changed: tuple[int, ...]) -> Registry:
    registry = Registry(found)
    for problem in registry.problems:
        logging.getLogger("cbrtext").warning("Skipped a plugin. %s", problem)
    return registry
