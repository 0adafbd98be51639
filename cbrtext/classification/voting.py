"""The kNN vote."""

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.compiling import kernel
from cbrtext.graph import Neighbourhoods

__all__ = ["VOTE_K", "count_votes", "largest_class", "vote", "winner"]

VOTE_K = 3


def vote(graph: Neighbourhoods) -> Ints:
    """Return the class number that each case's neighbours give it, weighted by their similarity.

    A tie goes to the tied class with the best-ranked neighbour, and a case with no neighbour to the largest class.

    >>> from cbrtext import CaseGraph
    >>> graph = CaseGraph.from_neighbours([[1, 2], [0, 2], [1, 0]], [[0.5, 0.25], [0.5, 0.3], [0.3, 0.25]], list("aba"))
    >>> [graph.cases.class_names[code] for code in vote(graph)]
    ['b', 'a', 'b']
    """
    base = graph.base
    return count_votes(graph.neighbours, graph.similarities, base.codes, largest_class(base.codes[base.order]))


def largest_class(codes: Ints) -> int:
    """Return the commonest class number; of equally common ones, that which comes first."""
    return int(codes[np.bincount(codes)[codes].argmax()])


def count_votes(neighbours: Ints, weights: Floats, codes: Ints, fallback: int) -> Ints:
    """Return the winner of each row of neighbours, padded with -1."""
    winners = np.empty(len(neighbours), dtype=np.int64)
    _count(np.array(neighbours, order="C"), np.array(weights, order="C"), np.array(codes), fallback, winners)
    return winners


@kernel()
def winner(neighbours: Ints, weights: Floats, codes: Ints, fallback: int) -> int:
    """Return the class with the most weight among one case's neighbours."""
    best, most = fallback, -1.0
    for rank in range(len(neighbours)):
        if neighbours[rank] < 0:
            break
        first = 0
        while codes[neighbours[first]] != codes[neighbours[rank]]:
            first += 1
        if first < rank:  # each class is added up once, or a large k would cost its square
            continue
        total = 0.0
        for other in range(rank, len(neighbours)):
            if neighbours[other] >= 0 and codes[neighbours[other]] == codes[neighbours[rank]]:
                total += weights[other]
        if total > most * (1 + 1e-11):  # equal sums may differ in their last bits
            best, most = codes[neighbours[rank]], total
    return best


@kernel()
def _count(neighbours: Ints, weights: Floats, codes: Ints, fallback: int, winners: Ints) -> None:
    for row in range(len(winners)):
        winners[row] = winner(neighbours[row], weights[row], codes, fallback)
