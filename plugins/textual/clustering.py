"""Clustering tendency: whether cases are nearer to one another than random points are to them."""

from typing import Any

import numpy as np
from scipy import sparse

from cbrtext import CaseGraph, Measurement, SettingError, Undefined


def cox_lewis(graph: CaseGraph, *, probes: int = 1000) -> Measurement:
    """Return the mean of ``s(m, m') / s(z, m)``: z is a random point, m its nearest case and m' the nearest to m."""
    if probes < 1:
        raise SettingError(f"Cox-Lewis needs at least 1 probe, not {probes}.")
    if len(graph) < 2:
        raise Undefined("there is only one case")
    found = graph.space.nearest(1, graph.space.place(random_points(graph, probes)))
    landed = found.positions[:, 0] >= 0
    if not landed.any():
        raise Undefined("no random point is similar to a case")
    onward = graph.space.nearest(1, found.positions[landed, 0]).similarities[:, 0]
    ratios = onward / found.similarities[landed, 0]
    return Measurement(float(ratios.mean()), notes=f"from {len(ratios):,} random points")


def random_points(graph: CaseGraph, count: int) -> Any:
    """Return points drawn uniformly within each feature's range; a sparse one has the terms of a random case."""
    features, random = graph.features, np.random.default_rng(graph.seed)
    if not sparse.issparse(features):
        return random.uniform(features.min(axis=0), features.max(axis=0), (count, features.shape[1]))
    present = features.data != 0
    lowest, highest = np.full(features.shape[1], np.inf), np.full(features.shape[1], -np.inf)
    np.minimum.at(lowest, features.indices[present], features.data[present])
    np.maximum.at(highest, features.indices[present], features.data[present])
    if not (highest > lowest).any():
        raise Undefined("no term's weight varies, so a random point would be a copy of a case")
    points = features[random.choice(graph.order, count)]
    points.eliminate_zeros()
    points.data = random.uniform(lowest[points.indices], highest[points.indices])
    return points
