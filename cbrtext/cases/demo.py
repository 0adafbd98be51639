"""The demo corpus: SciPy's public docstrings, labelled by sub-package."""

import contextlib
import gzip
import importlib
import inspect
import re
import warnings
from pathlib import Path

import msgspec
import polars as pl
import scipy

from cbrtext.cases.cache import cache_folder
from cbrtext.cases.files.content import load
from cbrtext.cases.files.formats import read_records
from cbrtext.cases.files.records import Options, Records
from cbrtext.errors import DataError, SettingError
from cbrtext.output import replacing

__all__ = ["demo_records"]

_VERSION = 1  # of the way the corpus is built
_PACKAGES = (
    "integrate",
    "interpolate",
    "linalg",
    "ndimage",
    "optimize",
    "signal",
    "sparse",
    "spatial",
    "special",
    "stats",
)
_GIVEAWAY = re.compile(rf"(?<![a-z])(?:{'|'.join(_PACKAGES)})(?![a-z])", re.IGNORECASE)


def demo_records() -> Records:
    """Return the corpus, from the cache if a sound copy is there."""
    path = cache_folder() / f"demo-{_VERSION}-scipy-{scipy.__version__}.jsonl.gz"
    try:
        frame = read_records(load(path), Options({}, "utf-8")).frame  # gzip's checksum shows any damage
    except OSError, DataError:
        frame = pl.DataFrame([document for package in _PACKAGES for document in _documents(package)])
        with contextlib.suppress(OSError, SettingError):
            _store(frame, path)
    return Records("demo", frame)


def _documents(package: str) -> list[dict[str, str]]:
    with warnings.catch_warnings(action="ignore"):  # deprecated names warn when touched
        module = importlib.import_module(f"scipy.{package}")
        members = {name: getattr(module, name) for name in sorted(module.__all__)}
    return [
        {"id": f"{package}.{name}", "label": package, "text": _GIVEAWAY.sub("", inspect.cleandoc(member.__doc__))}
        for name, member in members.items()
        if callable(member) and member.__doc__
    ]


def _store(frame: pl.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(msgspec.json.Encoder().encode_lines(frame.to_dicts()), compresslevel=1))
