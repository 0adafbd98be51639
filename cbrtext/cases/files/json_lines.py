"""JSON Lines: one object on each line."""

from itertools import chain
from typing import Any

import msgspec
import polars as pl

from cbrtext.cases.files.content import Content
from cbrtext.cases.files.records import Options, Records, Verbatim
from cbrtext.errors import DataError

__all__ = ["read_json_lines"]

_DTYPES = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}


def read_json_lines(content: Content, options: Options) -> Records:
    """Return a record for each line, with a column for every key that occurs."""
    text, notes = content.decode(options.encoding)
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    objects, lines, source = [], [], []
    # Not splitlines(), which also breaks at U+2028 inside a string.
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), start=1):
        if line and not line.isspace():
            try:
                objects.append(decode(line.removeprefix("\ufeff")))
            except (msgspec.DecodeError, RecursionError) as error:
                raise DataError(
                    f"Line {number:,} is not one whole JSON object ({error}). Mend it; it starts {line[:40]!r}."
                ) from None
            lines.append(number)
            source.append(line + "\n")
    keys = dict.fromkeys(chain.from_iterable(objects))
    if not keys:
        raise DataError("The file is empty.")
    if len(keys) > 1000 and len(keys) * len(objects) > 100 * sum(map(len, objects)):
        raise DataError(f"Its lines have {len(keys):,} different keys. Give every line the same ones, such as 'text'.")
    frame = pl.DataFrame({key: _column([record.get(key) for record in objects]) for key in keys})
    return Records(content.path.stem, frame, notes, lines, verbatim=Verbatim("", source))


def _column(values: list[Any]) -> pl.Series:
    """Keep each value's type: a column that mixes types, or nests values, holds Python objects."""
    types = set(map(type, values)) - {type(None)} or {str}
    dtype = _DTYPES.get(types.pop(), pl.Object) if len(types) == 1 else pl.Object
    if dtype is pl.Int64 and max(abs(value or 0) for value in values) >= 2**63:
        dtype = pl.Object
    return pl.Series(values, dtype=dtype)
