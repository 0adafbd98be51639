"""The chance that each label is wrong."""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints, Mask
from cbrtext.classification.linear import unit_vectors
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.auditing.blending import blend, chance_wrong
from cbrtext.maintenance.auditing.witnesses import class_shares, feature_witnesses, graph_witnesses
from cbrtext.parallel import single_threaded_blas

__all__ = ["Verdicts", "judge_labels"]

_COPIES_ODDS = 10.0  # the most by which conflicting copies, however many, multiply the odds of a class


class Verdicts(NamedTuple):
    """Each case's suspicion, the class that its evidence favours, and whether it has any evidence."""

    suspicion: Floats
    favoured: Ints
    informed: Mask


def judge_labels(codes: Ints, distinct: CaseGraph, problems: Ints) -> Verdicts:
    """Judge the class numbers of cases, whose ``problems`` are rows of ``distinct``. Copies share one vote."""
    order, labelled = distinct.order, codes >= 0
    places = np.append(np.argsort(order), -1)
    at, neighbours = places[problems], places[distinct.neighbours[order]]
    counts = np.zeros((len(distinct), codes.max() + 1))
    np.add.at(counts, (at[labelled], codes[labelled]), 1)
    labels = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    with single_threaded_blas():
        witnesses = graph_witnesses(neighbours, distinct.similarities[order], labels)
        heard = np.any([(witness > 1e-9).any(axis=1) for witness in witnesses], axis=0)
        if (vectors := unit_vectors(distinct)) is not None:
            witnesses += feature_witnesses(vectors, labels)
        odds, noise = blend([np.log(class_shares(labels)), *witnesses], labels * heard[:, None])
    odds = np.where(heard[:, None], odds, 0)[at]

    disputed = labelled & ((counts > 0).sum(axis=1) > 1)[at]
    copies = counts[at[disputed]]
    copies[np.arange(len(copies)), codes[disputed]] -= 1
    odds[disputed] += np.log1p((_COPIES_ODDS - 1) * copies / copies.sum(axis=1, keepdims=True))

    informed = heard[at] | disputed
    suspicion = np.full(len(codes), np.nan)
    suspicion[labelled] = chance_wrong(odds[labelled], codes[labelled], noise)  # even odds give the noise itself
    stands = ~informed | (labelled & (odds[np.arange(len(codes)), codes] >= odds.max(axis=1)))
    return Verdicts(suspicion, np.where(stands, codes, odds.argmax(axis=1)), informed)
