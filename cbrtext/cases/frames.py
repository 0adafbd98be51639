"""pandas and polars data frames as case bases, without importing either."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from cbrtext.arrays import Ints
from cbrtext.cases.labels import is_missing
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError

__all__ = [
    "aligned",
    "in_seconds",
    "index_of",
    "is_categorical",
    "is_frame",
    "is_mapping",
    "is_temporal",
    "row_names",
    "table_of_frame",
    "take_rows",
    "texts_of_frame",
]

_FEWEST_TO_JUDGE = 10  # in fewer rows, any long nominal values look like prose


def is_frame(data: object) -> bool:
    """Tell whether the data has named columns."""
    return hasattr(data, "shape") and hasattr(data, "columns")


def is_mapping(data: object) -> bool:
    """Tell whether the data is cases by key; scipy's DOK matrix is a dict too, of cells."""
    return isinstance(data, Mapping) and not hasattr(data, "shape")


def index_of(data: object) -> Any:
    """Return a pandas object's index if it can identify the cases."""
    index = getattr(data, "index", None)
    return index if getattr(index, "is_unique", False) else None


def row_names(data: Any) -> list[Any] | None:
    """Return a pandas object's index as a list, with None in its gaps; for anything else, None."""
    return [None if is_missing(name) else name for name in data.index.tolist()] if hasattr(data, "iloc") else None


def aligned(values: Any, names: list[Any] | None, what: str, *, strict: bool = True) -> Any:
    """Return a pandas object in the order of the cases' names, and anything else as it is.

    Plain row numbers may be meant as names or as positions, so nothing is reordered by them. Unless ``strict``, an
    index of other names says nothing about the cases, and positions count.
    """
    if names is None or (own := row_names(values)) is None or own == names:
        return values
    positions = {name: position for position, name in enumerate(own)}
    covers = positions.keys() >= set(names)
    if covers and len(positions) == len(own) and not any(side == list(range(len(side))) for side in (own, names)):
        return values.iloc[[positions[name] for name in names]]
    if (covers or strict) and len(own) == len(names):
        raise DataError(
            f"The index of the {what} differs from that of the cases. "
            "Match them by index with .loc[index], or by position with .to_numpy()."
        )
    return values


def take_rows(data: Any, rows: Ints) -> Any:
    """Return the rows at the given positions in the kind of container that ``data`` is; of a mapping, in a dict."""
    if hasattr(data, "iloc"):
        return data.iloc[rows]
    if scipy.sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    if is_mapping(data):
        return dict(take_rows(list(data.items()), rows))
    if hasattr(data, "shape"):
        return data[rows]
    items = list(data)
    return (tuple if isinstance(data, tuple) else list)(items[row] for row in rows.tolist())


def texts_of_frame(frame: Any) -> list[Any] | None:
    """Return the values of a frame that is one column of texts; for any other frame, None."""
    if len(frame.columns) != 1 or is_categorical(column := frame[frame.columns[0]]):
        return None
    values: list[Any] = column.to_list()
    return values if any(isinstance(value, str) for value in values) else None


def table_of_frame(frame: Any) -> FeatureTable:
    """Return a frame's columns as features. Categorical ones are nominal, and dates count in seconds."""
    if len(set(map(str, frame.columns))) < len(frame.columns):
        raise DataError("Two columns of the data frame have the same name.")
    columns, nominal = {}, []
    for name in frame.columns:
        column = frame[name]
        values = column.to_numpy()
        if is_categorical(column):
            nominal.append(str(name))
        elif is_temporal(column):
            values = in_seconds(column)
        elif values.dtype == object:
            _refuse_prose(str(name), values)
        columns[str(name)] = values
    return FeatureTable.from_columns(columns, nominal)


def is_categorical(column: Any) -> bool:
    """Tell whether a column's type says that its values are categories."""
    return str(column.dtype).lower().startswith(("categor", "enum", "dictionary"))


def is_temporal(column: Any) -> bool:
    """Tell whether a column's type is that of dates or durations."""
    return str(column.dtype).lower().startswith(("date", "timestamp", "timedelta", "duration"))


def in_seconds(column: Any) -> Any:
    """Return durations in seconds, and dates in seconds since 1970."""
    times = column.to_numpy()
    if times.dtype.kind not in "mM":  # with a time zone, or in Arrow's types
        present = ~np.asarray(column.isna())
        times = np.full(len(column), "NaT", dtype="datetime64[us]")
        times[present] = column[present].to_numpy(dtype="datetime64[us]")
    return (times - np.zeros((), times.dtype)) / np.timedelta64(1, "s")


def _refuse_prose(name: str, values: Any) -> None:
    """Refuse texts as a nominal feature, in which no two cases would match."""
    texts = [value for value in values[:1000] if isinstance(value, str)]
    if not texts:
        return
    import polars as pl

    from cbrtext.cases.files.features import is_prose  # the readers import this module
    from cbrtext.cases.files.records import USUAL_NAMES, fold

    if (len(texts) >= _FEWEST_TO_JUDGE or fold(name) in USUAL_NAMES["text"]) and is_prose(pl.Series(texts)):
        raise DataError(
            f"The column {name!r} holds texts. For a corpus, call cbrtext.read(frame, text={name!r}); "
            "for a table, drop the column or make it categorical."
        )
