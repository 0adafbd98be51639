"""The space of a representation that reads labels."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Floats, Ints
from cbrtext.errors import Undefined
from cbrtext.graph.spaces.base import Neighbours, Space

__all__ = ["CrossFitted"]


class CrossFitted(Space):
    """Each case looks for its neighbours in a representation that was fitted without its fold, and so its label.

    Outside queries use ``whole``, which was fitted on all the cases.
    """

    symmetric = False

    def __init__(self, views: list[Space], folds: Ints, whole: Space) -> None:
        super().__init__(len(whole), whole.order)
        self.views, self.folds, self.whole = views, folds, whole
        self.metric, self._no_score = whole.metric, whole._no_score

    @property
    def vectors(self) -> Any:
        """Nothing: each fold has its own."""
        raise Undefined("a representation that reads labels has other features in each fold")

    def place(self, vectors: Any) -> Any:
        """Return outside queries, in the representation that was fitted on all the cases."""
        return self.whole.place(vectors)

    def subset(self, rows: ArrayLike) -> Self:
        """Return the given points, with every fold's representation frozen."""
        return type(self)(
            [view.subset(rows) for view in self.views], self.folds[np.asarray(rows)], self.whole.subset(rows)
        )

    def nearest(self, k: int, queries: Any = None, **options: Any) -> Neighbours:
        """Return the exact k nearest points of each query, as `Space.nearest` does."""
        if isinstance(queries, Space):
            return self.whole.nearest(k, queries, **options)
        rows = np.arange(len(self)) if queries is None else np.asarray(queries, dtype=np.int64)
        found = Neighbours.unfilled(len(rows), k)
        for view, chosen in self._by_fold(rows):
            found.put(chosen, view.nearest(k, rows[chosen], **options))
        return found

    def similarity(self, rows: ArrayLike, columns: ArrayLike, queries: Any = None) -> Floats:
        """Return the similarity of each pair, as the case in ``rows`` sees it."""
        return self._of_pairs(Space.similarity, rows, columns, queries)

    def distance(self, rows: ArrayLike, columns: ArrayLike, queries: Any = None) -> Floats:
        """Return the distance of each pair, as the case in ``rows`` sees it."""
        return self._of_pairs(Space.distance, rows, columns, queries)

    def _of_pairs(self, compare: Callable[..., Floats], rows: ArrayLike, columns: ArrayLike, queries: Any) -> Floats:
        if queries is not None:
            return compare(self.whole, rows, columns, queries)
        left, right = np.broadcast_arrays(rows, columns)
        values = np.empty(left.shape)
        for view, chosen in self._by_fold(left):
            values[chosen] = compare(view, left[chosen], right[chosen])
        return values

    def block_maker(self, queries: Any, of: str) -> tuple[int, Callable[[slice], Floats]]:
        """Return blocks in which each row comes from its own fold's view."""
        if isinstance(queries, Space):
            return self.whole.block_maker(queries, of)
        rows = np.arange(len(self)) if queries is None else np.asarray(queries, dtype=np.int64)
        makers = [
            (view.block_maker(rows[chosen], of)[1], np.flatnonzero(chosen)) for view, chosen in self._by_fold(rows)
        ]

        def make(part: slice) -> Floats:
            block = np.empty((part.stop - part.start, len(self)))
            for maker, places in makers:
                if (own := slice(*np.searchsorted(places, [part.start, part.stop]).tolist())).stop > own.start:
                    block[places[own] - part.start] = maker(own)
            return block

        return len(rows), make

    def _by_fold(self, rows: Ints) -> Iterator[tuple[Space, Any]]:
        return ((view, self.folds[rows] == fold) for fold, view in enumerate(self.views))
