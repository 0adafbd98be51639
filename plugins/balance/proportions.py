"""How unequal the classes are in size: 0 when they are equal, and nearer 1 as one takes over."""

import math

import numpy as np

from cbrtext import CaseGraph


def entropy(graph: CaseGraph) -> float:
    """Return ``1 - H / log C``, where ``H`` is the entropy of the ``C`` class shares."""
    sizes = np.bincount(graph.codes)
    # Written as the divergence from equal shares, which is exactly 0 for them.
    return math.fsum(sizes * np.log(sizes * len(sizes) / len(graph))) / len(graph) / math.log(len(sizes))


def imbalance(graph: CaseGraph) -> float:
    """Return ``1 - 1 / IR``, where ``IR = (C - 1) / C * sum(n_c / (n - n_c))``."""
    sizes = np.bincount(graph.codes)
    return 1 - len(sizes) / math.fsum((len(sizes) - 1) * sizes / (len(graph) - sizes))
