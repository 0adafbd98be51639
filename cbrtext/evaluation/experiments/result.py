"""The result of `experiment`."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import msgspec

from cbrtext.display import Result, Table
from cbrtext.errors import DataError
from cbrtext.evaluation.experiments.spec import Spec
from cbrtext.evaluation.intervals import correlation

__all__ = ["Experiment", "Row", "read_experiment"]

type Key = tuple[str, str, str]  # name, editor and quantity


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
    cell: str = ""  # the same for the same data under the same settings


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Result):
    """An experiment's figures. Its tables are ``"summary"``, ``"results"``, ``"means"`` and ``"correlations"``."""

    spec: Spec
    rows: tuple[Row, ...]

    def means(self) -> dict[tuple[str, str], dict[Key, float]]:
        """Return (case base, representation) -> (name, editor, quantity) -> the mean over the trials that have it."""
        values: dict[tuple[str, str], dict[Key, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            figures = values[row.casebase, row.representation]
            if row.value is not None:
                figures[row.name, row.editor, row.quantity].append(row.value)
        return {cell: {key: fmean(found) for key, found in figures.items()} for cell, figures in values.items()}

    def repeats(self) -> set[tuple[str, str]]:
        """Return each (case base, representation) that repeats an earlier one, as tasks of a small source may."""
        first: dict[str, tuple[str, str]] = {}
        points = ((row.cell, (row.casebase, row.representation)) for row in self.rows)
        return {point for cell, point in points if first.setdefault(cell, point) != point}

    def correlations(self) -> list[dict[str, Any]]:
        """Correlate each measure with each classifier's accuracy, over the case bases' means; repeats count once.

        ``by_trial`` is the mean of Pearson's r within each trial, which is noisier and so tends to be lower.
        """
        repeats = self.repeats()
        means, trials = self.means(), defaultdict[int, Any](lambda: defaultdict(dict))
        for r in self.rows:
            if r.value is not None:
                trials[r.trial][r.casebase, r.representation][r.name, r.editor, r.quantity] = r.value

        def pairs(cells: Any, *keys: Key) -> list[list[float]]:
            usable = [found for point, found in cells.items() if point not in repeats and all(k in found for k in keys)]
            return [[found[key] for found in usable] for key in keys]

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
                row["by_trial"] = fmean(each) if each else None
                if published := self.spec.published:
                    row["published"] = published.correlations.get(measure[0], {}).get(accuracy[0])
                found.append(row)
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
        found = self.correlations()
        if all(row["pearson"] is None for row in found):
            return self._means_table()
        columns: dict[str, list[Any]] = {"measure": [key[0] for key in self._keys("measure")]}
        theirs = []
        for name in dict.fromkeys(row["classifier"] for row in found):
            rows = [row for row in found if row["classifier"] == name]
            columns[name] = [row["pearson"] for row in rows]
            if any(row.get("published") is not None for row in rows):
                theirs.append(f"({name})")
                columns[theirs[-1]] = [row["published"] for row in rows]
        points = "case bases" if len(self.spec.representations) == 1 else "pairs of case base and representation"
        repeats = len(self.repeats())
        title = f"{self.spec.name}: Pearson's r of measure and accuracy, over {len(self.means()) - repeats:,} {points}"
        notes = [f"Columns in brackets: {self.spec.published.source}"] if self.spec.published else []
        notes += [f"Left out, as repeats of others: {repeats:,}."] * bool(repeats)
        return Table(columns, title=title, notes=notes, optional=theirs)

    def _results_table(self) -> Table:
        return Table.from_rows(Row._fields, self.rows, title=self.spec.name, optional=["value"])

    def _means_table(self) -> Table:
        means = self.means()
        keys = [key for quantity in ("measure", "accuracy", "deleted") for key in self._keys(quantity)]
        columns: dict[str, Any] = dict(zip(("casebase", "representation"), zip(*means, strict=True), strict=True))
        for name, editor, quantity in keys:
            heading = f"{editor} deleted" if quantity == "deleted" else f"{name} after {editor}" if editor else name
            columns[heading] = [figures.get((name, editor, quantity)) for figures in means.values()]
        title = f"{self.spec.name}: means over {self.spec.trials:,} trial{'s' * (self.spec.trials > 1)}"
        reasons = dict.fromkeys(f"{row.name} is undefined: {row.undefined}." for row in self.rows if row.undefined)
        return Table(columns, title=title, notes=list(reasons))

    def _correlations_table(self) -> Table:
        found = self.correlations()
        columns = {name: [row[name] for row in found] for name in (found[0] if found else ["measure"])}
        return Table(columns, title=f"{self.spec.name}: correlations with 95% intervals", optional=["published"])

    _tables = MappingProxyType(
        {
            "summary": _summary_table,
            "results": _results_table,
            "means": _means_table,
            "correlations": _correlations_table,
        }
    )


class _Saved(msgspec.Struct):
    schema_version: Literal[1]
    spec: Spec
    results: list[dict[str, Any]]


def read_experiment(path: str | os.PathLike[str]) -> Experiment:
    """Open an experiment's ``results.json``, or the folder that holds it."""
    file = Path(path, "results.json") if Path(path).is_dir() else Path(path)
    try:
        saved = msgspec.json.decode(file.read_bytes(), type=_Saved)
        rows = msgspec.convert([list(map(row.get, Row._fields)) for row in saved.results], tuple[Row, ...])
    except OSError as cause:
        raise DataError(f"{file}: cannot be read ({cause.strerror}).") from None
    except msgspec.DecodeError as cause:
        raise DataError(f"{file} is not an experiment's results, or is from a later cbrtext ({cause}).") from None
    return Experiment(saved.spec, rows)
