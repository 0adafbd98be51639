"""A table of numeric and nominal features, any of which may be missing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbrtext.arrays import Floats, Ints, Mask, read_only
from cbrtext.cases.identity import Hashes, hash_dense, hash_texts
from cbrtext.cases.labels import is_missing
from cbrtext.errors import DataError, listing

__all__ = ["FeatureTable"]


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Features by column.

    Attributes
    ----------
    values : ndarray of shape (n_cases, n_features)
        Numbers as they are, and nominal values as their positions in ``categories``; NaN where missing.
    categories : tuple
        For each feature, its nominal values in sorted order; None if it is numeric.
    """

    values: Floats
    names: tuple[str, ...]
    categories: tuple[tuple[str, ...] | None, ...]

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any], nominal: Iterable[str] = ()) -> FeatureTable:
        """Make a table of named columns. One is numeric if all its values are numbers, unless it is in ``nominal``.

        >>> table = FeatureTable.from_columns({"age": [30, None], "colour": ["red", "blue"]})
        >>> table.values.tolist(), table.categories
        ([[30.0, 1.0], [nan, 0.0]], (None, ('blue', 'red')))
        """
        if not columns:
            raise DataError("The table has no feature columns.")
        forced = set(nominal)
        values, categories = zip(*(_coded(name, c, name in forced) for name, c in columns.items()), strict=True)
        return cls(read_only(np.column_stack(values)), tuple(columns), categories)

    @classmethod
    def from_array(cls, array: Any) -> FeatureTable:
        """Make a table of numeric columns, named by their numbers."""
        width = array.shape[1]
        return cls(np.asarray(array, dtype=np.float64), tuple(map(str, range(width))), (None,) * width)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Ints) -> FeatureTable:
        return FeatureTable(read_only(self.values[rows]), self.names, self.categories)

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of cases and features."""
        return self.values.shape

    @property
    def nominal(self) -> Mask:
        """Whether each feature is nominal."""
        return np.array([categories is not None for categories in self.categories])

    @property
    def nominal_names(self) -> list[str]:
        """The names of the nominal features."""
        return [name for name, nominal in zip(self.names, self.nominal, strict=True) if nominal]

    def column(self, position: int) -> list[Any]:
        """Return one feature's values as they were given, with None where missing."""
        values, categories = self.values[:, position].tolist(), self.categories[position]
        return [None if v != v else v if categories is None else categories[int(v)] for v in values]

    def hashes(self) -> Hashes:
        """Return a hash of each row, which does not depend on what other rows hold."""
        values = self.values.copy()
        for position, categories in enumerate(self.categories):
            if categories:
                values[:, position] = _looked_up(values[:, position], hash_texts(categories) >> np.uint64(11))
        return hash_dense(values)

    def coded_like(self, other: FeatureTable) -> FeatureTable:
        """Return this table with another's order of columns and its codes; new nominal values get new codes."""
        if (self.names, self.categories) == (other.names, other.categories):
            return self
        if missing := [name for name in other.names if name not in self.names]:
            raise DataError(f"The queries lack the features {listing(missing)}.")
        positions = [self.names.index(name) for name in other.names]
        values, categories = self.values[:, positions], list(other.categories)
        for column, (position, known) in enumerate(zip(positions, other.categories, strict=True)):
            if known is None and self.categories[position]:
                raise DataError(f"The feature {other.names[column]!r} is numeric, but nominal in the queries.")
            if known is not None and known != self.categories[position]:
                codes, own = _coded(other.names[column], self.column(position), nominal=True)
                numbers = {value: code for code, value in enumerate(dict.fromkeys((*known, *(own or ()))))}
                values[:, column], categories[column] = (
                    _looked_up(codes, [numbers[v] for v in own or ()]),
                    tuple(numbers),
                )
        return FeatureTable(values, other.names, tuple(categories))


def _looked_up(codes: Floats, replacements: Any) -> Floats:
    table = np.append(np.asarray(replacements, dtype=np.float64), np.nan)
    return table[np.nan_to_num(codes, nan=-1).astype(np.int64)]


def _coded(name: str, column: Sequence[Any], nominal: bool) -> tuple[Floats, tuple[str, ...] | None]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "iuf" and not nominal:
        return column.astype(np.float64), None
    values = [
        None if is_missing(value) else value
        for value in (column.tolist() if isinstance(column, np.ndarray) else column)
    ]
    kinds = set(map(type, values)) - {type(None)}
    if any(issubclass(kind, list | dict | set | np.ndarray) for kind in kinds):
        raise DataError(f"The feature {name!r} holds lists or objects; a feature is one number or one nominal value.")
    if not nominal and all(
        hasattr(kind, "__float__") and not issubclass(kind, bool | np.bool_ | str) for kind in kinds
    ):
        return np.array(values, dtype=np.float64), None
    # 3 and 3.0 are one value: a gap turns a column of whole numbers into floats.
    texts = [v if v is None else str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values]
    categories = tuple(sorted({text for text in texts if text is not None}))
    codes: dict[str | None, float] = {None: np.nan, **{text: code for code, text in enumerate(categories)}}
    return np.array([codes[text] for text in texts], dtype=np.float64), categories
