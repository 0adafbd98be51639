"""Running a measure on the samples, and recording what happens."""

import hashlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.cases import FeatureTable
from cbrtext.checks.samples import SAMPLES, sample_graph
from cbrtext.errors import CbrtextError, Undefined
from cbrtext.graph import CaseGraph
from cbrtext.measures.measuring import Measurement, call_measure, completed, graph_for
from cbrtext.measures.requests import Request
from cbrtext.registry import Entry, MeasureDeclaration

__all__ = ["Outcome", "Trial", "fingerprints", "strict_arithmetic", "try_measure"]


@dataclass
class Outcome:
    """What one measure did on one sample. With neither ``found`` nor ``error``, it was undefined."""

    found: Measurement | None = None
    error: str = ""
    own_value: float | None = None  # the figure that the function itself gave, if it gave one
    changed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    """A measure's declaration, and its outcome on each sample."""

    declared: MeasureDeclaration
    outcomes: dict[str, Outcome]

    def value(self, sample: str) -> float | None:
        """Return the value on a sample, if there is one."""
        found = self.outcomes[sample].found
        return found.value if found else None


def try_measure(entry: Entry[MeasureDeclaration], graphs: dict[str, CaseGraph]) -> Trial:
    """Run a measure on every sample. ``graphs`` is filled as needed, and keeps shared work for the next measure."""
    request, outcomes = Request(entry.id, entry.declared, entry), {}
    for name in SAMPLES:
        if name not in graphs:
            graphs[name] = sample_graph(name)
        outcomes[name] = _run(request, graphs[name])
        if outcomes[name].changed:
            del graphs[name]  # the next measure is not to blame
    return Trial(entry.declared, outcomes)


def _run(request: Request, whole: CaseGraph) -> Outcome:
    outcome = Outcome()
    try:
        graph = graph_for(request, whole).with_k(request.declared.k or max(1, whole.k))
        before = fingerprints(graph)
    except Undefined:
        return outcome
    try:
        with strict_arithmetic():
            answer = call_measure(request, graph)
        own = answer.value if isinstance(answer, Measurement) else answer
        if isinstance(own, int | float | np.number):
            outcome.own_value = float(own)
        outcome.found = completed(request, answer, graph)
    except Undefined:
        pass
    except CbrtextError as fault:
        outcome.error = str(fault)
    outcome.changed = [name for name, after in fingerprints(graph).items() if after != before[name]]
    return outcome


@contextmanager
def strict_arithmetic() -> Iterator[None]:
    """Make a division by zero a finding, and a library's chatter none, whatever the caller's filters."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", RuntimeWarning)
        yield


def fingerprints(graph: CaseGraph) -> dict[str, Any]:
    """Return, for each part of a graph, something that changes when it does."""
    parts = {name: getattr(graph, name) for name in ("neighbours", "similarities", "distances", "codes", "labels", "k")}
    if graph.cases.kind != "unseen":
        parts |= {"features": graph.features, "cases.data": graph.cases.data}
    return {name: _fingerprint(part) for name, part in parts.items()}


def _fingerprint(part: Any) -> Any:
    if sparse.issparse(part):
        return _fingerprint(part.toarray())
    array = np.asarray(part.values if isinstance(part, FeatureTable) else part)
    return array.tolist() if array.dtype == object else hashlib.sha256(array.tobytes()).digest()
