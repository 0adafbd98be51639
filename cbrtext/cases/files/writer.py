"""The `write` function."""

import gzip
import logging
import lzma
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.files.parts import is_saved_graph
from cbrtext.cases.files.reader import as_cases
from cbrtext.errors import DataError, SettingError
from cbrtext.output import check_output, replacing

__all__ = ["check_destination", "inputs_of", "split_name", "write"]

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".arff")
_PACKERS: dict[str, Callable[[bytes], bytes]] = {".gz": partial(gzip.compress, mtime=0), ".xz": lzma.compress}


def write(cases: Any, path: str | os.PathLike[str]) -> None:
    """Write cases with every column that their source had, whole or not at all, and never over that source.

    Parameters
    ----------
    cases : CaseBase or CaseGraph
    path : str or Path
        Its name gives the format: ``.csv``, ``.tsv``, ``.jsonl``, ``.parquet`` or ``.arff``, and then perhaps
        ``.gz`` or ``.xz``. A sparse matrix takes ``.arff``.

    Raises
    ------
    SettingError
        If the name is unusable, or is or lies in the source.
    DataError
        If the source has changed since it was read, or the format cannot hold the cases.
    """
    from cbrtext.cases.files.arff_writer import as_arff
    from cbrtext.cases.files.flat_writers import as_delimited, as_json_lines, as_parquet
    from cbrtext.cases.files.sheet import sheet_of

    cases = as_cases(cases)
    target = check_destination(cases, path)
    _, suffix, packing = split_name(target)
    try:
        sheet = sheet_of(cases)
        if suffix in (".csv", ".tsv") and not sheet.sparse:
            data = as_delimited(sheet.with_flat_vectors(), "," if suffix == ".csv" else "\t")
        elif suffix == ".arff":
            data = as_arff(sheet.with_flat_vectors())
        elif sheet.sparse:
            raise DataError("Its source has sparse columns, which only .arff keeps sparse.")
        else:
            data = as_parquet(sheet) if suffix == ".parquet" else as_json_lines(sheet)
    except (DataError, UnicodeError) as error:
        raise DataError(f"Cannot write {path}: {error}") from None
    with replacing(target, inputs_of(cases)) as scratch:
        scratch.write_bytes(_PACKERS[packing](data) if packing else data)
    if is_saved_graph(cases.source.path):
        logging.getLogger("cbrtext").warning("%s has only the columns that a saved graph keeps: those in use.", path)


def split_name(path: str | os.PathLike[str]) -> tuple[str, str, str]:
    """Return an output's stem, its format's suffix and its packing's, or refuse a name that gives no format.

    >>> split_name("kept.v2.CSV.gz")
    ('kept.v2', '.csv', '.gz')
    """
    name = Path(path)
    packing = name.suffix.lower() if name.suffix.lower() in _PACKERS else ""
    name = Path(name.stem) if packing else name
    if name.suffix.lower() not in _SUFFIXES:
        raise SettingError(
            f"Cannot write {path}: end its name in one of {', '.join(_SUFFIXES)}, and then perhaps .gz or .xz."
        )
    return name.stem, name.suffix.lower(), packing


def check_destination(cases: CaseBase, path: str | os.PathLike[str]) -> Path:
    """Refuse, before any work is done, a name under which these cases cannot or must not be written."""
    target = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on a name such as "~data.csv"
    if split_name(target)[1] != ".arff" and cases.kind == "sparse":
        raise SettingError(f"Cannot write {path}: that would make a sparse matrix dense. End the name in .arff.")
    check_output(target, inputs_of(cases))
    return target


def inputs_of(cases: CaseBase) -> list[Path]:
    """Return the file or folder that the cases came from, however it was named."""
    return [cases.source.path] if cases.source.path else []
