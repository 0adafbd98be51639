"""Scoring predictions."""

import math
from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Ints
from cbrtext.classification.predicting import predict
from cbrtext.classification.voting import vote
from cbrtext.graph import CaseGraph

__all__ = ["Scores", "held_out_vote", "scores_of"]


class Scores(NamedTuple):
    """How well a classifier did."""

    accuracy: float
    macro_f1: float  # over the classes that the test cases have


def scores_of(predicted: Ints, truth: Ints) -> Scores:
    """Score predicted class numbers.

    >>> scores_of(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])).accuracy
    0.75
    """
    size = max(predicted.max(), truth.max()) + 1
    hits, actual = np.bincount(truth[predicted == truth], minlength=size), np.bincount(truth, minlength=size)
    f1 = 2 * hits[actual > 0] / (actual + np.bincount(predicted, minlength=size))[actual > 0]
    return Scores(int(hits.sum()) / len(truth), math.fsum(f1.tolist()) / len(f1))


def held_out_vote(graph: CaseGraph, train: Ints, test: Ints, classifier: str | None = None) -> Ints:
    """Return the class numbers that the training cases alone give the test cases.

    They vote under the graph's k, unless a classifier is named.
    """
    queries = graph.split(train, test)
    numbers = np.empty(len(queries.base.cases.class_names), dtype=np.int64)
    numbers[queries.base.codes] = graph.codes[train]
    return numbers[predict(classifier, queries) if classifier else vote(queries)]
