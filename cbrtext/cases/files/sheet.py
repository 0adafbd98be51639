"""The columns to be written: the source's own where they still describe the cases, and otherwise the cases'."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

import msgspec
import numpy as np
import polars as pl

from cbrtext.arrays import Array
from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.files.records import Records, SparseColumns, fold
from cbrtext.cases.files.roles import build_cases
from cbrtext.cases.files.vectors import component_name
from cbrtext.cases.labels import is_missing
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError

__all__ = ["Sheet", "as_json", "as_text", "plain_number", "sheet_of"]

as_json = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode


@dataclass(frozen=True)
class Sheet:
    """The rows of some cases, with None in the gaps."""

    cases: CaseBase
    columns: dict[str, list[Any]]
    label: str | None
    sparse: SparseColumns | None = None
    records: Records | None = None  # of the whole source
    spellings: dict[str, list[str | None]] = field(default_factory=dict)  # of numbers that came from text

    def texts(self, name: str) -> list[str | None]:
        """Return a column for a format that has no types."""
        if name == self.label and any(isinstance(value, list) for value in self.columns[name]):
            return list(map(_with_bars, self.columns[name]))
        return self.spellings.get(name) or list(map(as_text, self.columns[name]))

    def with_flat_vectors(self) -> Self:
        """Give each feature that came from a list a column of its own, for a format that has no lists."""
        features, columns = set(self.cases.source.columns.get("features", ())), dict[str, list[Any]]()
        for name, values in self.columns.items():
            if (first := component_name(name, 0)) in features and first not in self.columns:
                columns |= {component_name(name, at): list(part) for at, part in enumerate(zip(*values, strict=True))}
            else:
                columns[name] = values
        return replace(self, columns=columns)

    def verbatim(self, kind: str) -> str | None:
        """Return the source's own text for these rows, if the source is of that kind."""
        source = self.records.verbatim if self.records else None
        if source is None or source.kind != kind:
            return None
        rows = (source.rows[row] + source.row_end for row in self.cases.rows.tolist())
        return source.head + "".join(row if row.endswith(("\n", "\r")) else f"{row}\n" for row in rows)


def as_text(value: Any) -> str | None:
    """Return a value as a cell: a list or an object as JSON."""
    if isinstance(value, list | dict):
        return as_json(value).decode()
    return None if value is None else str(value)


def plain_number(value: float) -> int | float:
    """Return a whole number without its decimal point."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def sheet_of(cases: CaseBase) -> Sheet:
    """Return every column of the cases' rows."""
    records = cases.source.records() if cases.source.records else None
    return _from_records(cases, records) if records and _describes(records, cases) else _from_cases(cases)


def _describes(records: Records, cases: CaseBase) -> bool:
    """Tell whether the cases are still as they were read; `with_labels` and `with_data` change them."""
    if records.options is None:
        return False
    read = build_cases(records, records.options).subset(cases.rows)
    return np.array_equal(read.content, cases.content) and _listed(read.labels) == _listed(cases.labels)


def _from_records(cases: CaseBase, records: Records) -> Sheet:
    rows, roles = cases.rows.tolist(), cases.source.columns
    frame = records.frame if records.original is None else records.original
    prose = cases.source.columns_of("text") + cases.source.columns_of("solution")
    columns = {}
    for name, key in zip(records.frame.columns, frame.columns, strict=True):
        column = frame[key]
        if records.raw_line_ends and name in prose:
            column = column.str.replace_all("\r\n?", "\n")
        if records.column(name).dtype == pl.Array:
            columns[name] = records.column(name).gather(rows).to_list()
        elif isinstance(column.dtype, pl.String | pl.Boolean | pl.Int64):  # whose values are plain already
            columns[name] = column.gather(rows).to_list()
        else:
            values = column.to_list()
            columns[name] = [_plain(values[row]) for row in rows]
    spellings = {name: cells.gather(rows).to_list() for name, cells in records.spellings.items()}
    for name in spellings:
        whole = [value if value is None else plain_number(value) for value in columns[name]]
        if records.schema and name in records.schema.dates:
            columns[name] = spellings[name]
        elif float not in map(type, whole):
            columns[name] = whole
    if "id" not in roles and cases.ids.tolist() != rows:  # they came from a pandas index
        columns = {_free("id", columns): list(map(_plain, cases.ids.tolist()))} | columns
    sparse = records.sparse and records.sparse._replace(matrix=records.sparse.matrix[cases.rows])
    return Sheet(cases, columns, str(roles["label"]) if "label" in roles else None, sparse, records, spellings)


def _from_cases(cases: CaseBase) -> Sheet:
    sparse, problems = None, dict[str, list[Any]]()
    if cases.kind == "text":
        problems["text"] = list(cases.data)
    elif cases.kind == "sparse":
        names = cases.source.columns.get("features", [])
        width = cases.data.shape[1]
        sparse = SparseColumns(list(names) if len(names) == width else [f"x{at}" for at in range(width)], cases.data)
    elif isinstance(cases.data, FeatureTable):
        problems = {name: cases.data.column(at) for at, name in enumerate(cases.data.names)}
    elif isinstance(cases.data, np.ndarray) and cases.data.ndim == 2:
        problems = {f"x{at}": list(map(_plain, column)) for at, column in enumerate(cases.data.T.tolist())}
    else:
        raise DataError("Only texts, tables and matrices can be written, and these cases are none of them.")
    taken = [*problems, *(sparse.names if sparse else ())]
    label = _free("solution" if cases.label_kind == "text" else "label", taken)
    others = {_free("split", taken): cases.splits, _free("group", taken): cases.groups, label: cases.labels}
    columns = {_free("id", taken): list(map(_plain, cases.ids.tolist())), **problems}
    columns |= {name: list(map(_plain, values.tolist())) for name, values in others.items() if values is not None}
    return Sheet(cases, columns, label if label in columns and cases.label_kind != "text" else None, sparse)


def _free(name: str, taken: Collection[str]) -> str:
    return _free(f"case_{name}", taken) if name in map(fold, taken) else name


def _listed(values: Array | None) -> Any:
    return None if values is None else values.tolist()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_plain, value if isinstance(value, list | tuple) else sorted(value, key=str)))
    if is_missing(value):
        return None
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeError:
            return msgspec.to_builtins(value)  # Base64
    return value if isinstance(value, str | int | float | Decimal | dict) else str(value)


def _with_bars(labels: Any) -> str | None:
    members = [str(label) for label in (labels if isinstance(labels, list) else [labels]) if label is not None]
    if barred := [member for member in members if "|" in member]:
        raise DataError(f"The label {barred[0]!r} holds the | that parts a set's labels. Write .jsonl or .parquet.")
    return "|".join(members) or None
