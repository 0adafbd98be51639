"""Each case's best candidates so far, and the scan that every space feeds them through.

Candidates are ordered by rounded score and then by rank in the tie order. That order is total, so a shortlist ends the
same whichever thread offers what first.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cbrtext.arrays import Array, Floats, Ints
from cbrtext.compiling import kernel

__all__ = ["DECIMALS", "LANES", "Search", "Shortlists", "collect", "collect_block", "consider", "dot"]

DECIMALS = 12  # scores that agree this far are tied: what differs beyond is the order of the arithmetic
LANES = 64  # scores tested at once; a row of scores needs this much room past its end
_GRID = 10.0**DECIMALS


class Shortlists(NamedTuple):
    """The state of one side of a search."""

    scores: Floats  # (n, k), best first; -inf where empty
    candidates: Ints  # (n, k), their ranks; -1 where empty
    floors: Floats  # (n + LANES,), the least score that could still enter each list
    ranks: Ints  # (n,), each row's own place in the tie order
    groups: Ints  # (n,), rows of one group never list each other


class Search(NamedTuple):
    """Both sides of a search. Where it is mutual they are one, and each pair is scored once for both of its rows."""

    queries: Shortlists
    cases: Shortlists
    mutual: bool


@kernel()
def _offer(lists: Shortlists, row: int | np.int64, score: float, rank: int) -> None:
    scores, candidates = lists.scores[row], lists.candidates[row]
    score = np.rint(score * _GRID) / _GRID
    last = place = len(scores) - 1
    if score < scores[last] or (score == scores[last] and rank > candidates[last]):
        return
    while place > 0 and (score > scores[place - 1] or (score == scores[place - 1] and rank < candidates[place - 1])):
        scores[place], candidates[place] = scores[place - 1], candidates[place - 1]
        place -= 1
    scores[place], candidates[place] = score, rank
    lists.floors[row] = max(lists.floors[row], scores[last] - 1 / _GRID)


@kernel(inline=True)
def consider(search: Search, query: int, case: int | np.int64, score: float) -> None:
    """Offer one pair to the shortlists of both its ends."""
    queries, cases = search.queries, search.cases
    if queries.groups[query] != cases.groups[case]:
        if score >= queries.floors[query]:
            _offer(queries, query, score, cases.ranks[case])
        if score >= cases.floors[case]:
            _offer(cases, case, score, queries.ranks[query])


@kernel(reorders=True)
def dot(left: Floats, right: Floats) -> float:
    """Return the dot product, summed in an order that BLAS's threads and block sizes have no part in."""
    total = 0.0
    for column in range(len(left)):
        total += left[column] * right[column]
    return total


@kernel()
def collect(
    search: Search, query: int, first: int, stop: int, scores: Array, exact: tuple[Floats, Floats, float] | None
) -> None:
    """Offer a query's scores for the cases from ``first`` to ``stop`` to the shortlists.

    Rough scores come with ``exact``: both sides' vectors, to rescore with, and a bound on the error.
    """
    queries, cases = search.queries, search.cases
    count = (min(stop, query) if search.mutual else stop) - first
    floors = cases.floors[first:]
    slack = 0.0 if exact is None else exact[2]
    for start in range(0, count, LANES):
        # Few scores pass a floor: find them without a branch, so that this loop is vectorised.
        floor, hits = queries.floors[query], np.uint64(0)
        for lane in range(np.uint64(LANES)):
            at = np.uint64(start) + lane
            least = min(floor, floors[at])
            hits |= np.uint64(scores[at] >= (least if exact is None else least - slack)) << np.uint64(lane)
        while hits:
            column = start + np.int64(trailing_zeros(hits))
            hits &= hits - np.uint64(1)
            if column < count:
                score = scores[column] if exact is None else dot(exact[0][query], exact[1][first + column])
                consider(search, query, first + column, score)


@kernel()
def collect_block(
    search: Search, first_query: int, first: int, stop: int, block: Array, exact: tuple[Floats, Floats, float] | None
) -> None:
    """Offer the scores of consecutive queries, one to each row of ``block``."""
    for row in range(len(block)):
        collect(search, first_query + row, first, stop, block[row], exact)
