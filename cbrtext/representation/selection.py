"""Choosing terms by how well they tell the classes apart."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Sparse, membership, ratio
from cbrtext.errors import DataError
from cbrtext.representation.transformer import Transformer

__all__ = ["ChiSquared", "best_columns", "checked_counts"]


def best_columns(scores: Array, most: int) -> Ints:
    """Return, in order, the columns that score highest; of equals, the earlier."""
    return np.sort(np.argsort(-scores, kind="stable")[:most])


def checked_counts(data: Any) -> Sparse:
    """Return a copy of a matrix of counts or weights that stores each term of a case once, and no zeros."""
    if not sparse.issparse(data) and (np.ndim(data) != 2 or np.asarray(data).dtype.kind not in "biuf"):
        raise DataError("Expected a matrix of cases by terms; turn texts into one first, with tfidf for example.")
    matrix = sparse.csr_array(data, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if (wrong := matrix.data[~(np.isfinite(matrix.data) & (matrix.data > 0))]).size:
        raise DataError(f"Counts of terms must be finite and not negative, but the matrix holds {wrong[0]:g}.")
    return matrix


@dataclass(kw_only=True, eq=False)
class ChiSquared(Transformer):
    """Keep the ``terms`` columns whose presence depends most on the class, with their weights as they are.

    The score is Pearson's chi-squared of the table of classes by presence and absence.

    >>> ChiSquared(terms=1).fit_transform([[1, 3], [1, 2], [1, 0]], ["a", "a", "b"]).toarray().tolist()
    [[3.0], [2.0], [0.0]]
    """

    terms: Annotated[int, Meta(ge=1)] = 300

    def fit_transform(self, data: Any, y: Any = None) -> Sparse:
        """Choose the columns by the labels ``y``, and return them."""
        self.check_options()
        matrix = checked_counts(data)
        if np.shape(y) != matrix.shape[:1]:
            raise DataError(f"chi2 needs one label for each of the {matrix.shape[0]:,} cases.")
        if matrix.shape[1] > self.terms and matrix.nnz == matrix.shape[0] * matrix.shape[1]:
            raise DataError("chi2 chooses by presence, and every case has every feature; it is meant for terms.")
        self.scores_ = _chi_squared(matrix, np.unique(y, return_inverse=True)[1])
        self.columns_ = best_columns(self.scores_, self.terms)
        return matrix[:, self.columns_]

    def transform(self, data: Any) -> Sparse:
        """Return the chosen columns of other cases."""
        self.check_fitted()
        matrix = checked_counts(data)
        if matrix.shape[1] != len(self.scores_):
            raise DataError(f"chi2 was fitted on {len(self.scores_):,} terms, not {matrix.shape[1]:,}.")
        return matrix[:, self.columns_]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _chi_squared(matrix: Sparse, codes: Ints) -> Floats:
    n = len(codes)
    present = membership(codes, np.int64) @ (matrix > 0).astype(np.int64)
    # Classes of one size are summed as whole numbers, so that no rounding depends on the classes' names.
    sizes, size_of = np.unique(np.bincount(codes), return_inverse=True)
    squares = (membership(size_of, np.int64) @ present.power(2)).T @ (1 / sizes)
    frequencies = present.sum(axis=0).astype(np.float64)
    return np.nan_to_num(ratio(n * (n * squares - frequencies**2), frequencies * (n - frequencies)))
