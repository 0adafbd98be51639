"""Where a case base's measures stand among those of the shipped meta-cases."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cbrtext.advice import MetaCaseBase
from cbrtext.advice.describing import family_of, sized_like
from cbrtext.graph import CaseGraph
from cbrtext.graph.casegraph import DEFAULT_K
from cbrtext.measures import Profile, profile

__all__ = [
    "Place",
    "Placing",
    "place",
]


class Place(NamedTuple):
    """One value among the meta-cases' values."""

    value: float
    above: float  # the share of them that are lower; equal ones count half
    position: float  # from 0 to 1, on an axis that spans them all and the value
    others: list[float]  # their positions on that axis

    def in_words(self) -> str:
        """Say how it compares, from the nearer end; only a value beyond them all is said to be so."""
        side, share = ("higher", self.above) if self.above >= 0.5 else ("lower", 1 - self.above)
        return f"{side} than in all" if share == 1 else f"{side} than in {min(share, 0.99):.0%}"


@dataclass(frozen=True)
class Placing:
    """The places of the measures that the meta-cases also have."""

    places: dict[str, Place]
    measured: Profile  # of the sample, if there are more cases than a meta-case has
    family: str
    n_meta_cases: int
    credit: str


def place(graph: CaseGraph) -> Placing:
    """Measure no more cases than a meta-case has, and set them among the meta-cases of the same family."""
    base, family = MetaCaseBase.shipped("maintenance"), family_of(graph, "maintenance")
    peers = [case for case in base.cases if case.family == family]
    sample = graph.with_k(1).cached(sized_like, max(case.n_cases for case in base.cases))
    measured = profile(sample.with_k(DEFAULT_K), list(dict.fromkeys(name for p in peers for name in p.attributes)))
    places = {}
    for name, own in measured.findings.items():
        known = (peer.attributes[name] for peer in peers if name in peer.attributes)
        values = [each.value for each in known if each.value is not None and each.version == own.declared.version]
        if own.value is not None and values:
            places[name] = place_among(own.value, values)
    return Placing(places, measured, family, len(peers), base.head.credit)


def place_among(value: float, values: list[float]) -> Place:
    """Place a value.

    >>> place_among(2, [0, 1, 2, 4])
    Place(value=2, above=0.625, position=0.5, others=[0.0, 0.25, 0.5, 1.0])
    """
    others, every = np.array(values), np.array([value, *values])
    span = np.ptp(every)
    position, *positions = ((every - every.min()) / span if span else np.full(len(every), 0.5)).tolist()
    return Place(value, float(np.mean((others < value) + (others == value) / 2)), position, positions)
