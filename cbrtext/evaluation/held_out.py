"""Which held-out cases a classifier gets right, at a bounded cost."""

import numpy as np

from cbrtext.arrays import Floats, Ints, ratio
from cbrtext.classification.scores import held_out_vote
from cbrtext.classification.splits import FOLDS, Split, splits_of
from cbrtext.errors import DataError, Undefined
from cbrtext.graph import CaseGraph
from cbrtext.progress import track

__all__ = ["cross_validated", "enough_folds", "tally"]

ENOUGH_TESTS = 5_000  # their standard error is at most 0.007


def enough_folds(graph: CaseGraph) -> list[Split]:
    """Return five folds, or as many of them as test 5,000 cases."""
    return graph.with_k(1).cached(_enough_folds)


def cross_validated(graph: CaseGraph, classifier: str, splits: list[Split]) -> Floats:
    """Return the share of its tests in which each case was classified rightly; NaN if it had none."""
    return ratio(*tally(graph, classifier, splits))


def tally(graph: CaseGraph, classifier: str, splits: list[Split]) -> tuple[Ints, Ints]:
    """Return how often each case was classified rightly, and how often it was tested."""
    hits, tests = np.zeros((2, len(graph)), dtype=np.int64)
    for train, test in track(splits, f"Testing {classifier}", len(splits)):
        hits[test] += held_out_vote(graph, train, test, classifier) == graph.codes[test]
        tests[test] += 1
    return hits, tests


def _enough_folds(graph: CaseGraph) -> list[Split]:
    try:
        splits = splits_of(graph, FOLDS)
    except DataError:
        raise Undefined("all the cases are duplicates, or in one group, so none can be held out") from None
    return splits[: np.searchsorted(np.cumsum([len(test) for _, test in splits]), ENOUGH_TESTS) + 1]
