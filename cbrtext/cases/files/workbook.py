"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

from cbrtext.cases.files.content import Content, check_size
from cbrtext.cases.files.delimited import records_of_rows
from cbrtext.cases.files.header import known_names
from cbrtext.cases.files.records import Options, Records, fold
from cbrtext.cases.files.rows import Row
from cbrtext.errors import CbrtextError, DataError, listing

__all__ = ["read_workbook"]

_MOST_ROWS = 2**20  # Excel's own limit
_CELL_BYTES = 64
_FIXED_DIGITS = re.compile(r"0{1,30}(?:\.(0{1,30}))?")


def read_workbook(content: Content, options: Options) -> Records:
    """Return a record for each row of a sheet, with every cell as a string."""
    import openpyxl

    notes: list[str] = []
    try:
        check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content.data)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # they concern styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content.data), read_only=True, data_only=True, keep_links=False)
            rows = _rows(_chosen(book.worksheets, options, notes))
    except CbrtextError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise DataError(f"It is damaged, locked or not an xlsx workbook ({error!s:.100}). Save it again.") from None
    return records_of_rows(content.path.stem, rows, options, notes, delimiter=None)


def _chosen(sheets: list[Any], options: Options, notes: list[str]) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some writers state them wrongly
    titles = listing([sheet.title for sheet in sheets])
    if (name := options.sheet) is not None:
        if not (found := [sheet for sheet in sheets if fold(sheet.title) == fold(name)]):
            raise DataError(f"There is no sheet {name!r} for --sheet (sheet=). The sheets are {titles}.")
        return found[0]
    filled = [sheet for sheet in sheets if sheet.sheet_state == "visible" and any(map(any, _filled(sheet)))]
    if len(filled) > 1:
        titles = listing([sheet.title for sheet in filled])
        filled = [sheet for sheet in filled if _has_known_header(sheet, known_names(options))]
        if len(filled) != 1:
            raise DataError(f"The cases could be on any of the sheets {titles}; name one with --sheet (sheet=).")
        notes.append(f"Of the sheets {titles}, {filled[0].title!r} was read; --sheet (sheet=) changes that.")
    return (filled or sheets)[0]


def _has_known_header(sheet: Any, known: set[str]) -> bool:
    return any(sum(fold(cell) in known for cell in cells) > 1 for cells in islice(_filled(sheet), 20))


def _filled(sheet: Any) -> Any:
    """Yield the cells of each row, up to its last filled one."""
    for number, row in enumerate(sheet.iter_rows()):
        if number >= _MOST_ROWS:
            raise DataError(f"The sheet {sheet.title!r} has more rows than Excel allows. Save it as CSV.")
        cells = list(map(_written, row))
        while cells and not cells[-1].strip():
            cells.pop()
        yield cells


def _rows(sheet: Any) -> list[Row]:
    rows, width = [], 0
    for number, cells in enumerate(_filled(sheet), start=1):
        if cells:
            rows.append(Row(number, cells, []))
            width = max(width, len(cells))
            check_size(len(rows) * width * _CELL_BYTES)
    # Margins and spacers are not columns.
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell.strip()})
    return [Row(line, [cells[at] if at < len(cells) else "" for at in used], []) for line, cells, _ in rows]


def _written(cell: Any) -> str:
    """Return a cell as it is shown, so that 007 stays 007, unless that would round it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        if digits := _FIXED_DIGITS.fullmatch(cell.number_format or ""):
            shown = f"{value:0{len(digits[0])}.{len(digits[1] or '')}f}"
            if float(shown) == value:
                return shown
        return str(value).removesuffix(".0")
    return str(value)
