"""Putting one question to the meta-cases, and explaining their answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from cbrtext.advice.advisers import Adviser
from cbrtext.advice.describing import describe, sized_like, up_to_date
from cbrtext.advice.metacases import Kind, MetaCase, MetaCaseBase, Model
from cbrtext.advice.questions import QUESTIONS, REFERENCE, outcome_arrays
from cbrtext.advice.result import Answer, Expectation, Precedent
from cbrtext.advice.retrieval import Retrieved, Retriever
from cbrtext.graph import CaseGraph

__all__ = ["Consultation"]

_PRECEDENTS = 5
_UNLIKE = 0.99  # the share of held-out meta-cases that lie nearer to their own neighbours


@dataclass(frozen=True)
class Consultation:
    """One question, put to the meta-cases that can answer it."""

    adviser: Adviser
    model: Model
    query: MetaCase

    @classmethod
    def of(
        cls, graph: CaseGraph, name: str, own: Sequence[MetaCaseBase], tolerance: float, *, everything: bool
    ) -> Consultation:
        """Describe ``graph`` by the attributes that retrieval weighs or, with ``everything``, by all."""
        question = QUESTIONS[name]
        base = next((base for base in own if name in base.head.models), None) or MetaCaseBase.shipped(question.kind)
        model, most = base.head.models[name], max(case.n_cases for case in base.cases)
        attributes = _attributes_of(base, question.kind) if everything else model.weights
        for other in own:
            base = base.with_cases(other.cases)
        query = describe(graph.with_k(1).cached(sized_like, most), question.kind, attributes)
        cases = [up_to_date(case, query) for case in base.cases if case.kind == question.kind]
        return cls(Adviser(question, cases, tolerance), model, query)

    def answer(self, n_cases: int) -> Answer:
        """Rank the options for a case base of ``n_cases``, of which the query may describe only a sample."""
        adviser, query, notes = self.adviser, self.query, []
        weights = {name: weight for name, weight in self.model.weights.items() if name in adviser.retriever.attributes}
        found = adviser.retriever.retrieve(weights, [query])
        choice = adviser.options[adviser.choose(found)[0]]
        if not self.model.beats_baseline:
            choice = adviser.baseline
            notes.append("On held-out sources this adviser did no better than always choosing this, so it does.")
        if n_cases > query.n_cases:
            notes.append(f"It was measured on {query.n_cases:,} cases, as many as the largest meta-case has.")
        if unlike := self._is_unlike(weights, found):
            notes.append("These cases are unlike any that it knows. Check the advice with --verify (verify=True).")
        expected = _expectations(adviser.cases, adviser.options, found)
        order = np.argsort(-adviser.expected_scores(found)[0], kind="stable")
        ranking = tuple(expected[option] for option in order)
        shown = choice
        if query.kind == "indexing" and choice == "none":
            shown = next(row.option for row in ranking if row.option != "none")
        attributes = {name: query.attributes[name].value for name in weights}
        precedents, reference = self._precedents(found, shown), self._reference(weights)
        return Answer(choice, ranking, precedents, attributes, reference, unlike, tuple(notes))

    def _is_unlike(self, weights: dict[str, float], found: Retrieved) -> bool:
        retriever, query = self.adviser.retriever, self.query
        usual = np.quantile(retriever.retrieve(weights).distances[:, 0], _UNLIKE)
        strange = retriever.beyond_range(query, list(weights))
        sizes = [case.n_cases for case in self.adviser.cases if case.family == query.family]
        if not sizes or query.n_cases < min(sizes) / 2 or all(query.attributes[n].value is None for n in weights):
            return True
        return bool(found.distances[0, 0] > usual or sum(map(weights.__getitem__, strange)) > sum(weights.values()) / 3)

    def _precedents(self, found: Retrieved, option: str) -> tuple[Precedent, ...]:
        precedents = []
        for row, distance in zip(found.positions[0, :_PRECEDENTS].tolist(), found.distances[0].tolist(), strict=False):
            if row >= 0:
                case, best = self.adviser.cases[row], self.adviser.options[int(np.nanargmax(self.adviser.scores[row]))]
                outcome = structs.astuple(case.outcomes[option]) if option in case.outcomes else (None, None)
                precedents.append(Precedent(case.name, distance, case.n_cases, case.n_classes, best, *outcome))
        return tuple(precedents)

    def _reference(self, weights: dict[str, float]) -> Expectation | None:
        cases = [case for case in self.adviser.cases if REFERENCE in case.outcomes and case.family == self.query.family]
        if not cases:
            return None
        return _expectations(cases, [REFERENCE], Retriever(cases, list(weights)).retrieve(weights, [self.query]))[0]


def _attributes_of(base: MetaCaseBase, kind: Kind) -> list[str]:
    return list(dict.fromkeys(name for case in base.cases if case.kind == kind for name in case.attributes))


def _expectations(cases: Sequence[MetaCase], options: Sequence[str], found: Retrieved) -> list[Expectation]:
    change, deleted = (
        [None if np.isnan(v) else v for v in found.mean(values)[0].tolist()]
        for values in outcome_arrays(cases, options)
    )
    return [Expectation(*row) for row in zip(options, change, deleted, strict=True)]
