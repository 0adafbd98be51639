"""Semantic indexing: a case takes on the terms that are related to its own."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Sparse, spans
from cbrtext.compiling import kernel
from cbrtext.errors import DataError
from cbrtext.parallel import single_threaded_blas
from cbrtext.progress import track
from cbrtext.representation.selection import best_columns
from cbrtext.representation.svd import leading_directions
from cbrtext.representation.transformer import Transformer

__all__ = ["Cooccurrence", "LatentProjection", "LatentRelatedness", "Npmi"]

_TERMS_IN_BLOCK = 256
_MOST_DEFAULT_RANK = 100
_NOISE = 1e-5  # a vector that keeps less of its length than this in the latent space has only rounding error left


@dataclass(kw_only=True, eq=False)
class _Generalised(Transformer):
    """The generalised vector space model ``X T``, in the columns of the ``terms`` commonest terms.

    The relatedness ``T`` is never held: its rows are made a block at a time.
    """

    terms: Annotated[int, Meta(ge=1)] = 1000

    def fit_transform(self, data: Any, y: Any = None) -> Floats:
        """Learn how the terms are related, and return the generalised vectors."""
        matrix = _weights(data)
        self.frequencies_ = _document_frequencies(matrix)
        commonest = best_columns(self.frequencies_, self.terms)
        self.columns_: Ints = commonest[self.frequencies_[commonest] > 0]
        self._learn(matrix)
        return self.transform(matrix)

    def transform(self, data: Any) -> Floats:
        """Return the generalised vectors of other cases."""
        by_term = _weights(data, len(self.frequencies_)).tocsc()
        vectors = np.zeros((by_term.shape[0], len(self.columns_)))
        blocks = spans(by_term.shape[1], _TERMS_IN_BLOCK)
        with single_threaded_blas():
            for block in track(blocks, "Relating terms", len(blocks)):
                starts = by_term.indptr[block.start : block.stop + 1]
                if starts[0] < starts[-1]:
                    related = self._related(block)
                    own = np.arange(*np.searchsorted(self.columns_, [block.start, block.stop]))
                    related[self.columns_[own] - block.start, own] = 1
                    _spread(starts, by_term.indices, by_term.data, related, vectors)
        return vectors

    def _learn(self, matrix: Sparse) -> None:
        raise NotImplementedError

    def _related(self, block: slice) -> Floats:
        """Return some rows of ``T``, in the columns that are kept."""
        raise NotImplementedError


@dataclass(kw_only=True, eq=False)
class Cooccurrence(_Generalised):
    """Generalise term vectors by document co-occurrence: ``T_ij = df(i, j) / sqrt(df(i) df(j))``.

    Parameters
    ----------
    terms : int
        The number of columns. Every term is generalised into this many of the commonest.

    Examples
    --------
    >>> Cooccurrence().fit([[1, 1], [1, 0], [1, 0], [1, 0]]).transform([[2, 0]]).tolist()
    [[2.0, 1.0]]
    """

    def _learn(self, matrix: Sparse) -> None:
        self.by_term_, self.kept_ = matrix.tocsc(), matrix[:, self.columns_]

    def _related(self, block: slice) -> Floats:
        together = self._together(block)
        together *= self.frequencies_[block, None].clip(min=1) ** -0.5
        together *= self.frequencies_[self.columns_] ** -0.5
        return together

    def _together(self, block: slice) -> Floats:
        counts = np.zeros((block.stop - block.start, len(self.columns_)))
        starts = self.by_term_.indptr[block.start : block.stop + 1]
        _count_together(starts, self.by_term_.indices, self.kept_.indptr, self.kept_.indices, counts)
        return counts


@dataclass(kw_only=True, eq=False)
class Npmi(Cooccurrence):
    """Generalise term vectors by normalised pointwise mutual information.

    With ``p = df / n``, ``T_ij = max(0, ln(p_ij / (p_i p_j)) / -ln p_ij)``; it is 0 if ``p_ij = 0`` and 1 if
    ``p_ij = 1``. ``terms`` is as in `Cooccurrence`.
    """

    def _learn(self, matrix: Sparse) -> None:
        super()._learn(matrix)
        self.surprisals_ = -np.log(np.arange(matrix.shape[0] + 1).clip(min=1) / matrix.shape[0])

    def _related(self, block: slice) -> Floats:
        together = self._together(block)
        _to_npmi(together, self.frequencies_[block], self.frequencies_[self.columns_], self.surprisals_)
        return together


@dataclass(kw_only=True, eq=False)
class LatentRelatedness(_Generalised):
    """Generalise term vectors by LSI: with ``X ~ U S V'``, ``T_ij = max(0, cosine of rows i and j of V S)``.

    Parameters
    ----------
    terms : int
        The number of columns. Every term is generalised into this many of the commonest.
    rank : int, optional
        By default a tenth of the vocabulary, at most 100, and below the number of cases.
    """

    rank: Annotated[int, Meta(ge=1)] | None = None

    def _learn(self, matrix: Sparse) -> None:
        values, directions = _decompose(matrix, self.rank)
        points = _without_noise(directions * values, matrix.power(2).sum(axis=0))
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        self.points_ = np.divide(points, lengths, out=points, where=lengths > 0)
        self.kept_ = np.ascontiguousarray(self.points_[self.columns_].T)

    def _related(self, block: slice) -> Floats:
        cosines: Floats = self.points_[block] @ self.kept_
        return cosines.clip(0, 1, out=cosines)


@dataclass(kw_only=True, eq=False)
class LatentProjection(Transformer):
    """Latent semantic analysis: with ``X ~ U S V'``, the projection ``X V``. ``rank`` is as in `LatentRelatedness`."""

    rank: Annotated[int, Meta(ge=1)] | None = None

    def fit_transform(self, data: Any, y: Any = None) -> Floats:
        """Find the leading directions, and return the cases' coordinates."""
        matrix = _weights(data)
        _, self.directions_ = _decompose(matrix, self.rank)
        return self.transform(matrix)

    def transform(self, data: Any) -> Floats:
        """Return the coordinates of other cases."""
        matrix = _weights(data, len(self.directions_))
        return _without_noise(matrix @ self.directions_, matrix.power(2).sum(axis=1))


def _weights(data: Any, n_terms: int | None = None) -> Sparse:
    """Copy the data into a matrix whose stored entries are the terms that occur."""
    matrix = sparse.csr_array(data, dtype=np.float64, copy=True)
    if n_terms not in (None, matrix.shape[1]):
        raise DataError(f"The queries have {matrix.shape[1]:,} columns, and the cases have {n_terms:,}.")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _document_frequencies(matrix: Sparse) -> Ints:
    if not matrix.nnz:
        raise DataError("Semantic indexing needs terms, and these cases have none. Check the texts, and min_df.")
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def _decompose(matrix: Sparse, rank: int | None) -> tuple[Floats, Floats]:
    n_terms = int(np.count_nonzero(_document_frequencies(matrix)))
    return leading_directions(matrix, rank or max(1, min(n_terms // 10, _MOST_DEFAULT_RANK, matrix.shape[0] - 1)))


def _without_noise(latent: Floats, squared_lengths: Floats) -> Floats:
    """Zero the rows that lie outside the latent space, since a cosine would give their rounding error a direction."""
    latent[np.linalg.norm(latent, axis=1) <= _NOISE * np.sqrt(squared_lengths)] = 0
    return latent


@kernel()
def _count_together(starts: Array, cases: Array, case_starts: Array, terms: Array, counts: Floats) -> None:
    for term in range(len(counts)):
        row = counts[term]
        for case in cases[starts[term] : starts[term + 1]]:
            for other in terms[case_starts[case] : case_starts[case + 1]]:
                row[other] += 1


@kernel()
def _to_npmi(counts: Floats, row_counts: Ints, column_counts: Ints, surprisals: Floats) -> None:
    n_cases = len(surprisals) - 1
    for row in range(len(row_counts)):
        for column in range(len(column_counts)):
            both, first, second = int(counts[row, column]), row_counts[row], column_counts[column]
            if both == n_cases:
                counts[row, column] = 1
            elif both * n_cases > first * second:  # in whole numbers, so that independent terms get exactly 0
                counts[row, column] = (surprisals[first] + surprisals[second]) / surprisals[both] - 1
            else:
                counts[row, column] = 0


@kernel()
def _spread(starts: Array, cases: Array, weights: Floats, related: Floats, vectors: Floats) -> None:
    for term in range(len(related)):
        row = related[term]
        for entry in range(starts[term], starts[term + 1]):
            vector, weight = vectors[cases[entry]], weights[entry]
            for column in range(len(row)):
                vector[column] += weight * row[column]
