"""The graph that joins cases of one class which are nearer than a radius. Its edges can be half of all pairs."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from cbrtext import CaseGraph, Measurement, Undefined
from cbrtext.arrays import Array, Floats, Ints, Mask

type Radius = Annotated[float, Meta(gt=0)] | None
type Sample = Annotated[int, Meta(ge=2, le=20_000)]

GOWER_RADIUS = 0.15
JOINED_SHARE = 0.15  # of all pairs, under a radius that is taken from the data
_PAIRS_FOR_RADIUS = 50_000


def density(graph: CaseGraph, *, radius: Radius = None) -> Measurement:
    """Return 1 less the share of all pairs that are joined. The edges are counted as a stream.

    >>> from cbrtext import CaseBase, build_graph
    >>> round(density(build_graph(CaseBase([[0], [1], [10], [11]], list("aabb")))).value, 3)  # 2 of 6 pairs
    0.667
    """
    radius, note = graph.cached(_radius, radius)
    ends = 0
    for members in _classes(graph, len(graph)):
        space = graph.space.subset(members)
        ends += sum(space.map_blocks(lambda rows, d: int(np.count_nonzero(_joined(rows, d, radius)))))
    return Measurement(1 - ends / (len(graph) * (len(graph) - 1)), notes=note)


def cls_coef(graph: CaseGraph, *, radius: Radius = None, sample: Sample = 3000) -> Measurement:
    """Return 1 less the mean share of a case's pairs of neighbours that are joined; with no such pair that is 0."""
    adjacencies, note = graph.cached(_adjacencies, radius, sample)
    shares = []
    for adjacency in adjacencies:
        edges, degrees = adjacency.astype(np.float32), adjacency.sum(axis=1)  # whole numbers, so exact
        shares.append(((edges @ edges) * edges).sum(axis=1, dtype=np.float64) / (degrees * (degrees - 1)).clip(min=1))
    return Measurement(float(1 - np.concatenate(shares).mean()), notes=note)


def hubs(graph: CaseGraph, *, radius: Radius = None, sample: Sample = 3000) -> Measurement:
    """Return 1 less the mean hub score: the leading eigenvector of the adjacency matrix, scaled to a maximum of 1.

    Only the component with the highest eigenvalue scores, or all those that share it.
    """
    adjacencies, note = graph.cached(_adjacencies, radius, sample)
    leaders = []
    for adjacency in adjacencies:
        components = connected_components(sparse.csr_array(adjacency), directed=False)[1]
        for component in np.flatnonzero(np.bincount(components) > 1):
            leaders.append(_leading(adjacency[np.ix_(components == component, components == component)]))
    if not leaders:
        raise Undefined("no two cases of a class lie within the radius")
    highest = max(value for value, _ in leaders)
    total = sum(score for value, score in leaders if value > highest * (1 - 1e-9))
    return Measurement(round(1 - total / sum(map(len, adjacencies)), 9), notes=note)


def _leading(adjacency: Array) -> tuple[float, float]:
    """Return a connected graph's highest eigenvalue, and the sum of its hub scores."""
    matrix = adjacency.astype(np.float64)
    values, vectors = (
        np.linalg.eigh(matrix) if len(matrix) < 200 else eigsh(matrix, 1, which="LA", v0=matrix.sum(axis=1), tol=1e-11)
    )
    scores = np.abs(vectors[:, -1])
    return float(values[-1]), float(scores.sum() / scores.max())


def _radius(graph: CaseGraph, given: float | None) -> tuple[float, str]:
    if given is not None or graph.space.metric == "gower":
        return given or GOWER_RADIUS, ""
    if len(graph) * (len(graph) - 1) <= 2 * _PAIRS_FOR_RADIUS:
        left, right = np.triu_indices(len(graph), 1)
    else:
        rng = np.random.default_rng(graph.seed)
        left = np.sort(rng.integers(len(graph), size=_PAIRS_FOR_RADIUS))
        right = (left + rng.integers(1, len(graph), size=len(left))) % len(graph)
    radius = float(
        np.quantile(graph.space.distance(graph.order[left], graph.order[right]), JOINED_SHARE, method="higher")
    )
    return radius, f"radius {radius:.4g}, from the data"


def _classes(graph: CaseGraph, most: int) -> list[Ints]:
    """Return the members of each class, within a seeded sample of at most that many cases."""
    cases = np.random.default_rng(graph.seed).permutation(graph.order)[:most] if most < len(graph) else graph.order
    return [cases[graph.codes[cases] == code] for code in np.unique(graph.codes[cases])]


def _joined(rows: slice, distances: Floats, radius: float) -> Mask:
    np.fill_diagonal(distances[:, rows], np.inf)
    return distances < radius * (1 - 1e-11)  # 1 - 0.85 is not quite 0.15


def _adjacencies(graph: CaseGraph, given: float | None, sample: int) -> tuple[list[Mask], str]:
    radius, note = graph.cached(_radius, given)
    spaces = [graph.space.subset(members) for members in _classes(graph, sample)]
    adjacencies = [np.vstack(list(space.map_blocks(lambda rows, d: _joined(rows, d, radius)))) for space in spaces]
    sampled = f"on a sample of {sample:,} cases" if sample < len(graph) else ""
    return [adjacency & adjacency.T for adjacency in adjacencies], ", ".join(filter(None, [note, sampled]))
