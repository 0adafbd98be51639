"""The problem side of the cases: texts or vectors, checked and held in one form for each kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import scipy

from cbrtext.arrays import Array, Ints, Sparse, read_only
from cbrtext.cases.frames import is_frame, table_of_frame, texts_of_frame
from cbrtext.cases.identity import Hashes, hash_dense, hash_objects, hash_sparse, hash_texts
from cbrtext.cases.labels import is_missing
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError

__all__ = ["Kind", "Unseen", "as_problems", "hash_problems", "problems_of_mapping", "take_problems"]

type Kind = Literal["text", "sparse", "dense", "table", "objects", "unseen"]

_LARGEST = 1e150  # its square still fits a float


@dataclass(frozen=True)
class Unseen:
    """Problems that are known only by how they compare; a hash of that stands in for each one's content."""

    hashes: Hashes
    rows: Ints  # where they are in ``similarities``
    similarities: Any = None

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, rows: Ints) -> Unseen:
        return Unseen(self.hashes[rows], self.rows[rows], self.similarities)


def as_problems(data: Any) -> tuple[Kind, Any]:
    """Return the kind of ``data`` and a checked copy: a tuple of texts, a CSR array, a 2-D array or a table."""
    if isinstance(data, Unseen):
        return "unseen", data
    if is_frame(data) and (texts := texts_of_frame(data)):
        return "text", _as_texts(texts)
    if is_frame(data) or isinstance(data, FeatureTable):
        return "table", _as_table(data)
    if scipy.sparse.issparse(data):
        return "sparse", _as_sparse(data)
    if isinstance(data, str | bytes | dict | set) or not hasattr(data, "__iter__"):
        raise DataError(
            f"Cases must be a sequence of texts, a data frame, an array or a sparse matrix, not {type(data).__name__}. "
            "To load a file, call cbrtext.read(path)."
        )
    if len(getattr(data, "shape", ())) < 2:
        data = list(data)
        if any(isinstance(item, str) for item in data):
            return "text", _as_texts(data)
        if _are_objects(data):
            return "objects", tuple(data)
    if _has_nominal_values(data):
        return "table", _as_table(FeatureTable.from_columns(dict(_columns_of(data))))
    return "dense", _as_dense(data)


def problems_of_mapping(values: list[Any]) -> tuple[Kind, Any]:
    """Return a mapping's cases as texts or vectors if they are such, and otherwise untouched, for a function."""
    are_rows = all(isinstance(value, list | tuple | np.ndarray) for value in values)
    are_vectors = are_rows and len(set(map(len, values))) < 2 and all(map(_are_numbers, values))
    if are_vectors or any(isinstance(value, str) for value in values):
        return as_problems(values)
    return "objects", tuple(values)


def take_problems(kind: Kind, data: Any, rows: Ints) -> Any:
    """Return the given rows."""
    return [data[row] for row in rows.tolist()] if kind in ("text", "objects") else data[rows]


def hash_problems(kind: Kind, data: Any) -> Hashes:
    """Return a hash of each case's content."""
    if isinstance(data, Unseen):
        return data.hashes
    hashers: dict[str, Any] = {
        "text": hash_texts,
        # A pandas row counts by its values, not by where it stood.
        "objects": lambda items: hash_objects(item.to_dict() if hasattr(item, "iloc") else item for item in items),
        "table": FeatureTable.hashes,
        "sparse": hash_sparse,
        "dense": hash_dense,
    }
    hashes: Hashes = hashers[kind](data)
    return hashes


def _as_texts(items: list[Any]) -> tuple[str, ...]:
    for row, item in enumerate(items):
        if not isinstance(item, str) and not is_missing(item):
            raise DataError(f"Row {row} holds {item!r} among texts; every case must be a text.")
    return tuple(item if isinstance(item, str) else "" for item in items)


def _are_objects(items: list[Any]) -> bool:
    """Tell whether the cases are neither numbers nor rows, and so only a function of the user's can compare them."""
    if all(isinstance(item, list | tuple | np.ndarray) for item in items):
        return len(set(map(len, items))) > 1 and any(isinstance(value, str) for item in items for value in item)
    return not any(isinstance(item, int | float | np.generic) for item in items)


def _are_numbers(row: Any) -> bool:
    if isinstance(row, np.ndarray) and row.dtype != object:
        return row.ndim == 1 and row.dtype.kind in "biuf"
    return all(isinstance(value, int | float | np.number) for value in row)


def _has_nominal_values(rows: Any) -> bool:
    if isinstance(rows, np.ndarray) and rows.dtype.kind not in "OU":
        return False
    cells = np.array(rows, dtype=object)
    return cells.ndim == 2 and any(issubclass(kind, str) for kind in set(map(type, cells.flat)))


def _columns_of(rows: Any) -> list[tuple[str, Array]]:
    return [(str(number), column) for number, column in enumerate(np.array(rows, dtype=object).T)]


def _as_table(data: Any) -> FeatureTable:
    _check_shape(data.shape, np.dtype(float))
    table = data if isinstance(data, FeatureTable) else table_of_frame(data)
    _check_magnitude(table.values, table.names)
    return table


def _check_magnitude(values: Array, names: Sequence[object]) -> None:
    if (beyond := np.abs(values) >= np.float64(_LARGEST)).any():
        row, column = np.argwhere(beyond)[0]
        raise _not_finite(row, names[column], values[row, column])


def _as_sparse(data: Sparse) -> Sparse:
    _check_shape(data.shape, data.dtype)
    matrix = scipy.sparse.csr_array(data)
    # The detour through columns sorts the rows in linear time, and copies them.
    matrix = matrix.copy() if matrix.has_sorted_indices else matrix.tocsc().tocsr()
    matrix.data = matrix.data.astype(np.float64, copy=False)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not -_LARGEST < matrix.data.min(initial=0) <= matrix.data.max(initial=0) < _LARGEST:
        entry = np.flatnonzero(~(np.abs(matrix.data) < _LARGEST))[0]
        row = np.searchsorted(matrix.indptr, entry, side="right") - 1
        raise _not_finite(int(row), matrix.indices[entry], matrix.data[entry])
    return matrix


def _as_dense(data: Any) -> Array:
    try:
        given = np.asarray(data)
        # Embeddings stay in single precision, which halves their memory.
        matrix = np.array(given.real, dtype=np.float32 if given.dtype == np.float32 else np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise DataError(f"Cases must be texts, or rows of numbers of equal length: {error}") from None
    _check_shape(given.shape, given.dtype)
    _check_magnitude(matrix, range(matrix.shape[1]))
    return read_only(matrix)


def _check_shape(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if shape[:1] == (0,):
        raise DataError("There are no cases.")
    if len(shape) != 2 or shape[1] == 0:
        raise DataError(f"Vectors need one row for each case and at least one column, but have the shape {shape}.")
    if dtype.kind == "c":
        raise DataError("Vectors must hold real numbers, not complex ones.")


def _not_finite(row: int, column: object, value: float) -> DataError:
    name = "NaN" if np.isnan(value) else "infinite" if np.isinf(value) else f"beyond the limit of {_LARGEST:g}"
    return DataError(f"The value in row {row}, column {column} is {name}. Replace it or drop the row.")
