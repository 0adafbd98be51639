"""A space knows how cases compare. Everything above the graph is written against these few operations."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Array, Floats, Ints, spans
from cbrtext.errors import Undefined
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.shortlists import DECIMALS, Search, collect_block, empty_lists, read_out, round_scores
from cbrtext.graph.spaces.tiling import cut, run_tasks
from cbrtext.parallel import in_threads

__all__ = ["Neighbours", "Space", "Work"]

type Work = Callable[[slice, slice], None]

_BLOCK_CELLS = 2**20
_PAIRS_PER_TASK = 2**16


class Neighbours(NamedTuple):
    """The nearest cases of each query, best first, as arrays of shape (queries, k)."""

    positions: Ints  # -1 where there is no neighbour
    similarities: Floats  # 0 there
    distances: Floats  # there, the distance of cases that share nothing

    @classmethod
    def unfilled(cls, n_queries: int, k: int) -> Self:
        """Return room for lists, every one of which must be `put` before it is read."""
        return cls(np.empty((n_queries, k), np.int64), np.empty((n_queries, k)), np.empty((n_queries, k)))

    def put(self, rows: Array | slice, lists: Self) -> None:
        """Overwrite the lists of some queries."""
        for whole, part in zip(self, lists, strict=True):
            whole[rows] = part


class Space:
    """Points, and the similarity and distance between them.

    Wherever ``queries`` are taken they are positions in this space, or another space made from it by `subset` or
    `place`. Subclasses compute *scores*, which rise with similarity; by default they are the similarities.

    Attributes
    ----------
    order : ndarray
        The positions in the tie order: of two equally similar points, the earlier in it wins.
    """

    metric: str
    symmetric = True
    _tile_size = 1024
    _no_score = 0.0  # only a higher score makes a neighbour
    _signed = False  # whether scores can fall below that

    def __init__(self, size: int, order: Ints | None) -> None:
        self.order = np.arange(size) if order is None else order

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def ranks(self) -> Ints:
        """Each point's place in the tie order."""
        ranks = np.empty(len(self), dtype=np.int64)
        ranks[self.order] = np.arange(len(self))
        return ranks

    @property
    def vectors(self) -> Any:
        """The points as an array or a CSR matrix, one to a row."""
        raise Undefined("the cases are known only by their similarities, without feature vectors")

    def place(self, vectors: Any) -> Self:
        """Return new points, such as centroids or outside queries, as a space scaled like this one."""
        return self._with(vectors, None)

    def subset(self, rows: ArrayLike) -> Self:
        """Return the given points as a space of their own, with this one's scaling and tie order."""
        positions = np.asarray(rows, dtype=np.int64)
        return self._with(self._take(positions), np.argsort(self.ranks[positions], kind="stable"))

    def nearest(
        self,
        k: int,
        queries: Self | ArrayLike | None = None,
        *,
        among: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        dissimilar: bool = False,
    ) -> Neighbours:
        """Return the exact k nearest points of each query. A point is never its own neighbour.

        Parameters
        ----------
        queries : positions or Space, optional
            The default is every point.
        among : positions, optional
            Search only these points. The result still counts positions in the whole space.
        groups : array of int, optional
            A number from 0 for each point. Points of one group are not neighbours: pass class numbers to find
            enemies, or fold numbers to cross-validate.
        dissimilar : bool
            Also admit points of negative similarity, so that the distances are the least that exist.
        """
        own = np.arange(len(self)) if groups is None else np.array(groups, dtype=np.int64)
        chosen = np.arange(len(self)) if among is None else np.asarray(among, dtype=np.int64)
        cases, asking = self if among is None else self.subset(chosen), self._asking(queries)
        asking_groups = np.full(len(asking), -1) if isinstance(queries, Space) else own[_or_all(queries)]
        lowest = -np.inf if dissimilar and (self._signed or asking._signed) else self._no_score + 0.6 * 10.0**-DECIMALS
        lists = empty_lists(k, lowest, asking.ranks, asking_groups)
        mutual = self.symmetric and queries is None and among is None
        search = Search(lists, lists if mutual else empty_lists(0, np.inf, cases.ranks, own[chosen]), mutual, int(k))
        if k and len(asking) and len(cases):
            cases._search(asking, search)
        positions, scores = np.empty((len(asking), k), dtype=np.int64), np.empty((len(asking), k))
        read_out(lists, chosen[cases.order], self._no_score, positions, scores)
        return Neighbours(positions, self._as_similarity(scores), self._as_distance(scores))

    def similarity(self, rows: ArrayLike, columns: ArrayLike, queries: Self | None = None) -> Floats:
        """Return the similarity of each pair; the positions broadcast. ``rows`` count in ``queries`` if given."""
        return self._as_similarity(self._scores_of_pairs(rows, columns, self._asking(queries)))

    def distance(self, rows: ArrayLike, columns: ArrayLike, queries: Self | None = None) -> Floats:
        """Return the distance of each pair, as `similarity` does the similarity."""
        return self._as_distance(self._scores_of_pairs(rows, columns, self._asking(queries)))

    def map_blocks[R](
        self,
        function: Callable[[slice, Floats], R],
        queries: Self | ArrayLike | None = None,
        *,
        of: Literal["distance", "similarity"] = "distance",
    ) -> Iterator[R]:
        """Yield ``function(rows, block)`` for consecutive slices of the queries; it is called from several threads.

        A block holds the distances or similarities from those queries to every point, themselves included.
        """
        n_queries, make = self.block_maker(queries, of)
        tasks = spans(n_queries, _block_height(len(self)))
        return in_threads(lambda rows: function(rows, make(rows)), tasks, "Comparing all pairs")

    def mean_similarity(self) -> float:
        """Return the mean over all pairs of different points."""
        return round(self._total_similarity() / (len(self) * (len(self) - 1)), DECIMALS) + 0.0

    def _total_similarity(self) -> float:
        def total(rows: slice, block: Floats) -> float:
            return float(block.sum() - block[:, rows].trace())

        return math.fsum(self.map_blocks(total, of="similarity"))

    def block_maker(self, queries: Self | ArrayLike | None, of: str) -> tuple[int, Callable[[slice], Floats]]:
        """Return the number of queries, and the function that gives the block of any slice of them."""
        asking = self._asking(queries)
        convert = self._as_distance if of == "distance" else self._as_similarity
        score = self._block_scorer(asking)

        def make(rows: slice) -> Floats:
            block = score(rows, slice(0, len(self)))
            round_scores(block)
            return convert(block)

        return len(asking), make

    def _asking(self, queries: Self | ArrayLike | None) -> Self:
        if queries is None:
            return self
        return queries if isinstance(queries, type(self)) else self.subset(np.asarray(queries))

    def _scores_of_pairs(self, rows: ArrayLike, columns: ArrayLike, queries: Self) -> Floats:
        left, right = np.broadcast_arrays(np.asarray(rows, dtype=np.int64), np.asarray(columns, dtype=np.int64))
        shape, left, right = left.shape, left.flatten(), right.flatten()
        # The kernels do not check bounds.
        if left.size and (min(left.min(), right.min()) < 0 or left.max() >= len(queries) or right.max() >= len(self)):
            raise IndexError("A position lies outside the space; leave out the -1 that pads a list of neighbours.")
        tasks = spans(left.size, _PAIRS_PER_TASK)
        parts = in_threads(lambda part: self._score_pairs(queries, left[part], right[part]), tasks, "Comparing pairs")
        return np.concatenate([np.zeros(0), *parts]).round(DECIMALS).reshape(shape)

    def _search(self, queries: Self, search: Search) -> None:
        tiles = self._tiles
        query_tiles = tiles if search.mutual else cut(len(queries), self._tile_size)
        run_tasks(self._searcher(queries, search), query_tiles, tiles, mutual=search.mutual)

    @cached_property
    def _tiles(self) -> list[slice]:
        return cut(len(self), self._tile_size)

    def _searcher(self, queries: Self, search: Search) -> Work:
        """Return the function that offers one tile's scores for some queries to the shortlists."""
        score = self._block_scorer(queries)

        def work(rows: slice, columns: slice) -> None:
            for part in spans(rows.stop, _block_height(columns.stop - columns.start), rows.start):
                block = np.zeros((part.stop - part.start, columns.stop - columns.start + LANES))
                block[:, :-LANES] = score(part, columns)
                collect_block(search, part.start, columns.start, columns.stop, block)

        return work

    def _as_similarity(self, scores: Floats) -> Floats:
        return scores

    def _as_distance(self, scores: Floats) -> Floats:
        return 1 - scores

    def _take(self, rows: Ints) -> Any:
        return self.vectors[rows]

    def _with(self, points: Any, order: Ints | None) -> Self:
        """Return a space of other points, with this one's scaling."""
        raise NotImplementedError

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        """Return the function that scores some queries against a tile, or against all points, into a new array."""
        raise NotImplementedError

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        """Return the score of each query in ``rows`` with the point in ``columns``."""
        raise NotImplementedError


def _block_height(width: int) -> int:
    return max(8, _BLOCK_CELLS // max(1, width))


def _or_all(rows: ArrayLike | None) -> Array | slice:
    return slice(None) if rows is None else np.asarray(rows, dtype=np.int64)
