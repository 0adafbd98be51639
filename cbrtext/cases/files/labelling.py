"""Taking labels, ids and the like from their columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from cbrtext.cases.files.records import Records
from cbrtext.errors import DataError, listing

__all__ = ["how_to_name", "label_notes", "read_ids", "read_labels", "refuse_nested", "single_values"]

_NESTING = (pl.Object, pl.Array)


def how_to_name(role: str) -> str:
    """Return the end of a message that asks for a role's column."""
    return f"name it with --{role} ({role}= in Python)."


def refuse_nested(records: Records, values: list[Any], name: str, role: str) -> None:
    """Refuse a list or an object where a single value belongs."""
    if records.column(name).dtype in _NESTING:
        for row, value in enumerate(values):
            if isinstance(value, list | dict):
                raise DataError(
                    f"The {role} on {records.place(row)} is {value!r:.60}, but a case takes a single {role}, not a "
                    f"list or an object. If another column holds one, {how_to_name(role)}"
                )


def single_values(records: Records, name: str, role: str) -> list[Any]:
    """Return a column's values without the spaces around them, and None for the blank ones."""
    values = records.column(name).to_list()
    refuse_nested(records, values, name, role)
    if records.type_of(name) == "numeric":
        values = [int(value) if value is not None and value.is_integer() else value for value in values]
    return list(map(_trimmed, values))


def _trimmed(value: Any) -> Any:
    return value.strip() or None if isinstance(value, str) else value


def read_labels(records: Records, name: str, separator: str | None) -> list[Any]:
    """Return each case's label, or its list of labels if the column has lists or a separator is given."""
    column = records.column(name)
    if column.dtype not in _NESTING and not separator:
        return single_values(records, name, "label")
    values = column.to_list()
    are_sets = bool(separator) or any(isinstance(value, list) for value in values)
    lists = [_members(value, separator) for value in values]
    first_of_type: dict[type, str] = {}
    for row, labels in enumerate(lists):
        for label in labels:
            if isinstance(label, list | dict):
                raise DataError(
                    f"The label on {records.place(row)} is {values[row]!r:.60}, but a label is a text or a number. "
                    f"If another column holds one, {how_to_name('label')}"
                )
            if (kind := float if type(label) is int else type(label)) not in first_of_type:
                first_of_type[kind] = f"{label!r} on {records.place(row)}"
    if len(first_of_type) > 1:
        examples = " but ".join(list(first_of_type.values())[:2])
        raise DataError(f"The labels change type: {examples}. Write them all as strings or all as numbers.")
    widths = {len(labels) for labels in lists if labels}
    if len(widths) == 1 and min(widths) > 1 and set().union(*lists) <= {0, 1, "0", "1"}:
        raise DataError(f"The lists in {name!r} look like one 0 or 1 for each class. List each case's classes by name.")
    return [(labels if are_sets else labels[0]) if labels else None for labels in lists]


def _members(value: Any, separator: str | None) -> list[Any]:
    if separator and isinstance(value, str):
        value = value.split(separator)
    return [label for label in map(_trimmed, value if isinstance(value, list) else [value]) if label is not None]


def read_ids(records: Records, name: str) -> list[Any]:
    """Return a column's values, if they are all there and distinct."""
    ids = single_values(records, name, "id")
    seen = set()
    for row, value in enumerate(ids):
        if value is None or value in seen:
            fault = "has a gap" if value is None else f"repeats {value!r}"
            raise DataError(f"The column {name!r} {fault} on {records.place(row)}, so it cannot identify the cases.")
        seen.add(value)
    return ids


def label_notes(labels: Sequence[Any]) -> list[str]:
    """Point out missing labels, and those that differ only in letter case."""
    notes = []
    if missing := labels.count(None):
        notes.append(f"Cases without a label: {missing:,} of {len(labels):,}.")
    distinct = {member for label in labels for member in (label if isinstance(label, list) else (label,))}
    spellings = defaultdict(list)
    for label in sorted(label for label in distinct if isinstance(label, str)):
        spellings[label.casefold()].append(label)
    if alike := [label for group in spellings.values() if len(group) > 1 for label in group]:
        notes.append(f"Labels that differ only in letter case are kept as separate classes: {listing(alike)}.")
    return notes
