"""A two-dimensional picture of the similarity graph."""

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Sparse, read_only
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph

__all__ = ["MOST_MAPPED", "map_layout"]

MOST_MAPPED = 3000

_K = 10
_SMOOTHINGS = 30
_STEPS = 400
_STRANGERS = 12  # random cases that push each case in a step
_PUSH = 6.0
_GRAVITY = 0.001  # keeps separate components and isolated cases in view


def map_layout(graph: CaseGraph, most: int = MOST_MAPPED) -> tuple[Ints, Floats]:
    """Return the positions of the mapped cases, ascending, and a point in the unit square for each.

    Neighbours pull each other and random pairs push, after LargeVis (Tang and others, 2016). Of more than ``most``
    cases a seeded sample is mapped, by its neighbours within the sample. Labels play no part.

    >>> from cbrtext import build_graph
    >>> rows, xy = map_layout(build_graph(["red fox", "red hen", "blue whale"]))
    >>> rows.tolist(), xy.shape
    ([0, 1, 2], (3, 2))
    """
    if not isinstance(most, int | np.integer) or most < 1:
        raise SettingError(f"most must be a whole number of cases, at least 1, not {most!r}.")
    return graph.with_k(_K).cached(_layout, int(most))


def _layout(graph: CaseGraph, most: int) -> tuple[Ints, Floats]:
    random, rows = np.random.default_rng(graph.seed), np.arange(len(graph))
    if len(graph) > most:
        rows = np.sort(random.permutation(graph.order)[:most])
        graph = graph.subset(rows)
    springs = _springs(graph)
    points = _settled(_start(springs, random), springs, random)[np.argsort(graph.order)]
    xy = np.column_stack([points.real, points.imag]).astype(np.float64)
    xy -= (xy.min(axis=0) + xy.max(axis=0)) / 2
    return read_only(rows), read_only((xy / (np.ptp(xy) or 1) + 0.5).clip(0, 1))


def _springs(graph: CaseGraph) -> Sparse:
    """Return the edges both ways, in the tie order. They weigh by rank, whatever the scale of similarity."""
    valid, place = graph.valid[graph.order], np.argsort(graph.order)
    cases, ranks = np.nonzero(valid)
    ends = place[graph.neighbours[graph.order][valid]]
    edges = sparse.csr_array((1 / (2.0 + ranks), (cases, ends)), shape=(len(graph),) * 2)
    both = edges + edges.T
    return (sparse.diags_array(1 / both.sum(axis=1).clip(min=1e-9)) @ both).tocoo()


def _start(springs: Sparse, random: np.random.Generator) -> Array:
    """Return noise smoothed along the edges, as complex numbers: a rough spectral layout that no component can skew."""
    size = springs.shape[0]
    xy = random.normal(size=(size, 2))
    for _ in range(_SMOOTHINGS):
        xy += springs @ xy
    spread = (xy.argsort(axis=0).argsort(axis=0) / size - 0.5) * size**0.25
    points: Array = (spread @ [1, 1j]).astype(np.complex64)
    return points


def _settled(points: Array, springs: Sparse, random: np.random.Generator) -> Array:
    size, (cases, ends) = len(points), (side.astype(np.intp) for side in springs.coords)
    totals = sparse.csr_array((springs.data.astype(np.complex64), (cases, np.arange(len(cases)))), (size, len(cases)))
    velocity = np.zeros_like(points)
    for left in np.linspace(1, 0, _STEPS, endpoint=False).tolist():
        along = points[ends] - points[cases]
        pull = totals @ (along * (1 / (1 + _squared(along))))
        away = points - points[random.integers(size, size=(_STRANGERS, size))]
        squared = _squared(away)
        push = (away * (1 / ((0.1 + squared) * (1 + squared)))).mean(axis=0)
        # The push starts weak, so that clusters can pass through each other while they form.
        velocity = 0.8 * velocity + left * (pull + _PUSH * min(1, 2 * (1 - left)) * push - _GRAVITY * points)
        points = points + velocity
    return points


def _squared(steps: Array) -> Array:
    lengths: Array = steps.real**2 + steps.imag**2
    return lengths
