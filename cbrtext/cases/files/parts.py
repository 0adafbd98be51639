"""The container of a saved graph: an uncompressed zip of JSON and ``.npy`` parts, none of which can hold code."""

import datetime
import io
import json
import os
import tokenize
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np

from cbrtext.arrays import Array
from cbrtext.cases.files.content import check_size
from cbrtext.errors import DataError

__all__ = ["GRAPH_SUFFIX", "Parts", "is_saved_graph", "opened", "require", "tagged", "write_parts"]

GRAPH_SUFFIX = ".cbrgraph"
FORMAT_VERSION = 1

# Values that JSON lacks are written as {tag: content}. A datetime is also a date, so it comes first.
_TAGS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "tuple": (tuple, list, tuple),
    "set": (frozenset, lambda members: sorted(members, key=repr), frozenset),
    "mapping": (dict, lambda mapping: list(map(list, mapping.items())), dict),
    "datetime": (datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "decimal": (Decimal, str, Decimal),
    "uuid": (UUID, str, UUID),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
}
_DAMAGE = (
    *(ValueError, TypeError, LookupError, ArithmeticError, AttributeError, EOFError, OSError, RuntimeError),
    *(SyntaxError, tokenize.TokenError, zipfile.BadZipFile),
)


def is_saved_graph(source: object) -> bool:
    """Tell whether something is the path of a file that is named as a saved graph."""
    if not isinstance(source, str | os.PathLike) or Path(source).suffix.lower() != GRAPH_SUFFIX:
        return False
    return os.path.isfile(os.path.expanduser(source))  # noqa: PTH111, PTH113 - these never raise


def tagged(value: Any) -> Any:
    """Return a value as JSON data from which its type comes back too.

    >>> tagged([1, "1", frozenset("ba")])
    [1, '1', {'set': ['a', 'b']}]
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return list(map(tagged, value))
    if isinstance(value, np.number | np.bool_):
        return tagged(value.item())
    for tag, (kind, content_of, _) in _TAGS.items():
        if isinstance(value, kind):
            return {tag: tagged(content_of(value))}
    raise DataError(f"A saved graph cannot hold the {type(value).__name__} {value!r:.60}. Use texts or numbers.")


def _untagged(pair: dict[str, Any]) -> Any:
    ((tag, content),) = pair.items()
    return _TAGS[tag][2](content)


def write_parts(path: Path, parts: Mapping[str, Any]) -> int:
    """Write arrays as ``.npy`` and all else as JSON, and return their size. Equal parts give equal bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in {"version": FORMAT_VERSION, **parts}.items():
            is_array = isinstance(part, np.ndarray)
            with archive.open(
                zipfile.ZipInfo(f"{name}.{'npy' if is_array else 'json'}"), "w", force_zip64=True
            ) as file:
                if is_array:
                    np.lib.format.write_array(file, np.ascontiguousarray(part), (1, 0), allow_pickle=False)
                else:
                    file.write(json.dumps(tagged(part)).encode())
        return _size(archive)


class Parts:
    """An open file. Whatever is read from it has passed its checksum."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def value(self, name: str) -> Any:
        """Return a JSON part."""
        return json.loads(self._archive.read(f"{name}.json"), object_hook=_untagged)

    def array(self, name: str, dtypes: str, *shape: int | None) -> Array:
        """Return a read-only array, which must have one of the types, as in ``"f4 f8"``, and the shape."""
        data = self._archive.read(f"{name}.npy")
        # numpy's own reader would first allocate whatever size the header claims.
        np.lib.format.read_magic(head := io.BytesIO(data))
        found, by_column, dtype = np.lib.format.read_array_header_1_0(head)
        require(dtype in map(np.dtype, dtypes.split()) and not by_column, f"{name} has the wrong type")
        array = np.frombuffer(data, dtype, offset=head.tell()).reshape(found)
        fits = array.ndim == len(shape) and all(want in (None, has) for want, has in zip(shape, found, strict=True))
        require(fits, f"{name} has the wrong shape")
        return array


def require(condition: Any, fault: str) -> None:
    """Declare, inside `opened`, that the file is damaged unless the condition holds."""
    if not condition:
        raise ValueError(fault)


@contextmanager
def opened(path: Path) -> Iterator[Parts]:
    """Yield the parts of a file. Whatever goes wrong with them in the block is reported as damage."""
    with path.open("rb") as file:
        with _as_damage():
            archive = zipfile.ZipFile(file)
            require(all(part.compress_type == zipfile.ZIP_STORED for part in archive.infolist()), "it is compressed")
            version = Parts(archive).value("version")
            require(type(version) is int and version > 0, "it has no version")
        if version > FORMAT_VERSION:
            raise DataError(
                f"It is a saved graph of format {version}, and this cbrtext reads up to {FORMAT_VERSION}. "
                "Upgrade cbrtext."
            )
        check_size(_size(archive))
        with _as_damage():
            yield Parts(archive)


def _size(archive: zipfile.ZipFile) -> int:
    return sum(max(part.file_size, part.compress_size) for part in archive.infolist())


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DataError(
            f"It is cut short, damaged or not a saved graph ({error!s:.200}). Fetch or build it again."
        ) from None
