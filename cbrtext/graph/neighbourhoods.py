"""What the graph of a case base and the graph of outside queries have in common."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Mask, Sparse, read_only
from cbrtext.cases import CaseBase
from cbrtext.errors import SettingError
from cbrtext.graph.spaces import Neighbours, Space
from cbrtext.progress import check_memory

if TYPE_CHECKING:
    from cbrtext.graph.casegraph import CaseGraph

__all__ = ["Neighbourhoods", "check_k"]

MOST_EDGES = 500_000_000  # about 20 GB while they are searched for
_BYTES_PER_EDGE = 40


def check_k(k: Any) -> int:
    """Return k if it can be a number of neighbours."""
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or k < 1:
        raise SettingError(f"k must be a whole number of at least 1, not {k!r}.")
    return int(k)


def _kept[T](method: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keep a method's result with the graph's other shared results."""
    return wraps(method)(lambda graph: graph.cached(method))


class Neighbourhoods(ABC):
    """Some cases, each with its k nearest neighbours in a case base. The arrays are read-only.

    Attributes
    ----------
    cases : CaseBase
        The cases that the rows stand for.
    k : int
        The number of columns: what was asked for, or as many as there can be.
    """

    def __init__(self, cases: CaseBase, k: int) -> None:
        self.cases = cases
        # What is computed for each k is shared, and not the graphs: with no cycle, memory is freed at once.
        self._family: dict[int, dict[Hashable, Any]] = {}
        self._set_k(k)

    def _set_k(self, k: int) -> None:
        self.k = self._reach(check_k(k))
        if len(self) * self.k > MOST_EDGES:
            raise SettingError(f"k = {k:,} on {len(self):,} cases is over the limit of {MOST_EDGES:,} edges. Lower k.")
        check_memory(
            _BYTES_PER_EDGE * len(self) * self.k, f"A graph of {len(self):,} cases with k = {self.k:,}", "Lower k."
        )
        self._cache = self._family.setdefault(self.k, {})

    def __len__(self) -> int:
        return len(self.cases)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} cases, k = {self.k}>"

    @property
    @abstractmethod
    def base(self) -> CaseGraph:
        """The graph of the cases that `neighbours` points to."""

    @property
    @abstractmethod
    def space(self) -> Space:
        """The cases as points, for questions that the edges do not answer."""

    @abstractmethod
    def _label_similarity(self, rows: Ints, columns: Ints) -> Floats: ...

    @abstractmethod
    def _reach(self, k: int) -> int: ...

    @abstractmethod
    def _nearest(self, k: int) -> Neighbours: ...

    @property
    @_kept
    def _found(self) -> Neighbours:
        # One search serves every k in use; its extra column shows who is tied at the last rank.
        return self._nearest(max(self._family) + 1)

    @property
    @_kept
    def neighbours(self) -> Ints:
        """The positions of each case's neighbours, shape (n, k), best first; padded with -1."""
        return read_only(self._found.positions[:, : self.k].copy())

    @property
    @_kept
    def similarities(self) -> Floats:
        """The similarity of each neighbour; 0 in padding."""
        return read_only(self._found.similarities[:, : self.k].copy())

    @property
    @_kept
    def distances(self) -> Floats:
        """The distance of each neighbour; in padding, that of cases which share nothing."""
        return read_only(self._found.distances[:, : self.k].copy())

    @property
    @_kept
    def valid(self) -> Mask:
        """Whether each entry is a neighbour, not padding."""
        return read_only(self.neighbours >= 0)

    @property
    @_kept
    def agreement(self) -> Floats:
        """The label similarity of each neighbour to its case; 0 in padding."""
        agreement = np.zeros(self.valid.shape)
        agreement[self.valid] = self._label_similarity(np.nonzero(self.valid)[0], self.neighbours[self.valid])
        return read_only(agreement)

    @property
    @_kept
    def tied(self) -> Mask:
        """Whether a case's last neighbour is no nearer than the next, so that the tie order chose between them."""
        positions, _, distances = self._found
        if not 0 < self.k < positions.shape[1]:
            return read_only(np.zeros(len(self), dtype=np.bool_))
        tied: Mask = (positions[:, self.k] >= 0) & (distances[:, self.k] == distances[:, self.k - 1])
        return read_only(tied)

    @property
    def labels(self) -> Array | None:
        """Each case's label."""
        return self.cases.labels

    @property
    def ids(self) -> Array:
        """Each case's id."""
        return self.cases.ids

    @property
    def codes(self) -> Ints:
        """Each case's class number, from 0. Renaming the labels changes none."""
        return self.cases.codes

    @property
    def features(self) -> Any:
        """The cases' vectors: an array or a CSR matrix."""
        return self.space.vectors

    def with_k(self, k: int) -> Self:
        """Return the graph of the same cases with another k. A lower k costs no search."""
        other = copy.copy(self)
        other._set_k(k)
        return other

    def cached[T](self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``function(graph, *arguments)``, computed once for this graph. Do not change what it returns."""
        key = (function, arguments)
        if key not in self._cache:
            self._cache[key] = function(self, *arguments)
        result: T = self._cache[key]
        return result

    def to_scipy(self) -> Sparse:
        """Return the edges as a CSR array: row ``i`` holds the similarities of case ``i``'s neighbours."""
        starts = np.append(0, np.cumsum(self.valid.sum(axis=1)))
        entries = (self.similarities[self.valid], self.neighbours[self.valid], starts)
        return sparse.csr_array(entries, shape=(len(self), len(self.base))).sorted_indices()
