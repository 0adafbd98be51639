"""The neighbours among the survivors: the one mechanism under every editor that deletes step by step."""

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Floats, Ints, Mask, read_only, spans
from cbrtext.classification.voting import count_votes, largest_class
from cbrtext.compiling import kernel
from cbrtext.graph import CaseGraph
from cbrtext.parallel import in_threads
from cbrtext.progress import check_memory

__all__ = ["Survivors"]

_BYTES_PER_EDGE = 56
_PART = 16_384  # lists for one thread to tidy


class Survivors:
    """The exact nearest surviving neighbours of every case, whether it survives itself or not.

    Each case has a list several times longer than k, in which the dead are skipped. When one runs short, all the lists
    that are half used are searched for again among the survivors, so searches are few and in bulk.

    Attributes
    ----------
    alive : ndarray of bool
        Read it freely, but change it only through `remove`.
    """

    def __init__(self, graph: CaseGraph, k: int | None = None, depth: int | None = None) -> None:
        self.graph, self.k = graph, k or max(1, graph.k)
        self.alive = np.ones(len(graph), dtype=np.bool_)
        deep = graph.with_k(max(depth or max(24, 4 * self.k), self.k + 1))
        check_memory(
            _BYTES_PER_EDGE * len(graph) * deep.k, f"Editing {len(graph):,} cases with k = {self.k:,}", "Lower k."
        )
        padding = ((0, 0), (0, max(0, self.k - deep.k)))
        self._listed = np.pad(deep.neighbours, padding, constant_values=-1)
        self._similarities = np.pad(deep.similarities, padding)
        self._complete = (deep.valid.sum(axis=1) < deep.k) | (deep.k == len(graph) - 1)

    @property
    def kept(self) -> Ints:
        """The positions of the survivors."""
        return np.flatnonzero(self.alive)

    def remove(self, rows: ArrayLike) -> None:
        """Delete cases for good."""
        self.alive[np.asarray(rows)] = False

    def neighbours(self, rows: ArrayLike | None = None, *, without: int = -1) -> tuple[Ints, Floats]:
        """Return the k nearest survivors of some cases, or of all, and their similarities; padded with -1 and 0.

        ``without`` names one more case to leave out, to see what its removal would do.
        """
        asked = np.arange(len(self.alive)) if rows is None else np.array(rows, dtype=np.int64)
        found, similarities = np.empty((len(asked), self.k), dtype=np.int64), np.empty((len(asked), self.k))
        state = (self._listed, self._similarities, self._complete, self.alive)
        while not _first_alive(*state, asked, int(without), found, similarities):
            self._refill(self._drop_dead())
        return found, similarities

    def lists(self) -> tuple[Ints, Floats]:
        """Return every case's list uncopied, so that any later call may change it. It begins with `neighbours`."""
        if ((lengths := self._drop_dead()) < self.k)[~self._complete].any():
            self._refill(lengths)
        return read_only(self._listed.view()), read_only(self._similarities.view())

    def correct(self, rows: ArrayLike | None = None, *, without: int = -1) -> Mask:
        """Return whether the vote of those neighbours gives each case its own label."""
        codes = self.graph.codes
        predicted = count_votes(*self.neighbours(rows, without=without), codes, -1)
        if (predicted < 0).any():
            left = self.graph.order[self.alive[self.graph.order] & (self.graph.order != without)]
            predicted[predicted < 0] = largest_class(codes[left]) if len(left) else -1
        correct: Mask = predicted == (codes if rows is None else codes[np.asarray(rows, dtype=np.int64)])
        return correct

    def _drop_dead(self) -> Ints:
        def tidy(part: slice) -> None:
            _close_up(self._listed[part], self._similarities[part], self.alive, lengths[part])

        lengths = np.empty(len(self.alive), dtype=np.int64)
        list(in_threads(tidy, spans(len(lengths), _PART), "Tidying lists"))
        return lengths

    def _refill(self, lengths: Ints) -> None:
        depth = self._listed.shape[1]
        rows = np.flatnonzero(~self._complete & (lengths <= max(self.k, depth // 2)))
        found = self.graph.space.nearest(depth, rows, among=self.kept)
        self._listed[rows], self._similarities[rows] = found.positions, found.similarities
        self._complete[rows] = found.positions[:, -1] < 0


@kernel()
def _close_up(listed: Ints, similarities: Floats, alive: Mask, lengths: Ints) -> None:
    """Move each row's survivors to its front, pad the rest, and write how many they are."""
    for row in range(len(listed)):
        cases, scores, count, end = listed[row], similarities[row], np.uint64(0), np.uint64(0)
        while end < np.uint64(len(cases)) and cases[end] >= 0:
            cases[count], scores[count] = cases[end], scores[end]
            count, end = count + np.uint64(alive[np.uint64(cases[end])]), end + np.uint64(1)
        for rank in range(count, end):
            cases[rank], scores[rank] = -1, 0.0
        lengths[row] = count


@kernel()
def _first_alive(
    listed: Ints,
    similarities: Floats,
    complete: Mask,
    alive: Mask,
    rows: Ints,
    without: int,
    found: Ints,
    scores: Floats,
) -> bool:
    """Copy each row's first survivors, and tell whether every list was long enough."""
    k = found.shape[1]
    for place in range(len(rows)):
        row, count = rows[place], 0
        for rank in range(listed.shape[1]):
            case = listed[row, rank]
            if case < 0 or count == k:
                break
            found[place, count], scores[place, count] = case, similarities[row, rank]
            count += alive[case] & (case != without)
        if count < k and not complete[row]:
            return False
        for rank in range(count, k):
            found[place, rank], scores[place, rank] = -1, 0.0
    return True
