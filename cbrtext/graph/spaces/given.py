"""Similarities that the user brings: a function, or a matrix."""

import inspect
import re
import threading
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.problems import Unseen
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import CbrtextError, DataError, PluginError
from cbrtext.graph.spaces.base import Space

__all__ = ["Batched", "FunctionSpace", "Precomputed", "check_similarities"]

_TURNS = threading.RLock()  # a user's function need not be safe in threads
_SEQUENCE = re.compile(r"(<class ')?([\w.]+\.)?(list|List|Sequence|SimSeq)\b")


@dataclass(frozen=True)
class Batched:
    """Marks a similarity function that takes a list of ``(case, query)`` pairs and returns their similarities."""

    function: Callable[[list[tuple[Any, Any]]], Sequence[Any]]

    def __call__(self, case: Any, query: Any) -> Any:
        """Compare one pair."""
        return self.function([(case, query)])[0]


class FunctionSpace(Space):
    """Cases under ``function(case, query)``, which need not be symmetric; the distance is ``1 - s``."""

    metric = "function"
    symmetric = False
    _signed = True

    def __init__(self, points: Any, order: Ints | None, function: Callable[..., Any]) -> None:
        self._items, self._function = _items_of(points), Batched(function) if _declares_batches(function) else function
        super().__init__(len(self._items), order)
        self._tile_size = max(128, len(self) // 500)  # short tasks, but not so many that listing them is the work

    def _take(self, rows: Ints) -> list[Any]:
        return [self._items[row] for row in rows.tolist()]

    def _with(self, points: Any, order: Ints | None) -> Self:
        return type(self)(points, order, self._function)

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        def score(rows: slice, columns: slice) -> Floats:
            pairs = [(case, query) for query in queries._items[rows] for case in self._items[columns]]
            return self._call(pairs).reshape(rows.stop - rows.start, -1)

        return score

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        return self._call(list(zip(self._take(columns), queries._take(rows), strict=True)))

    def _call(self, pairs: list[tuple[Any, Any]]) -> Floats:
        function = self._function
        try:
            with _TURNS:
                answers = function.function(pairs) if isinstance(function, Batched) else [function(*p) for p in pairs]
            scores = np.array(list(map(_number, answers)), float).reshape(len(pairs))
        except CbrtextError, MemoryError:
            raise
        except Exception as cause:
            failure = PluginError.from_failure("The similarity function", cause)
            if isinstance(cause, TypeError) and "positional argument" in str(cause):
                failure = PluginError(
                    f"{failure}. It is f(case, query); wrap one of a list of pairs in cbrtext.Batched."
                )
            raise failure from cause
        check_similarities(scores, "The similarity function")
        return scores


class Precomputed(Space):
    """A matrix with a row for each point and a column for each case; the distance is ``1 - s``."""

    metric = "precomputed"
    symmetric = False
    _signed = True

    def __init__(self, matrix: Any, order: Ints | None, rows: Ints | None = None) -> None:
        self._matrix, self._rows = matrix, np.arange(matrix.shape[0]) if rows is None else rows
        super().__init__(len(self._rows), order)

    def place(self, vectors: Any) -> Self:
        """Return outside queries, each given as its similarities to all the cases."""
        if isinstance(vectors, Unseen):
            return self._with(vectors.rows, None)
        if vectors.shape[1] != self._matrix.shape[1]:
            raise DataError(f"Each query needs its similarity to all {self._matrix.shape[1]:,} cases.")
        check_similarities(vectors, "The queries' matrix")
        return type(self)(vectors, None)

    def _take(self, rows: Ints) -> Ints:
        return self._rows[rows]

    def _with(self, points: Any, order: Ints | None) -> Self:
        return type(self)(self._matrix, order, points)

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        def score(rows: slice, columns: slice) -> Floats:
            if sparse.issparse(queries._matrix):
                return _dense(queries._matrix[queries._rows[rows]][:, self._rows[columns]])
            return _dense(queries._matrix[np.ix_(queries._rows[rows], self._rows[columns])])

        return score

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        return _dense(queries._matrix[queries._rows[rows], self._rows[columns]])


def check_similarities(values: Any, giver: str) -> None:
    """Refuse what cannot be similarities. Distances are ``1 - s``, so none may be above 1."""
    values = values.data if sparse.issparse(values) else values
    if (wrong := ~(np.isfinite(values) & (values <= 1 + 1e-5))).any():
        raise DataError(f"{giver} gives {values[wrong][0]}, but a similarity is a number of at most 1.")


def _declares_batches(function: Any) -> bool:
    """Tell whether a function is of one of cbrkit's batched classes, or is annotated as returning a sequence."""
    classes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(function).__mro__}
    if classes & {("cbrkit", "BatchSimFunc"), ("cbrkit", "BatchPositionalFunc")}:
        return True
    try:
        returns = inspect.signature(
            function, follow_wrapped=False, annotation_format=Format.FORWARDREF
        ).return_annotation
    except TypeError, ValueError:  # compiled functions may have no signature
        return False
    return bool(_SEQUENCE.match(returns.__forward_arg__ if isinstance(returns, ForwardRef) else str(returns)))


def _number(answer: Any) -> Any:
    """Unwrap cbrkit's structured similarities, which may be nested."""
    return _number(answer.value) if hasattr(answer, "value") else answer


def _dense(values: Any) -> Floats:
    return np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64).clip(max=1)


def _items_of(points: Any) -> list[Any]:
    """Return the cases as the function is to see them: a table's as dicts, and a sparse matrix's as 1 x m rows."""
    if isinstance(points, FeatureTable):
        columns = [points.column(feature) for feature in range(len(points.names))]
        return [dict(zip(points.names, row, strict=True)) for row in zip(*columns, strict=True)]
    return list(sparse.csr_matrix(points) if sparse.issparse(points) else points)
