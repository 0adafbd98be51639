"""Our own editor: delete first the cases whose loss costs the others' soft votes least.

Every case, deleted or not, stands in for a future query. Its nearest survivors vote with weights that fall off
exponentially, on a scale set by how quickly their similarities fall, so that one rule serves texts and tables. The
chance of each answer is that class's share of the squared class totals. A right answer earns 1, and a small class's F1
raises the stakes both ways. A survivor's *worth* is how far the expected earnings would fall without it: below 0 if it
misleads, and near 0 if others do its work.
"""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta

from cbrtext.arrays import Floats, Ints, Mask, spans
from cbrtext.compiling import kernel
from cbrtext.graph import CaseGraph
from cbrtext.graph.kernels.lanes import prefetch
from cbrtext.maintenance.editing import Edit
from cbrtext.maintenance.survivors import Survivors
from cbrtext.parallel import in_threads
from cbrtext.progress import track

__all__ = ["deletions", "reasons_for", "worth"]

VOTERS = 40
SCALE_RANK = 30  # the scale is a share of the fall in similarity from the third neighbour to this one
SCALE_SHARE = 0.35
MOST_LEAD = 3.0  # in scales over the third neighbour: a near-duplicate has one vote of three, however near
OWN_SHARE = 0.2  # a survivor would also serve queries like itself, which no other case stands in for
F1_WEIGHT = 0.5  # of macro-F1, against 1 of accuracy
SMALL_CLASS = 0.5  # a class that is down to this share of the mean size loses no more
STEP = 0.04  # the share of the survivors that goes before worth is computed anew
_PART = 4096


def worth(graph: CaseGraph, *, delete: Annotated[float, Meta(ge=0, le=1)] = 0.5) -> Edit:
    """Delete a share of the cases, the least worthy first."""
    rows, values = deletions(graph, int(delete * len(graph)))
    return Edit(~np.isin(np.arange(len(graph)), rows), reasons_for(rows, values))


def reasons_for(rows: Ints, values: Floats) -> dict[int, str]:
    """Say why each case goes, from its worth when it went."""
    harmful, idle = "it misleads more votes than it helps", "other cases do its work"
    return {
        row: f"{harmful if value < 0 else idle} (worth {value:.2g})"
        for row, value in zip(rows.tolist(), values.tolist(), strict=True)
    }


def deletions(graph: CaseGraph, count: int) -> tuple[Ints, Floats]:
    """Return the first cases to delete, in order, and their worth then; fewer if only one of each class is left.

    The order is the same whatever the count, and is computed once for a graph.
    """
    source, rows, values = graph.with_k(1).cached(_started)
    rounds = math.ceil(math.log(max(1, len(graph) - count) / max(1, len(graph) - len(rows))) / math.log(1 - STEP))
    for going, worths in track(source, "Editing", rounds, even=False) if len(rows) < count else ():
        rows += going.tolist()
        values += worths.tolist()
        if len(rows) >= count:
            break
    return np.array(rows[:count], dtype=np.int64), np.array(values[:count])


def _started(graph: CaseGraph) -> tuple[_Rounds, list[int], list[float]]:
    return _Rounds(graph), [], []


class _Rounds(Iterator[tuple[Ints, Floats]]):
    """Each round's deletions. Unlike a generator, it outlives a loop that stops early."""

    def __init__(self, graph: CaseGraph) -> None:
        self._order, self._codes, self._left = graph.order, graph.codes.copy(), np.bincount(graph.codes)
        self._survivors = Survivors(CaseGraph(graph.index, VOTERS), VOTERS, depth=2 * VOTERS)
        self._stakes = F1_WEIGHT * self._left.mean() / (2 * (self._left + 2))

    def __next__(self) -> tuple[Ints, Floats]:
        order, alive = self._order, self._survivors.alive
        neighbours, similarities = self._survivors.lists()
        values = _worths(order, neighbours, similarities, self._codes, self._stakes, alive)
        ascending = order[alive[order]][np.argsort(values[order[alive[order]]], kind="stable")]
        going = _choose(ascending, neighbours[:, 0], self._codes, self._left)
        if not len(going):
            raise StopIteration
        self._survivors.remove(going)
        return going, values[going]


def _worths(queries: Ints, neighbours: Ints, similarities: Floats, codes: Ints, stakes: Floats, alive: Mask) -> Floats:
    def add_up(part: slice) -> Floats:
        values, totals, votes = np.zeros(len(codes)), np.zeros(len(stakes)), np.empty(VOTERS)
        _add_worth(queries[part].copy(), neighbours, similarities, codes, stakes, alive, totals, votes, values)
        return values

    # Parts of a fixed size, added in order, give the same sums on any number of threads.
    parts = in_threads(add_up, spans(len(queries), max(_PART, len(queries) // 32)), "Weighing cases")
    return sum(parts, np.zeros(len(codes))).round(12)


def _choose(ascending: Ints, nearest: Ints, codes: Ints, left: Ints) -> Ints:
    """Take the least worthy, but none of a small class, nor one whose nearest survivor has just gone."""
    going: dict[int, None] = {}
    least = max(1, SMALL_CLASS * left.mean())
    for case in ascending.tolist():
        if left[codes[case]] > least and nearest[case] not in going:
            going[case] = None
            left[codes[case]] -= 1
            if len(going) >= STEP * len(ascending):
                break
    return np.array(list(going), dtype=np.int64)


@kernel()
def _add_worth(
    queries: Ints,
    neighbours: Ints,
    similarities: Floats,
    codes: Ints,
    stakes: Floats,
    alive: Mask,
    totals: Floats,
    votes: Floats,
    values: Floats,
) -> None:
    """Add what each voter is worth to these queries. ``totals``, of zeros, and ``votes`` are room to work in."""
    for row, query in enumerate(queries):
        coming = queries[min(row + 2, len(queries) - 1)] * neighbours.shape[1]
        for at in range(coming, coming + VOTERS + 1, 8):
            prefetch(neighbours, at)
            prefetch(similarities, at)
        for rank in range(VOTERS):
            votes[rank] = similarities[query, rank]
        voters, count = neighbours[query], VOTERS
        while count and voters[count - 1] < 0:  # padding
            count -= 1
        third = votes[max(0, min(2, count - 1))]
        scale = SCALE_SHARE * (third - votes[SCALE_RANK - 1]) + 1e-6 * third
        code = codes[query]
        prize, squares, staked = 1 + 2 * stakes[code], 1e-9, 0.0
        for rank in range(count):
            votes[rank], voted = np.exp(min((votes[rank] - third) / scale, MOST_LEAD)), codes[voters[rank]]
            gain = votes[rank] * (2 * totals[voted] + votes[rank])
            squares, staked = squares + gain, staked + stakes[voted] * gain
            totals[voted] += votes[rank]
        earned = prize * totals[code] ** 2 - staked
        for rank in range(count):
            voted = codes[voters[rank]]
            loss = votes[rank] * (2 * totals[voted] - votes[rank])
            left = earned - loss * (prize * (voted == code) - stakes[voted])
            values[voters[rank]] += earned / squares - (left / (squares - loss) if count > 1 else 0.0)
        if alive[query]:
            gain = votes[0] * (2 * totals[code] + votes[0]) if count else 1.0
            with_itself = (earned + gain * (prize - stakes[code])) / (squares + gain)
            values[query] += OWN_SHARE * (with_itself - earned / squares)
        for rank in range(count):
            totals[codes[voters[rank]]] = 0.0
