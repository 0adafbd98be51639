"""Leave-one-out multinomial naive Bayes, by taking a case's own counts from those of all."""

import numpy as np

from cbrtext.arrays import Floats, Ints, Sparse, membership
from cbrtext.classification.linear import inverse
from cbrtext.parallel import in_threads

__all__ = ["has_unit_rows", "left_out_bayes"]


def left_out_bayes(vectors: Sparse, codes: Ints, units: Ints, *, alpha: float, learned_terms: bool) -> Ints:
    """Return the class number that the cases outside its unit give each case.

    With ``learned_terms``, a term that only the unit has is out of the vocabulary, and rows of unit length are scaled
    back to it.

    >>> from scipy import sparse
    >>> counts = sparse.csr_array([[2.0, 0], [1, 0], [0, 1], [0, 3]])
    >>> left_out_bayes(counts, np.array([0, 0, 1, 1]), np.arange(4), alpha=0.1, learned_terms=False).tolist()
    [0, 0, 1, 1]
    """
    asked, n_terms = _known_terms(vectors, units) if learned_terms else (vectors, np.array(vectors.shape[1]))
    lengths, masses = asked.sum(axis=1), vectors.sum(axis=1)

    def score(code: int) -> Floats:
        members = np.flatnonzero(codes == code)
        own, (present, places) = vectors[members], np.unique(units[members], return_inverse=True)
        counts = own.sum(axis=0)
        scores: Floats = asked @ np.log(counts + alpha)
        # Only the cases of a unit that has members of this class see other counts.
        touched = np.flatnonzero(np.isin(units, present))
        rows, at = asked[touched], np.searchsorted(present, units[touched])
        if rows.nnz:
            by_unit = (membership(places) @ own).sorted_indices()
            rest = counts[rows.indices] - by_unit[np.repeat(at, np.diff(rows.indptr)), rows.indices]
            rows.data *= np.log(rest.clip(min=0) + alpha)
            scores[touched] = rows.sum(axis=1)
        sizes, totals = np.full(len(codes), len(members)), np.full(len(codes), masses[members].sum())
        sizes[touched] -= np.bincount(places)[at]
        totals[touched] -= np.bincount(places, masses[members])[at]
        scores += np.log(sizes.clip(min=1)) - lengths * np.log(totals.clip(min=0) + alpha * n_terms.clip(min=1))
        return np.where(sizes > 0, scores, -np.inf)

    winners, best = np.full(len(codes), -1), np.full(len(codes), -np.inf)
    for code, scores in enumerate(in_threads(score, range(codes.max() + 1), "Leaving cases out")):
        winners[scores > best] = code
        best = np.maximum(best, scores)
    return winners


def has_unit_rows(vectors: Sparse) -> bool:
    """Tell whether every row that is not empty has a length of 1."""
    squares = vectors.power(2).sum(axis=1)
    return bool(np.allclose(squares[squares > 0], 1, atol=1e-3))


def _known_terms(vectors: Sparse, units: Ints) -> tuple[Sparse, Ints]:
    """Return the rows without the terms that only their own unit has, and the size of each one's vocabulary."""
    holders = np.repeat(units, np.diff(vectors.indptr))
    holder = np.full(vectors.shape[1], -1)
    holder[vectors.indices] = holders  # any one will do
    holder[vectors.indices[holders != holder[vectors.indices]]] = -1
    known = vectors.copy()
    known.data[holder[known.indices] >= 0] = 0
    if has_unit_rows(vectors):
        known.data *= np.repeat(inverse(np.sqrt(known.power(2).sum(axis=1))), np.diff(known.indptr))
    return known, vectors.shape[1] - np.bincount(holder[holder >= 0], minlength=units.max() + 1)[units]
