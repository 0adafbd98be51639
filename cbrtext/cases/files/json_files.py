"""JSON in its usual shapes, and JSON Lines."""

import json
from collections import Counter
from itertools import chain
from typing import Any

import msgspec
import polars as pl

from cbrtext.cases.files.columnar import column_of
from cbrtext.cases.files.content import Content
from cbrtext.cases.files.header import known_names
from cbrtext.cases.files.records import Options, Records, Verbatim, fold
from cbrtext.errors import DataError, listing

__all__ = ["read_json", "read_json_lines"]

Objects = list[dict[str, Any]]

_MEND = 'Save it as an array of objects, such as [{"text": "...", "label": "..."}].'
_STRICT = msgspec.json.Decoder(dict[str, Any])


def read_json_lines(content: Content, options: Options) -> Records:
    """Return a record for each line, with a column for every key that occurs."""
    text, notes = content.decode(options.encoding)
    objects, lines, source = [], [], []
    # Not splitlines(), which also breaks at U+2028 inside a string.
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), start=1):
        if line and not line.isspace():
            try:
                objects.append(_object_of(line.removeprefix("\ufeff")))
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                raise DataError(
                    f"Line {number:,} is not one whole JSON object ({error}). Mend it; it starts {line[:40]!r}."
                ) from None
            lines.append(number)
            source.append(line)
    verbatim = Verbatim("", source, row_end="\n", kind="json_lines")
    return Records(content.path.stem, _frame(objects), notes, lines, verbatim=verbatim)


def read_json(content: Content, options: Options) -> Records:
    """Return the records of one JSON document, or of JSON Lines under the name .json."""
    text, notes = content.decode(options.encoding)
    try:
        document = _loads(text, object_pairs_hook=_without_repeats)
        return Records(content.path.stem, _frame(_objects(document, options, notes)), notes)
    except DataError:
        raise
    except (ValueError, RecursionError) as error:
        if not text.strip() or (getattr(error, "msg", "") == "Extra data" and text.lstrip().startswith("{")):
            return read_json_lines(content, options)
        raise DataError(f"It is not valid JSON ({error!s:.200}). Mend it, or export it again.") from None


def _object_of(line: str) -> dict[str, Any]:
    try:
        return _STRICT.decode(line)
    except msgspec.DecodeError:
        if "NaN" not in line:
            raise
        return msgspec.convert(_loads(line), dict[str, Any])


def _loads(text: str, **options: Any) -> Any:
    """Read JSON as Python writes it, with NaN for a missing value."""
    document = json.loads(text, parse_constant=_constant, **options)
    json.dumps(document, ensure_ascii=False).encode()  # an escape can spell half of a surrogate pair
    return document


def _constant(name: str) -> float | None:
    return None if name == "NaN" else float(name)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise DataError(f"An object has the key {key!r:.60} more than once. Give each value a key of its own.")
    return members


def _all(values: Any, kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _objects(document: Any, options: Options, notes: list[str]) -> Objects:
    """Return one object for each case, whichever shape the document has."""
    if isinstance(document, list):
        if _all(document, str):
            return [{"text": text} for text in document]
        if strays := [row for row, item in enumerate(document) if not isinstance(item, dict)]:
            raise DataError(f"Record {strays[0] + 1:,} is {document[strays[0]]!r:.40}, not an object. {_MEND}")
        return document
    if not isinstance(document, dict):
        raise DataError(f"It holds only {document!r:.40}. {_MEND}")
    values = list(document.values())
    if len(values) == 1 and isinstance(inner := values[0], dict) and _all(inner.values(), dict | list):
        return _objects(inner, options, notes)
    if _all(values, list) and {"columns", "data"} <= set(document) <= {"columns", "data", "index"}:
        return _rows(document["columns"], document["data"])
    arrays = [key for key, value in document.items() if value and isinstance(value, list) and _all(value, dict)]
    known = known_names(options)
    if (
        _all(values, list)
        and len(set(map(len, values))) == 1
        and (not arrays or _names(document.keys() - arrays, known))
    ):
        return _rows(list(document), list(map(list, zip(*values, strict=True))))
    if len(arrays) == 1:
        if beside := [key for key in document if key not in arrays]:
            notes.append(f"The cases under {arrays[0]!r} were read, and not {listing(beside)}.")
        return list(document[arrays[0]])
    if _all(values, dict):
        return _keyed(document, known)
    if not arrays and any(isinstance(value, str) and fold(key) in known for key, value in document.items()):
        return [document]
    raise DataError(f"It is not plain which of {listing(document, 5)} holds the cases. {_MEND}")


def _names(keys: Any, known: set[str]) -> bool:
    return not known.isdisjoint(map(fold, keys))


def _rows(names: list[Any], rows: list[Any]) -> Objects:
    header = list(map(str, names))
    if not _all(rows, list) or set(map(len, rows)) - {len(set(header))} or len(set(header)) < len(header):
        raise DataError(f"Its rows do not have one value for each of {listing(header)}. {_MEND}")
    return [dict(zip(header, row, strict=True)) for row in rows]


def _keyed(document: dict[str, dict[str, Any]], known: set[str]) -> Objects:
    """Read id -> record, or pandas' column -> id -> value."""
    inner = dict.fromkeys(chain.from_iterable(document.values()))

    def likeness_to_columns(keys: dict[str, Any]) -> tuple[bool, bool]:
        return _names(keys, known), not all(map(str.isdecimal, keys))

    if inner and likeness_to_columns(document) == likeness_to_columns(inner):
        raise DataError(f"The columns could be {listing(document, 3)} or {listing(inner, 3)}. {_MEND}")
    if likeness_to_columns(document) > likeness_to_columns(inner):
        turned: dict[str, dict[str, Any]] = {key: {} for key in inner}
        for name, column in document.items():
            for key, value in column.items():
                turned[key][name] = value
        document, inner = turned, dict.fromkeys(document)
    if "id" in map(fold, inner):
        return list(document.values())
    return [{"id": key, **record} for key, record in document.items()]


def _frame(objects: Objects) -> pl.DataFrame:
    keys = dict.fromkeys(chain.from_iterable(objects))
    if not keys:
        raise DataError("The file is empty.")
    if len(keys) > 1000 and len(keys) * len(objects) > 100 * sum(map(len, objects)):
        raise DataError(f"Its records have {len(keys):,} different keys. Give each the same ones, such as 'text'.")
    return pl.DataFrame({key: column_of([record.get(key) for record in objects]) for key in keys})
