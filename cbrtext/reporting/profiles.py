"""Several profiles in one table."""

from collections.abc import Sequence
from typing import Any

from cbrtext.display import Table
from cbrtext.measures import Profile
from cbrtext.measures.result import meaning

__all__ = ["side_by_side"]


def side_by_side(profiles: Sequence[Profile]) -> Table:
    """Return a table with a column for each profile. Each group's chance level has a row of its own."""
    names = [result.cases.source.name for result in profiles]
    names = [
        f"{name} ({at})" if [*names, "measure", "meaning", "notes"].count(name) > 1 else name
        for at, name in enumerate(names, 1)
    ]
    declared = {measure: finding.declared for result in profiles for measure, finding in result.findings.items()}
    rows: dict[str, tuple[list[Any], str, list[str]]] = {}
    for measure, declaration in declared.items():
        findings = [result.findings.get(measure) for result in profiles]
        if any(chance := [finding and finding.chance for finding in findings]):
            rows.setdefault(f"{measure.partition('.')[0]} by chance", (chance, "What shuffled labels would give", []))
        notes = [
            f"{name}: {note}"
            for name, finding in zip(names, findings, strict=True)
            if finding
            for note in ([f"undefined: {finding.undefined}"] if finding.undefined else ["; ".join(finding.notes)])
            if note
        ]
        rows[measure] = ([finding and finding.value for finding in findings], meaning(declaration), notes)
    values, meanings, row_notes = zip(*rows.values(), strict=True)
    columns = {"measure": list(rows), **dict(zip(names, zip(*values, strict=True), strict=True)), "meaning": meanings}
    return Table(columns, row_notes=row_notes, notes=[result.title() for result in profiles])
