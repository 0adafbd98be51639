"""Spheres that reach towards the nearest enemy: in [0, 1], and higher where they hold fewer cases."""

from functools import partial

import numpy as np

from cbrtext import CaseGraph, Form, Measurement, feature_view, local_set_sizes, nearest_enemies
from cbrtext.arrays import Floats, Ints, Mask

from .latent import latent_graph, latent_note

_STAGES = 32
_TIED = 1e-8  # a radius is a chain of differences, so lengths this close are equal


def lsc(graph: CaseGraph) -> Floats:
    """Return 1 less the share of all cases in each case's local set: itself, and those nearer than its nearest enemy.

    >>> from cbrtext import CaseBase, build_graph
    >>> lsc(build_graph(CaseBase([[0], [1], [2], [9]], list("aabb")))).tolist()
    [0.5, 0.75, 0.75, 0.5]
    """
    return 1 - graph.cached(local_set_sizes) / len(graph)


def t1(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return 1 for each case whose sphere is kept.

    Spheres are visited from the largest, and one is dropped if its centre lies inside a kept one.
    """
    view = feature_view(graph, form)
    if not view.latent:
        return Measurement(per_case=_kept(graph))
    return Measurement(per_case=_kept(latent_graph(graph, view))[np.argsort(graph.order)], notes=latent_note(view))


def _kept(graph: CaseGraph) -> Floats:
    radii = _radii(graph)
    by_size = graph.order[np.argsort(-np.rint(radii / (_TIED * radii.max() or 1))[graph.order], kind="stable")]
    holders = by_size[radii[by_size] > graph.distances[by_size, 0]]
    kept, places = np.ones(len(graph), dtype=np.bool_), np.argsort(by_size)

    def smaller_inside(cases: Ints, others: Ints, rows: slice, distances: Floats) -> tuple[Ints, Mask]:
        within = distances < radii[cases[rows], None] * (1 - _TIED)
        return cases[rows], within & (places[others] > places[cases[rows], None])

    # In stages, since a dropped sphere neither drops another nor needs dropping again.
    for stage in np.array_split(holders, min(_STAGES, 1 + len(holders) // 1000)):
        if len(cases := stage[kept[stage]]):
            others = np.flatnonzero(kept & (places >= places[cases[0]]))
            compare, queries = partial(smaller_inside, cases, others), np.searchsorted(others, cases)
            for some, inside in graph.space.subset(others).map_blocks(compare, queries):
                for case, absorbed in zip(some, inside, strict=True):
                    if kept[case]:
                        kept[others[absorbed]] = False
    return kept.astype(np.float64)


def _radii(graph: CaseGraph) -> Floats:
    """Mutual nearest enemies halve their distance; any other sphere grows until it touches its enemy's."""
    enemies, distances = graph.cached(nearest_enemies)
    radii = np.where((enemies < 0) | (enemies[enemies] == np.arange(len(graph))), distances / 2, np.nan)
    while len(ready := np.flatnonzero(np.isnan(radii) & ~np.isnan(radii[enemies]))):
        radii[ready] = distances[ready] - radii[enemies[ready]]
    # Only an asymmetric similarity leaves a ring of enemies with no mutual pair.
    return np.where(np.isnan(radii), distances / 2, radii)
