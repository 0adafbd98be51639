"""Spheres that reach towards the nearest enemy: in [0, 1], and higher where they hold fewer cases."""

import numpy as np

from cbrtext import CaseGraph, Form, Measurement, feature_view, local_set_sizes, nearest_enemies
from cbrtext.arrays import Floats, Mask

from .latent import latent_graph, latent_note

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

    def smaller_inside(rows: slice, distances: Floats) -> tuple[slice, Mask]:
        return rows, (distances < radii[holders[rows], None] * (1 - _TIED)) & (places > places[holders[rows], None])

    for rows, inside in graph.space.map_blocks(smaller_inside, holders) if len(holders) else ():
        for case, absorbed in zip(holders[rows], inside, strict=True):
            if kept[case]:
                kept &= ~absorbed
    return kept.astype(np.float64)


def _radii(graph: CaseGraph) -> Floats:
    """Mutual nearest enemies halve their distance; any other sphere grows until it touches its enemy's."""
    enemies, distances = graph.cached(nearest_enemies)
    radii = np.where((enemies < 0) | (enemies[enemies] == np.arange(len(graph))), distances / 2, np.nan)
    while len(ready := np.flatnonzero(np.isnan(radii) & ~np.isnan(radii[enemies]))):
        radii[ready] = distances[ready] - radii[enemies[ready]]
    # Only an asymmetric similarity leaves a ring of enemies with no mutual pair.
    return np.where(np.isnan(radii), distances / 2, radii)
