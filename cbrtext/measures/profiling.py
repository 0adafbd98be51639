"""Profiling: many measures from one graph."""

import contextlib
import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np

from cbrtext.arrays import Floats
from cbrtext.cases import CaseBase, as_cases
from cbrtext.errors import DataError, SettingError, Undefined
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.graph.neighbourhoods import check_k
from cbrtext.measures.findings import finding_of, measure_in
from cbrtext.measures.measuring import graph_for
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
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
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
        given = as_graph(cases, metric=metric, **comparing)
        graph = given if size is None else of_size(given, size)
        settings = graph.index.describe() | {"k": list(sweep) or one_k}
        outside = None if queries is None else as_cases(queries, like=graph.cases)
        sized = [dataclasses.replace(r, k=r.k or one_k or r.declared.k or max(1, graph.k)) for r in requests]
        _announce(sized, graph)
        findings = _findings(sized, graph, outside)
        defined = [request for request in sized if findings[request.id].value is not None]
        if baseline and (supervised := [r for r in defined if r.declared.supervised]):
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
        return {r.id: finding_of(r, graph, queries) for r in track(requests, "Measuring", len(requests), even=False)}


def _values(requests: list[Request], graphs: Iterable[CaseGraph], queries: CaseBase | None = None) -> dict[str, Floats]:
    """Return each measure's value on each graph, or NaN where it has none."""
    values: dict[str, list[float | None]] = {request.id: [] for request in requests}
    for graph in graphs:
        _announce(requests, graph)
        for request in requests:
            try:
                values[request.id].append(measure_in(request, graph_for(request, graph), queries)[1].value)
            except Undefined, DataError:  # a part of the cases may lack what the whole has
                values[request.id].append(None)
    return {name: np.array(found, dtype=np.float64) for name, found in values.items()}
