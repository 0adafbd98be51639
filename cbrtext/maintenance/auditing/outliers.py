"""Cases that are far from all the others."""

import numpy as np

from cbrtext.arrays import Floats, Mask
from cbrtext.graph import CaseGraph

__all__ = ["isolation_of"]

_NEIGHBOURS = 5
_FENCE = 3.0  # interquartile ranges above the upper quartile: Tukey's "far out"


def isolation_of(graph: CaseGraph) -> tuple[Floats, Mask]:
    """Return each case's mean distance to its five nearest, and whether it is an outlier."""
    if graph.k == 0:
        return np.full(len(graph), np.nan), np.zeros(len(graph), dtype=np.bool_)
    distance, connected = graph.distances[:, :_NEIGHBOURS].mean(axis=1), graph.valid[:, 0]
    if not connected.any():
        return distance, ~connected
    stretched = distance
    if graph.index.describe()["metric"] != "euclidean" and distance.max() <= 1:
        # Distances between texts crowd below 1, where no fence could be passed.
        stretched = -np.log((1 - distance).clip(min=1e-12))
    lower, upper = np.quantile(stretched[connected], [0.25, 0.75])
    # Where most cases are equally isolated, as on a grid, a slightly greater distance is no sign.
    return distance, ~connected | (stretched > upper + _FENCE * max(upper - lower, upper / 4))
