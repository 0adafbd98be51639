"""Finding manifests, and importing the code beside one when it is first needed."""

import hashlib
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import machinery, metadata, util
from pathlib import Path
from types import ModuleType

from cbrtext.errors import ManifestError

__all__ = ["Location", "find_manifests", "folder_location"]

MANIFEST = "plugin.yaml"


@dataclass(frozen=True)
class Location:
    """A manifest's file, and the package in which its ``module:name`` references are looked up."""

    path: Path
    package: str
    built_in: bool = False
    installed: bool = True

    def import_module(self, name: str) -> ModuleType:
        """Import a module that lies beside the manifest."""
        if not self.installed and self.package not in sys.modules:
            spec = machinery.ModuleSpec(self.package, None, is_package=True)
            spec.submodule_search_locations = [str(self.path.parent)]
            sys.modules[self.package] = util.module_from_spec(spec)
        return importlib.import_module(f"{self.package}.{name}")


def folder_location(folder: str | os.PathLike[str]) -> Location:
    """Return the location of a plugin that is only a folder; its package is named after its path."""
    path = Path(folder).expanduser().resolve()
    path = path if path.name == MANIFEST else path / MANIFEST
    return Location(path, f"cbrtext_plugin_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}", installed=False)


def find_manifests(folders: Sequence[Location]) -> Iterator[Location | ManifestError]:
    """Yield the built-in and installed manifests, those in ``CBRTEXT_PLUGINS``, and then ``folders``."""
    yield from _installed()
    yield from (folder_location(folder) for folder in os.environ.get("CBRTEXT_PLUGINS", "").split(os.pathsep) if folder)
    yield from folders


@cache
def _installed() -> list[Location | ManifestError]:
    core = sorted(Path(__file__).parents[1].glob(f"*/*.{MANIFEST}"))
    bundled = sorted(path for folder in _folders_of("cbrtext.plugins") for path in folder.glob(f"*/{MANIFEST}"))
    return [
        *(Location(path, f"cbrtext.{path.parent.name}", built_in=True) for path in core),
        *(Location(path, f"cbrtext.plugins.{path.parent.name}", built_in=True) for path in bundled),
        *(_entry_point_location(point) for point in metadata.entry_points(group="cbrtext.plugins")),
    ]


def _entry_point_location(point: metadata.EntryPoint) -> Location | ManifestError:
    package, _, file = point.value.partition(":")
    top, *inner = package.strip().split(".")
    # Looking up a dotted name would import its parents.
    for folder in _folders_of(top):
        return Location(folder.joinpath(*inner, file.strip() or MANIFEST).resolve(), package.strip())
    return ManifestError(f"The entry point {point.name!r} names the package {package!r}, which is not installed.")


def _folders_of(package: str) -> list[Path]:
    spec = util.find_spec(package)
    return [Path(folder) for folder in spec.submodule_search_locations or ()] if spec else []
