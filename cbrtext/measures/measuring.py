"""Running one measure: what it is given, and what becomes of its answer."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbrtext.arrays import Floats, read_only
from cbrtext.errors import PluginError, Undefined, blaming
from cbrtext.graph import CaseGraph, Neighbourhoods, QueryGraph
from cbrtext.measures.requests import Request, resolve_measure
from cbrtext.parallel import single_threaded_blas
from cbrtext.registry import Entry

__all__ = ["Measurement", "aggregate", "call_measure", "completed", "graph_for", "measure", "run_measure"]


@dataclass(frozen=True)
class Measurement:
    """What a measure may return when a bare number or array says too little.

    Attributes
    ----------
    value : float or None
        The figure for the case base. None takes the declared aggregate of ``per_case``.
    per_case : array, optional
        One value for each case; NaN where it is undefined.
    notes : str
        How it was computed, if that is not plain: on a sample, in a latent space.
    """

    value: float | None = None
    per_case: Floats | None = None
    notes: str = ""


def measure(graph: CaseGraph, name: str) -> Measurement:
    """Return a registered measure of a graph, computed once; this is how one plugin reuses another's result.

    Raises
    ------
    Undefined
        If the measure is, so that the caller is too unless it catches this.
    """
    request = resolve_measure(name)
    k = request.k or request.declared.k or max(1, graph.k)
    return run_measure(request, graph_for(request, graph).with_k(k))


def graph_for(request: Request, graph: CaseGraph) -> CaseGraph:
    """Return the graph that a measure works on, which for a supervised one is that of the labelled cases."""
    if not request.declared.supervised:
        return graph
    if graph.labels is None:
        raise Undefined("the cases have no labels")
    if "labels" in request.declared.needs and graph.cases.label_kind != "single":
        raise Undefined(f"it needs a single label for each case, and these have a {graph.cases.label_kind}")
    if len(graph.cases.class_names) < 2:
        raise Undefined("there is only one class")
    return graph if graph.cases.labelled.all() else graph.cached(_labelled)


def run_measure(request: Request, graph: Neighbourhoods) -> Measurement:
    """Call a measure on a graph that has its k, and complete its answer."""
    return completed(request, call_measure(request, graph), graph)


def call_measure(request: Request, graph: Neighbourhoods) -> Any:
    """Return what a measure's function returns, which is computed once for each graph and set of options."""
    if isinstance(request.code, Entry):
        function, options = request.code.load(), request.code.options(request.options)
    else:
        function, options = request.code, {}
    if "features" in request.declared.needs:
        graph.features  # noqa: B018 - raises Undefined, with the reason, where there are none
    answers = graph.cached(_answers)
    if (key := (function, repr(sorted(options.items())))) not in answers:
        with blaming(request.id), single_threaded_blas():
            answers[key] = function(graph, **options)
    return answers[key]


def aggregate(values: Floats, how: str) -> float | None:
    """Return the mean, min or max of the defined values, whatever their order; None if there are none."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        return None
    if how != "mean":
        return float(defined.min() if how == "min" else defined.max())
    return math.fsum(defined.tolist()) / len(defined) if np.isfinite(defined).all() else math.inf


def completed(request: Request, answer: Any, graph: Neighbourhoods) -> Measurement:
    """Return a function's answer as a measurement with a finite value, or raise `Undefined`."""
    try:
        if not isinstance(answer, Measurement):
            answer = Measurement(per_case=answer) if np.ndim(answer) else Measurement(float(answer))
        per_case = None if answer.per_case is None else read_only(np.array(answer.per_case, dtype=np.float64))
        value = None if answer.value is None else float(answer.value)
    except TypeError, ValueError:
        raise PluginError(
            f"{request.id} returned {type(answer).__name__}, not a number, one number for each case or a Measurement."
        ) from None
    if per_case is not None and per_case.shape != (len(graph),):
        raise PluginError(f"{request.id} returned values of shape {per_case.shape} for {len(graph):,} cases.")
    if value is None and per_case is not None:
        value = aggregate(per_case, request.declared.aggregate)
        if value is None:
            isolated = "graph" in request.declared.needs and not graph.valid.any()
            subject = "query" if isinstance(graph, QueryGraph) else "case"
            raise Undefined(f"no {subject} has a neighbour" if isolated else f"it is undefined for every {subject}")
    if value is None or not math.isfinite(value):
        raise Undefined(f"its value is {value}")
    notes = answer.notes if isinstance(answer.notes, str) else "; ".join(answer.notes or ())
    return Measurement(value, per_case, notes)


def _labelled(graph: CaseGraph) -> CaseGraph:
    return graph.subset(graph.cases.labelled)


def _answers(_: Neighbourhoods) -> dict[Any, Any]:
    return {}
