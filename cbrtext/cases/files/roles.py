"""Choosing the role of each column, and making cases of the records."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files.header import NUMBER
from cbrtext.cases.files.records import USUAL_NAMES, Options, Records, fold
from cbrtext.errors import DataError, did_you_mean, listing

__all__ = ["build_cases"]

_PROSE_LENGTH = 12  # mean characters; labels and ids that are as long make the choice ambiguous, not wrong


def build_cases(records: Records, options: Options) -> CaseBase:
    """Return the case base that the records hold."""
    roles = _choose_roles(records, options)
    notes = list(records.notes)
    texts = _texts(records, roles["text"])
    labels = ids = None
    if "label" in roles:
        labels = _single_values(records, roles["label"][0], "label")
        notes += _label_notes(labels)
    elif others := [name for name in _unused(records, roles) if name != "split"]:
        notes.append(f"The cases are unlabelled. If one of {listing(others)} is the label, {_option('label')}")
    if "id" in roles:
        try:
            ids = _ids(records, roles["id"][0])
        except DataError as error:
            if "id" in options.columns:
                raise
            notes.append(f"{error} Row numbers serve as ids.")
            del roles["id"]
    columns = {role: names[0] if len(names) == 1 else names for role, names in roles.items()}
    return CaseBase(texts, labels, ids, source=Source(records.name, columns, tuple(notes)))


def _choose_roles(records: Records, options: Options) -> dict[str, list[str]]:
    roles = {role: [_find(name, role, records) for name in names] for role, names in options.columns.items()}
    if set(roles.get("text", ())) & set(roles.get("label", ())):
        raise DataError(f"The column {roles['label'][0]!r} cannot be both the label and part of the text.")
    for role in USUAL_NAMES:
        if role in roles:
            continue
        found = _candidates(records, role, _unused(records, roles))
        if len(found) == 1:
            roles[role] = found
        elif found and role != "id":
            raise DataError(f"The {role} could be in any of {listing(found)}; {_option(role)}")
        elif role == "text":
            message = f"It is not plain which of the columns {listing(records.frame.columns)} holds the text"
            hint = " If those are a case and not a header, the columns are 'column_1', 'column_2' and so on."
            raise DataError(f"{message}; {_option(role)}{hint if records.has_header and records.raw_line_ends else ''}")
    return {role: roles[role] for role in USUAL_NAMES if role in roles}


def _candidates(records: Records, role: str, names: list[str]) -> list[str]:
    if role == "text":
        names = [name for name in names if not _is_numeric(records.column(name))]
    if records.has_header:
        usual = [name for name in names if fold(name) in USUAL_NAMES[role]]
        return [name for name in usual if fold(name) == USUAL_NAMES[role][0]] or usual
    repeating = [name for name in names if records.column(name).str.strip_chars().n_unique() < records.frame.height]
    if role == "text":
        long = [
            name for name in names if records.column(name).str.len_chars().sum() >= _PROSE_LENGTH * records.frame.height
        ]
        return [name for name in long if 2 * records.column(name).n_unique() > records.frame.height] or long
    return repeating if role == "label" else []


def _is_numeric(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return column.dtype != pl.Object
    filled = column.filter(column != "").head(1000)
    return not filled.is_empty() and filled.str.contains(NUMBER).all()


def _find(name: str, role: str, records: Records) -> str:
    columns = records.frame.columns
    found = [name] if name in columns else [column for column in columns if fold(column) == fold(name)]
    if len(found) != 1:
        raise DataError(
            f"There is no column {name!r} for --{role} ({role}=).{did_you_mean(name, columns)} "
            f"The columns are {listing(columns)}."
        )
    return found[0]


def _unused(records: Records, roles: dict[str, list[str]]) -> list[str]:
    return [name for name in records.frame.columns if not any(name in names for names in roles.values())]


def _option(role: str) -> str:
    return f"name it with --{role} ({role}= in Python)."


def _texts(records: Records, names: list[str]) -> list[str]:
    parts = []
    for name in names:
        column = records.column(name)
        if records.raw_line_ends:
            column = column.str.replace_all("\r\n?", "\n")
        values = column.to_list()
        _refuse_nested(records, values, name, "text")
        parts.append(["" if value is None else str(value) for value in values])
    return parts[0] if len(parts) == 1 else ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]


def _refuse_nested(records: Records, values: list[Any], name: str, role: str) -> None:
    if records.column(name).dtype == pl.Object:
        for row, value in enumerate(values):
            if isinstance(value, list | dict):
                raise DataError(
                    f"The {role} on {records.place(row)} is {value!r:.60}, but a case takes a single {role}, not a "
                    f"list or an object. If another column holds one, {_option(role)}"
                )


def _single_values(records: Records, name: str, role: str) -> list[Any]:
    """Return a column's values without the spaces around them, and None for the blank ones."""
    values = records.column(name).to_list()
    _refuse_nested(records, values, name, role)
    values = [value.strip() or None if isinstance(value, str) else value for value in values]
    if role == "label" and records.column(name).dtype == pl.Object:
        kinds = {float if type(value) is int else type(value): row for row, value in reversed(list(enumerate(values)))}
        rows = sorted(row for row in kinds.values() if values[row] is not None)
        if len(rows) > 1:
            examples = " but ".join(f"{values[row]!r} on {records.place(row)}" for row in rows[:2])
            raise DataError(f"The labels change type: {examples}. Write them all as strings or all as numbers.")
    return values


def _ids(records: Records, name: str) -> list[Any]:
    ids = _single_values(records, name, "id")
    seen = set()
    for row, value in enumerate(ids):
        if value is None or value in seen:
            fault = "has a gap" if value is None else f"repeats {value!r}"
            raise DataError(f"The column {name!r} {fault} on {records.place(row)}, so it cannot identify the cases.")
        seen.add(value)
    return ids


def _label_notes(labels: Sequence[Any]) -> list[str]:
    notes = []
    if missing := labels.count(None):
        notes.append(f"Cases without a label: {missing:,} of {len(labels):,}.")
    spellings = defaultdict(list)
    for label in sorted(label for label in set(labels) if isinstance(label, str)):
        spellings[label.casefold()].append(label)
    if alike := [label for group in spellings.values() if len(group) > 1 for label in group]:
        notes.append(f"Labels that differ only in letter case are kept as separate classes: {listing(alike)}.")
    return notes
