"""Several profiles in one table."""

from collections.abc import Sequence

from cbrtext.display import Table
from cbrtext.measures import Profile
from cbrtext.measures.result import Finding, meaning

__all__ = ["side_by_side"]


def side_by_side(profiles: Sequence[Profile]) -> Table:
    """Return a table with a column for each profile, and beside it any interval and baseline that it has.

    Without a baseline, each group's chance level has a row of its own.
    """
    names = [result.cases.source.name for result in profiles]
    names = [
        f"{name} ({at})" if [*names, "measure", "meaning", "notes"].count(name) > 1 else name
        for at, name in enumerate(names, 1)
    ]
    declared = {measure: finding.declared for result in profiles for measure, finding in result.findings.items()}
    rows: dict[str, tuple[list[Finding | None], str, list[str]]] = {}
    for measure, declaration in declared.items():
        findings = [result.findings.get(measure) for result in profiles]
        if any(f and f.chance is not None and f.chance_sd is None for f in findings):
            chance: list[Finding | None] = [f and Finding(declaration, f.chance) for f in findings]
            rows.setdefault(f"{measure.partition('.')[0]} by chance", (chance, "What shuffled labels would give", []))
        notes = [
            f"{name}: {note}"
            for name, finding in zip(names, findings, strict=True)
            if finding
            for note in ([f"undefined: {finding.undefined}"] if finding.undefined else ["; ".join(finding.notes)])
            if note
        ]
        rows[measure] = (findings, meaning(declaration), notes)
    by_row, meanings, row_notes = zip(*rows.values(), strict=True)
    columns = {}
    for name, result, own in zip(names, profiles, zip(*by_row, strict=True), strict=True):
        columns[name] = [finding and finding.value for finding in own]
        for extra in result.extra_columns():
            columns[f"{name} {extra}"] = [finding and finding.uncertainty()[extra] for finding in own]
    legend = dict.fromkeys(line for result in profiles for line in result.extra_columns().values())
    return Table(
        {"measure": list(rows), **columns, "meaning": meanings},
        row_notes=row_notes,
        notes=[*(result.title() for result in profiles), *legend],
        optional=columns.keys() - names,
    )
