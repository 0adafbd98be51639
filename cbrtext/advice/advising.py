"""`advise`: case-based reasoning over case bases."""

import os
from pathlib import Path
from typing import Any

from cbrtext.advice.consulting import Consultation
from cbrtext.advice.describing import family_of
from cbrtext.advice.metacases import Head, MetaCaseBase
from cbrtext.advice.questions import OBJECTIVES
from cbrtext.advice.result import Advice, Answer
from cbrtext.advice.verifying import indexed, verified
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance.maintaining import TOLERANCE, check_tolerance
from cbrtext.output import check_output
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, using_plugins

__all__ = ["advise"]

_UNASKED = {
    "maintenance": Answer("none", notes=("It needs a single label for each case, and two classes.",)),
    "indexing": Answer("none", notes=("The cases are not represented by terms.",)),
}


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
    own = [base for base in (MetaCaseBase.load(meta) if meta else None, retained) if base]
    answers, outcomes = dict(_UNASKED), []
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(cases, **comparing)
        for question in _questions(graph, objective, verifying=bool(verify or retain)):
            consultation = Consultation.of(graph, question, own, tolerance, everything=bool(retain))
            answer = consultation.answer(len(graph))
            if verify or retain:
                answer, outcome = verified(graph, answer, consultation.adviser, consultation.query, tolerance)
                outcomes.append(outcome)
            answers[consultation.query.kind] = answer
        settings = graph.index.describe() | {"objective": objective, "tolerance": tolerance}
    if retain:
        (retained or MetaCaseBase(Head(schema_version=1), ())).with_cases(tuple(outcomes)).save(Path(retain))
    editor, step = answers["maintenance"].choice, answers["indexing"].choice
    return Advice(graph.cases, editor, step if step == "none" else indexed(graph, step), answers, settings)


def _questions(graph: CaseGraph, objective: str, *, verifying: bool) -> list[str]:
    """Name the questions that can be asked of these cases: maintenance needs classes, and indexing terms."""
    has_terms = family_of(graph, "indexing") != "table"
    if graph.cases.label_kind == "single" and len(graph.cases.classes) > 1:
        return [objective, "indexing"] if has_terms else [objective]
    if has_terms and verifying:
        raise SettingError("Verifying advice needs a single label for each case, and two classes.")
    return ["indexing without labels"] if has_terms else []
