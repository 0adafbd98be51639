"""Profiling: many measures from one graph."""

import contextlib
import dataclasses
import logging
from collections.abc import Hashable, Iterable
from typing import Any, cast

import numpy as np

from cbrtext.arrays import Floats, read_only
from cbrtext.cases import CaseBase, as_cases
from cbrtext.cases.labels import members_of
from cbrtext.errors import DataError, ManifestError, PluginError, SettingError, Undefined
from cbrtext.graph import CaseGraph, Neighbourhoods, QueryGraph, as_graph
from cbrtext.graph.casegraph import DEFAULT_K
from cbrtext.graph.neighbourhoods import check_k
from cbrtext.graph.spaces.cross_fitted import CrossFitted
from cbrtext.measures.measuring import Measurement, aggregate, graph_for, run_measure
from cbrtext.measures.requests import Measures, Request, resolve_measures
from cbrtext.measures.result import Finding, Profile
from cbrtext.measures.uncertainty import HALVINGS, SHUFFLES, halves, of_size, shuffles, with_baseline, with_interval
from cbrtext.parallel import using_threads
from cbrtext.progress import check_memory, foreseeing, track
from cbrtext.registry import Entry, Plugins, current_registry, using_plugins

__all__ = ["check_ks", "profile"]

_SEARCHES_FOR_ALL = 10  # all the measures compare 8 to 12 times as many pairs as the graph does
_BYTES_PER_EDGE = 80


def profile(
    cases: Any,
    measures: Measures = None,
    k: int | Iterable[int] | None = None,
    metric: Any = None,
    queries: Any = None,
    *,
    intervals: bool = False,
    baseline: bool = False,
    size: int | None = None,
    representation: Any = None,
    language: str | None = None,
    weights: Any = None,
    seed: int | None = None,
    jobs: int | None = None,
    plugins: Plugins = None,
) -> Profile:
    """Measure how hard a case base is, and why.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
    measures : str, function or a list of them, optional
        Ids with options in brackets (``"alignment.prop(order=3, k=5)"``), groups, published names, ``"all"``, or
        functions of the graph. The default is alignment, tightness and vocabulary, and the measures in ``plugins``.
    k : int or list of int, optional
        One number of neighbours for all measures, in place of each one's own. A k in brackets outranks it.
        A list gives each measure of the graph once for each k, under ids such as ``"alignment.prop(k=10)"``.
    queries : CaseBase, texts or vectors, optional
        Outside cases, which need no labels. Alignment and tightness then score these, against the case base.
    intervals : bool
        Add a 90% interval to each value, from random halves of the cases.
    baseline : bool
        Add to each supervised measure the mean and the standard deviation that shuffled labels give.
    size : int, optional
        Measure a seeded sample of this many cases, in the classes' proportions, to match another case base's size.
    metric, representation, language, weights, seed, jobs, plugins
        As in `build_graph`.

    Examples
    --------
    >>> from cbrtext import CaseBase
    >>> cases = CaseBase(["red fox", "red hen", "blue sea", "blue sky"], ["land", "land", "air", "air"])
    >>> profile(cases, "alignment.prop")["alignment.prop"]
    1.0
    """
    sweep = check_ks(k) if isinstance(k, Iterable) else ()
    one_k = None if sweep or k is None else check_k(k)
    if intervals and queries is not None:
        raise SettingError("Intervals describe the case base, not outside queries; ask for one or the other.")
    with using_threads(jobs), using_plugins(plugins):
        requests = _swept(resolve_measures(measures, current_registry()), sweep)
        given = as_graph(
            cases, representation=representation, metric=metric, seed=seed, language=language, weights=weights
        )
        graph = given if size is None else of_size(given, size)
        settings = graph.index.describe() | {"k": list(sweep) or one_k}
        outside = None if queries is None else as_cases(queries, like=graph.cases)
        sized = [dataclasses.replace(r, k=r.k or one_k or r.declared.k or max(1, graph.k)) for r in requests]
        _announce(sized, graph)
        findings = _findings(sized, graph, outside)
        defined = [request for request in sized if findings[request.id].value is not None]
        if baseline and (supervised := [r for r in defined if {"labels", "solutions"} & {*r.declared.needs}]):
            others = track(shuffles(graph_for(supervised[0], graph)), "Shuffling labels", SHUFFLES)
            for name, values in _values(supervised, others, outside).items():
                findings[name] = with_baseline(findings[name], values)
            settings["shuffles"] = SHUFFLES
        if intervals:
            for name, values in _values(defined, track(halves(graph), "Measuring halves", 2 * HALVINGS)).items():
                findings[name] = with_interval(findings[name], values, graph)
            settings["halvings"] = HALVINGS
    if graph is not given:
        settings["sampled_from"] = len(given)
    return Profile(graph.cases, settings, findings, outside)


def check_ks(k: int | Iterable[int]) -> tuple[int, ...]:
    """Return one number of neighbours or several, ascending and without repeats."""
    ks = sorted(set(map(check_k, k if isinstance(k, Iterable) and not isinstance(k, str) else [k])))
    if not ks:
        raise SettingError("The list of k is empty. Give a number of neighbours, or leave k out.")
    return tuple(ks)


def _swept(requests: list[Request], ks: tuple[int, ...]) -> list[Request]:
    """Repeat for each k the measures that use one, and have none in brackets."""
    swept: dict[str, Request] = {}
    for request in requests:
        if not ks or request.k or not ("graph" in request.declared.needs or request.declared.k):
            swept.setdefault(request.id, request)
            continue
        opening = f"{request.id.rstrip()[:-1].rstrip(', ')}, " if "(" in request.id else f"{request.id}("
        for k in ks:
            swept.setdefault(name := f"{opening}k={k})", dataclasses.replace(request, id=name, k=k))
    return list(swept.values())


def _announce(requests: list[Request], graph: CaseGraph) -> None:
    """Tell the graph every k beforehand, so that one search serves them all."""
    for request in requests:
        with contextlib.suppress(Undefined):
            graph_for(request, graph).with_k(request.k or 1)


def _findings(requests: list[Request], graph: CaseGraph, queries: CaseBase | None) -> dict[str, Finding]:
    k = graph.index.reach(max(request.k or 1 for request in requests))
    check_memory(_BYTES_PER_EDGE * len(graph) * k, f"A profile of {len(graph):,} cases with k = {k:,}", "Lower k.")
    swept_in = [r.code for r in requests if isinstance(r.code, Entry) and not r.named]
    everything = any(entry.location.built_in and entry.declared.chosen_by == "group" for entry in swept_in)
    with foreseeing("Measuring", _SEARCHES_FOR_ALL) if everything else contextlib.nullcontext():
        return {r.id: _find(r, graph, queries) for r in track(requests, "Measuring", len(requests), even=False)}


def _values(requests: list[Request], graphs: Iterable[CaseGraph], queries: CaseBase | None = None) -> dict[str, Floats]:
    """Return each measure's value on each graph, or NaN where it has none."""
    values: dict[str, list[float | None]] = {request.id: [] for request in requests}
    for graph in graphs:
        _announce(requests, graph)
        for request in requests:
            try:
                values[request.id].append(_run(request, graph_for(request, graph), queries)[1].value)
            except (Undefined, DataError):  # a part of the cases may lack what the whole has
                values[request.id].append(None)
    return {name: np.array(found, dtype=np.float64) for name, found in values.items()}


def _find(request: Request, whole: CaseGraph, queries: CaseBase | None) -> Finding:
    try:
        return _measured(request, whole, queries)
    except Undefined as reason:
        return Finding(request.declared, undefined=str(reason))
    except (ManifestError, PluginError) as fault:
        if request.named or (isinstance(request.code, Entry) and request.code.location.built_in):
            raise
        logging.getLogger("cbrtext").warning("Skipped %s. %s", request.id, fault)
        return Finding(request.declared, undefined=f"its plugin is broken: {fault}")


def _run(request: Request, base: CaseGraph, queries: CaseBase | None) -> tuple[Neighbourhoods, Measurement]:
    for_queries = queries is not None and request.declared.queries
    graph: Neighbourhoods = (base.cached(CaseGraph.query, queries) if for_queries else base).with_k(request.k or 1)
    cross_fitted = "features" in request.declared.needs and base.index.representation.supervised
    return graph, _fold_by_fold(request, base) if cross_fitted else run_measure(request, graph)


def _measured(request: Request, whole: CaseGraph, queries: CaseBase | None) -> Finding:
    declared, base = request.declared, graph_for(request, whole)
    graph, found = _run(request, base, queries)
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
