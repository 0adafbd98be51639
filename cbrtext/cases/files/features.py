"""Making features of the columns that have no other role."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from cbrtext.arrays import Floats
from cbrtext.cases.files.numbers import numeric_columns
from cbrtext.cases.files.records import Records, numbered_column
from cbrtext.cases.files.vectors import as_vectors, component_name
from cbrtext.cases.frames import in_seconds, is_temporal
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError, listing

__all__ = ["Features", "is_prose", "read_features"]

_FEWEST_TO_TELL = 5  # in fewer rows, any column may be distinct by chance
_NEARLY_ALL = 0.9
_ID_NAME = re.compile(r"(?i:(^|[_ .-])id$|^id[_ .-]|^index$)|[a-z](Id|ID)$")
_DATE = r"^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b"


class Features(NamedTuple):
    """The problems, the columns that they came from, and the columns that only identify a case."""

    data: Any
    names: list[str]
    identifiers: list[str]
    notes: list[str]


def is_prose(column: pl.Series) -> bool:
    """Tell whether a column holds varied values of several words, or long runs of an unspaced script."""
    if column.dtype != pl.String:
        return False
    cells = column.drop_nulls().str.strip_chars()
    cells = cells.filter(cells != "").head(1000)
    words = int(cells.str.count_matches(r"[\p{Han}\p{Thai}ぁ-ヿ]{2}|\p{L}\S*").sum())
    return words >= 3 * len(cells) and (2 * cells.n_unique() > len(cells) or words > 8 * len(cells))


def read_features(records: Records, names: list[str], nominal: Collection[str]) -> Features:
    """Return the given columns as a table, or the records' sparse columns as they are."""
    if records.sparse and not nominal:
        notes = [f"Left out, as not part of the sparse matrix: {listing(names)}."] if names else []
        return Features(records.sparse.matrix, records.sparse.names, [], notes)
    if records.sparse:
        raise DataError("Its features are a sparse matrix of numbers, so --nominal (nominal=) does not apply.")
    vectors = {name: found for name in names if name not in nominal and (found := _components(records, name))}
    columns = {name: _flat(records, name) for name in names if name not in vectors}
    open_to_doubt = [name for name in columns if name not in nominal]
    times = _times(records, open_to_doubt)
    strings = [name for name in open_to_doubt if columns[name].dtype == pl.String and name not in times]
    numbers = numeric_columns(records, {} if records.schema else {name: columns[name] for name in strings}) | times
    numbers |= {n: columns[n].cast(pl.Float64).to_numpy() for n in open_to_doubt if columns[n].dtype.is_numeric()}
    words = {name: _nominal(columns[name], records) for name in columns if name not in numbers}
    numbers |= {name: values for components in vectors.values() for name, values in components.items()}
    for name, values in numbers.items():
        if np.isinf(values).any():
            place = records.place(int(np.isinf(values).argmax()))
            raise DataError(f"The column {name!r} is infinite on {place}. Write a number, or mark it as missing.")
    undeclared = [name for name in words if name not in nominal and records.type_of(name) != "nominal"]
    if prose := [name for name in undeclared if is_prose(words[name])]:
        raise DataError(
            f"There is prose in {listing(prose)}, among the columns {listing(records.frame.columns)}. Name it with "
            "--text to read a corpus, --ignore to leave it out or --nominal to keep its values as categories "
            "(text=, ignore= or nominal= in Python)."
        )
    identifiers = [
        name
        for name in open_to_doubt
        if _is_index(records, name)
        or (_numbers_identify(name, numbers[name]) if name in numbers else _words_identify(words[name]))
    ]
    used = [part for name in names if name not in identifiers for part in vectors.get(name, [name])]
    kept = {name: numbers[name] if name in numbers else words[name].to_list() for name in used}
    if not kept:
        raise DataError(
            f"None of the columns {listing(records.frame.columns)} is plainly a text or a feature. "
            "Name one with --text or --nominal (text= or nominal= in Python)."
        )
    dates = [name for name in undeclared if name in kept and words[name].str.contains(_DATE).all()]
    notes = [f"The dates in {listing(dates)} are compared as categories, equal or not."] if dates else []
    if vectors:
        notes.append(
            f"Each position of the lists in {listing(vectors)} is a feature. Compare embeddings with --metric cosine "
            "(metric= in Python)."
        )
    return Features(FeatureTable.from_columns(kept, words), used, identifiers, notes)


def _components(records: Records, name: str) -> dict[str, Floats]:
    """Return the features that a column of vectors makes; any other column makes none."""
    column = records.column(name)
    if column.dtype not in (pl.Array, pl.Object) or (vectors := as_vectors(column)) is None:
        return {}
    components = {component_name(name, at): values for at, values in enumerate(vectors.T)}
    if taken := [part for part in components if part in records.frame]:
        raise DataError(f"The column {taken[0]!r} has the name of a position of the lists in {name!r}. Rename it.")
    return components


def _times(records: Records, names: list[str]) -> dict[str, Floats]:
    """Return in seconds the columns that a data frame or a Parquet file types as dates or durations."""
    if (frame := records.original) is None:
        return {}
    given = {name: frame[key] for name, key in zip(records.frame.columns, frame.columns, strict=True)}
    return {name: in_seconds(given[name]) for name in names if is_temporal(given[name])}


def _flat(records: Records, name: str) -> pl.Series:
    """Return a column, as strings if its values are of mixed types."""
    column = records.column(name)
    if column.dtype not in (pl.Array, pl.Object):
        return column
    values = column.to_list()
    for row, value in enumerate(values):
        if isinstance(value, list | dict):
            raise DataError(
                f"The column {name!r} holds {value!r:.60} on {records.place(row)}, but a feature is a single value, "
                "or a list of equally many decimal numbers in every case. Leave it out with --ignore (ignore= in "
                "Python)."
            )
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)


def _nominal(column: pl.Series, records: Records) -> pl.Series:
    if records.schema:
        text = column.cast(pl.String)
        return text.str.strip_suffix(".0") if column.dtype.is_float() else text
    return column.cast(pl.String).str.strip_chars().replace(["", "?"], None)


def _is_index(records: Records, name: str) -> bool:
    """Tell whether this is the unnamed first column that pandas and R write."""
    return (
        records.has_header
        and name in (numbered_column(0), "Unnamed: 0", "__index_level_0__")
        and numbered_column(1) not in records.frame
    )


def _numbers_identify(name: str, values: Floats) -> bool:
    if _ID_NAME.search(name):
        return len(np.unique(values)) >= _NEARLY_ALL * len(values)
    if len(values) < _FEWEST_TO_TELL or np.ptp(values) != len(values) - 1:
        return False
    return bool((np.diff(np.sort(values)) == 1).all())


def _words_identify(column: pl.Series) -> bool:
    return len(column) >= _FEWEST_TO_TELL and column.drop_nulls().n_unique() >= _NEARLY_ALL * len(column)
