"""What every result can do."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from cbrtext.display.table import Table
from cbrtext.errors import SettingError

__all__ = ["Result"]


class Result:
    """A result that has one or more named tables; the first is what it prints as."""

    _tables: ClassVar[Mapping[str, Callable[[Any], Table]]]

    def table(self, name: str | None = None) -> Table:
        """Return one of the tables, which can be rendered as text, CSV, JSON, Markdown, LaTeX or HTML."""
        if name is not None and name not in self._tables:
            raise SettingError(f"There is no table {name!r}; the tables are: {', '.join(self._tables)}.")
        return self._tables[name or next(iter(self._tables))](self)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data."""
        raise NotImplementedError

    def to_polars(self, table: str | None = None) -> Any:
        """Return one of the tables as a polars data frame."""
        import polars as pl

        return pl.DataFrame(self.table(table).data(), strict=False)

    def to_pandas(self, table: str | None = None) -> Any:
        """Return one of the tables as a pandas data frame, indexed by its first column."""
        import pandas as pd

        data = self.table(table).data()
        key = next(iter(data))
        frame = pd.DataFrame(data).set_index(key)
        described = getattr(self, "queries", None) or getattr(self, "cases", None)
        if key == "id" and (levels := getattr(described, "id_levels", None)):
            frame.index = pd.MultiIndex.from_tuples(data[key], names=levels)
        return frame

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
