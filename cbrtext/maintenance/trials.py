"""Trying an edit on training sets, and scoring it on the cases that they leave out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cbrtext.arrays import Ints
from cbrtext.classification.scores import Scores, held_out_vote, scores_of
from cbrtext.classification.splits import FOLDS, Split, splits_of
from cbrtext.graph import CaseGraph
from cbrtext.progress import track

__all__ = ["Trial", "Trials", "trial_splits"]

ENOUGH_TESTS = 8000  # at which the standard error of a change in accuracy is about 0.3 points
MOST_REPEATS = 3


class Trial(NamedTuple):
    """What an edit did on held-out cases."""

    deleted: float  # the mean share of the training cases
    scores: Scores
    error: float  # the standard error of the change in accuracy


class Trials:
    """The training sets of a graph, each as a graph that knows nothing of its test cases.

    Survivors classify as a new case base would: with a vocabulary, weights and scaling learned from themselves alone.
    """

    def __init__(self, graph: CaseGraph, splits: Sequence[Split]) -> None:
        self._graph, self.splits = graph, splits
        self._training = [CaseGraph(graph.index.relearned(train), max(1, graph.k)) for train, _ in splits]
        self._tested = np.concatenate([test for _, test in splits])
        self._before = np.concatenate([held_out_vote(graph, train, test) for train, test in splits])
        self.before = scores_of(self._before, graph.codes[self._tested])

    @property
    def n_tested(self) -> int:
        """The number of different cases that were held out."""
        return len(np.unique(self._tested))

    def of(self, edit: Callable[[CaseGraph], Any]) -> Trial:
        """Try an edit, which gives the positions or the mask of the cases to keep."""
        kept: list[Ints] = []
        predictions: list[Ints] = []
        for training, (train, test) in track(
            zip(self._training, self.splits, strict=True), "Validating", len(self.splits)
        ):
            kept.append(train[edit(training)])
            predictions.append(held_out_vote(self._graph, kept[-1], test))
        after, truth = np.concatenate(predictions), self._graph.codes[self._tested]
        # A case that is tested more than once is still one piece of evidence.
        _, cases, times = np.unique(self._tested, return_inverse=True, return_counts=True)
        changes = np.sort(np.bincount(cases, (after == truth) * 1.0 - (self._before == truth)) / times)
        deleted = 1 - sum(map(len, kept)) / sum(len(train) for train, _ in self.splits)
        return Trial(deleted, scores_of(after, truth), float(changes.std() / np.sqrt(len(changes))))


def trial_splits(graph: CaseGraph, cv: Any, *, repeated: bool = False) -> list[Split]:
    """Return the user's splits; or as many of ours as test enough cases, which may be fewer than five folds."""
    if cv is not None or graph.cases.splits is not None:
        return splits_of(graph, cv)
    wanted = -(-ENOUGH_TESTS * FOLDS // len(graph))
    return splits_of(graph, repeats=min(MOST_REPEATS, max(1, wanted // FOLDS)) if repeated else 1)[:wanted]
