"""The result of `compare`: a ranking, with paired intervals."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import numpy as np
import scipy

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase
from cbrtext.display import Result, Table

__all__ = ["Candidate", "Comparison", "Trial", "name_of", "ranked"]

TAIL = 0.05  # on each side of a 90% interval

type Verdict = Literal["best", "noise", "unclear", "worse"]
_MEANINGS = {
    "noise": "noise: the interval includes 0.",
    "unclear": "unclear: it excludes 0, but not once the choice of the best among so many is allowed for.",
}


class Trial(NamedTuple):
    """What one candidate earned on each test case."""

    representation: Any
    metric: Any
    k: int
    credits: Floats
    isolated: float


@dataclass(frozen=True)
class Candidate:
    """A representation, a metric and a k, which any other function takes as they are, and how they did."""

    representation: Any
    metric: Any
    k: int
    accuracy: float
    difference: float  # from the best, on the same cases
    low: float  # the 90% interval of the difference
    high: float
    verdict: Verdict
    isolated: float  # the share of test cases with no neighbour

    @property
    def noise(self) -> bool:
        """Whether the interval of the difference includes 0."""
        return self.low <= 0 <= self.high

    def to_dict(self) -> dict[str, Any]:
        """Return the candidate as plain data, with names for transformers and functions."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"representation": name_of(self.representation), "metric": name_of(self.metric)}


def name_of(setting: Any) -> str:
    """Return the name of a representation or a metric, whether it is a text, a function or a transformer."""
    if isinstance(setting, str | None):
        return setting or "as given"
    return getattr(setting, "__name__", None) or " ".join(re.sub(r" at 0x\w+", "", repr(setting)).split())


def ranked(trials: Sequence[Trial], units: Ints) -> tuple[Candidate, ...]:
    """Rank by accuracy, and of equals the earlier. Tests of one unit, such as duplicates, are one observation."""
    units = np.unique(units, return_inverse=True)[1]
    trials = sorted(trials, key=lambda trial: -_mean(trial.credits))
    candidates = []
    for trial in trials:
        differences = trial.credits - trials[0].credits
        difference, reach = _mean(differences), _reach(differences, units, TAIL)
        verdict: Verdict = "worse"
        if trial is trials[0]:
            verdict, reach = "best", 0.0
        elif difference + reach >= 0:
            verdict = "noise"
        elif difference + _reach(differences, units, TAIL / (len(trials) - 1)) >= 0:
            verdict = "unclear"
        interval = max(-1.0, difference - reach), min(1.0, difference + reach)
        candidates.append(Candidate(*trial[:3], _mean(trial.credits), difference, *interval, verdict, trial.isolated))
    return tuple(candidates)


def _mean(values: Floats) -> float:
    return math.fsum(values.tolist()) / len(values)


def _reach(differences: Floats, units: Ints, tail: float) -> float:
    """Return Student's t times the standard error of the mean, with the residuals summed in each unit."""
    sums = np.bincount(units, differences - _mean(differences))
    if len(sums) < 2:
        return math.inf
    error = math.sqrt(math.fsum((sums**2).tolist()) * len(sums) / (len(sums) - 1)) / len(differences)
    return float(scipy.special.stdtrit(len(sums) - 1, 1 - tail)) * error


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result, Sequence[Candidate]):
    """The candidates, best first.

    Its tables are ``"ranking"``, and ``"representations"``, which has each representation's best row alone.

    Attributes
    ----------
    skipped : mapping
        Candidate -> the reason, for each that does not apply.
    """

    cases: CaseBase
    candidates: tuple[Candidate, ...]
    skipped: Mapping[str, str]
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        for name in ("skipped", "settings"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))

    def __getitem__(self, place: Any) -> Any:
        return self.candidates[place]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.candidates)

    def __len__(self) -> int:
        return len(self.candidates)

    @property
    def best(self) -> Candidate:
        """The first in the ranking."""
        return self.candidates[0]

    def remarks(self) -> list[str]:
        """Return the notes, and a line for each candidate that was skipped."""
        return [*self.notes, *(f"Skipped {name}: {reason}" for name, reason in self.skipped.items())]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that strict JSON can hold."""
        return {
            **self.cases.summary(),
            "settings": dict(self.settings),
            "best": self.best.to_dict(),
            "ranking": [candidate.to_dict() for candidate in self],
            "skipped": dict(self.skipped),
            "notes": list(self.notes),
        }

    def _ranking_table(self) -> Table:
        return self._table_of(self.candidates)

    def _representations_table(self) -> Table:
        firsts: dict[str, Candidate] = {}
        for candidate in self:
            firsts.setdefault(name_of(candidate.representation), candidate)
        return self._table_of(list(firsts.values()))

    def _table_of(self, candidates: Sequence[Candidate]) -> Table:
        rows = [candidate.to_dict() for candidate in candidates]
        tested, splits = self.settings["tested"], self.settings["splits"]
        verdicts = {candidate.verdict for candidate in candidates}
        return Table(
            {name: [row[name] for row in rows] for name in rows[0]},
            title=f"{self.cases.describe()}; kNN on {tested:,} held-out cases in {splits} split{'s' * (splits > 1)}",
            notes=[
                "low and high bound the difference from the best (paired, 90%); isolated cases count at chance.",
                *(meaning for verdict, meaning in _MEANINGS.items() if verdict in verdicts),
                *self.remarks(),
            ],
        )

    _tables = MappingProxyType({"ranking": _ranking_table, "representations": _representations_table})
