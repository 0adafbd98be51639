"""Gower's distance and the Euclidean, on tables and dense arrays."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, read_only, spans
from cbrtext.cases.encoding import Encoding
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError
from cbrtext.graph.kernels.differences import Rule, score_block, score_pairs
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.panels import PANEL_ROWS, PANEL_WIDTH
from cbrtext.graph.kernels.shortlists import Rescoring, Search, empty_lists
from cbrtext.graph.kernels.trees import grow_tree, search_tree
from cbrtext.graph.spaces.base import Space, Work
from cbrtext.graph.spaces.rough import RoughlySearched
from cbrtext.parallel import in_threads

__all__ = ["Euclidean", "EuclideanScores", "Gower", "Tabular", "euclidean", "refuse_gaps"]

_LEAST_FOR_TREE = 4096  # cases
_MOST_FOR_TREE = 20  # features
_LEAF_SHARE = 0.2  # past this, scoring every pair once is quicker
_PART = 512  # cases scored at a time, so that their features stay in the cache


class Tabular(Space):
    """A space whose distance adds up a difference in each feature.

    Attributes
    ----------
    table : FeatureTable
        The points, with their nominal and missing values as they are.
    """

    _tile_size = 2048

    def __init__(self, table: FeatureTable, order: Ints | None = None, weights: Floats | None = None) -> None:
        super().__init__(len(table), order)
        self._fitted = table
        lowest = np.fmin.reduce(table.values, axis=0)
        spread = np.fmax.reduce(table.values, axis=0) - lowest
        weights = np.ones(len(spread)) if weights is None else weights
        self._used = np.flatnonzero(~np.isnan(spread) & (weights > 0))
        self._origin = lowest[self._used]
        self._scales, self._caps = self._scaling(spread[self._used], weights[self._used], table.nominal[self._used])
        self._hold(table)

    def _scaling(self, spread: Floats, weights: Floats, nominal: Any) -> tuple[Floats, Floats]:
        """Return each feature's factor and cap."""
        raise NotImplementedError

    def _hold(self, table: FeatureTable) -> None:
        self.table = table
        self._rows = np.zeros((len(table) + PANEL_WIDTH, len(self._used)))  # with room for a last panel
        self._rows[: len(table)] = (table.values[:, self._used] - self._origin) * self._scales
        self._gaps = bool(np.isnan(self._rows).any())

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self._rows.T)

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding.of(self._fitted)

    @cached_property
    def vectors(self) -> Floats:
        """The points as plain numbers, unscaled: nominal features as 0/1 columns, and means for missing values."""
        return read_only(self._encoding.encode(self.table))

    def _take(self, rows: Ints) -> FeatureTable:
        return self.table[rows]

    def _with(self, points: Any, order: Ints | None) -> Self:
        if isinstance(points, FeatureTable):
            table = points if points.categories is self._fitted.categories else points.coded_like(self._fitted)
        else:
            table = self._encoding.decode(np.asarray(points.toarray() if sparse.issparse(points) else points, float))
        other = copy.copy(self)
        for name in ("ranks", "_tiles", "_columns", "vectors"):
            vars(other).pop(name, None)
        Space.__init__(other, len(table), order)
        other._hold(table)
        return other

    def _rule(self, queries: Self) -> Rule:
        return Rule(self._caps, self.metric == "euclidean", self._gaps or queries._gaps)

    def _score(self, queries: Self, rows: slice, columns: slice, height: int, search: Search | None) -> Floats:
        out, rule = (
            np.empty((-(-height // PANEL_ROWS) * PANEL_ROWS, columns.stop - columns.start + LANES)),
            self._rule(queries),
        )
        for first in range(columns.start, columns.stop, _PART):
            count, room = min(_PART, columns.stop - first), np.empty(_PART)
            score_block(
                queries._rows,
                rows.start,
                rows.stop,
                self._columns,
                first,
                count,
                rule,
                room,
                out,
                first - columns.start,
                search,
            )
        return out[:height, :-LANES]

    def _search(self, queries: Self, search: Search) -> None:
        many = min(len(self), 8 * len(queries)) >= _LEAST_FOR_TREE
        if not (
            many
            and 0 < len(self._caps) <= _MOST_FOR_TREE
            and not self._rule(queries).gaps
            and self._by_tree(queries, search)
        ):
            super()._search(queries, search)

    def _by_tree(self, queries: Self, search: Search) -> bool:
        """Search through a tree, unless a few queries show that it would scan too many of its leaves."""
        tree, rule = grow_tree(self._rows[: len(self)]), self._rule(queries)
        lists = search.queries
        ranks, groups = search.cases.ranks[tree.positions], search.cases.groups[tree.positions]
        cases = empty_lists(0, np.inf, ranks, groups)

        def run(rows: Ints) -> int:
            room = np.empty(LANES, dtype=np.int64), np.empty(LANES), np.empty(LANES)
            return search_tree(queries._rows, rows, tree, rule, search._replace(cases=cases, mutual=False), *room)

        few = np.arange(0, len(queries), len(queries) // 64)
        empty = [array[few] for array in lists]
        scanned = run(few)
        for array, before in zip(lists, empty, strict=True):
            array[few] = before
        if scanned > _LEAF_SHARE * len(few) * len(tree.spans) / 2:
            return False
        rows = tree.positions if queries is self else np.arange(len(queries))
        list(in_threads(run, [rows[part] for part in spans(len(rows), 2048)], "Finding neighbours"))
        return True

    def _searcher(self, queries: Self, search: Search) -> Work:
        def work(rows: slice, columns: slice) -> None:
            self._score(queries, rows, columns, 1, search)

        return work

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        return lambda rows, columns: self._score(queries, rows, columns, rows.stop - rows.start, None)

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        out = np.empty(len(rows))
        score_pairs(queries._rows, self._columns, rows, columns, self._rule(queries), np.empty(1), out)
        return out


class Gower(Tabular):
    """The weighted mean difference over the features that both cases have, or 1 if none; ``s = 1 - d``.

    A numeric difference is a share of the feature's range, at most 1, and a nominal one is 0 or 1.
    """

    metric = "gower"

    def _scaling(self, spread: Floats, weights: Floats, nominal: Any) -> tuple[Floats, Floats]:
        # A constant feature has no range to measure by, and never differs.
        return np.where(nominal, 2 * weights, weights / np.where(spread > 0, spread, np.inf)), weights


class EuclideanScores(Space):
    """Scores that are minus the distance, in a unit near the data's extent so that rounding suits any magnitude."""

    metric = "euclidean"
    _no_score = -np.inf
    _unit = 1.0

    def _set_unit(self, extent: float) -> None:
        self._unit = min(1e3, 10 ** np.floor(np.log10(extent))) if extent > 0 else 1.0

    def _as_distance(self, scores: Floats) -> Floats:
        distances: Floats = np.abs(scores)
        distances *= self._unit
        return distances

    def _as_similarity(self, scores: Floats) -> Floats:
        distances = self._as_distance(scores)
        distances += 1
        distances **= -1
        return distances


class Euclidean(EuclideanScores, Tabular):
    """The plain distance, with each squared difference weighted and a nominal one 0 or 1; ``s = 1 / (1 + d)``."""

    def _scaling(self, spread: Floats, weights: Floats, nominal: Any) -> tuple[Floats, Floats]:
        self._set_unit(float((np.where(nominal, 1, spread) * np.sqrt(weights)).max(initial=0)))
        scales = np.sqrt(weights) / self._unit
        return np.where(nominal, 2 * scales, scales), np.where(nominal, scales, np.inf)

    def _hold(self, table: FeatureTable) -> None:
        super()._hold(table)
        if self._gaps:
            refuse_gaps(self._rows, [table.names[feature] for feature in self._used], self.metric)


class _WideEuclidean(RoughlySearched, Euclidean):
    def _exact(self, queries: Self) -> Rescoring:
        return Rescoring(queries._rows[: len(queries)], self._rows[: len(self)], euclidean=True)


def euclidean(table: FeatureTable, order: Ints | None, weights: Floats | None) -> Euclidean:
    """Return the Euclidean space that suits a table: past a tree's reach, products beat differences."""
    wide = table.shape[1] > _MOST_FOR_TREE and not table.nominal.any()
    return (_WideEuclidean if wide else Euclidean)(table, order, weights)


def refuse_gaps(values: Floats, names: Any, metric: str) -> None:
    """Name the first missing value, if there is one."""
    if np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise DataError(
            f"The value in row {row}, column {names[column]} is NaN (missing), which the {metric} metric cannot "
            "compare. Fill it in, or use the gower metric."
        )
