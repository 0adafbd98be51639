"""The graph that a figure shows."""

from typing import Any

from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, build_graph
from cbrtext.measures.measuring import graph_for, run_measure
from cbrtext.measures.requests import resolve_measure

__all__ = ["ALIGNMENT", "COMPLEXITY", "check_most", "graph_measured_by"]

ALIGNMENT = "alignment.local"  # for any kind of solution
COMPLEXITY = "textual.error"  # for single labels


def graph_measured_by(name: str, cases: Any, k: int | None, comparing: dict[str, Any]) -> CaseGraph:
    """Return the graph on which `profile` computes a measure, or raise `Undefined` where it would give no value."""
    request = resolve_measure(name)
    k = request.declared.k or 1 if k is None else k
    graph = graph_for(request, build_graph(cases, k, **comparing)).with_k(k)
    run_measure(request, graph)
    return graph


def check_most(most: Any) -> None:
    """Refuse what cannot be a number of things to show."""
    if not isinstance(most, int) or most < 1:
        raise SettingError(f"most must be a whole number of at least 1, not {most!r}.")
