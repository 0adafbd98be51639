"""Retrieve and reuse: the nearest meta-cases, through cbrtext's own search, and the mean of what happened to them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cbrtext.advice.metacases import MetaCase
from cbrtext.arrays import Floats, Ints
from cbrtext.cases import FeatureTable
from cbrtext.graph import make_space
from cbrtext.graph.propagation import row_means

__all__ = ["Retrieved", "Retriever"]

NEIGHBOURS = 30


class Retrieved(NamedTuple):
    """The nearest meta-cases of some queries, as arrays of shape (queries, k)."""

    positions: Ints
    distances: Floats
    weights: Floats

    def mean(self, values: Floats) -> Floats:
        """Return the weighted mean of the neighbours' rows of ``values``, leaving NaN aside."""
        return row_means(values[self.positions], self.weights[..., None])


class Retriever:
    """Meta-cases as a table under Gower's distance, with each value replaced by its quantile among them.

    Quantiles put ratios, counts and shares on one scale, and keep an extreme meta-case from flattening the rest.
    """

    def __init__(self, cases: Sequence[MetaCase], attributes: Sequence[str]) -> None:
        self.attributes = list(attributes)
        self._sorted = [np.sort(column[~np.isnan(column)]) for column in self._values(cases).T]
        self._families = tuple(sorted({case.family for case in cases}))
        self._quantiles = self.quantiles(cases)
        self._sources = np.unique([case.source for case in cases], return_inverse=True)[1]

    def quantiles(self, cases: Sequence[MetaCase]) -> Floats:
        """Return each attribute's quantile, NaN where it is undefined, and the family's number last."""
        columns = [
            np.where(
                np.isnan(values),
                np.nan,
                (known.searchsorted(values) + known.searchsorted(values, "right")) / 2 / max(1, len(known)),
            )
            for values, known in zip(self._values(cases).T, self._sorted, strict=True)
        ]
        families = [
            self._families.index(c.family) if c.family in self._families else len(self._families) for c in cases
        ]
        return np.column_stack([*columns, families])

    def retrieve(self, weights: Mapping[str, float], queries: Sequence[MetaCase] | None = None) -> Retrieved:
        """Return the nearest meta-cases of the queries; with none, of each meta-case among the other sources."""
        columns = [*map(self.attributes.index, weights), -1]
        categories = (*[None] * len(weights), self._families)
        table = FeatureTable(self._quantiles[:, columns], (*weights, "family"), categories)
        # The family weighs as much as all the rest, so another's meta-cases come only after its own.
        space = make_space(table, "gower", weights=[*weights.values(), sum(weights.values()) or 1])
        if queries is None:
            found = space.nearest(NEIGHBOURS, groups=self._sources)
        else:
            found = space.nearest(
                NEIGHBOURS, space.place(FeatureTable(self.quantiles(queries)[:, columns], table.names, categories))
            )
        by_rank = np.linspace(1, 0, NEIGHBOURS, endpoint=False) * (found.positions >= 0)
        return Retrieved(found.positions, 2 * found.distances, by_rank)

    def beyond_range(self, query: MetaCase, names: Sequence[str]) -> list[str]:
        """Return those of the attributes in which the query lies outside all the meta-cases."""
        quantiles = dict(zip(self.attributes, self.quantiles([query])[0], strict=False))
        return [name for name in names if quantiles[name] in (0, 1)]

    def _values(self, cases: Sequence[MetaCase]) -> Floats:
        rows = [
            [found.value if (found := case.attributes.get(name)) else None for name in self.attributes]
            for case in cases
        ]
        return np.array(rows, dtype=np.float64).reshape(len(cases), len(self.attributes))
