"""The `read` function."""

import os
from collections.abc import Sequence
from pathlib import Path

from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.files.content import Content, load
from cbrtext.cases.files.records import Options
from cbrtext.errors import DataError, SettingError, did_you_mean

__all__ = ["as_cases", "read"]


def as_cases(cases: object) -> CaseBase:
    """Return a case base as it is, read a path, take a graph's cases, or make unlabelled cases of data."""
    if isinstance(held := getattr(cases, "cases", cases), CaseBase):
        return held
    return read(cases) if isinstance(cases, str | os.PathLike) else CaseBase(cases)


def read(
    source: str | os.PathLike[str],
    *,
    text: str | Sequence[str] | None = None,
    label: str | None = None,
    id: str | None = None,
    ignore: str | Sequence[str] | None = None,
    nominal: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> CaseBase:
    """Read a corpus or a table from a file or a folder.

    Parameters
    ----------
    source : str or Path
        A CSV, TSV, JSON Lines, ARFF or KEEL file, plain or compressed; a folder of class folders; or ``"demo"``.
    text : str or list of str, optional
        The column that holds the text, or several to join with line breaks.
    label, id : str, optional
        The columns that hold the labels and the ids. Columns with the usual names need not be named.
    ignore, nominal : str or list of str, optional
        Columns to leave out, and features to keep as categories whatever they look like.
    encoding : str, optional
        Needed only for files in none of UTF-8, UTF-16 and Windows-1252.

    Returns
    -------
    CaseBase
        Its ``source`` says which columns were used and notes whatever was skipped.

    Raises
    ------
    DataError
        If the source is missing, broken or ambiguous.
    """
    if not isinstance(source, str | os.PathLike) or source == "":
        raise SettingError(f"read() takes a path or a name, not {source!r:.40}. For data in memory, use CaseBase().")
    options = Options.checked(encoding, text=text, label=label, id=id, ignore=ignore, nominal=nominal)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on a name such as "~data.csv"
    try:
        # A folder called "demo" is more often someone's examples than a corpus; "./demo" reads it.
        if source == "demo" and not path.is_file():
            return _cases_of(None, options)
        if not path.exists():
            nearby = [entry.name for entry in path.parent.glob("*")]
            raise DataError(f"There is no such file or folder.{did_you_mean(path.name, [*nearby, 'demo'])}")
        return _cases_of(path if path.is_dir() else load(path), options)
    except OSError as error:
        raise DataError(f"{error.filename or path}: It cannot be read ({error.strerror or error}).") from None
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _cases_of(source: Content | Path | None, options: Options) -> CaseBase:
    # polars is imported late: case bases built in Python do without it, and commands import it while a file unpacks.
    from cbrtext.cases.demo import demo_records
    from cbrtext.cases.files.formats import read_records
    from cbrtext.cases.files.roles import build_cases

    return build_cases(demo_records() if source is None else read_records(source, options), options)
