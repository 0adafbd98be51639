"""Editors that grow a store of cases until its nearest neighbour rule classifies all the others rightly."""

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Floats, Ints, Mask, membership, spans
from cbrtext.classification.voting import largest_class
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph
from cbrtext.graph.spaces import Space
from cbrtext.maintenance.editing import Edit

__all__ = ["cnn", "fcnn"]

_BLOCK = 512  # cases swept between two searches of the store


class _Store:
    """The stored cases, and every case's nearest among those it has met. Positions count in the tie order."""

    def __init__(self, graph: CaseGraph) -> None:
        self._graph, self.space, self.codes = graph, graph.space.subset(graph.order), graph.codes[graph.order]
        self.stored = np.zeros(len(graph), dtype=np.bool_)
        self.nearest, self.distances = np.full(len(graph), -1), np.full(len(graph), np.inf)

    def meet(self, rows: Ints | None, added: ArrayLike) -> None:
        """Compare some cases, or all, with newly stored ones."""
        found = self.space.nearest(1, rows, among=added)
        self.offer(slice(None) if rows is None else rows, found.positions[:, 0], found.distances[:, 0])

    def offer(self, rows: Ints | slice, candidates: Ints | int, distances: Floats) -> None:
        """Let each row take its candidate if that is nearer, or as near and earlier."""
        nearest, least = self.nearest[rows], self.distances[rows]
        better = (distances < least) | ((distances == least) & (candidates < nearest))
        self.nearest[rows], self.distances[rows] = np.where(better, candidates, nearest), np.minimum(least, distances)

    def wrong(self, rows: Ints) -> Mask:
        """Return whether the store misclassifies each case; one with no neighbour goes to its largest class."""
        nearest = self.nearest[rows]
        predicted = self.codes[nearest]
        if nearest.min(initial=0) < 0:
            predicted[nearest < 0] = largest_class(self.codes[self.stored])
        wrong: Mask = predicted != self.codes[rows]
        return wrong

    def edit(self) -> Edit:
        """Return the outcome in the caller's row order."""
        order = self._graph.order
        ids = self._graph.ids[order].tolist()
        reasons = {
            row: f"its nearest kept case, {ids[nearest]}, has its label"
            if nearest >= 0
            else "it resembles no kept case, and the largest kept class is its own"
            for row, nearest in zip(order[~self.stored].tolist(), self.nearest[~self.stored].tolist(), strict=True)
        }
        return Edit(order[self.stored], reasons)


def cnn(graph: CaseGraph) -> Edit:
    """Store the first case, and sweep the rest, storing at once any that the store gets wrong, until none is."""
    store, added = _Store(graph), [0]
    store.stored[0] = True
    blocks = spans(len(graph), _BLOCK)
    met = [0] * len(blocks)  # how many of the added cases each block has been compared with
    while min(met) < len(added):
        for number, block in enumerate(blocks):
            rows = block.start + np.flatnonzero(~store.stored[block])
            news, met[number] = added[met[number] :], len(added)
            if len(rows) and news:
                store.meet(rows, news)
                added += _sweep(store, rows)
    return store.edit()


def _sweep(store: _Store, rows: Ints) -> list[int]:
    """Store, one after another, the cases of a block that are wrong when their turn comes."""
    added: list[int] = []
    if not (wrong := store.wrong(rows)).any():
        return added
    rows = rows[wrong.argmax() :]
    distances = store.space.subset(rows).block_maker(None, "distance")[1](slice(0, len(rows)))
    for place, row in enumerate(rows.tolist()):
        nearest = store.nearest[row]
        if store.codes[nearest] != store.codes[row] if nearest >= 0 else store.wrong(rows[place : place + 1])[0]:
            store.stored[row] = True
            added.append(row)
            store.offer(rows[place:], row, distances[place:, place])
    return added


def fcnn(graph: CaseGraph) -> Edit:
    """Store each class's central case; then, in rounds, the closest enemy of those that each stored case attracts."""
    store, everyone = _Store(graph), np.arange(len(graph))
    added = _first_of_each(store.codes, _distances_to_centres(store.space, store.codes).round(9))
    while len(added):
        store.stored[added] = True
        store.meet(None, added)
        wrong = np.flatnonzero(store.wrong(everyone) & ~store.stored)
        attracted = wrong[store.nearest[wrong] >= 0]
        # Cases that resemble nothing in the store wait to the last, since it may yet grow towards them.
        added = (
            attracted[_first_of_each(store.nearest[attracted], store.distances[attracted])] if len(attracted) else wrong
        )
    return store.edit()


def _first_of_each(groups: Ints, distances: Floats) -> Ints:
    """Return the position of the least distance in each group; of equal ones, the first."""
    ranked = np.argsort(distances, kind="stable")
    return ranked[np.unique(groups[ranked], return_index=True)[1]]


def _distances_to_centres(space: Space, codes: Ints) -> Floats:
    """Return each case's distance from its class's centroid or, if there is none, its mean distance from the class."""
    everyone = np.arange(len(codes))
    try:
        # The mean of some sets is no set.
        vectors = None if space.metric == "jaccard" else space.vectors
    except Undefined:
        vectors = None
    if vectors is not None:
        means = membership(codes) @ vectors / np.bincount(codes)[:, None]
        return space.distance(codes, everyone, space.place(means))

    def mean(rows: slice, block: Floats) -> Floats:
        means: Floats = (block.sum(axis=1) - block[:, rows].diagonal()) / block.shape[1]
        return means

    distances = np.empty(len(codes))
    for code in np.unique(codes):
        distances[codes == code] = np.concatenate(list(space.subset(everyone[codes == code]).map_blocks(mean)))
    return distances
