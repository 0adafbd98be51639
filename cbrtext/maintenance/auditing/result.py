"""The result of `audit`."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from cbrtext.arrays import Array, Floats, Ints, read_only
from cbrtext.cases import CaseBase
from cbrtext.display import Result, Table
from cbrtext.display.escapes import snippet
from cbrtext.maintenance.auditing.duplicates import Duplicates

__all__ = ["Audit", "Confusion"]

_CITED = 3  # neighbours


class Confusion(NamedTuple):
    """Two classes, and how many cases of each look like the other."""

    label: Hashable
    other: Hashable
    as_other: int
    as_label: int


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """What `audit` found, in the caller's row order.

    Its tables are ``"summary"``, ``"suspects"``, ``"duplicates"``, ``"outliers"`` and ``"confusions"``.

    Attributes
    ----------
    suspicion : ndarray
        The estimated chance that each label is wrong; NaN where there is no label to judge.
    suspects : ndarray
        The rows whose evidence favours another label, the most suspicious first.
    neighbours : ndarray
        The rows of up to ten nearest other problems of each case, padded with -1.
    n_without_evidence : int
        The labelled cases that no other label bears on. Their suspicion is the estimated share of wrong labels.
    duplicates : tuple of Duplicates
        The groups of duplicates and near-duplicates, conflicting ones first.
    isolation, outliers : ndarray
        Each case's mean distance to its five nearest other problems; and the rows that are far out, farthest first.
    unjudged : str or None
        Why the labels were not judged, if they were not.
    """

    cases: CaseBase
    suspicion: Floats
    suggested_codes: Ints
    suspects: Ints
    neighbours: Ints
    n_without_evidence: int
    duplicates: tuple[Duplicates, ...]
    isolation: Floats
    outliers: Ints
    settings: Mapping[str, Any]
    unjudged: str | None

    @cached_property
    def suggested(self) -> Array:
        """The label that each case's evidence favours, which is its own if there is no evidence."""
        return read_only(np.fromiter((*self.cases.class_names, None), dtype=object)[self.suggested_codes])

    @property
    def estimated_wrong(self) -> int | None:
        """The expected number of wrong labels: the sum of the suspicions."""
        return None if self.unjudged else round(float(np.nansum(np.sort(self.suspicion))))

    @cached_property
    def confusions(self) -> tuple[Confusion, ...]:
        """The pairs of classes, those with the most suspects between them first."""
        codes, names = self.cases.codes[self.suspects].tolist(), self.cases.class_names
        moves = Counter(zip(codes, self.suggested_codes[self.suspects].tolist(), strict=True))
        pairs = [(a, b) for a, b in moves if (moves[a, b], b) > (moves[b, a], a)]
        found = [Confusion(names[a], names[b], moves[a, b], moves[b, a]) for a, b in pairs]
        return tuple(sorted(found, key=lambda pair: -pair.as_other - pair.as_label))

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {
            **self.cases.summary(),
            "settings": dict(self.settings),
            "estimated_wrong": self.estimated_wrong,
            "n_without_evidence": self.n_without_evidence,
            "notes": self._notes(),
            **{name: list(self.table(name).records()) for name in self._tables if name != "summary"},
        }

    def _notes(self) -> list[str]:
        if self.unjudged:
            return [f"Labels were not judged: {self.unjudged}."]
        notes = ["Suspicion assumes that labels go wrong at random. Where classes overlap, right ones look wrong too."]
        if self.n_without_evidence:
            notes.append(f"Cases with no evidence for or against their label: {self.n_without_evidence:,}.")
        return notes

    def _summary_table(self) -> Table:
        of_labels = {
            "wrong labels, estimated": self.estimated_wrong,
            "labels more likely wrong than right": int((self.suspicion > 0.5).sum()),
            "suspects: cases that look like another class": len(self.suspects),
        }
        counts = ({} if self.unjudged else of_labels) | {
            "groups of duplicates or near-duplicates": len(self.duplicates),
            "cases in those groups": sum(len(group.rows) for group in self.duplicates),
            "groups with conflicting labels": sum(group.conflicting for group in self.duplicates),
            "outliers": len(self.outliers),
        }
        worst = [f"Most confused: {pair.label} and {pair.other}." for pair in self.confusions[:1]]
        columns = {"finding": list(counts), "count": list(counts.values())}
        return Table(columns, title=self.cases.describe(), notes=[*worst, *self._notes()])

    def _table_of_cases(self, rows: Ints, title: str, columns: dict[str, Any], notes: list[str]) -> Table:
        names = [sorted(map(str, name)) if isinstance(name, frozenset) else name for name in self.cases.class_names]
        labels = [", ".join(name) if isinstance(name, list) else name for name in names] + [None]
        columns = {"id": self.cases.ids[rows], "label": [labels[code] for code in self.cases.codes[rows]], **columns}
        if self.cases.kind == "text":
            columns["text"] = list(map(snippet, self.cases.take(rows)))
        return Table(columns, title=title, notes=notes, optional=["label"])

    def _suspects_table(self) -> Table:
        rows = self.suspects
        columns = {
            "suggested": self.suggested[rows],
            "suspicion": self.suspicion[rows],
            "evidence": list(map(self._evidence, rows.tolist())),
        }
        return self._table_of_cases(rows, "Cases that look like another class", columns, self._notes())

    def _evidence(self, row: int) -> str:
        near, codes = self.neighbours[row][self.neighbours[row] >= 0], self.cases.codes
        if not len(near):
            return "no neighbours"
        backers = near[codes[near] == self.suggested_codes[row]]
        cited = f" ({', '.join(map(str, self.cases.ids[backers[:_CITED]]))})" if len(backers) else ""
        agreeing = int((codes[near] == codes[row]).sum())
        return f"{len(backers)} of {len(near)} neighbours as suggested{cited}, {agreeing} as labelled"

    def _duplicates_table(self) -> Table:
        groups, sizes = self.duplicates, [len(group.rows) for group in self.duplicates]
        of_groups: dict[str, Any] = {
            "group": list(range(1, len(groups) + 1)),
            "kind": ["exact" if group.exact else "near" for group in groups],
            "labels": ["conflict" if group.conflicting else "no conflict" for group in groups],
        }
        rows = np.concatenate([np.arange(0), *(group.rows for group in groups)])
        columns = {name: np.repeat(values, sizes) for name, values in of_groups.items()}
        return self._table_of_cases(rows, "Duplicates and near-duplicates", columns, [])

    def _outliers_table(self) -> Table:
        columns = {"isolation": self.isolation[self.outliers]}
        return self._table_of_cases(self.outliers, "Cases far from all others", columns, [])

    def _confusions_table(self) -> Table:
        sizes, pairs = self.cases.classes, self.confusions
        columns: dict[str, Any] = {name: [pair[at] for pair in pairs] for at, name in enumerate(Confusion._fields)}
        columns["share"] = [(p.as_other + p.as_label) / (sizes[p.label] + sizes[p.other]) for p in pairs]
        return Table(columns, title="The most confused classes", notes=self._notes() if self.unjudged else ())

    _tables = MappingProxyType(
        {
            "summary": _summary_table,
            "suspects": _suspects_table,
            "duplicates": _duplicates_table,
            "outliers": _outliers_table,
            "confusions": _confusions_table,
        }
    )
