"""How unevenly cases occur in the lists of neighbours, and the intrinsic dimension that drives it."""

import numpy as np

from cbrtext import CaseGraph, Undefined
from cbrtext.arrays import Floats, Ints, ratio

from .edges import directed_edges, require_edges

_SAME_DIRECTION = 1e-6  # cosines are exact to this, so anything nearer is a duplicate


def hubness(graph: CaseGraph) -> float:
    """Return the skewness of the occurrences; 0 if they are all equal."""
    deviations = _deviations(graph)
    return float(np.mean(deviations**3) / np.mean(deviations**2) ** 1.5) if deviations.any() else 0.0


def robin_hood(graph: CaseGraph) -> float:
    """Return the share of edges that must be redirected to make the occurrences equal."""
    return float(np.abs(_deviations(graph)).sum() / (2 * graph.valid.sum()))


def antihubs(graph: CaseGraph) -> float:
    """Return the share of cases that are no case's neighbour."""
    return float(np.mean(graph.cached(_occurrences) == 0))


def hub_edges(graph: CaseGraph) -> float:
    """Return the share of edges that end in a case with at least 2k occurrences."""
    occurrences = graph.cached(_occurrences)
    return float(occurrences[occurrences >= 2 * graph.k].sum() / occurrences.sum())


def intrinsic_dimension(graph: CaseGraph) -> Floats:
    """Return each case's ``1 / mean(ln(r_k / r_i))`` over the distances ``r_i > 0`` of its first k - 1 neighbours.

    Under cosine ``r = sqrt(2 d)``, the distance between unit vectors. A case with fewer than k neighbours uses those
    that it has; one whose positive distances are all equal is undefined.
    """
    radii = np.where(graph.valid, graph.distances, 0)
    if graph.space.metric == "cosine":
        radii = np.sqrt(2 * np.where(radii < _SAME_DIRECTION, 0, radii))
    require_edges(graph)
    logs = np.nansum(np.log(ratio(radii.max(axis=1, keepdims=True), radii)), axis=1)
    if not logs.any():
        raise Undefined("no case has neighbours at two different distances above 0")
    return ratio(np.count_nonzero(radii, axis=1) - 1, logs)


def _occurrences(graph: CaseGraph) -> Ints:
    return np.bincount(directed_edges(graph)[1], minlength=len(graph))[graph.order]


def _deviations(graph: CaseGraph) -> Floats:
    occurrences = graph.cached(_occurrences)
    return np.asarray(occurrences - occurrences.mean(), dtype=np.float64)
