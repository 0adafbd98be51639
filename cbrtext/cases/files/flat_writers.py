"""Writing CSV, TSV, JSON Lines and Parquet."""

import contextlib
import io
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from cbrtext.cases.files.columnar import column_of
from cbrtext.cases.files.rows import split_rows
from cbrtext.cases.files.sheet import Sheet, as_json, as_text
from cbrtext.errors import DataError

__all__ = ["as_delimited", "as_json_lines", "as_parquet"]


def as_delimited(sheet: Sheet, delimiter: str) -> bytes:
    """Return the first spelling of the rows that reads back as the same cells."""
    header = [tuple(sheet.columns)] if sheet.records is None or sheet.records.has_header else []
    encoding = "utf-8-sig" if sheet.records and sheet.records.needs_mark else "utf-8"
    if records := sheet.records:
        # A .csv may keep its semicolons; and stray quotation marks may mean something else among fewer rows.
        own = records.delimiter or delimiter
        if (own == "\t") == (delimiter == "\t") and (text := sheet.verbatim("delimited")):
            original = records.frame[sheet.cases.rows].rows()
            if _reads_as(text, own, original, skip=len(header)):
                return text.encode(encoding)
    rows = list(zip(*([cell or "" for cell in sheet.texts(name)] for name in sheet.columns), strict=True))
    for text in _quotings(header + rows, delimiter):
        if _reads_as(text, delimiter, rows, skip=len(header)):
            return text.encode(encoding)
    raise DataError("Some of its texts would be taken for rows of their own. Write .jsonl or .parquet.")


def as_json_lines(sheet: Sheet) -> bytes:
    """Return an object for each case."""
    if text := sheet.verbatim("json_lines"):
        return text.encode()
    rows = zip(*sheet.columns.values(), strict=True)
    return b"".join(as_json(dict(zip(sheet.columns, row, strict=True))) + b"\n" for row in rows)


def as_parquet(sheet: Sheet) -> bytes:
    """Return the columns with the types that they had."""
    original = sheet.records.original if sheet.records else None
    if isinstance(original, pl.DataFrame) and pl.Object not in original.dtypes:
        frame = original[sheet.cases.rows]
    else:
        categorical = sheet.records.categorical if sheet.records else ()
        frame = pl.DataFrame(
            {
                name: pl.Series(sheet.texts(name), dtype=pl.Categorical)
                if name in categorical and name != sheet.label
                else _typed(values)
                for name, values in sheet.columns.items()
            }
        )
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


def _quotings(rows: Sequence[tuple[str, ...]], delimiter: str) -> Iterator[str]:
    marks = frozenset('"\r\n\t;,|')  # every delimiter, since a reader has to guess which it is

    def quoted(cell: str, always: bool) -> str:
        needed = always or cell != cell.strip() or not marks.isdisjoint(cell)
        return '"' + cell.replace('"', '""') + '"' if needed else cell

    for always in (False, True):
        yield "".join((delimiter.join(quoted(cell, always) for cell in row) or '""') + "\n" for row in rows)


def _reads_as(text: str, delimiter: str, rows: list[tuple[str, ...]], skip: int) -> bool:
    try:
        return [tuple(row.cells[: len(rows[0])]) for row in split_rows(text, delimiter)[0][skip:]] == rows
    except DataError:
        return False


def _typed(values: list[Any]) -> pl.Series:
    """Return a column of one type that holds the values unchanged, or else their text."""
    if (column := column_of(values)).dtype != pl.Object:
        return column
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float} or kinds in ({list}, {dict}, {Decimal}):
        with contextlib.suppress(TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
            column = pl.Series(values, dtype=pl.Float64 if float in kinds else None)
            if column.dtype != pl.Object and column.to_list() == values:
                column.to_frame().write_parquet(io.BytesIO())  # it refuses some shapes, such as empty objects
                return column
    return pl.Series(list(map(as_text, values)), dtype=pl.String)
