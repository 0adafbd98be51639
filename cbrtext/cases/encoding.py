"""Tables as plain numbers, for whatever cannot take nominal or missing values."""

from dataclasses import dataclass

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError

__all__ = ["Encoding"]

MOST_LEVELS = 64  # or a column of names would make the vectors n x n


@dataclass(frozen=True)
class Encoding:
    """A numeric feature stays as it is, and a nominal one becomes a 0/1 column for each of its commonest values.

    A missing value becomes the column's mean. A nominal feature with two values takes one column.
    """

    like: FeatureTable  # no rows: the names and categories
    levels: tuple[Ints | None, ...]  # for each nominal feature, the codes that it has, commonest first
    means: Floats

    @classmethod
    def of(cls, table: FeatureTable) -> Encoding:
        """Learn the levels and the means."""
        levels: list[Ints | None] = []
        means: list[float] = []
        for column, nominal in zip(np.ascontiguousarray(table.values.T), table.nominal, strict=True):
            present = column[~np.isnan(column)]
            if nominal:
                counts = np.bincount(present.astype(np.int64))
                levels.append(kept := np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))])
                means.extend(counts[_columns(kept)] / max(1, len(present)))
            else:
                levels.append(None)
                means.append(np.sort(present).sum() / max(1, len(present)))  # the same in any order of the rows
        return cls(table[np.arange(0)], tuple(levels), np.array(means))

    @property
    def widths(self) -> list[int]:
        """The number of columns that each feature takes."""
        return [1 if levels is None else len(_columns(levels)) for levels in self.levels]

    def encode(self, table: FeatureTable) -> Floats:
        """Return the vectors of a table that is coded like the fitted one."""
        vectors = table.values
        if any(levels is not None for levels in self.levels):
            vectors = np.hstack([_spread(*pair) for pair in zip(vectors.T[:, :, None], self.levels, strict=True)])
        return np.ascontiguousarray(np.where(np.isnan(vectors), self.means, vectors))

    def decode(self, vectors: Floats) -> FeatureTable:
        """Return the table of new vectors, such as centroids; each nominal feature takes its strongest value."""
        if vectors.ndim != 2 or vectors.shape[1] != len(self.means):
            raise DataError(
                f"The queries have the shape {vectors.shape}, but the cases have {len(self.means)} columns."
            )
        values, start = np.full((len(vectors), len(self.levels)), np.nan), 0
        for feature, (levels, width) in enumerate(zip(self.levels, self.widths, strict=True)):
            part = vectors[:, start : start + width]
            start += width
            if levels is None:
                values[:, feature] = part[:, 0]
            elif len(levels):
                values[:, feature] = levels[(np.hstack([part, 1 - part]) if len(levels) == 2 else part).argmax(axis=1)]
        return FeatureTable(values, self.like.names, self.like.categories)


def _spread(column: Floats, levels: Ints | None) -> Floats:
    return column if levels is None else np.where(np.isnan(column), np.nan, column == _columns(levels))


def _columns(levels: Ints) -> Ints:
    return levels[:1] if len(levels) == 2 else levels
