"""CSV and TSV."""

import codecs
import re
from dataclasses import replace

import polars as pl

from cbrtext.cases.files.content import Content
from cbrtext.cases.files.header import column_names, find_table, known_names
from cbrtext.cases.files.records import Options, Records, Verbatim
from cbrtext.cases.files.rows import Row, sniff, split_rows
from cbrtext.errors import DataError

__all__ = ["read_delimited", "records_of_rows"]

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNIT = re.compile(r"-*|\[\D{1,8}\]|\(\D{1,8}\)")


def read_delimited(content: Content, options: Options) -> Records:
    """Return a record for each row, with every cell as a string."""
    text, notes = content.decode(options.encoding)
    if text.startswith('{"'):
        raise DataError("It looks like JSON Lines. End its name in .jsonl.")
    delimiter = sniff(text, known_names(options), expect_tabs=content.path.suffix.lower() in (".tsv", ".tab"))
    every_row, quote_notes = split_rows(text, delimiter)
    records = records_of_rows(content.path.stem, every_row, options, notes + quote_notes, delimiter)
    is_windows_1252 = bool(notes)
    return replace(records, needs_mark=is_windows_1252 or content.data.startswith(_MARKS))


def records_of_rows(
    name: str, every_row: list[Row], options: Options, notes: list[str], delimiter: str | None
) -> Records:
    """Find the table among rows of cells, which come from a workbook if there is no delimiter."""
    rows = [row for row in every_row if any(map(str.strip, row.cells))]
    if not rows:
        raise DataError("The file is empty.")
    if len(rows) < len(every_row):
        notes.append(f"Empty rows were skipped: {len(every_row) - len(rows):,}.")

    start, has_header = find_table([row.cells for row in rows], options)
    first, body = rows[start], rows[start + has_header :]
    if start:
        title = (rows[0].source or [" ".join(rows[0].cells)])[0].strip()
        notes.append(f"What stands above line {first.line:,} was skipped as a title: {title!r:.60}.")
    if not has_header:
        notes.append(f"Line {first.line:,} was read as a case, not as a header.")
    elif repeats := sum(row.cells == first.cells for row in body):
        notes.append(f"Repeats of the header were skipped: {repeats:,}.")
        body = [row for row in body if row.cells != first.cells]
    if has_header and len(body) > 1 and _is_units(body[0].cells, body[1].cells):
        notes.append(f"Line {body[0].line:,} was skipped as a row of units.")
        body = body[1:]
    if not body:
        raise DataError("The file has a header but no cases.")

    names = column_names(first.cells if has_header else [""] * len(first.cells))
    while not first.cells[len(names) - 1].strip() and not any("".join(row.cells[len(names) - 1 :]) for row in body):
        names.pop()  # a delimiter at the end of each line makes no column
    _check_widths(body, len(names), first.line, delimiter)
    columns = dict(zip(names, zip(*(row.cells for row in body), strict=False), strict=False))
    frame = pl.DataFrame(columns, schema=dict.fromkeys(names, pl.String))
    verbatim = (
        Verbatim("".join(first.source) * has_header, ["".join(row.source) for row in body], kind="delimited")
        if delimiter
        else None
    )
    lines = [row.line for row in body]
    # Where rows end in a bare line feed, a carriage return in a cell is part of its text.
    raw = not delimiter or any(row.source[-1].endswith(("\r", "\r\n")) for row in rows)
    return Records(name, frame, notes, lines, has_header, raw_line_ends=raw, delimiter=delimiter, verbatim=verbatim)


def _is_units(cells: list[str], next_cells: list[str]) -> bool:
    """Tell whether a row holds only dashes and bracketed units, above a row with numbers."""
    return all(_UNIT.fullmatch(cell.strip()) for cell in cells) and any(cell[-1:].isdigit() for cell in next_cells)


def _check_widths(rows: list[Row], width: int, first_line: int, delimiter: str | None) -> None:
    for row in rows:
        if len(row.cells) < width or any(map(str.strip, row.cells[width:])):
            raise DataError(
                f"Line {row.line:,} has {len(row.cells):,} cell(s) between {delimiter!r} where line {first_line:,} has "
                f"{width:,}. Give each row every cell, and put text that holds {delimiter!r}, a line break or a "
                "quotation mark in quotation marks."
            )
