"""Each case's best candidates so far, and the scan that every space feeds them through.

Candidates are ordered by rounded score and then by rank in the tie order. That order is total, so a shortlist ends the
same whichever thread offers what first.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cbrtext.arrays import Array, Floats, Ints, aligned
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.lanes import LANES, STRIDE, count_bits, insert, on_stack, prefetch, reaching

__all__ = [
    "DECIMALS",
    "Rescoring",
    "Search",
    "Shortlists",
    "collect",
    "collect_block",
    "consider",
    "dot",
    "empty_lists",
    "expect",
    "offer",
    "read_out",
    "rescore",
    "round_scores",
]

DECIMALS = 12  # scores that agree this far are tied: what differs beyond is the order of the arithmetic
_GRID = 10.0**DECIMALS


class Shortlists(NamedTuple):
    """The state of one side of a search."""

    scores: Floats  # a row for each list, best first, in steps of the grid; -inf where empty
    candidates: Array  # their ranks, in 32 bits; -1 where empty
    floors: Floats  # (n + LANES,), the least score that could still enter each list
    ranks: Ints  # (n,), each row's own place in the tie order
    groups: Ints  # (n,), rows of one group never list each other


class Search(NamedTuple):
    """Both sides of a search. Where it is mutual they are one, and each pair is scored once for both of its rows."""

    queries: Shortlists
    cases: Shortlists
    mutual: bool
    k: int


class Rescoring(NamedTuple):
    """Both sides' vectors, which give the exact score of a pair whose rough one is high enough."""

    queries: Floats
    cases: Floats
    euclidean: bool  # the score is minus the distance, and otherwise the dot product


def empty_lists(k: int, lowest: float, ranks: Ints, groups: Ints) -> Shortlists:
    """Return lists whose last k places admit scores from ``lowest``. Any before those are padding that none beats."""
    shape = (len(ranks), k + -k % STRIDE)
    scores = aligned(shape, -np.inf)
    scores[:, : -k % STRIDE] = np.inf
    return Shortlists(scores, aligned(shape, -1, np.int32), aligned((len(ranks) + LANES,), lowest), ranks, groups)


@kernel()
def read_out(lists: Shortlists, order: Ints, no_score: float, positions: Ints, scores: Floats) -> None:
    """Write the listed cases, by the position that ``order`` gives each rank, and their scores."""
    padding = lists.scores.shape[1] - scores.shape[1]
    for row in range(len(scores)):
        for place in range(scores.shape[1]):
            rank = lists.candidates[row, padding + place]
            positions[row, place] = order[rank] if rank >= 0 else -1
            scores[row, place] = lists.scores[row, padding + place] / _GRID if rank >= 0 else no_score


@kernel()
def round_scores(block: Floats) -> None:
    """Round as a shortlist does, in one pass where numpy takes three."""
    for row in block:
        for column in range(len(row)):
            row[column] = np.rint(row[column] * _GRID) / _GRID


@kernel(inline=True)
def expect(lists: Shortlists, row: int) -> None:
    """Start to load a list that will soon be needed, where the order of the rows gives the processor no hint."""
    for at in range(row * lists.scores.shape[1], (row + 1) * lists.scores.shape[1], STRIDE):
        prefetch(lists.scores, at)
        prefetch(lists.candidates, at)
    prefetch(lists.floors, row)
    prefetch(lists.groups, row)


@kernel(inline=True)
def offer(lists: Shortlists, row: int | np.uint64, score: float, rank: int) -> None:
    """Enter a candidate in a list, if it is good enough, and raise the list's floor."""
    last = insert(lists.scores, lists.candidates, row, np.rint(score * _GRID), rank) * (1 / _GRID)
    # Whatever could round to the last score stays above the floor, even where the grid is finer than a float.
    lists.floors[row] = max(lists.floors[row], last - 1 / _GRID - abs(last) * 2.0**-50)


@kernel(inline=True)
def consider(search: Search, query: int, case: int | np.int64, score: float) -> None:
    """Offer one pair to the shortlists of both its ends."""
    queries, cases, row, column = search.queries, search.cases, np.uint64(query), np.uint64(case)
    if queries.groups[row] != cases.groups[column]:
        if score >= queries.floors[row]:
            offer(queries, row, score, cases.ranks[column])
        if score >= cases.floors[column]:
            offer(cases, column, score, queries.ranks[row])


@kernel(reorders=True)
def dot(left: Floats, right: Floats) -> float:
    """Return the dot product, summed in an order that BLAS's threads and block sizes have no part in."""
    total = 0.0
    for column in range(len(left)):
        total += left[column] * right[column]
    return total


@kernel(reorders=True)
def _squared_distance(left: Floats, right: Floats) -> float:
    total = 0.0
    for column in range(len(left)):
        total += (left[column] - right[column]) ** 2
    return total


@kernel(inline=True)
def rescore(exact: Rescoring, query: int, case: int | np.int64) -> float:
    """Return the exact score of a pair."""
    left, right = exact.queries[query], exact.cases[case]
    return -np.sqrt(_squared_distance(left, right)) if exact.euclidean else dot(left, right)


@kernel()
def collect(search: Search, query: int, first: int, stop: int, scores: Array, exact: Rescoring | None) -> None:
    """Offer a query's scores for the cases from ``first`` to ``stop`` to the shortlists.

    Rough scores come with ``exact``, and must never be too low.
    """
    count = (min(stop, query) if search.mutual else stop) - first
    floors, noted, start = search.cases.floors[first:], on_stack(), 0
    while start < count:
        # Few scores reach a floor, and no branch could foresee which: note a batch of them, then go through it.
        at, n_hits, floor = 0, 0, search.queries.floors[query]
        while start < count and n_hits < LANES // 2:
            noted[at] = hits = reaching(scores, floors, start, floor)
            noted[at + 1] = start
            at, n_hits, start = at + 2 * (hits != 0), n_hits + count_bits(hits), start + LANES
        at = 0
        for _ in range(n_hits):
            hits = noted[at]
            column = np.int64(noted[at + 1] + trailing_zeros(hits))
            noted[at] = hits = hits & (hits - np.uint64(1))
            at += 2 * (hits == 0)
            if column < count:
                score = scores[np.uint64(column)] if exact is None else rescore(exact, query, first + column)
                consider(search, query, first + column, score)


@kernel()
def collect_block(search: Search, first_query: int, first: int, stop: int, block: Floats) -> None:
    """Offer the scores of consecutive queries, one to each row of ``block``."""
    for row in range(len(block)):
        collect(search, first_query + row, first, stop, block[row], None)
