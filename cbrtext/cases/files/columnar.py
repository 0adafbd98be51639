"""Columns whose values have types: Parquet files, data frames and Python lists."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from cbrtext.cases.files.content import Content, check_size
from cbrtext.cases.files.header import column_names
from cbrtext.cases.files.records import Options, Records
from cbrtext.cases.labels import is_missing
from cbrtext.errors import DataError

__all__ = ["column_of", "frame_records", "read_parquet"]

_DTYPES = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
_CELL_BYTES = 8


def column_of(values: list[Any]) -> pl.Series:
    """Keep each value's type: a column that mixes types, or nests values, holds Python objects."""
    types = set(map(type, values)) - {type(None)} or {str}
    dtype = _DTYPES.get(types.pop(), pl.Object) if len(types) == 1 else pl.Object
    if dtype is pl.Int64 and max(abs(value or 0) for value in values) >= 2**63:
        dtype = pl.Object
    return pl.Series(values, dtype=dtype)


def read_parquet(content: Content, options: Options) -> Records:
    """Return a record for each row."""
    try:
        scan = pl.scan_parquet(io.BytesIO(content.data))
        check_size(scan.select(pl.len()).collect().item() * len(scan.collect_schema()) * _CELL_BYTES)
        frame = scan.collect()
        check_size(int(frame.estimated_size()))
        return replace(frame_records(frame), name=content.path.stem)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(f"It is cut short, damaged or not a Parquet file ({error!s:.100}). Fetch it again.") from None


def frame_records(frame: Any) -> Records:
    """Return the rows of a pandas or polars data frame."""
    if 0 in frame.shape:
        raise DataError("There are no cases.")
    names = column_names([str(name) for name in frame.columns])
    given = {name: frame[key] for name, key in zip(names, frame.columns, strict=True)}
    columns = {name: _plain(column) for name, column in given.items()}
    categorical = [name for name in names if str(given[name].dtype).lower().startswith(("categor", "enum"))]
    return Records("cases", pl.DataFrame(columns), categorical=categorical, original=frame)


def _plain(column: Any) -> pl.Series:
    """Return strings, numbers, truth values or Python objects, with null in every gap."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        column = pl.Series(column.to_numpy())
    if isinstance(column, pl.Series):
        if column.dtype.is_float() or column.dtype.is_decimal():
            return column.cast(pl.Float64).fill_nan(None)
        if column.dtype.is_integer() or column.dtype in (pl.String, pl.Boolean):
            return column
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
