"""Revise: try the leading options on the user's own cases."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from cbrtext.advice.advisers import Adviser
from cbrtext.advice.metacases import MetaCase, Outcome
from cbrtext.advice.questions import HELPS
from cbrtext.advice.result import Answer, Expectation
from cbrtext.classification.voting import VOTE_K
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.maintenance.trials import Trials, trial_splits

__all__ = ["indexed", "verified"]

LEADING = 4


def indexed(graph: CaseGraph, step: str) -> str:
    """Return the name of the graph's representation with a step of semantic indexing after it."""
    name = graph.index.representation.name
    # A step alone weights counts of terms by tf-idf first, and leaves other vectors as they are.
    return step if name == ("tfidf" if _are_counts(graph) else "as given") else f"{name}>{step}"


def _are_counts(graph: CaseGraph) -> bool:
    return graph.cases.kind == "text" or graph.cases.source.term_counts


def verified(
    graph: CaseGraph, answer: Answer, adviser: Adviser, query: MetaCase, tolerance: float
) -> tuple[Answer, MetaCase]:
    """Return the answer that cross-validating its leading options gives, and the meta-case to retain."""
    options = list(dict.fromkeys([answer.choice, *(row.option for row in answer.ranking[:LEADING]), "none"]))
    graph = graph.with_k(VOTE_K)
    trials = Trials(graph, trial_splits(graph, None))
    outcomes = {"none": Outcome(0.0)} | {
        option: _tried(graph, trials, query.kind, option) for option in options if option != "none"
    }
    case = structs.replace(query, accuracy=trials.before.accuracy, outcomes=outcomes)
    scores = adviser.question.scores([case], options, tolerance)[0]
    choice = "none" if query.kind == "indexing" and scores.max() <= HELPS else options[int(np.argmax(scores))]
    ranking = tuple(
        Expectation(*row[:3], *structs.astuple(outcomes[row.option])) if row.option in outcomes else row
        for row in answer.ranking
    )
    note = f"{len(options)} options were cross-validated on {trials.n_tested:,} of these cases, and that decided."
    return replace(answer, choice=choice, ranking=ranking, notes=(note,)), case


def _tried(graph: CaseGraph, trials: Trials, kind: str, option: str) -> Outcome:
    if kind == "maintenance":
        algorithm = choose_algorithm(option)
        trial = trials.of(lambda training: algorithm.run(training)[0])
        return Outcome(trial.scores.accuracy - trials.before.accuracy, trial.deleted)
    settings = graph.index.settings
    if not isinstance(settings.representation, str | None):
        raise SettingError("Verifying indexing needs a representation that is given by name.")
    name = indexed(graph, option)
    other = as_graph(graph.cases, representation=name, metric=settings.metric, seed=graph.seed).with_k(VOTE_K)
    return Outcome(Trials(other, trials.splits).before.accuracy - trials.before.accuracy)
