"""The cases of a saved graph, to and from the parts of its file."""

import itertools
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import scipy

from cbrtext.arrays import Array, read_only
from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files.parts import Parts, require
from cbrtext.cases.files.records import Options, fold
from cbrtext.cases.problems import Unseen
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import DataError, listing

__all__ = ["cases_of_parts", "check_reading", "parts_of_cases"]


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["text", "sparse", "dense", "table", "unseen"]
    matrix: Literal["sparse", "dense"] | None  # the vectors, a table's values, or precomputed similarities
    label_kind: Literal["single", "set", "text"]
    numbered: bool  # whether the ids are row numbers, which name nothing
    name: str
    columns: dict[str, str | list[str]]
    notes: tuple[str, ...]
    term_counts: bool
    representation: str | None
    label_separator: str | None = None


def parts_of_cases(cases: CaseBase) -> dict[str, Any]:
    """Return the parts that hold the cases. Python objects are left out, and their hashes stand in for them."""
    if cases.kind == "objects":
        cases = cases.with_data(Unseen(cases.content, np.arange(len(cases))))
    parts, matrix = _parts_of_problems(cases)
    layout: Any = None if matrix is None else "sparse" if scipy.sparse.issparse(matrix) else "dense"
    if layout == "sparse":
        parts |= {"shape": matrix.shape, "values": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    elif layout == "dense":
        parts["values"] = matrix
    for name in ("ids", "labels", "splits", "groups"):
        parts[name] = None if (column := getattr(cases, name)) is None else column.tolist()
    source = cases.source
    about = (source.name, dict(source.columns), source.notes, bool(source.term_counts), source.representation)
    numbered = cases.ids.dtype != object
    header = _Header(cases.kind, layout, cases.label_kind, numbered, *about, source.label_separator)  # type: ignore[arg-type]
    return {"cases": msgspec.structs.asdict(header), **parts}


def _parts_of_problems(cases: CaseBase) -> tuple[dict[str, Any], Any]:
    data = cases.data
    if cases.kind == "text":
        joined, ends = bytearray(), [0]
        for text in data:
            joined += text.encode(errors="surrogatepass")
            ends.append(len(joined))
        return {"texts": np.frombuffer(joined, np.uint8), "text_starts": np.array(ends, np.int64)}, None
    if cases.kind == "table":
        return {"features": [data.names, data.categories]}, data.values
    if cases.kind == "unseen":
        return {"hashes": data.hashes, "rows": data.rows}, data.similarities
    return {}, data


def cases_of_parts(parts: Parts, path: Path) -> CaseBase:
    """Return the cases, checked as any others are."""
    header = msgspec.convert(parts.value("cases"), _Header)
    ids, labels, splits, groups = (
        msgspec.convert(parts.value(name), list[Any] | None) for name in ("ids", "labels", "splits", "groups")
    )
    about = (header.name, header.columns, header.notes, header.term_counts, header.representation)
    source = Source(*about, path.absolute(), label_separator=header.label_separator)
    labels, solutions = (None, labels) if header.label_kind == "text" else (labels, None)
    problems = _problems(parts, header)
    cases = CaseBase(problems, labels, ids, solutions=solutions, splits=splits, groups=groups, source=source)
    if header.numbered:
        cases.ids = read_only(cases.ids.astype(np.int64))
    return cases


def _problems(parts: Parts, header: _Header) -> Any:
    if header.kind == "text":
        joined, starts = parts.array("texts", "u1", None).data, parts.array("text_starts", "i8", None)
        require(len(starts) > 1 and _are_starts(starts, len(joined)), "the texts overlap")
        return [str(joined[a:b], "utf-8", "surrogatepass") for a, b in itertools.pairwise(starts.tolist())]
    matrix: Any = None
    if header.matrix:
        matrix = _sparse(parts) if header.matrix == "sparse" else parts.array("values", "f4 f8", None, None)
    if header.kind == "table":
        return _table(parts, matrix.astype(np.float64, copy=False))
    if header.kind == "unseen":
        hashes = parts.array("hashes", "u8", None)
        rows = parts.array("rows", "i8", len(hashes))
        require(rows.min() >= 0 and (matrix is None or rows.max() < min(matrix.shape)), "a row is out of range")
        return Unseen(hashes, rows, matrix)
    return matrix


def _sparse(parts: Parts) -> Any:
    height, width = msgspec.convert(parts.value("shape"), tuple[int, int])
    values, starts = parts.array("values", "f8", None), parts.array("indptr", "i4 i8", height + 1)
    columns = parts.array("indices", "i4 i8", len(values))
    in_range = 0 <= columns.min(initial=0) <= columns.max(initial=0) < width < 2**31
    require(in_range and _are_starts(starts, len(values)), "an entry lies outside the matrix")
    return scipy.sparse.csr_array((values, columns, starts), shape=(height, width))


def _are_starts(starts: Array, total: int) -> bool:
    return bool(starts[0] == 0 and starts[-1] == total and (starts[1:] >= starts[:-1]).all())


def _table(parts: Parts, values: Array) -> FeatureTable:
    names, kinds = msgspec.convert(parts.value("features"), tuple[tuple[str, ...], tuple[tuple[str, ...] | None, ...]])
    for name, categories, column in zip(names, kinds, values.T, strict=True):
        known = categories is None or np.isin(column[~np.isnan(column)], np.arange(len(categories))).all()
        require(known, f"the feature {name!r} has an unknown value")
    return FeatureTable(values, names, kinds)


def check_reading(cases: CaseBase, options: Options) -> None:
    """Refuse options for reading, unless the cases show that they hold already."""
    wrong = [name for name in ("encoding", "sheet") if getattr(options, name)]
    wrong += ["label_separator"] * (options.label_separator not in (None, cases.source.label_separator))
    wrong += [role for role, names in options.columns.items() if not _holds(cases, role, names)]
    if wrong:
        raise DataError(
            f"A saved graph holds its cases as they were read, so {listing(wrong)} cannot be set. "
            "Leave that out, or build the graph again from the data."
        )


def _holds(cases: CaseBase, role: str, names: list[str]) -> bool:
    source, parts = cases.source, {fold(part) for name in names for part in name.split(",")}
    if role == "ignore":  # a column of vectors is known by its first feature
        used = {fold(name).removesuffix("[0]") for each in source.columns for name in source.columns_of(each)}
        return used.isdisjoint([*parts, *map(fold, names)])
    if role == "nominal":
        return cases.kind == "table" and parts <= set(map(fold, cases.data.nominal_names))
    return list(map(fold, names)) == list(map(fold, source.columns_of(role)))
