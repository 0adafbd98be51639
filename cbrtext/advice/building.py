"""Building a meta case base from an experiment."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from cbrtext.advice.advisers import Adviser
from cbrtext.advice.describing import family_of
from cbrtext.advice.metacases import Attribute, Head, Kind, MetaCase, MetaCaseBase, Outcome
from cbrtext.advice.questions import QUESTIONS, REFERENCE
from cbrtext.advice.validating import validate
from cbrtext.display import Table
from cbrtext.errors import SettingError
from cbrtext.evaluation.experiments import Experiment, Spec, experiment, load_spec
from cbrtext.evaluation.experiments.tasks import tasks_of
from cbrtext.graph import as_graph
from cbrtext.measures.requests import resolve_measures
from cbrtext.registry import Plugins, current_registry, using_plugins

__all__ = ["build_meta", "learned"]

REFERENCE_EVERY = 10  # auto costs several times as much as all the editors together


def build_meta(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    folder: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Plugins = None,
) -> tuple[MetaCaseBase, Table]:
    """Run an experiment, learn from it, and return the meta case base with the table of how well it advises.

    A spec with ``editors`` makes meta-cases of maintenance. One with several ``representations`` makes meta-cases of
    indexing, in which the others are set against the first. Its ``measures`` become the attributes. The other
    arguments are those of `experiment`.
    """
    loaded, start = load_spec(spec)
    with using_plugins(plugins), using_plugins(loaded.plugin_folders(start)):
        cases = tuple(meta_cases(loaded, start, folder=folder, jobs=jobs, scheduler=scheduler, plugins=plugins))
    return learned(MetaCaseBase(Head(schema_version=1, summary=loaded.summary, credit=loaded.credit), cases))


def learned(base: MetaCaseBase) -> tuple[MetaCaseBase, Table]:
    """Learn the weights for each question, and record whether they beat the baseline on held-out sources."""
    (held, table), models = validate(base), {}
    for name, question in QUESTIONS.items():
        if cases := [case for case in base.cases if case.kind == question.kind]:
            beats = name in held and held[name].beats_baseline
            models[name] = structs.replace(Adviser(question, cases).learn(), beats_baseline=beats)
    return MetaCaseBase(structs.replace(base.head, models=models), base.cases), table


def meta_cases(spec: Spec, start: Path, **running: Any) -> Iterator[MetaCase]:
    """Run what a spec asks for, and yield a meta-case for each of its case bases."""
    kind: Kind = "maintenance" if spec.editors else "indexing"
    if not spec.measures or bool(spec.editors) == (len(spec.representations) > 1):
        raise SettingError("A meta case base's spec needs measures, and either editors or several representations.")

    def run(**changes: Any) -> Experiment:
        return experiment((structs.replace(spec, **{"classifiers": ("knn",)} | changes), start), **running)

    first = spec.representations[0]
    tried = run(measures=())
    figures, repeats = tried.means(), tried.repeats()
    measured = run(representations=(first,), measured_on="all", classifiers=(), editors=()).means()
    if kind == "maintenance" and REFERENCE not in spec.editors:
        fewer = tuple(structs.replace(rule, count=-(-rule.count // REFERENCE_EVERY)) for rule in spec.tasks)
        searched = run(measures=(), editors=(REFERENCE,), casebases=spec.casebases[::REFERENCE_EVERY], tasks=fewer)
        for cell, found in searched.means().items():
            figures[cell] |= found
    versions = {request.id: request.declared.version for request in resolve_measures(spec.measures, current_registry())}
    for task in (task for task in tasks_of(spec, start) if (task.name, first) not in repeats):
        own, cases = figures[task.name, first], task.cut()
        accuracy = own["knn", "", "accuracy"]
        if kind == "maintenance":
            editors = [editor for _, editor, quantity in own if quantity == "deleted"]
            outcomes = {e: (own["knn", e, "accuracy"], own["knn", e, "deleted"]) for e in editors}
        else:
            steps = {"none" if name == first else name.removeprefix(f"{first}>"): name for name in spec.representations}
            outcomes = {step: (figures[task.name, name]["knn", "", "accuracy"], 0.0) for step, name in steps.items()}
        values = {name: value for (name, _, _), value in measured.get((task.name, first), {}).items()}
        yield MetaCase(
            kind=kind,
            name=task.name,
            source=re.split(r"[_.]", task.source)[0],  # reuters_r8 and reuters_r52 share their texts
            family=family_of(as_graph(cases, representation=first, metric=spec.metric), kind),
            n_cases=len(cases),
            n_classes=len(cases.classes),
            accuracy=round(accuracy, 5),
            attributes={
                n: Attribute(float(f"{values[n]:.5g}") if n in values else None, v) for n, v in versions.items()
            },
            outcomes={
                name: Outcome(round(after - accuracy, 5), round(gone, 4)) for name, (after, gone) in outcomes.items()
            },
        )
