"""Editors that remove noise: cases that their neighbours contradict, or that mislead their neighbours."""

from typing import Literal

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.classification.voting import count_votes, largest_class
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.competence import CompetenceModel
from cbrtext.maintenance.editing import Edit
from cbrtext.maintenance.survivors import Survivors

__all__ = ["allknn", "bbnr", "enn", "misclassified", "removing", "renn", "tomek"]

type Vote = Literal["weighted", "majority", "unanimous"]


def enn(graph: CaseGraph, *, vote: Vote = "weighted") -> Edit:
    """Delete together all the cases that their k nearest neighbours misclassify; after Wilson (1972).

    The vote is weighted by similarity, or a plain majority, or lost to a single enemy (``"unanimous"``).
    """
    return removing(graph, misclassified(graph, vote))


def renn(graph: CaseGraph, *, vote: Vote = "weighted") -> Edit:
    """Repeat `enn` among the survivors until none goes, or k or fewer remain; after Tomek (1976)."""
    survivors, reasons, passes = Survivors(graph), dict[int, str](), 0
    while len(rows := survivors.kept) > graph.k and (lost := _outvoted(graph, rows, *survivors.neighbours(rows), vote)):
        passes += 1
        reasons |= {row: f"in pass {passes}, {reason}" for row, reason in lost.items()}
        survivors.remove(list(lost))
    return removing(graph, reasons)


def allknn(graph: CaseGraph, *, vote: Vote = "weighted") -> Edit:
    """Delete the cases that their j nearest in the whole set misclassify, for any j up to k; after Tomek (1976)."""
    reasons: dict[int, str] = {}
    for j in range(graph.k, 0, -1):  # the least j gives the reason
        reasons |= misclassified(graph.with_k(j), vote)
    return removing(graph, reasons)


def tomek(graph: CaseGraph) -> Edit:
    """Delete both of any two enemies that are each other's nearest neighbour; after Tomek (1976)."""
    nearest, codes, names = graph.neighbours[:, 0], graph.codes, graph.cases.class_names
    linked = (nearest >= 0) & (nearest[nearest] == np.arange(len(graph))) & (codes[nearest] != codes)
    reasons = {
        row: f"it and case {graph.ids[other]}, labelled {names[codes[other]]}, are each other's nearest neighbour"
        for row, other in zip(np.flatnonzero(linked).tolist(), nearest[linked].tolist(), strict=True)
    }
    return removing(graph, reasons)


def bbnr(graph: CaseGraph) -> Edit:
    """Delete the cases that cause errors, the most blamed first; after Delany and Cunningham (2004).

    A case stays if any other that it solved in the whole set would be misclassified without it.
    """
    survivors, model, reasons = Survivors(graph), CompetenceModel(graph), dict[int, str]()
    blame, coverage = np.diff(model.liability.indptr), model.coverage
    visits = graph.order[np.argsort(-blame[graph.order], kind="stable")]
    for case in visits[: np.count_nonzero(blame)].tolist():
        solved = coverage.indices[coverage.indptr[case] : coverage.indptr[case + 1]]
        if len(solved) == 1 or survivors.correct(solved[solved != case], without=case).all():
            survivors.remove(case)
            reasons[case] = f"it helps to misclassify {blame[case]:,} of the other cases, and none needs it"
    return removing(graph, reasons)


def misclassified(graph: CaseGraph, vote: Vote = "weighted") -> dict[int, str]:
    """Return the cases that their neighbours in the whole set misclassify, each with what was voted."""
    return _outvoted(graph, np.arange(len(graph)), graph.neighbours, graph.similarities, vote)


def removing(graph: CaseGraph, reasons: dict[int, str]) -> Edit:
    """Return the edit that keeps every case but those with a reason to go."""
    return Edit(np.isin(np.arange(len(graph)), list(reasons), invert=True), reasons)


def _outvoted(graph: CaseGraph, rows: Ints, neighbours: Ints, similarities: Floats, vote: Vote) -> dict[int, str]:
    """Judge the cases that are left, ``rows``, by their neighbours among themselves."""
    codes, valid = graph.codes, neighbours >= 0
    weights = similarities if vote == "weighted" else np.ones(valid.shape)
    if vote == "unanimous":
        weights = weights * (codes[neighbours] != codes[rows, None])  # any enemy outweighs all the friends
    winners = count_votes(neighbours, weights, codes, largest_class(codes[graph.order[np.isin(graph.order, rows)]]))
    lost, names = winners != codes[rows], graph.cases.class_names
    verdicts = zip(rows[lost].tolist(), valid[lost].sum(axis=1).tolist(), winners[lost].tolist(), strict=True)
    return {row: _verdict(voters, names[winner], vote) for row, voters, winner in verdicts}


def _verdict(voters: int, label: object, vote: Vote) -> str:
    if voters == 0:
        return f"it has no neighbour, and is not of the largest class, {label}"
    if voters == 1:
        return f"its nearest neighbour is labelled {label}"
    return f"its {voters} nearest neighbours {'include one labelled' if vote == 'unanimous' else 'vote for'} {label}"
