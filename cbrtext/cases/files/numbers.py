"""Telling which columns of cells hold numbers, and how those are written."""

import numpy as np
import polars as pl

from cbrtext.arrays import Floats, Mask
from cbrtext.cases.files.records import Records
from cbrtext.errors import DataError

__all__ = ["is_numeric", "numeric_columns"]

_GAPS = ["", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "<null>", "none", "missing"]
_FORM = r"^[-+]?(([1-9][0-9]{{0,2}}([{group} '’][0-9]{{3}})+|[0-9]+)([{mark}][0-9]*)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?$"  # noqa: RUF001
_POINT, _COMMA = _FORM.format(group=",", mark="."), _FORM.format(group=".", mark=",")
_WITH_UNIT = r"^[-+(]?\p{Sc} ?[-+]?[0-9.,]+\)?$|^[-+]?[0-9][0-9., ]*[%\p{Sc}]$"


def is_numeric(column: pl.Series) -> bool:
    """Tell whether most of the filled cells are numbers, judged on the first thousand."""
    if column.dtype != pl.String:
        return column.dtype.is_numeric()
    cells = _tidy(column.head(1000))
    filled = cells.filter(~cells.is_in(_GAPS))
    return 2 * filled.str.contains(f"{_POINT}|{_COMMA}").sum() > len(filled)


def numeric_columns(records: Records, cells: dict[str, pl.Series]) -> dict[str, Floats]:
    """Return those columns of strings that are numeric, with NaN in the gaps.

    All the cells go through polars at once, so a wide table costs no more than a long one.
    """
    if not cells:
        return {}
    names, shape = list(cells), (len(cells), records.frame.height)
    tidy = _tidy(pl.concat(cells.values(), rechunk=True))

    def matching(pattern: str) -> Mask:
        return tidy.str.contains(pattern).to_numpy().reshape(shape)

    def refuse(faults: Mask, reason: str) -> None:
        if faults.any():
            column, row = np.argwhere(faults)[0].tolist()
            raise DataError(
                f"The column {names[column]!r} holds {cells[names[column]][row]!r:.60} on {records.place(row)}, "
                f"{reason} If its values are categories, name it with --nominal (nominal= in Python)."
            )

    filled = ~tidy.is_in(_GAPS).to_numpy().reshape(shape)
    point, comma = matching(_POINT), matching(_COMMA)
    numeric = (2 * (point | comma | matching(_WITH_UNIT)).sum(axis=1) > filled.sum(axis=1)) | ~filled.any(axis=1)
    filled &= numeric[:, None]
    refuse(filled & ~point & ~comma, "where a plain number is expected. Write one, or leave the cell blank.")

    only_point, only_comma = filled & ~comma, filled & ~point
    has_point, has_comma = only_point.any(axis=1), only_comma.any(axis=1)
    refuse(only_comma & has_point[:, None], "but decimal points elsewhere. Use one decimal mark.")
    # 1,234 and 1.234 read either way: the column decides, or else the other columns do.
    undecided = filled & (~has_point & ~has_comma)[:, None]
    if has_point.any() == has_comma.any():
        doubtful = matching("[.,]" if records.delimiter == ";" or has_comma.any() else ",")
        refuse(undecided & doubtful, "whose mark could set off decimals or thousands. Write 1234 or 1.2340.")
    plain = tidy
    if has_comma.any() or matching("[^-+.0-9e]")[filled].any():
        uses_comma = pl.Series(np.repeat(has_comma | (~has_point & has_comma.any()), shape[1]))
        by_comma = tidy.str.replace_all("[^-+,0-9e]", "").str.replace(",", ".", literal=True)
        plain = by_comma.zip_with(uses_comma, tidy.str.replace_all("[^-+.0-9e]", ""))
    values = np.where(filled, plain.cast(pl.Float64, strict=False).to_numpy().reshape(shape), np.nan)
    return {names[column]: values[column] for column in np.flatnonzero(numeric)}


def _tidy(cells: pl.Series) -> pl.Series:
    cells = cells.fill_null("").str.strip_chars().str.to_lowercase()
    return cells.str.replace_many(["\u2212", "\xa0", "\u202f"], ["-", " ", " "])
