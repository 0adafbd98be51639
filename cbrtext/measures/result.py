"""The result of `profile`."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from cbrtext.arrays import Floats
from cbrtext.cases import CaseBase
from cbrtext.cases.labels import by_written_name, written
from cbrtext.display import Result, Table
from cbrtext.display.table import finite
from cbrtext.errors import SettingError, did_you_mean
from cbrtext.registry import MeasureDeclaration, parse_call

__all__ = ["Finding", "Profile", "meaning"]


@dataclass(frozen=True)
class Finding:
    """All that is known of one measure on one case base."""

    declared: MeasureDeclaration
    value: float | None = None
    undefined: str | None = None  # the reason
    k: int | None = None
    chance: float | None = None
    chance_sd: float | None = None  # the spread over shuffles, if the baseline was asked for
    interval: tuple[float, float] | None = None
    isolated: float | None = None  # the share of cases with no neighbour
    tied: float | None = None  # the share tied at rank k
    per_case: Floats | None = None
    per_class: Mapping[Hashable, float | None] | None = None
    of_queries: bool = False
    notes: tuple[str, ...] = ()

    def uncertainty(self) -> dict[str, float | None]:
        """Return the figures that stand beside the value, by the names of their columns."""
        low, high = self.interval or (None, None)
        return {"low": low, "high": high, "chance": self.chance, "chance_sd": self.chance_sd}


class _ById[T](Mapping[str, T]):
    """A read-only mapping by measure id, which also answers to published names and to other spacing."""

    def __init__(self, values: Mapping[str, T], findings: Mapping[str, Finding]) -> None:
        self._values, self._findings = dict(values), findings

    def __getitem__(self, key: str) -> T:
        if key in self._values:
            return self._values[key]
        matches = [known for known in self._values if self._means(str(key), known)]
        if len(matches) != 1:
            raise KeyError(f"{key!r} is not in this result.{did_you_mean(str(key), self._values)}")
        return self._values[matches[0]]

    def _means(self, key: str, known: str) -> bool:
        try:
            asked, held = parse_call(key), parse_call(known)
        except SettingError:
            return False
        names = {held.name, held.name.rpartition(".")[2], *self._findings[known].declared.aliases}
        return asked.options == held.options and asked.name.lower() in {name.lower() for name in names}

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


class Profile(Result, _ById[float | None]):
    """A mapping from measure id to value, or to None where the value is undefined.

    Its tables are ``"measures"``, ``"classes"`` and ``"cases"``.

    Attributes
    ----------
    findings : mapping
        Id -> `Finding`, from which the other attributes are drawn.
    """

    def __init__(
        self, cases: CaseBase, settings: dict[str, Any], findings: dict[str, Finding], queries: CaseBase | None
    ) -> None:
        super().__init__({name: finding.value for name, finding in findings.items()}, findings)
        self._cases, self._settings, self._queries = cases, settings, queries

    @property
    def cases(self) -> CaseBase:
        """The case base that was measured."""
        return self._cases

    @property
    def queries(self) -> CaseBase | None:
        """The outside cases that were scored, if there were any."""
        return self._queries

    @property
    def settings(self) -> Mapping[str, Any]:
        """The representation, metric, seed and k that were used."""
        return MappingProxyType(self._settings)

    @property
    def findings(self) -> Mapping[str, Finding]:
        """Id -> all that is known of the measure."""
        return _ById(self._findings, self._findings)

    @property
    def undefined(self) -> Mapping[str, str]:
        """Id -> the reason, for each value that does not exist."""
        return self._each("undefined")

    @property
    def notes(self) -> Mapping[str, str]:
        """Id -> how it was computed."""
        return _ById({name: "; ".join(f.notes) for name, f in self._findings.items() if f.notes}, self._findings)

    @property
    def chance(self) -> Mapping[str, float]:
        """Id -> the value to expect from shuffled labels: by a formula, or as the baseline's mean."""
        return self._each("chance")

    @property
    def chance_sd(self) -> Mapping[str, float]:
        """Id -> the standard deviation over the baseline's shuffles."""
        return self._each("chance_sd")

    @property
    def intervals(self) -> Mapping[str, tuple[float, float]]:
        """Id -> the ends of the 90% interval, if intervals were asked for."""
        return self._each("interval")

    @property
    def per_case(self) -> Mapping[str, Floats]:
        """Id -> one value for each case (or query), in the caller's order; NaN where it is undefined."""
        return self._each("per_case")

    @property
    def per_class(self) -> Mapping[str, Mapping[Hashable, float | None]]:
        """Id -> label -> the aggregate over that class."""
        return self._each("per_class")

    def _each(self, attribute: str) -> Mapping[str, Any]:
        values = {name: getattr(finding, attribute) for name, finding in self._findings.items()}
        return _ById({name: value for name, value in values.items() if value is not None}, self._findings)

    def to_dict(self) -> dict[str, Any]:
        """Return all but the per-case values, as plain data that strict JSON can hold."""
        return {
            **self.cases.summary(),
            **({} if self._queries is None else {"n_queries": len(self._queries)}),
            "settings": self._settings,
            "measures": dict(self),
            "undefined": dict(self.undefined),
            "notes": dict(self.notes),
            **{part: dict(self._each(part)) for part in ("k", "chance", "isolated", "tied")},
            **({"chance_sd": dict(self.chance_sd)} if "shuffles" in self._settings else {}),
            **({"intervals": dict(self.intervals)} if "halvings" in self._settings else {}),
            "per_class": {name: finite(by_written_name(values)) for name, values in self.per_class.items()},
            "versions": {name: finding.declared.version for name, finding in self._findings.items()},
        }

    def title(self) -> str:
        """Return a line that says what was measured, and how."""
        queries = "" if self._queries is None else f"; {len(self._queries):,} queries"
        sample = f", sampled from {whole:,}" if (whole := self._settings.get("sampled_from")) else ""
        how = f"{self._settings['representation']}, {self._settings['metric']}"
        return f"{self.cases.describe()}{sample}{queries}; {how}"

    def extra_columns(self) -> dict[str, str]:
        """Return the columns of uncertainty that were asked for, each with the line that explains it."""
        columns: dict[str, str] = {}
        if halvings := self._settings.get("halvings"):
            columns |= dict.fromkeys(["low", "high"], f"low to high is a 90% interval, from {halvings} halvings.")
        if shuffles := self._settings.get("shuffles"):
            line = f"chance and chance_sd are the mean and standard deviation over {shuffles} shuffles of the labels."
            columns |= dict.fromkeys(["chance", "chance_sd"], line)
        return columns

    def _measures_table(self) -> Table:
        findings, extra = self._findings.values(), self.extra_columns()
        beside = list(dict.fromkeys([*extra, "chance"]))
        columns: dict[str, list[Any]] = {
            "measure": list(self),
            "value": [finding.value for finding in findings],
            **{name: [finding.uncertainty()[name] for finding in findings] for name in beside},
            "meaning": [meaning(finding.declared) for finding in findings],
        }
        notes = [(f"undefined: {f.undefined}",) if f.undefined else f.notes for f in findings]
        legend = list(dict.fromkeys(extra.values()))
        return Table(columns, title=self.title(), notes=legend, row_notes=notes, optional=beside)

    def _classes_table(self) -> Table:
        by_class = {n: f.per_class for n, f in self._rows_findings().items() if f.per_class}
        sizes = (self._queries or self.cases).classes
        columns = {name: list(values.values()) for name, values in by_class.items()}
        return Table({"class": list(sizes), "cases": list(sizes.values()), **columns}, title=self.title())

    def _cases_table(self) -> Table:
        rows = self._queries or self.cases
        columns = {name: f.per_case for name, f in self._rows_findings().items() if f.per_case is not None}
        labels = {} if rows.labels is None else {"label": list(map(written, rows.labels.tolist()))}
        return Table({"id": rows.ids, **labels, **columns}, title=self.title())

    def _rows_findings(self) -> dict[str, Finding]:
        return {name: f for name, f in self._findings.items() if f.of_queries == (self._queries is not None)}

    _tables = MappingProxyType({"measures": _measures_table, "classes": _classes_table, "cases": _cases_table})


def meaning(declared: MeasureDeclaration) -> str:
    """Say what a measure's number means, from its manifest."""
    low, high = declared.bounds
    scale = [f"{low:g} to {high:g}"] if high - low < float("inf") else []
    scale += [] if declared.higher_is == "neither" else [f"higher is {declared.higher_is}"]
    return f"{declared.summary.rstrip('.')} ({', '.join(scale)})" if scale else declared.summary.rstrip(".")
