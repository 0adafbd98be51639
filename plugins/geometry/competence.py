"""The coverage of the competence groups."""

import math

import numpy as np

from cbrtext import CaseGraph, competence_model
from cbrtext.arrays import positions_by_group

_MOST_BY_PAIRS = 64


def competence(graph: CaseGraph) -> float:
    """Return the sum over competence groups of ``1 + size * (1 - density)``, over the number of cases.

    A group's density is the mean similarity of its pairs, and 1 if it is a single case.
    """
    groups = competence_model(graph, max(1, graph.k)).groups
    members = [graph.order[places] for places in positions_by_group(groups[graph.order])]
    sizes = np.array([len(rows) for rows in members])
    spread = [
        len(rows) * (1 - graph.space.subset(rows).mean_similarity()) for rows in members if len(rows) > _MOST_BY_PAIRS
    ]
    for size in np.unique(sizes[(sizes > 1) & (sizes <= _MOST_BY_PAIRS)]):
        alike = np.array([members[group] for group in np.flatnonzero(sizes == size)])
        left, right = np.triu_indices(size, 1)
        spread.extend(size * (1 - graph.space.similarity(alike[:, left], alike[:, right]).mean(axis=1)))
    return (len(members) + math.fsum(spread)) / len(graph)
