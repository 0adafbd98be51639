"""Columns whose values have types: Parquet files, data frames and Python lists."""

import io
import subprocess
import sys
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from cbrtext.cases.files.content import Content, check_size, size_limit
from cbrtext.cases.files.header import column_names
from cbrtext.cases.files.records import Options, Records
from cbrtext.cases.files.vectors import as_vectors
from cbrtext.cases.frames import is_categorical
from cbrtext.cases.labels import is_missing
from cbrtext.errors import DataError

__all__ = ["column_of", "frame_records", "read_parquet"]

_DTYPES = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
_TOO_LARGE = 77
# A damaged Parquet file can make polars abort, so it is decoded in a process of its own.
_TO_ARROW = """
import io, sys, polars as pl
limit, too_large = map(int, sys.argv[1:])
scan = pl.scan_parquet(io.BytesIO(sys.stdin.buffer.read()))
if scan.select(pl.len()).collect().item() * len(scan.collect_schema()) * 8 > limit:
    sys.exit(too_large)
frame = scan.collect()
if frame.estimated_size() > limit:
    sys.exit(too_large)
sys.stdout.buffer.write(frame.write_ipc(None).getbuffer())
"""


def column_of(values: list[Any]) -> pl.Series:
    """Keep each value's type: a column that mixes types, or nests values, holds Python objects."""
    types = set(map(type, values)) - {type(None)} or {str}
    dtype = _DTYPES.get(types.pop(), pl.Object) if len(types) == 1 else pl.Object
    if dtype is pl.Int64 and max(abs(value or 0) for value in values) >= 2**63:
        dtype = pl.Object
    return pl.Series(values, dtype=dtype)


def read_parquet(content: Content, options: Options) -> Records:
    """Return a record for each row."""
    limit = size_limit()
    command = [sys.executable, "-P", "-c", _TO_ARROW, str(limit), str(_TOO_LARGE)]
    child = subprocess.run(command, input=content.data, capture_output=True, check=False)
    if child.returncode == _TOO_LARGE:
        check_size(limit + 1)
    try:
        if child.returncode == 0:
            return replace(frame_records(pl.read_ipc(io.BytesIO(child.stdout))), name=content.path.stem)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OverflowError) as error:
        raise DataError(f"It holds a value that cannot be read ({error!s:.100}). Export it again.") from None
    raise DataError("It is cut short, damaged or not a Parquet file. Fetch it again.")


def frame_records(frame: Any) -> Records:
    """Return the rows of a pandas or polars data frame."""
    if 0 in frame.shape:
        raise DataError("There are no cases.")
    names = column_names([str(name) for name in frame.columns])
    given = {name: frame[key] for name, key in zip(names, frame.columns, strict=True)}
    columns = {name: _plain(column) for name, column in given.items()}
    categorical = [name for name in names if is_categorical(given[name])]
    return Records("cases", pl.DataFrame(columns), categorical=categorical, original=frame)


def _plain(column: Any) -> pl.Series:
    """Return strings, numbers, truth values, vectors or Python objects, with null in every gap."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        column = pl.Series(column.to_numpy())
    if isinstance(column, pl.Series):
        if column.dtype.is_float() or column.dtype.is_decimal():
            return column.cast(pl.Float64).fill_nan(None)
        if column.dtype.is_integer() or column.dtype in (pl.String, pl.Boolean):
            return column
    if (vectors := as_vectors(column)) is not None:
        return pl.Series(vectors.ravel(), nan_to_null=True).reshape(vectors.shape)
    return column_of(list(map(_plain_value, column.to_list())))


def _plain_value(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_plain_value, value))
    if is_missing(value):
        return None
    if isinstance(value, bytes):  # older writers do not mark their strings as such
        try:
            return value.decode()
        except UnicodeError:
            return {"bytes": len(value)}  # refused if it is given a role
    return value if isinstance(value, str | int | float | dict) else str(value)
