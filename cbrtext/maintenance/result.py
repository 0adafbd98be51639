"""The result of `maintain`."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from cbrtext.arrays import Ints, read_only
from cbrtext.cases import CaseBase, write
from cbrtext.cases.files.writer import check_destination, inputs_of
from cbrtext.cases.frames import is_mapping, take_rows
from cbrtext.cases.labels import by_written_name
from cbrtext.classification.scores import Scores
from cbrtext.display import Result, Table
from cbrtext.display.escapes import snippet
from cbrtext.errors import DataError, SettingError
from cbrtext.maintenance.trials import Trial
from cbrtext.output import check_output, replacing

__all__ = ["Maintenance", "check_outputs"]

_File = str | os.PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Maintenance(Result):
    """An edit and its cost. Its tables are ``"summary"``, ``"classes"``, ``"removed"`` and ``"curve"``.

    Attributes
    ----------
    kept : ndarray
        The row positions of the survivors, ascending.
    reasons : mapping
        Row position -> why the case was removed.
    before, after : Scores or None
        The accuracy and macro-F1 of the kNN vote, on ``n_tested`` cases that took no part in the editing: the same
        algorithm was run on each training set.
    curve : tuple of Trial
        What ``"auto"`` found at each size that it tried.
    """

    original: CaseBase
    kept: Ints
    reasons: Mapping[int, str]
    settings: Mapping[str, Any]
    before: Scores | None
    trial: Trial | None
    n_tested: int
    curve: tuple[Trial, ...]
    notes: tuple[str, ...]

    @property
    def after(self) -> Scores | None:
        """The held-out scores of the edited case base."""
        return self.trial.scores if self.trial else None

    @cached_property
    def removed(self) -> Ints:
        """The row positions of the other cases, ascending."""
        return read_only(np.setdiff1d(np.arange(len(self.original)), self.kept))

    @cached_property
    def cases(self) -> CaseBase:
        """The survivors."""
        return self.original.subset(self.kept)

    @property
    def deleted(self) -> float:
        """The share of the cases that were removed."""
        return len(self.removed) / len(self.original)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {
            **self.original.summary(),
            "settings": dict(self.settings),
            "n_kept": len(self.kept),
            "deleted": self.deleted,
            "classes_kept": by_written_name(self.cases.classes),
            "before": self.before and self.before._asdict(),
            "after": self.after and self.after._asdict(),
            "n_tested": self.n_tested,
            "notes": list(self.notes),
            "kept": self.kept.tolist(),
        }

    def to_mapping(self) -> dict[Any, Any]:
        """Return the survivors of a mapping, such as a cbrkit case base: its own objects under its own keys."""
        if self.cases.originals is None:
            raise SettingError("These cases did not come from a mapping. Call select(data) for the surviving rows.")
        return dict(zip(self.cases.ids.tolist(), self.cases.originals, strict=True))

    def select(self, data: Any) -> Any:
        """Return the surviving rows of your own frame, series, array, list or mapping, with its types and index.

        A mapping goes by id, as does a pandas index that holds the ids. Anything else needs a row for each case.
        """
        if is_mapping(data):
            if missing := [name for name in self.cases.ids.tolist() if name not in data]:
                raise DataError(f"The mapping lacks the case {missing[0]!r}; its keys must be the cases' ids.")
            return {name: data[name] for name in self.cases.ids.tolist()}
        data = self.original.in_order(data, "data")
        if (n_rows := data.shape[0] if hasattr(data, "shape") else len(data)) != len(self.original):
            raise DataError(f"There were {len(self.original):,} cases, but the data has {n_rows:,} rows.")
        return take_rows(data, self.kept)

    def write(self, path: _File, removed: _File = None) -> None:
        """Write the survivors as `cbrtext.write` does, and perhaps a CSV of the removed cases with their reasons."""
        report = check_outputs(self.original, path, removed)
        with ExitStack() as unfinished:  # the list takes its place only once the survivors have
            if report:
                scratch = unfinished.enter_context(replacing(report))
                scratch.write_text(self.table("removed").render("csv") + "\n", encoding="utf-8", newline="")
            if path is not None:
                write(self.cases, path)

    def title(self) -> str:
        """Return a line that says what was done."""
        return f"{self.original.describe()}; {self.settings['algorithm']} deletes {self.deleted:.0%}"

    def _summary_table(self) -> Table:
        scores = [list(side or (None, None)) for side in (self.before, self.after)]
        columns: dict[str, list[Any]] = {
            "figure": ["cases", "accuracy", "macro-F1"],
            "before": [len(self.original), *scores[0]],
            "after": [len(self.kept), *scores[1]],
        }
        how = [
            f"Scores are those of {self.settings['k']}-NN on {self.n_tested:,} held-out cases. "
            f"The standard error of the change in accuracy is {trial.error:.3f}."
            for trial in filter(None, [self.trial])
        ]
        if self.before is None:  # the notes say why, unless no scores were asked for
            columns = {name: values[:1] for name, values in columns.items()}
        return Table(columns, title=self.title(), notes=[*how, *self.notes])

    def _classes_table(self) -> Table:
        before, after = self.original.classes, self.cases.classes
        return Table(
            {"class": list(before), "before": list(before.values()), "after": [after[name] for name in before]}
        )

    def _removed_table(self) -> Table:
        rows, labels = self.removed, self.original.labels
        columns: dict[str, Any] = {
            "id": self.original.ids[rows],
            "row": rows,
            "label": [] if labels is None else labels[rows],
            "reason": [self.reasons[row] for row in rows.tolist()],
        }
        if self.original.kind == "text":
            columns["text"] = list(map(snippet, self.original.take(rows)))
        return Table(columns, title=self.title())

    def _curve_table(self) -> Table:
        rows = [(trial.deleted, *trial.scores, trial.error) for trial in self.curve]
        return Table.from_rows(("deleted", "accuracy", "macro_f1", "error"), rows, title=self.title())

    _tables = MappingProxyType(
        {"summary": _summary_table, "classes": _classes_table, "removed": _removed_table, "curve": _curve_table}
    )


def check_outputs(cases: CaseBase, path: _File, removed: _File) -> Path | None:
    """Refuse unusable names for the survivors or the list of removed cases, and return where that list goes."""
    survivors = None if path is None else check_destination(cases, path).resolve()
    if removed is None:
        return None
    report = check_output(os.path.expanduser(removed), inputs_of(cases))  # noqa: PTH111 - it never raises
    if Path(removed).suffix.lower() != ".csv" or report == survivors:
        raise SettingError(f"Cannot write {removed}: the list of removed cases needs a .csv file of its own.")
    return report
