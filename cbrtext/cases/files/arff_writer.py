"""Writing Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from cbrtext.cases.files.records import SparseColumns
from cbrtext.cases.files.sheet import Sheet, plain_number
from cbrtext.cases.table import FeatureTable

__all__ = ["as_arff"]

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\000"})
_BARE = re.compile(r"[A-Za-z0-9_.+-]+")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def as_arff(sheet: Sheet) -> bytes:
    """Return the declarations and the instances. The label comes last, where Weka looks for it."""
    if text := sheet.verbatim("arff"):
        return text.encode()
    names = sorted(sheet.columns, key=lambda name: name == sheet.label)
    types, columns = zip(*(_attribute(sheet, name) for name in names), strict=True)
    declared = [(name, "numeric") for name in (sheet.sparse.names if sheet.sparse else ())]
    rows = list(zip(*columns, strict=True))
    lines = [
        f"@relation {_quoted(sheet.cases.source.name)}",
        *(f"@attribute {_quoted(name)} {kind}" for name, kind in [*declared, *zip(names, types, strict=True)]),
        "@data",
        *(_sparse_rows(sheet.sparse, rows) if sheet.sparse else map(",".join, rows)),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _attribute(sheet: Sheet, name: str) -> tuple[str, list[str]]:
    """Return a column's type and its cells."""
    table, texts = sheet.cases.data, sheet.texts(name)
    if name == sheet.label:
        if sheet.cases.label_kind == "single" and sheet.cases.labels is not None:
            texts = [None if label is None else str(label) for label in sheet.cases.labels.tolist()]
        return _nominal(texts)
    if isinstance(table, FeatureTable) and name in table.names:
        position = table.names.index(name)
        values = table.column(position)
        if table.categories[position] is None:
            return "numeric", list(map(_number, values, texts, strict=True))
        return _nominal(values)
    # Beside a sparse matrix, a numeric column would be taken for part of it.
    if not sheet.sparse and all(map(_fits_a_float, sheet.columns[name])) and any(texts):
        return "numeric", [text or "?" for text in texts]
    return "string", list(map(_quoted, texts))


def _nominal(values: Sequence[str | None]) -> tuple[str, list[str]]:
    declared = ",".join(map(_quoted, sorted({value for value in values if value is not None})))
    return f"{{{declared}}}" if declared else "string", list(map(_quoted, values))


def _number(value: float | None, spelling: str | None) -> str:
    if value is None:
        return "?"
    is_usable = spelling and _NUMBER.fullmatch(spelling) and float(spelling) == value
    return str(spelling if is_usable else plain_number(value))


def _fits_a_float(value: Any) -> bool:
    return value is None or (type(value) in (int, float, Decimal) and abs(value) < 2**53)


def _quoted(value: str | None) -> str:
    if value is None:
        return "?"
    return value if _BARE.fullmatch(value) else f"'{value.translate(_ESCAPES)}'"


def _sparse_rows(sparse: SparseColumns, others: list[tuple[str, ...]]) -> Iterator[str]:
    matrix = sparse.matrix.sorted_indices()
    for start, end, cells in zip(matrix.indptr[:-1], matrix.indptr[1:], others, strict=True):
        values = map(plain_number, matrix.data[start:end].astype(float).tolist())
        entries = [*zip(matrix.indices[start:end].tolist(), values, strict=True), *enumerate(cells, matrix.shape[1])]
        yield "{" + ",".join(f"{index} {value}" for index, value in entries) + "}"
