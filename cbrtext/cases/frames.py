"""pandas and polars data frames as case bases, without importing either."""

from typing import Any

import numpy as np

from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError

__all__ = ["index_of", "is_frame", "table_of_frame"]


def is_frame(data: object) -> bool:
    """Tell whether the data has named columns."""
    return hasattr(data, "columns") and hasattr(data, "shape")


def index_of(data: object) -> Any:
    """Return a pandas object's index if it can identify the cases."""
    index = getattr(data, "index", None)
    return index.to_flat_index() if getattr(index, "is_unique", False) and index is not None else None


def table_of_frame(frame: Any) -> FeatureTable:
    """Return a frame's columns as features. Categorical ones are nominal, and dates count in seconds."""
    if len(set(map(str, frame.columns))) < len(frame.columns):
        raise DataError("Two columns of the data frame have the same name.")
    columns, nominal = {}, []
    for name in frame.columns:
        column = frame[name]
        kind, values = str(column.dtype).lower(), column.to_numpy()
        if kind.startswith(("categor", "enum")):
            nominal.append(str(name))
        elif kind.startswith(("date", "timedelta", "duration")):
            times = values if values.dtype.kind in "mM" else column.to_numpy(dtype="datetime64[us]")
            values = (times - np.zeros((), times.dtype)) / np.timedelta64(1, "s")
        columns[str(name)] = values
    return FeatureTable.from_columns(columns, nominal)
