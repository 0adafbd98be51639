"""The result of `estimate`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from cbrtext.cases import CaseBase
from cbrtext.display import Result, Table

__all__ = ["Estimate", "Estimates"]


class Estimate(NamedTuple):
    """A classifier's expected accuracy, its 90% interval, and how they were found."""

    accuracy: float
    low: float
    high: float
    method: str  # opens with "measured" or "predicted"
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Result, Mapping[str, Estimate]):
    """A mapping from each classifier to its `Estimate`.

    Attributes
    ----------
    baseline : float
        The accuracy of always naming the largest class.
    n_new : int
        The size of the new test set whose accuracy the intervals are for.
    undefined : mapping
        The classifiers that cannot run on these cases, with the reason.
    """

    cases: CaseBase
    settings: Mapping[str, Any]
    estimates: Mapping[str, Estimate]
    baseline: float
    n_new: int
    undefined: Mapping[str, str]
    notes: tuple[str, ...]

    def __getitem__(self, classifier: str) -> Estimate:
        if classifier in self.undefined:
            raise KeyError(f"{classifier} has no estimate: {self.undefined[classifier]}")
        return self.estimates[classifier]

    def __iter__(self) -> Iterator[str]:
        return iter(self.estimates)

    def __len__(self) -> int:
        return len(self.estimates)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {
            "schema_version": 1,
            "cases": self.cases.summary(),
            "settings": dict(self.settings),
            "estimates": {name: found._asdict() | {"notes": list(found.notes)} for name, found in self.items()},
            "baseline": self.baseline,
            "n_new": self.n_new,
            "undefined": dict(self.undefined),
            "notes": list(self.notes),
        }

    def _estimates_table(self) -> Table:
        rows: list[tuple[Any, ...]] = [(name, *found) for name, found in self.items()]
        rows += [(name, None, None, None, "undefined", (reason,)) for name, reason in self.undefined.items()]
        rows.append(("majority", self.baseline, None, None, "always the largest class", ()))
        *columns, row_notes = zip(*rows, strict=True)
        return Table(
            dict(zip(("classifier", "accuracy", "low", "high", "method"), columns, strict=True)),
            title=f"{self.cases.describe()}; {self.settings['representation']}, {self.settings['metric']}",
            notes=(f"Low to high: a 90% interval for the accuracy on {self.n_new:,} new cases.", *self.notes),
            row_notes=row_notes,
            optional=["accuracy", "low", "high"],
        )

    _tables = MappingProxyType({"estimates": _estimates_table})
