"""From cases, a path or another graph to the graph that some settings ask for."""

import inspect
import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cbrtext.cases import CaseBase, as_cases, read
from cbrtext.cases.files.parts import is_saved_graph
from cbrtext.cases.frames import is_frame
from cbrtext.errors import SettingError
from cbrtext.graph.casegraph import DEFAULT_K, CaseGraph
from cbrtext.graph.cluster import dask_client, nearest_on_cluster
from cbrtext.graph.conversions import as_compared
from cbrtext.graph.given_index import GivenIndex
from cbrtext.graph.index import Index, Settings
from cbrtext.graph.saving import open_index
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, using_plugins

__all__ = ["as_graph", "build_graph", "read_graph"]


def read_graph(path: str | os.PathLike[str], *, plugins: Plugins = None) -> CaseGraph:
    """Open a graph that `CaseGraph.save` wrote. No k up to its own costs a search.

    If its comparison cannot be made again here, it opens as given neighbours, and the log says why.

    Raises
    ------
    DataError
        If the file is missing, damaged, past the size limit or of a later format.
    """
    with using_plugins(plugins):
        return CaseGraph(*open_index(path))


def as_graph(
    cases: Any,
    *,
    representation: Any = None,
    metric: Any = None,
    seed: int | None = None,
    weights: Any = None,
    **text_options: Any,
) -> CaseGraph:
    """Return the graph of cases without searching yet; a graph is kept as it is unless a setting differs."""
    _check_names(text_options)
    options = {name: value for name, value in text_options.items() if value is not None}
    if weights is not None:
        weights = dict(weights) if hasattr(weights, "keys") else np.asarray(weights).tolist()
    if is_saved_graph(cases):
        cases = read_graph(cases)
    if not isinstance(cases, CaseGraph):
        if metric == "precomputed":  # whose columns are cases, whatever they are called
            cases = as_compared(CaseBase(cases) if is_frame(cases) else as_cases(cases))
        cases = as_cases(cases)
        return CaseGraph(Index(cases, Settings(representation, metric, seed or 0, weights, options)), DEFAULT_K)
    old = cases.index.settings
    new = Settings(
        old.representation if representation is None else representation,
        old.metric if metric is None else metric,
        old.seed if seed is None else seed,
        old.weights if weights is None else weights,
        {**old.text_options, **options} if representation is None else options,
    )
    return cases if new == old else _compared_anew(cases, new)


def _check_names(options: Iterable[str]) -> None:
    for name in options:
        if name in inspect.signature(read).parameters:
            raise SettingError(f"{name}= is an option of cbrtext.read. Read the cases with it, and pass those.")


def _compared_anew(graph: CaseGraph, settings: Settings) -> CaseGraph:
    given = isinstance(graph.index, GivenIndex)
    if given and graph.cases.kind == "unseen":
        raise SettingError("This graph was given without its cases' features, so their comparison cannot be changed.")
    if given and settings.representation is None and not callable(settings.metric):
        raise SettingError(
            "This graph's comparison is not known, so no part of it can be changed. "
            'To compare its cases anew, name a representation; "as given" is one.'
        )
    index = Index(graph.cases, settings)
    if not given and _names_the_defaults(index, graph.index):
        return graph
    if is_saved_graph(path := graph.cases.source.path):
        logging.getLogger("cbrtext").warning("The settings differ from those saved in %s: searching again.", path)
    return CaseGraph(index, max(1, graph.k))


def _names_the_defaults(new: Index, old: Index) -> bool:
    """Tell whether the settings differ only in naming what was in force anyway, which should cost no search."""
    if old.found is None or old.frozen:
        return False
    same = old.settings
    if isinstance(new.settings.representation, str) and isinstance(same.representation, str | None):
        if new.representation.name != old.representation.name:
            return False
        same = replace(same, representation=new.settings.representation, text_options=new.settings.text_options)
    if same.metric is None and isinstance(new.settings.metric, str):
        same = replace(same, metric=old.fitted_space.metric)
    return same == new.settings


def build_graph(
    cases: Any,
    k: int = DEFAULT_K,
    metric: Any = None,
    *,
    representation: Any = None,
    weights: Any = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Plugins = None,
    **text_options: Any,
) -> CaseGraph:
    """Find the exact k nearest neighbours of every case.

    Parameters
    ----------
    cases : CaseBase, CaseGraph, path, data frame, or the data of an unlabelled CaseBase
    k : int
        The number of neighbours; at most one less than the number of cases.
    metric : str or function, optional
        ``"cosine"``, the default for texts and sparse matrices; ``"gower"``, that for tables; or ``"euclidean"``,
        ``"jaccard"``, ``"precomputed"`` for an n x n matrix of similarities, or a function ``f(case, query)``.
    representation : str or transformer, optional
        For example ``"tfidf(min_df=2)"``. Texts default to tf-idf; a matrix is not reweighted.
    weights : sequence or mapping, optional
        The weight of each feature of a table; one that a mapping leaves out weighs 1.
    seed : int, optional
        Decides between equally similar neighbours. The default is 0.
    jobs : int, optional
        The number of threads, which never changes a result. The default is every core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the search. The result is the same.
    plugins : folders, optional
        Plugins to load besides the installed ones.
    **text_options
        Options for the representation's first step, such as ``language``, which chooses the stemmer and the stop
        words, ``min_df`` or ``stem``.

    Examples
    --------
    >>> graph = build_graph(["red fox", "red hen", "blue whale"], k=1)
    >>> graph.neighbours.tolist()
    [[1], [0], [-1]]
    """
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(
            cases, representation=representation, metric=metric, seed=seed, weights=weights, **text_options
        )
        graph = CaseGraph(graph.index, k)
        if scheduler:
            with dask_client(scheduler) as client:
                graph.index.nearest(graph.k + 1, partial(nearest_on_cluster, client))
        graph.neighbours  # noqa: B018 - search now, on these threads
        return graph
