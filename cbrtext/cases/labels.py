"""The labels of a case base, checked and numbered."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np

from cbrtext.arrays import Array, Ints, read_only
from cbrtext.cases.identity import Hashes, hash_texts
from cbrtext.errors import DataError

__all__ = ["as_column", "as_labels", "by_written_name", "is_missing", "members_of", "number_classes", "written"]


def is_missing(value: object) -> bool:
    """Tell whether a value is None, NaN or one of pandas' missing values."""
    return value is None or type(value).__name__ == "NAType" or (value != value) is True


def as_column(values: Any, n_cases: int, what: str) -> list[Any]:
    """Return one plain Python value for each case, or say why ``values`` has not that form."""
    if isinstance(values, str | bytes | dict | set) or not hasattr(values, "__iter__"):
        raise DataError(f"{what} must be a sequence with one value for each case, not {type(values).__name__}.")
    if len(getattr(values, "shape", ())) > 1:
        raise DataError(f"{what} must be one-dimensional, but have the shape {tuple(values.shape)}.")
    if isinstance(values, np.ndarray) and values.dtype != object:
        column: list[Any] = values.tolist()
    else:
        listed = values.to_list() if hasattr(values, "to_list") else values
        column = [value.item() if isinstance(value, np.generic) else value for value in listed]
    if len(column) != n_cases:
        raise DataError(f"There are {n_cases:,} cases but {len(column):,} {what}; give one for each case.")
    return column


def as_labels(values: Any, n_cases: int, what: str) -> Array | None:
    """Return the labels as given, with None where one is missing; or None if all are."""
    column = as_column(values, n_cases, what)
    if any(issubclass(kind, list | set | frozenset | np.ndarray) for kind in set(map(type, column))):
        column = [None if is_missing(labels) else _as_set(labels, row) for row, labels in enumerate(column)]
    try:
        distinct = set(column)
    except TypeError:
        row = next(row for row, label in enumerate(column) if not isinstance(label, str | int | float | None))
        raise DataError(
            f"The label in row {row} is {column[row]!r}; give a label, or a list or set of labels."
        ) from None
    if missing := {id(label) for label in distinct if is_missing(label)}:
        if len(missing) == len(distinct):
            return None
        column = [None if id(label) in missing else label for label in column]
    elif {type(label) for label in distinct} in ({int}, {float}, {bool}):
        return read_only(np.array(column))
    return read_only(np.fromiter(column, dtype=object, count=n_cases))


def _as_set(labels: Any, row: int) -> frozenset[Hashable] | None:
    members = (
        labels.tolist()
        if isinstance(labels, np.ndarray)
        else labels
        if isinstance(labels, Collection) and not isinstance(labels, str)
        else [labels]
    )
    try:
        return frozenset(label for label in members if not is_missing(label)) or None
    except TypeError:
        raise DataError(f"The labels in row {row} are {labels!r}, but a label is a text or a number.") from None


def members_of(label: Hashable) -> Collection[Hashable]:
    """Return the labels in a set of them, or a single label alone."""
    return label if isinstance(label, frozenset) else (label,)


def written(label: Hashable) -> Any:
    """Return a label as tables and files show it: a set as its sorted members with bars between."""
    return "|".join(sorted(map(str, label))) if isinstance(label, frozenset) else label


def by_written_name[T](values: Mapping[Hashable, T]) -> dict[str, T]:
    """Key the classes' values by text, as JSON must. Quotes tell apart labels that read alike, such as 1 and "1"."""
    spell = str if len(set(map(str, values))) == len(values) else repr
    return {spell(label): value for label, value in values.items()}


def number_classes(labels: Array, content: Hashes, ids: Array | None) -> tuple[tuple[Hashable, ...], Ints, Hashes]:
    """Return the class names, each case's class number and each class's hash.

    Classes are numbered by what they contain, so renaming them changes no number. Classes that contain the same
    problems go by their cases' ids, if any were given. Unlabelled cases get -1.
    """
    column = labels.tolist()
    names = sorted({label for label in column if label is not None}, key=lambda label: repr(written(label)))
    numbers = {name: number for number, name in enumerate(names)} | {None: -1}
    by_name = np.fromiter(map(numbers.__getitem__, column), dtype=np.int64, count=len(column))
    hashes = np.zeros(len(names), dtype=np.uint64)
    np.add.at(hashes, by_name[by_name >= 0], content[by_name >= 0])
    by_ids = np.zeros_like(hashes)
    if ids is not None and len(np.unique(hashes)) < len(hashes):
        np.add.at(by_ids, by_name[by_name >= 0], hash_texts(map(str, ids[by_name >= 0].tolist())))
    order = np.lexsort((by_ids, hashes))
    codes = np.append(np.argsort(order), -1)[by_name]
    return tuple(names[number] for number in order), read_only(codes), hashes[order]
