"""Columns that hold a vector in each cell, as embeddings are often saved."""

from typing import Any

import numpy as np
import polars as pl

from cbrtext.arrays import Floats

__all__ = ["as_vectors", "component_name"]


def as_vectors(column: Any) -> Floats | None:
    """Return a pandas or polars column as a matrix, if it holds lists of equally many numbers.

    Lists of whole numbers alone are more likely tags or token ids, so they are no vectors.
    """
    if isinstance(column.dtype, pl.List | pl.Array):
        lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
        widths = lists.list.len().unique().to_list()
        if not lists.dtype.inner.is_float() or len(widths) != 1 or not widths[0]:
            return None
        return np.asarray(lists.list.to_array(widths[0]).to_numpy(), dtype=np.float64)
    if not all(isinstance(cell, list | tuple | np.ndarray) and getattr(cell, "ndim", 1) == 1 for cell in column):
        return None
    if not any(isinstance(value, float | np.floating) for cell in column for value in cell):
        return None
    try:
        matrix = np.array(column.to_list(), dtype=np.float64)
    except ValueError, TypeError, OverflowError:
        return None
    return matrix if matrix.ndim == 2 else None


def component_name(column: str, position: int) -> str:
    """Return the name of the feature that one position of a column's vectors makes."""
    return f"{column}[{position}]"
