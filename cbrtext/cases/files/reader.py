"""The `read` function."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.files.content import Content, load
from cbrtext.cases.files.parts import GRAPH_SUFFIX, is_saved_graph, opened
from cbrtext.cases.files.records import USUAL_NAMES, Options, Records, fold
from cbrtext.cases.frames import index_of, is_frame
from cbrtext.errors import DataError, SettingError, did_you_mean

__all__ = ["RECIPE_SUFFIXES", "as_cases", "naming", "read", "read_queries"]

RECIPE_SUFFIXES = (".yaml", ".yml")


def as_cases(cases: Any, like: CaseBase | None = None) -> CaseBase:
    """Return a case base as it is, take a graph's cases, read a path or a labelled frame, or make unlabelled cases.

    A frame is labelled if one of its several columns has a usual name for a label, and is no feature of ``like``,
    the case base to which these are queries.
    """
    if isinstance(held := getattr(cases, "cases", cases), CaseBase):
        return held
    names = set(map(str, cases.columns)) if is_frame(cases) and len(cases.columns) > 1 else set()
    names -= set(like.data.names if like is not None and like.kind == "table" else ())
    labelled = any(fold(name) in USUAL_NAMES["label"] for name in names)
    if not (labelled or isinstance(cases, str | os.PathLike)):
        return CaseBase(cases)
    return read(cases) if like is None else read_queries(cases, like)


def read(
    source: str | os.PathLike[str] | Any,
    *,
    text: str | Sequence[str] | None = None,
    label: str | None = None,
    label_separator: str | None = None,
    solution: str | None = None,
    id: str | None = None,
    split: str | None = None,
    group: str | None = None,
    ignore: str | Sequence[str] | None = None,
    nominal: str | Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> CaseBase:
    """Read a corpus or a table from a file, a folder or a data frame.

    Parameters
    ----------
    source : str, Path or data frame
        A CSV, TSV, JSON, JSON Lines, Parquet, xlsx, ARFF, KEEL or svmlight file, plain or compressed; a folder or an
        archive of class folders; a pandas or polars data frame; a recipe; a saved graph; or a name, such as
        ``"demo"``, ``"relpol"`` or that of anything in the folder ``CBRTEXT_DATA``.
    text : str or list of str, optional
        The column that holds the text, or several to join with line breaks.
    label, id : str, optional
        The columns that hold the labels and the ids. Columns with the usual names need not be named.
    label_separator : str, optional
        What stands between the labels of a case that has several in one cell.
    solution : str, optional
        A column of texts that serve in place of labels.
    split, group : str, optional
        The columns that hold a given split ("train" or "test"), and groups that no fold may part.
    ignore, nominal : str or list of str, optional
        Columns to leave out, and features to keep as categories whatever they look like.
    sheet : str, optional
        The sheet of a workbook that has several.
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
    roles: dict[str, Any] = {
        "text": text,
        "label": label,
        "solution": solution,
        "id": id,
        "split": split,
        "group": group,
    }
    options = Options.checked(encoding, sheet, label_separator, **roles, ignore=ignore, nominal=nominal)
    if is_frame(source):
        return _cases_of_frame(source, options)
    if not isinstance(source, str | os.PathLike) or source == "":
        raise SettingError(f"read() takes a path, a name or a data frame, not {source!r:.40}. Try CaseBase().")
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on a name such as "~data.csv"
    is_name = source == path.name != "demo" and not os.path.lexists(path)
    if is_name or (path.suffix.lower() in RECIPE_SUFFIXES and os.path.isfile(path)):  # noqa: PTH113 - never raises
        from cbrtext.cases.recipes import Reading
        from cbrtext.cases.sources import read_name, read_recipe  # which in turn call this function

        columns: dict[str, Any] = {**roles, "ignore": ignore, "nominal": nominal}
        given = Reading(**columns, label_separator=label_separator, sheet=sheet, encoding=encoding)
        return read_name(path.name, given) if is_name else read_recipe(path, given)
    with naming(path):
        if is_saved_graph(path):
            return _saved_cases(path, options)
        # A folder called "demo" is more often someone's examples than a corpus; "./demo" reads it.
        if source == "demo" and not path.is_file():
            return _cases_of(None, options)
        if not path.exists():
            nearby = [entry.name for entry in path.parent.glob("*")]
            raise DataError(f"There is no such file or folder.{did_you_mean(path.name, [*nearby, 'demo'])}")
        return _cases_of(path, options)


def read_queries(source: Any, like: CaseBase, **given: Any) -> CaseBase:
    """Read outside cases from the columns that a case base was read from, as far as they have them.

    ``given`` are the options of `read` that the case base had. A recipe or a name takes them in place of its own.
    """
    if is_saved_graph(source):
        return read(source)
    inherited = {role: like.source.columns_of(role) for role in ("text", "label", "solution", "id")}
    inherited["ignore"] = like.source.columns_of("split") + like.source.columns_of("group")
    inherited["ignore"] += [part for name in given.get("ignore") or () for part in {name, *name.split(",")}]
    if like.kind == "table":
        inherited["nominal"] = like.data.nominal_names
    options = Options.checked(given.get("encoding"), given.get("sheet"), like.source.label_separator)
    options = replace(options, inherited=inherited)
    if is_frame(source):
        return _cases_of_frame(source, options)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - as in read
    if source in ("", "demo") or not os.path.lexists(path) or path.suffix.lower() in RECIPE_SUFFIXES:
        return read(source, **given)
    with naming(path):
        return _cases_of(path, options)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the path before whatever goes wrong in reading it."""
    try:
        yield
    except OSError as error:
        raise DataError(f"{error.filename or path}: It cannot be read ({error.strerror or error}).") from None
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _saved_cases(path: Path, options: Options) -> CaseBase:
    from cbrtext.cases.files.saved_cases import cases_of_parts, check_reading

    with opened(path) as parts:
        cases = cases_of_parts(parts, path)
    check_reading(cases, options)
    return cases


def _cases_of(path: Path | None, options: Options) -> CaseBase:
    absolute, stamp = path and path.absolute(), _stamp(path)
    records = _records_of(path, options)
    from cbrtext.cases.files.roles import build_cases

    cases = build_cases(records, options)
    # Read again on demand, so that a corpus is not held twice.
    cases.source = replace(cases.source, path=absolute, records=partial(_records_again, absolute, options, stamp))
    return cases


def _records_of(path: Path | None, options: Options) -> Records:
    content = path if path is None or path.is_dir() else load(path)
    if isinstance(content, Content) and content.path.suffix.lower() == GRAPH_SUFFIX:
        raise DataError("It holds a saved graph. Unpack it first.")
    # polars is imported late: case bases built in Python do without it, and commands import it while a file unpacks.
    from cbrtext.cases.demo import demo_records
    from cbrtext.cases.files.formats import read_records

    return demo_records() if content is None else read_records(content, options)


def _records_again(path: Path | None, options: Options, stamp: object) -> Records:
    if _stamp(path) != stamp:
        raise DataError(f"{path}: It has changed since its cases were read. Read it again.")
    return replace(_records_of(path, options), options=options)


def _stamp(path: Path | None) -> object:
    """Return what changes when a file does, or when a document joins or leaves a folder."""
    if path is None or not path.exists():
        return None
    statuses = map(os.stat, sorted(folder for folder, _, _ in os.walk(path)) or [str(path)])
    return [(status.st_size, status.st_mtime_ns) for status in statuses]


def _cases_of_frame(frame: Any, options: Options) -> CaseBase:
    from cbrtext.cases.files.columnar import frame_records
    from cbrtext.cases.files.roles import build_cases

    records = frame_records(frame)
    cases = build_cases(records, options, default_ids=index_of(frame))
    cases.source = replace(cases.source, records=partial(replace, records, options=options))
    return cases
