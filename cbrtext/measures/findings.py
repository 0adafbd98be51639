"""One row of a profile: a measure's value, with its notes, its chance level and its values by class."""

import logging
from collections.abc import Hashable
from typing import cast

import numpy as np

from cbrtext.arrays import Floats, read_only
from cbrtext.cases import CaseBase
from cbrtext.cases.labels import members_of
from cbrtext.errors import ManifestError, PluginError, Undefined
from cbrtext.graph import CaseGraph, Neighbourhoods, QueryGraph
from cbrtext.graph.casegraph import DEFAULT_K
from cbrtext.graph.spaces.cross_fitted import CrossFitted
from cbrtext.measures.measuring import Measurement, aggregate, graph_for, run_measure
from cbrtext.measures.requests import Request
from cbrtext.measures.result import Finding
from cbrtext.registry import Entry

__all__ = ["finding_of", "measure_in"]


def finding_of(request: Request, whole: CaseGraph, queries: CaseBase | None) -> Finding:
    """Run a measure; one that is undefined, or whose plugin is broken and was not named, gives the reason."""
    try:
        return _measured(request, whole, queries)
    except Undefined as reason:
        return Finding(request.declared, undefined=str(reason))
    except (ManifestError, PluginError) as fault:
        if request.named or (isinstance(request.code, Entry) and request.code.location.built_in):
            raise
        logging.getLogger("cbrtext").warning("Skipped %s. %s", request.id, fault)
        return Finding(request.declared, undefined=f"its plugin is broken: {fault}")


def measure_in(request: Request, base: CaseGraph, queries: CaseBase | None) -> tuple[Neighbourhoods, Measurement]:
    """Run a measure on the cases, or on the queries if it can, and return the graph that it saw too."""
    for_queries = queries is not None and request.declared.queries
    graph: Neighbourhoods = (base.cached(CaseGraph.query, queries) if for_queries else base).with_k(request.k or 1)
    cross_fitted = "features" in request.declared.needs and base.index.representation.supervised
    return graph, _fold_by_fold(request, base) if cross_fitted else run_measure(request, graph)


def _measured(request: Request, whole: CaseGraph, queries: CaseBase | None) -> Finding:
    declared, base = request.declared, graph_for(request, whole)
    graph, found = measure_in(request, base, queries)
    for_queries = isinstance(graph, QueryGraph)
    notes = [found.notes, "of the case base, not the queries" if queries is not None and not for_queries else ""]
    if len(base) < len(whole):
        notes.append(f"{len(whole) - len(base):,} unlabelled cases left out")
    isolated = tied = None
    if "graph" in declared.needs:
        isolated, tied = float((~graph.valid.any(axis=1)).mean()), float(graph.tied.mean())
        notes.append(f"k = {graph.k}: {isolated:.1%} with no neighbour, {tied:.1%} tied at rank k")
    per_case, per_class = found.per_case, None
    if per_case is not None:
        if undefined := int(np.isnan(per_case).sum()):
            notes.append(f"undefined for {undefined:,} of {len(graph):,} {'queries' if for_queries else 'cases'}")
        per_class = _by_class(per_case, graph.cases, declared.aggregate)
        if not for_queries and len(base) < len(whole):
            per_case = np.full(len(whole), np.nan)
            per_case[whole.cases.labelled] = found.per_case
    return Finding(
        declared,
        value=found.value,
        k=graph.k if "graph" in declared.needs else None,
        chance=_chance(request, graph),
        isolated=isolated,
        tied=tied,
        per_case=None if per_case is None else read_only(per_case),
        per_class=per_class,
        of_queries=for_queries,
        notes=tuple(filter(None, notes)),
    )


def _chance(request: Request, graph: Neighbourhoods) -> float | None:
    if not (isinstance(request.code, Entry) and request.declared.chance):
        return None
    return run_measure(
        Request(f"The chance level of {request.id}", request.declared, request.code.load("chance")), graph
    ).value


def _fold_by_fold(request: Request, graph: CaseGraph) -> Measurement:
    """Measure features that were chosen by labels: on each fold alone, as the other folds' labels chose them."""
    space, k = cast("CrossFitted", graph.space), request.k or 1
    if "labels" not in request.declared.needs:
        return run_measure(request, CaseGraph(graph.index.subset(np.arange(len(graph)), space.whole), k))
    parts = graph.with_k(1).cached(_held_out)
    values = [run_measure(request, graph_for(request, part).with_k(k)).value for part in parts]
    return Measurement(aggregate(np.array(values), "mean"), notes=f"the mean over {len(parts)} held-out folds")


def _held_out(graph: CaseGraph) -> list[CaseGraph]:
    space = cast("CrossFitted", graph.space)
    folds = np.unique(space.folds)
    return [CaseGraph(graph.index.subset(np.flatnonzero(space.folds == f), space.views[f]), DEFAULT_K) for f in folds]


def _by_class(values: Floats, cases: CaseBase, how: str) -> dict[Hashable, float | None] | None:
    if not cases.classes:
        return None
    order = np.argsort(cases.codes, kind="stable")
    parts = np.split(values[order], np.searchsorted(cases.codes[order], np.arange(len(cases.class_names))))[1:]
    by_label: dict[Hashable, list[Floats]] = {label: [] for label in cases.classes}
    for name, part in zip(cases.class_names, parts, strict=True):
        for label in members_of(name):
            by_label[label].append(part)
    return {label: aggregate(np.concatenate(parts), how) for label, parts in by_label.items()}
