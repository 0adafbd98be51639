"""Choosing the role of each column, and making cases of the records."""

from typing import Any

import numpy as np
import polars as pl

from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files.features import is_prose, read_features
from cbrtext.cases.files.labelling import how_to_name, label_notes, read_ids, read_labels, refuse_nested, single_values
from cbrtext.cases.files.numbers import is_numeric
from cbrtext.cases.files.records import USUAL_NAMES, Options, Records, SparseColumns, fold
from cbrtext.errors import DataError, did_you_mean, listing

__all__ = ["build_cases"]


def build_cases(records: Records, options: Options, default_ids: Any = None) -> CaseBase:
    """Return the case base that the records hold."""
    notes = list(records.notes)
    roles = _choose_roles(records, options, notes)
    nominal = [*roles.pop("nominal", []), *records.categorical]
    others = _unused(records, roles)
    roles.pop("ignore", None)
    labels, solutions, ids = None, None, default_ids
    if "text" in roles:
        problems: Any = _texts(records, roles["text"], "text")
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
        labels = read_labels(records, roles["label"][0], options.label_separator)
        notes += label_notes(labels)
    elif "solution" in roles:
        solutions = [text if text.strip() else None for text in _texts(records, roles["solution"], "solution")]
        if missing := solutions.count(None):
            notes.append(f"Cases without a solution: {missing:,} of {len(solutions):,}.")
    elif options.label_separator and not options.inherited:
        raise DataError(f"No column is plainly the label to separate; {how_to_name('label')}")
    elif others := [name for name in others if name != "split"]:
        notes.append(f"The cases are unlabelled. If one of {listing(others)} is the label, {how_to_name('label')}")
    if "id" in roles:
        try:
            ids = read_ids(records, roles["id"][0])
        except DataError as error:
            if "id" in options.columns:
                raise
            notes.append(f"{error} Row numbers serve as ids.")
            del roles["id"]
    columns = {role: names[0] if len(names) == 1 and role != "features" else names for role, names in roles.items()}
    counts = records.sparse is not None and "features" in roles and _are_counts(records.sparse)
    splits, groups = (single_values(records, roles[r][0], r) if r in roles else None for r in ("split", "group"))
    source = Source(records.name, columns, tuple(notes), term_counts=counts, label_separator=options.label_separator)
    return CaseBase(problems, labels, ids, solutions=solutions, splits=splits, groups=groups, source=source)


def _are_counts(columns: SparseColumns) -> bool:
    values = columns.matrix.data
    return bool((values == np.abs(values).round()).all()) if columns.are_counts is None else columns.are_counts


def _is_split(column: pl.Series) -> bool:
    return column.dtype == pl.String and "train" in column


def _choose_roles(records: Records, options: Options, notes: list[str]) -> dict[str, list[str]]:
    roles = {role: _find_all(names, role, records) for role, names in options.columns.items()}
    roles |= _inherited_roles(records, options)
    for role in ("label", "solution"):
        if set(roles.get("text", ())) & set(roles.get(role, ())):
            raise DataError(f"The column {roles[role][0]!r} cannot be both the {role} and part of the text.")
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
        if role == "label" and "solution" in roles:
            if found and "text" not in roles:
                notes.append(f"Not used as features, since they seem to be labels: {listing(found)}.")
                roles["ignore"] = roles.get("ignore", []) + found
            continue
        if role == "label" and not found and (found := _likely_label(records, names)):
            notes.append(f"{found[0]!r} was taken as the label. If it is another column, {how_to_name(role)}")
        if len(found) == 1:
            roles[role] = found
        elif found and role != "id":
            raise DataError(f"The {role} could be in any of {listing(found)}; {how_to_name(role)}")
    return {
        role: roles[role] for role in (*USUAL_NAMES, "solution", "split", "group", "ignore", "nominal") if role in roles
    }


def _inherited_roles(records: Records, options: Options) -> dict[str, list[str]]:
    folded = set(map(fold, records.frame.columns))
    present = {role: [name for name in names if fold(name) in folded] for role, names in options.inherited.items()}
    if not records.has_header and present != options.inherited:
        return {}  # the columns have only numbers, and without one of them the rest have moved
    return {role: _find_all(names, role, records) for role, names in present.items() if names}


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


def _texts(records: Records, names: list[str], role: str) -> list[str]:
    parts = []
    for name in names:
        column = records.column(name)
        if records.raw_line_ends:
            column = column.str.replace_all("\r\n?", "\n")
        values = column.to_list()
        refuse_nested(records, values, name, role)
        parts.append(["" if value is None else str(value) for value in values])
    return parts[0] if len(parts) == 1 else ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]
