"""Fitting the calibration, and testing it on corpora that it has not seen."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from cbrtext.evaluation.estimating.angles import Z_90, as_angle, interval, sampling_variance
from cbrtext.evaluation.estimating.calibration import Calibration, Model, calibration_folder, scaled
from cbrtext.evaluation.experiments import Experiment
from cbrtext.evaluation.experiments.spec import Shares
from cbrtext.output import replacing
from cbrtext.registry import current_registry

__all__ = ["Task", "calibrate", "current_versions", "held_out_errors", "load_tasks", "rebuild"]

_GRAPH = ("probe.vote", "probe.knn", "probe.majority", "classes")
_CHEAP = ("probe.ridge", "probe.centroid", "probe.nb", *_GRAPH)
_PREDICTED = {"probes": _CHEAP, "graph": _GRAPH}
# The inputs of each way, the best way first. An interval counts the cases that the first input tested.
WAYS: dict[str, dict[Any, tuple[str, ...]]] = {
    "svm": {"measured": ("probe.svm",), **_PREDICTED},
    "nb": {"measured": ("probe.nb",), "graph": _GRAPH},
    "knn": {"measured": ("probe.knn",), "graph": _GRAPH},
    "crn": {"measured": ("probe.crn",), **_PREDICTED},
    "randforest": {"corrected": ("probe.forest", *_CHEAP), **_PREDICTED},
}
_PENALTY = 0.3  # on the weights of standardised inputs
_FEWEST_CASES = 500


class Task(Struct, frozen=True, forbid_unknown_fields=True):
    """A task's probes of its training cases, and each classifier's accuracy on its test cases."""

    name: str
    source: str
    n_train: int
    n_test: int
    figures: dict[str, float]


class _Tasks(Struct, frozen=True, forbid_unknown_fields=True):
    schema_version: Literal[1]
    tasks: list[Task]


def rebuild(run: Experiment, folder: Path) -> None:
    """Write the tasks' figures, and the calibration that they give, from a run of the spec ``calibration``."""
    split, means = run.spec.split, run.means()
    assert isinstance(split, Shares)
    tasks = []
    for row in {row.casebase: row for row in run.rows}.values():
        found = means[row.casebase, row.representation].items()
        figures = {name: round(value, 5) for (name, _, quantity), value in found if quantity != "macro_f1"}
        n_train, n_test = (round(row.n_cases * share) for share in (split.train, split.test))
        tasks.append(Task(row.casebase, row.source, n_train, n_test, figures | {"classes": row.n_classes}))
    # A small source can be drawn whole more than once, and should count once.
    tasks = list({(task.source, *task.figures.values()): task for task in tasks}.values())
    lines = b",\n".join(map(msgspec.json.encode, tasks))
    for name, content in {
        "tasks.json": b'{"schema_version":1,"tasks":[\n' + lines + b"\n]}",
        "estimate.json": msgspec.json.format(msgspec.json.encode(calibrate(tasks)), indent=1),
    }.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content + b"\n")


def load_tasks() -> list[Task]:
    """Return the figures from which the shipped calibration was fitted."""
    return msgspec.json.decode((calibration_folder() / "tasks.json").read_bytes(), type=_Tasks).tasks


def current_versions() -> dict[str, int]:
    """Return the version of all the code on which the calibration depends."""
    registry = current_registry()
    probes = {name for ways in WAYS.values() for inputs in ways.values() for name in inputs} - {"classes"}
    return (
        {name: registry.measures.find(name).declared.version for name in sorted(probes)}
        | {name: registry.classifiers.find(name).declared.version for name in WAYS}
        | {"tfidf": registry.representations.find("tfidf").declared.version}
    )


def calibrate(tasks: Sequence[Task]) -> Calibration:
    """Fit every way to every classifier."""
    sizes = [task.n_train for task in tasks]
    models = {name: [_fit(tasks, name, way) for way in ways] for name, ways in WAYS.items()}
    return Calibration(1, current_versions(), (min(sizes), max(sizes)), models)


def held_out_errors(tasks: Sequence[Task], classifier: str, way: str | None = None) -> dict[str, float]:
    """Score one way, or the best that each task allows, with each source held out of all the fitting in turn."""
    errors, covered, widths = [], [], []
    for others, held_out in _by_source(tasks):
        models = [_fit(others, classifier, each) for each in ([way] if way else WAYS[classifier])]
        for task in held_out:
            model = next((model for model in models if model.weights.keys() <= task.figures.keys()), None)
            if model and task.n_train >= _FEWEST_CASES:
                expected, actual = model.predict(task.figures), task.figures[classifier]
                low, high = interval(expected, model.spread**2 + sampling_variance(task.n_train, task.n_test))
                errors.append(abs(expected - actual))
                covered.append(low <= actual <= high)
                widths.append(high - low)
    return {"tasks": len(errors), "error": fmean(errors), "coverage": fmean(covered), "width": fmean(widths)}


def _by_source(tasks: Sequence[Task]) -> Iterator[tuple[list[Task], list[Task]]]:
    # R8 is part of R52.
    families = ["reuters" if task.source.startswith("reuters") else task.source for task in tasks]
    for family in dict.fromkeys(families):
        pairs = list(zip(tasks, families, strict=True))
        yield [task for task, own in pairs if own != family], [task for task, own in pairs if own == family]


def _fit(tasks: Sequence[Task], classifier: str, way: str) -> Model:
    """Fit a model, with the least spread whose intervals cover 90% of the tasks when their source is held out."""
    usable = [task for task in tasks if task.figures.keys() >= set(WAYS[classifier][way])]
    needed = []
    for others, held_out in _by_source(usable):
        model = _regression(others, classifier, way)
        for task in held_out:
            error = as_angle(model.predict(task.figures)) - as_angle(task.figures[classifier])
            needed.append((error / Z_90) ** 2 - sampling_variance(task.n_train, task.n_test))
    spread = math.sqrt(max(0, np.quantile(needed, 0.9, method="higher")))
    return msgspec.structs.replace(_regression(usable, classifier, way), spread=round(spread, 6))


def _regression(tasks: Sequence[Task], classifier: str, way: Any) -> Model:
    names = WAYS[classifier][way]
    if way == "measured":
        return Model(way, {names[0]: 1.0}, 0.0, 0.0, {})
    inputs = np.array([[scaled(name, task.figures[name]) for name in names] for task in tasks])
    angles = np.array([as_angle(task.figures[classifier]) for task in tasks])
    centred = inputs - inputs.mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + _PENALTY * np.diag(inputs.var(axis=0)), centred.T @ angles)
    ends = zip(inputs.min(axis=0).round(3).tolist(), inputs.max(axis=0).round(3).tolist(), strict=True)
    return Model(
        way,
        dict(zip(names, weights.round(6).tolist(), strict=True)),
        round(float(angles.mean() - inputs.mean(axis=0) @ weights), 6),
        0.0,
        dict(zip(names, ends, strict=True)),
    )
