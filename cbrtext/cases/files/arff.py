"""Weka's ARFF, dense or sparse, and KEEL's .dat."""

import io
import re
from collections.abc import Sequence
from itertools import chain
from typing import Literal

import numpy as np
import polars as pl
import scipy

from cbrtext.cases.files.arff_syntax import (
    QUOTED,
    Attribute,
    parse_header,
    seconds,
    split_values,
    unquote,
    without_comment,
)
from cbrtext.cases.files.content import Content, check_size
from cbrtext.cases.files.header import column_names
from cbrtext.cases.files.records import Options, Records, Schema, SparseColumns, Verbatim, fold
from cbrtext.errors import DataError, listing

__all__ = ["read_arff"]

_MISSING = ("?", "<null>", "")
_WEIGHT = re.compile(r",\s*\{\s*[0-9.eE+-]+\s*\}$")
_ENTRY = re.compile(rf"""\s*+(?:([0-9]{{1,9}})\s++({QUOTED}|[^,]++)\s*+|[^,]*+),""")


def read_arff(content: Content, options: Options) -> Records:
    """Return a record for each instance, with the declared types."""
    text, notes = content.decode(options.encoding)
    source = io.StringIO(text, newline="").readlines()
    header = parse_header(source)
    attributes = header.attributes
    names = column_names([attribute.name for attribute in attributes])
    if unknown := sorted({*header.inputs, *header.outputs}.difference(names)):
        raise DataError(f"@inputs or @outputs names {listing(unknown)}, which no @attribute declares.")
    body = {
        number: row
        for number, row in enumerate(map(without_comment, source[header.n_lines :]), start=header.n_lines + 1)
        if row
    }
    if not body:
        raise DataError("The file has a header but no cases.")
    lines = list(body)
    rows = [_WEIGHT.sub("", row) if row[-1] == "}" else row for row in body.values()]
    if rows != list(body.values()):
        notes.append("Instance weights were not used: every case counts once.")

    matrix = None
    if any(row.startswith("{") for row in rows):
        cells, matrix = _sparse(rows, lines, attributes, options.names | set(map(fold, header.outputs + header.inputs)))
    else:
        cells = _dense(rows, lines, len(names))
    frame = pl.DataFrame({names[at]: _decoded(column, attributes[at], lines) for at, column in cells.items()})
    types = {name: attribute.type for name, attribute in zip(names, attributes, strict=True)}
    dates = [name for name, attribute in zip(names, attributes, strict=True) if attribute.date_format is not None]
    spellings = {names[at]: _spelled(column) for at, column in cells.items() if attributes[at].type == "numeric"}
    kind: Literal["arff", "other"] = "other" if header.inputs or header.outputs else "arff"  # Weka cannot read KEEL
    return Records(
        content.path.stem,
        frame,
        notes,
        lines,
        schema=Schema(types, header.inputs, header.outputs, dates),
        sparse=matrix,
        verbatim=Verbatim("".join(source[: header.n_lines]), [source[line - 1] for line in lines], kind=kind),
        spellings=spellings,
    )


def _spelled(cells: pl.Series) -> pl.Series:
    return cells.replace(list(_MISSING), None).str.strip_chars("'\"")


def _dense(rows: list[str], lines: list[int], width: int) -> dict[int, pl.Series]:
    values = list(map(split_values, rows))
    for line, row in zip(lines, values, strict=True):
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            raise DataError(
                f"Line {line:,} has {len(row):,} value(s) for {width:,} attributes. "
                "Write ? for a missing value, and quote any that holds a comma or a %."
            )
        del row[width:]
    cells = pl.Series(list(chain.from_iterable(values)), dtype=pl.String).str.strip_chars()
    return {position: cells.gather_every(width, position) for position in range(width)}


def _entries(row: str, line: int, width: int) -> dict[int, str]:
    if not (row.startswith("{") and row.endswith("}")):
        raise DataError(f"Line {line:,} is not within {{ and }}, as the rows of a sparse file must be.")
    pairs = _ENTRY.findall(row[1:-1] + ",") if row[1:-1].strip() else []
    entries = {int(index): value.rstrip() for index, value in pairs if index}
    if len(entries) < len(pairs) or max(entries, default=0) >= width:
        raise DataError(f"Line {line:,} must hold 'index value' pairs, with distinct indices from 0 to {width - 1:,}.")
    return entries


def _sparse(
    rows: list[str], lines: list[int], attributes: list[Attribute], named: set[str]
) -> tuple[dict[int, pl.Series], SparseColumns | None]:
    """Keep the numbers as a matrix if they are all the features; gaps and nominal features need a table."""
    entries = [_entries(row, line, len(attributes)) for row, line in zip(rows, lines, strict=True)]
    free = {at: attribute for at, attribute in enumerate(attributes) if fold(attribute.name) not in named}
    numeric = [at for at, attribute in free.items() if attribute.type == "numeric" and attribute.date_format is None]
    indices = np.fromiter(chain.from_iterable(entries), dtype=np.int64)
    texts = pl.Series([value for row in entries for value in row.values()], dtype=pl.String)
    values = np.where(np.isin(indices, numeric), texts.cast(pl.Float64, strict=False).to_numpy(), 0)
    matrix = None
    if numeric and sum(a.type != "string" for a in free.values()) <= len(numeric) + 1 and np.isfinite(values).all():
        starts = np.cumsum([0, *map(len, entries)])
        whole = scipy.sparse.csr_array((values, indices, starts), shape=(len(rows), len(attributes)))
        matrix = SparseColumns([attributes[at].name for at in numeric], whole[:, numeric])
    rest = sorted(set(range(len(attributes))).difference(numeric if matrix else ()))
    check_size(32 * len(rest) * len(rows))
    omitted = {at: _omitted(attributes[at]) for at in rest}
    return {at: pl.Series([row.get(at, omitted[at]) for row in entries], dtype=pl.String) for at in rest}, matrix


def _omitted(attribute: Attribute) -> str:
    if attribute.type == "nominal":
        return "'" + re.sub(r"([\\'])", r"\\\1", attribute.values[0]) + "'"
    return "0" if attribute.type == "numeric" and attribute.date_format is None else "?"


def _decoded(cells: pl.Series, attribute: Attribute, lines: Sequence[int]) -> pl.Series:
    """Return the values that the cells stand for, null where missing."""
    if attribute.type == "numeric" and attribute.date_format is None:
        numbers = cells.cast(pl.Float64, strict=False)
        if not numbers.null_count():
            return numbers
    meanings, declared = {}, set(attribute.values)
    for cell in cells.unique(maintain_order=True):
        try:
            meanings[cell] = None if cell in _MISSING else _meaning(unquote(cell), attribute, declared)
        except DataError as error:
            raise DataError(f"Line {lines[cells.to_list().index(cell)]:,}: {error}") from None
    dtype = pl.Float64 if attribute.type == "numeric" else pl.String
    return pl.Series(list(map(meanings.__getitem__, cells.to_list())), dtype=dtype)


def _meaning(value: str, attribute: Attribute, declared: set[str]) -> str | float:
    if attribute.type == "numeric":
        try:
            return float(value) if attribute.date_format is None else seconds(value, attribute.date_format)
        except ValueError, re.error:
            expected = "a number" if attribute.date_format is None else "a date in the declared format"
    elif attribute.type == "string" or value in declared:
        return value
    else:
        expected = f"one of {listing(attribute.values, 6)}"
    raise DataError(f"{attribute.name!r} is {value!r:.60}, which is not {expected}. Mend it, or write ? if missing.")
