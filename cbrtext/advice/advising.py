"""`advise`: case-based reasoning over case bases."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from cbrtext.advice.advisers import Adviser
from cbrtext.advice.describing import describe, family_of, sized_like, up_to_date
from cbrtext.advice.metacases import Head, Kind, MetaCase, MetaCaseBase, Model
from cbrtext.advice.questions import OBJECTIVES, QUESTIONS, REFERENCE, outcome_arrays
from cbrtext.advice.result import Advice, Answer, Expectation, Precedent
from cbrtext.advice.retrieval import Retrieved, Retriever
from cbrtext.advice.verifying import indexed, verified
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance.maintaining import TOLERANCE, check_tolerance
from cbrtext.output import check_output
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, using_plugins

__all__ = ["advise"]

_PRECEDENTS = 5
_UNLIKE = 0.99  # the share of held-out meta-cases that lie nearer to their own neighbours


def advise(
    cases: Any,
    objective: str = "deletion",
    *,
    tolerance: float = TOLERANCE,
    verify: bool = False,
    retain: str | os.PathLike[str] | None = None,
    meta: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
) -> Advice:
    """Say which maintenance algorithm to run and whether semantic indexing will help, from similar case bases.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
        Without labels, only indexing is advised on.
    objective : {"deletion", "accuracy", "harmonic"}
        The most deletion within the ``tolerance`` of accuracy; accuracy alone; or their harmonic mean.
    verify : bool
        Cross-validate the leading options on these cases, and choose by what that shows.
    retain : path, optional
        Verify, and add the outcome to your own meta case base in this file, which is also consulted.
    meta : path, optional
        Your own meta case base. One that was built replaces the shipped one of its kind; one that only holds
        retained meta-cases extends it.
    jobs, plugins, metric, representation, language, weights, seed
        As in `build_graph`. The advice is for that representation.
    """
    if objective not in OBJECTIVES:
        raise SettingError(f"objective must be one of {', '.join(OBJECTIVES)}, not {objective!r}.")
    check_tolerance(tolerance)
    retained = MetaCaseBase.load(retain) if retain and check_output(retain).exists() else None
    own = [*([MetaCaseBase.load(meta)] if meta else []), *([retained] if retained else [])]
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(cases, **comparing)
        classified = graph.cases.label_kind == "single" and len(graph.cases.classes) > 1
        answers = {
            "maintenance": Answer("none", notes=("It needs a single label for each case, and two classes.",)),
            "indexing": Answer("none", notes=("The cases are not represented by terms.",)),
        }
        questions = [objective] * classified
        if family_of(graph, "indexing") != "table":
            questions.append("indexing" if classified else "indexing without labels")
        consultations = [_Consultation.of(graph, name, own, tolerance, everything=bool(retain)) for name in questions]
        new = []
        for consultation in consultations:
            answers[consultation.query.kind] = answer = consultation.answer(len(graph))
            if (verify or retain) and not classified:
                raise SettingError("Verifying advice needs a single label for each case, and two classes.")
            if verify or retain:
                answers[consultation.query.kind], case = verified(
                    graph, answer, consultation.adviser, consultation.query, tolerance
                )
                new.append(case)
        settings = graph.index.describe() | {"objective": objective, "tolerance": tolerance}
    if retain:
        (retained or MetaCaseBase(Head(schema_version=1), ())).with_cases(tuple(new)).save(Path(retain))
    step = answers["indexing"].choice
    return Advice(
        graph.cases, answers["maintenance"].choice, step if step == "none" else indexed(graph, step), answers, settings
    )


@dataclass(frozen=True)
class _Consultation:
    """One question, put to the meta-cases that can answer it."""

    adviser: Adviser
    model: Model
    query: MetaCase

    @classmethod
    def of(
        cls, graph: CaseGraph, name: str, own: Sequence[MetaCaseBase], tolerance: float, *, everything: bool
    ) -> "_Consultation":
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
        shown = (
            choice
            if query.kind == "maintenance" or choice != "none"
            else next(e.option for e in ranking if e.option != "none")
        )
        answer = Answer(
            choice, ranking, self._precedents(found, shown), {name: query.attributes[name].value for name in weights}
        )
        return replace(answer, reference=self._reference(weights), unlike=unlike, notes=tuple(notes))

    def _is_unlike(self, weights: dict[str, float], found: Retrieved) -> bool:
        retriever, query = self.adviser.retriever, self.query
        usual = np.quantile(retriever.retrieve(weights).distances[:, 0], _UNLIKE)
        strange = retriever.beyond_range(query, list(weights))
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
        return (
            _expectations(cases, [REFERENCE], Retriever(cases, list(weights)).retrieve(weights, [self.query]))[0]
            if cases
            else None
        )


def _attributes_of(base: MetaCaseBase, kind: Kind) -> list[str]:
    return list(dict.fromkeys(name for case in base.cases if case.kind == kind for name in case.attributes))


def _expectations(cases: Sequence[MetaCase], options: Sequence[str], found: Retrieved) -> list[Expectation]:
    change, deleted = (
        [None if np.isnan(v) else v for v in found.mean(values)[0].tolist()]
        for values in outcome_arrays(cases, options)
    )
    return [Expectation(*row) for row in zip(options, change, deleted, strict=True)]
