"""Finding the header of a sheet of cells, below any title."""

import re
from collections import Counter
from collections.abc import Sequence

from cbrtext.cases.files.records import USUAL_NAMES, Options, fold, numbered_column
from cbrtext.errors import DataError, listing

__all__ = ["column_names", "find_table", "known_names"]

_NUMBER = r"^\s*[-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?\s*$"
_LONGEST_TITLE = 20


def known_names(options: Options) -> set[str]:
    """Return the folded names that mark a row as the header."""
    return options.names.union(*USUAL_NAMES.values())


def find_table(rows: Sequence[list[str]], options: Options) -> tuple[int, bool]:
    """Return the row at which the table starts, and whether that row is a header. No row may be empty."""
    known = known_names(options)
    width = Counter(map(len, rows[-1000:][::-1])).most_common(1)[0][0]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:_LONGEST_TITLE]]
    for start, row in enumerate(rows[:_LONGEST_TITLE]):
        names = [column for column, cell in enumerate(row) if fold(cell) in known]
        under_title = all(count < filled[start] for count in filled[:start])
        is_title = filled[start] == 1 < min(width, max(filled)) and bool(row[0].strip())
        # "question" or "review" may as well be a label, but a label comes again in its column.
        names = [column for column in names if not _recurs(rows, start, column) or fold(row[column]) in options.names]
        if len(names) > 1 or (names and under_title and not is_title):
            return start, True
    if len(rows[0]) == 1 and fold(rows[0][0]) in known:
        return 0, True  # one column, whose texts hold unquoted delimiters
    start = next((start for start, count in enumerate(filled) if count >= min(2, width)), 0)
    numbered = any(re.fullmatch(r"column_\d+", name) for name in options.names)
    if not numbered and not _is_data(rows, start):
        return start, True
    # Without a header, a full-width row with one cell filled is a case with gaps.
    return next((above for above in range(start) if len(rows[above]) >= width), start), False


def column_names(header: Sequence[str]) -> list[str]:
    """Return the header's names, numbering the columns that have none."""
    names = [cell.strip() or numbered_column(position) for position, cell in enumerate(header)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"The header has {listing(repeated)} more than once. Give each column a name of its own.")
    return names


def _recurs(rows: Sequence[list[str]], start: int, column: int) -> bool:
    first, cell = rows[start], rows[start][column].strip()
    return any(len(row) > column and row[column].strip() == cell and row != first for row in rows[start + 1 :])


def _is_data(rows: Sequence[list[str]], start: int) -> bool:
    first = rows[start]
    if first == [str(position) for position in range(len(first))]:  # pandas' default header
        return False
    rows = rows[: start + max(100, 100_000 // len(first))]  # enough to tell, and quick on a wide table
    return any(
        cell.strip() and (re.match(_NUMBER, cell) or _recurs(rows, start, column)) for column, cell in enumerate(first)
    )
