"""Choosing the role of each column, and making cases of the records."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files.features import is_prose, read_features
from cbrtext.cases.files.numbers import is_numeric
from cbrtext.cases.files.records import USUAL_NAMES, Options, Records, fold
from cbrtext.errors import DataError, did_you_mean, listing

__all__ = ["build_cases"]


def build_cases(records: Records, options: Options) -> CaseBase:
    """Return the case base that the records hold."""
    notes = list(records.notes)
    roles = _choose_roles(records, options, notes)
    nominal = roles.pop("nominal", [])
    others = _unused(records, roles)
    roles.pop("ignore", None)
    labels = ids = None
    if "text" in roles:
        problems: Any = _texts(records, roles["text"])
        if "text" not in options.columns and sum(is_numeric(records.column(name)) for name in others) > 1:
            notes.append(f"It was read as a corpus. For a table of {listing(others, 5)}, --ignore (ignore=) the text.")
    else:
        if "split" in others and "split" not in nominal and _is_split(records.column("split")):
            others.remove("split")
            notes.append("The column 'split' divides the cases for testing, so it is not a feature.")
        problems, roles["features"], identifiers, feature_notes = read_features(records, others, nominal)
        notes += feature_notes
        if identifiers:
            notes.append(f"Not used as features, since they seem to identify the cases: {listing(identifiers)}.")
            roles.setdefault("id", identifiers[:1])
    if "label" in roles:
        labels = _single_values(records, roles["label"][0], "label")
        notes += _label_notes(labels)
    elif others := [name for name in others if name != "split"]:
        notes.append(f"The cases are unlabelled. If one of {listing(others)} is the label, {_option('label')}")
    if "id" in roles:
        try:
            ids = _ids(records, roles["id"][0])
        except DataError as error:
            if "id" in options.columns:
                raise
            notes.append(f"{error} Row numbers serve as ids.")
            del roles["id"]
    columns = {role: names[0] if len(names) == 1 and role != "features" else names for role, names in roles.items()}
    counts = records.sparse is not None and "features" in roles and _are_counts(problems.data)
    return CaseBase(problems, labels, ids, source=Source(records.name, columns, tuple(notes), term_counts=counts))


def _are_counts(values: Any) -> bool:
    return bool((values == np.abs(values).round()).all())


def _is_split(column: pl.Series) -> bool:
    return column.dtype == pl.String and "train" in column


def _choose_roles(records: Records, options: Options, notes: list[str]) -> dict[str, list[str]]:
    roles = {role: _find_all(names, role, records) for role, names in options.columns.items()}
    if set(roles.get("text", ())) & set(roles.get("label", ())):
        raise DataError(f"The column {roles['label'][0]!r} cannot be both the label and part of the text.")
    for role, names in roles.items():
        if role != "ignore" and (both := [name for name in names if name in roles.get("ignore", ())]):
            raise DataError(f"{listing(both)} cannot be given to both --ignore and --{role}.")
    if (schema := records.schema) and schema.inputs:
        declared = {*schema.inputs, *schema.outputs}
        roles["ignore"] = roles.get("ignore", []) + [name for name in _unused(records, roles) if name not in declared]
    for role in USUAL_NAMES:
        if role in roles:
            continue
        names = _unused(records, roles)
        if role != "label":
            names = [name for name in names if name not in roles.get("nominal", ())]
        found = _candidates(records, role, names, is_table="text" not in roles)
        if role == "label" and not found and (found := _likely_label(records, names)):
            notes.append(f"{found[0]!r} was taken as the label. If it is another column, {_option(role)}")
        if len(found) == 1:
            roles[role] = found
        elif found and role != "id":
            raise DataError(f"The {role} could be in any of {listing(found)}; {_option(role)}")
    return {role: roles[role] for role in (*USUAL_NAMES, "ignore", "nominal") if role in roles}


def _candidates(records: Records, role: str, names: list[str], *, is_table: bool) -> list[str]:
    if role == "text":
        return _text_candidates(records, names)
    if role == "label" and records.schema:
        outputs = [name for name in names if name in records.schema.outputs]
        return outputs or [name for name in names if fold(name) == "class"] or _usual(role, names[-1:])
    if records.has_header:
        return _usual(role, names)
    if role == "id" or is_table:
        return []
    return [name for name in names if records.column(name).str.strip_chars().n_unique() < records.frame.height]


def _usual(role: str, names: list[str]) -> list[str]:
    usual = [name for name in names if fold(name) in USUAL_NAMES[role]]
    return [name for name in usual if fold(name) == USUAL_NAMES[role][0]] or usual


def _text_candidates(records: Records, names: list[str]) -> list[str]:
    if records.schema:
        strings = [name for name in names if records.type_of(name) == "string"]
        if len(names) <= 2 and not records.sparse and all(records.type_of(name) != "numeric" for name in names):
            return _usual("text", strings) or strings
        return _usual("text", strings) or [name for name in strings if is_prose(records.column(name))]
    if records.has_header:
        usual = [name for name in names if fold(name) in USUAL_NAMES["text"]]
        return _usual("text", [name for name in usual if not is_numeric(records.column(name))])
    return [name for name in names if not is_numeric(records.column(name)) and is_prose(records.column(name))]


def _likely_label(records: Records, names: list[str]) -> list[str]:
    """Follow the custom of formats that do not name their label: it comes last."""
    if records.schema:
        return [name for name in names if records.type_of(name) == "nominal"][-1:]
    if records.has_header or len(names) < 2:
        return []
    last = records.column(names[-1])
    return names[-1:] if not is_numeric(last) and last.n_unique() < len(last) else []


def _find_all(names: list[str], role: str, records: Records) -> list[str]:
    if role in ("ignore", "nominal"):
        known = set(map(fold, records.frame.columns))
        names = [part for name in names for part in ([name] if fold(name) in known else name.split(","))]
    return [_find(name, role, records) for name in names]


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
    used = {name for role, names in roles.items() if role != "nominal" for name in names}
    return [name for name in records.frame.columns if name not in used]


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
    if records.type_of(name) == "numeric":
        values = [int(value) if value is not None and value.is_integer() else value for value in values]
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
