"""The result of `experiment`."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from cbrtext.display import Result, Table
from cbrtext.evaluation.experiments.spec import Spec
from cbrtext.evaluation.intervals import correlation

__all__ = ["Experiment", "Row"]

Key = tuple[str, str, str]  # name, editor and quantity


class Row(NamedTuple):
    """One figure of the tidy table."""

    casebase: str
    source: str
    n_cases: int
    n_classes: int
    representation: str
    trial: int
    editor: str = ""
    name: str = ""  # of the measure or the classifier
    quantity: str = ""  # "measure", "accuracy", "macro_f1" or "deleted"
    value: float | None = None
    undefined: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Result):
    """An experiment's figures. Its tables are ``"summary"``, ``"results"``, ``"means"`` and ``"correlations"``."""

    spec: Spec
    rows: tuple[Row, ...]

    def means(self) -> dict[tuple[str, str], dict[Key, float]]:
        """Return (case base, representation) -> (name, editor, quantity) -> the mean over the trials that have it."""
        values: dict[tuple[str, str], dict[Key, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            if row.value is not None:
                values[row.casebase, row.representation][row.name, row.editor, row.quantity].append(row.value)
        return {cell: {key: fmean(found) for key, found in figures.items()} for cell, figures in values.items()}

    def correlations(self) -> list[dict[str, Any]]:
        """Correlate each measure with each classifier's accuracy, over the case bases' means.

        ``by_trial`` is the mean of Pearson's r within each trial, which is noisier and so tends to be lower.
        """
        means, trials = self.means(), defaultdict[int, Any](lambda: defaultdict(dict))
        for r in self.rows:
            if r.value is not None:
                trials[r.trial][r.casebase, r.representation][r.name, r.editor, r.quantity] = r.value

        def pairs(cells: Any, *keys: Key) -> list[list[float]]:
            return [[cell[key] for cell in cells.values() if all(k in cell for k in keys)] for key in keys]

        found = []
        for measure in self._keys("measure"):
            for accuracy in (key for key in self._keys("accuracy") if not key[1]):
                both = pairs(means, measure, accuracy)
                row: dict[str, Any] = {"measure": measure[0], "classifier": accuracy[0], "n": len(both[0])}
                for kind in ("pearson", "spearman"):
                    row |= zip(
                        (kind, f"{kind}_low", f"{kind}_high"), correlation(*both, ranks=kind == "spearman"), strict=True
                    )
                within = [correlation(*pairs(cells, measure, accuracy))[0] for cells in trials.values()]
                each = [value for value in within if value is not None]
                found.append(row | {"by_trial": fmean(each) if each else None})
        return found

    def to_dict(self) -> dict[str, Any]:
        """Return the spec and the tidy table as plain data."""
        return {
            "schema_version": 1,
            "spec": msgspec.to_builtins(self.spec),
            "results": [r._asdict() for r in self.rows],
        }

    def _keys(self, quantity: str) -> list[Key]:
        return list(dict.fromkeys((row.name, row.editor, quantity) for row in self.rows if row.quantity == quantity))

    def _summary_table(self) -> Table:
        found = [row for row in self.correlations() if row["pearson"] is not None]
        if not found:
            return self._means_table()
        r = {(row["measure"], row["classifier"]): row["pearson"] for row in found}
        measures, classifiers = (list(dict.fromkeys(side)) for side in zip(*r, strict=True))
        columns = {name: [r.get((measure, name)) for measure in measures] for name in classifiers}
        title = f"{self.spec.name}: Pearson's r of measure and accuracy, over {len(self.means()):,} case bases"
        return Table({"measure": measures, **columns}, title=title)

    def _results_table(self) -> Table:
        return Table(
            dict(zip(Row._fields, zip(*self.rows, strict=True), strict=True)), title=self.spec.name, optional=["value"]
        )

    def _means_table(self) -> Table:
        means = self.means()
        keys = [key for quantity in ("measure", "accuracy", "deleted") for key in self._keys(quantity)]
        columns: dict[str, Any] = dict(zip(("casebase", "representation"), zip(*means, strict=True), strict=False))
        for name, editor, quantity in keys:
            heading = f"{editor} deleted" if quantity == "deleted" else f"{name} after {editor}" if editor else name
            columns[heading] = [figures.get((name, editor, quantity)) for figures in means.values()]
        return Table(columns or {"casebase": []}, title=f"{self.spec.name}: means over {self.spec.trials} trials")

    def _correlations_table(self) -> Table:
        found = self.correlations()
        columns = {name: [row[name] for row in found] for name in (found[0] if found else ["measure"])}
        return Table(columns, title=f"{self.spec.name}: correlations with 95% intervals")

    _tables = MappingProxyType(
        {
            "summary": _summary_table,
            "results": _results_table,
            "means": _means_table,
            "correlations": _correlations_table,
        }
    )
