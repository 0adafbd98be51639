"""Splitting delimited text into rows of cells."""

import csv
import io
import re
from collections.abc import Collection
from typing import NamedTuple

from cbrtext.cases.files.records import fold
from cbrtext.errors import DataError

__all__ = ["Row", "sniff", "split_rows"]

_DELIMITERS = "\t;,|"  # text holds commas more often than tabs or semicolons, so those win a tie
_ANY_DELIMITER = re.compile(f"[{_DELIMITERS}]")
_QUOTED = re.compile(f'(?<![^{_DELIMITERS}\r\n])"(?:[^"]|"")*+"(?![^{_DELIMITERS}\r\n])')


class Row(NamedTuple):
    """The cells of one row, and the lines that they came from."""

    line: int
    cells: list[str]
    source: list[str]


def sniff(text: str, column_names: Collection[str], *, expect_tabs: bool) -> str:
    """Return the delimiter, judged on the header if the names show it, and otherwise on the first rows."""
    start = _QUOTED.sub(lambda cell: cell[0][1:-1] if fold(cell[0][1:-1]) in column_names else "x", text[:200_000])
    lines = [line.replace('"', "").replace("'", "") for line in re.split("[\r\n]+", start, maxsplit=40)[:40]]
    lines = [line for line in lines if _ANY_DELIMITER.search(line)]
    headers = [line for line in lines if sum(fold(cell) in column_names for cell in _ANY_DELIMITER.split(line)) > 1]
    if expect_tabs and not headers:
        return "\t"
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff("\n".join(headers[:1] or lines), _DELIMITERS).delimiter
    except csv.Error:
        return ","


def split_rows(text: str, delimiter: str) -> tuple[list[Row], list[str]]:
    """Return the rows, and a note of any quotation marks that enclose no cell and so were kept as text."""
    lines = io.StringIO(text, newline="").readlines()
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    padded = all(f"{delimiter} " in line for line in lines[:10] if delimiter in line)
    rows, strays, start = [], [], 0
    while start < len(lines):
        first, rest = start, map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=padded and delimiter != "\t")
        try:
            for cells in reader:
                source = lines[start : first + reader.line_num]
                rows.append(Row(start + 1, cells, source))
                start += len(source)
        except csv.Error:
            rows.append(_literal_row(lines[start], start + 1, delimiter))
            start += 1
            strays.append(start)
    rows, freed = _free_swallowed(rows, delimiter, has_strays=bool(strays))
    strays += freed
    if delimiter == "\t" and strays and all(len(row.source) == 1 for row in rows):
        # Nothing quoted these cells, so marks that happen to enclose a text belong to it too.
        rows = [_literal_row(row.source[0], row.line, delimiter) for row in rows]
    note = f"Stray quotation marks were kept as text on {len(strays):,} of the lines"
    return rows, [f"{note}, first on line {min(strays):,}."] if strays else []


def _literal_row(line: str, number: int, delimiter: str) -> Row:
    cells = _cells(line, delimiter)
    cut_short = not line.endswith(("\r", "\n")) and line.count('"') % 2
    quoted = [cell for cell in cells if '"' in cell]
    # Another cell that is properly quoted shows a writer that quotes, and so a fault.
    if (len(quoted) > 1 and any(map(_QUOTED.fullmatch, quoted))) or (
        delimiter != "\t" and (cut_short or len(quoted) > 1)
    ):
        raise DataError(
            f"Line {number:,} has a quotation mark that is not closed where its cell ends. "
            'Put the cell in quotation marks and double those inside it ("").'
        )
    return Row(number, cells, [line])


def _free_swallowed(rows: list[Row], delimiter: str, *, has_strays: bool) -> tuple[list[Row], list[int]]:
    """Find quoted cells whose lines are really rows, caught between two stray quotation marks.

    Tab-separated files are often written with no quoting at all, so there the rows are set free. Elsewhere the file
    is ambiguous. Returns the rows, and the lines on which such cells started.
    """
    suspects = {
        row.line: [_cells(line, delimiter) for line in row.source]
        for row in rows
        if len(row.source) > 1 and all(line.count(delimiter) == len(row.cells) - 1 > 0 for line in row.source)
    }
    if not suspects:
        return rows, []
    seen = {(column, cell.strip()) for row in rows for column, cell in enumerate(row.cells) if cell.strip()}
    mended = []
    for row in rows:
        parts = suspects.get(row.line, [])
        has_labels = any(
            all((column, cell.strip()) in seen for cell in cells)
            for column, cells in enumerate(zip(*parts, strict=True))
        )
        if not parts or (delimiter != "\t" and not has_labels):
            mended.append(row)
        elif delimiter == "\t" and (has_labels or has_strays):
            mended += [Row(row.line + step, cells, [row.source[step]]) for step, cells in enumerate(parts)]
        else:
            raise DataError(
                f"Line {row.line:,} has a quotation mark that closes on line {row.line + len(parts) - 1:,}, so these "
                "lines could be one case or several. Mend the quoting, or save the file as JSON Lines."
            )
    return mended, list(suspects) if delimiter == "\t" else []


def _cells(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)
