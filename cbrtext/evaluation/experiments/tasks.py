"""The case bases of an experiment: those that it names, and those that it cuts by a rule."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from cbrtext.cases import CaseBase
from cbrtext.cases.recipes import Noise, Recipe, Sample, apply_recipe
from cbrtext.cases.sources import read_source
from cbrtext.errors import DataError, SettingError, listing
from cbrtext.evaluation.experiments.spec import Source, Spec, Tasks

__all__ = ["Task", "tasks_of"]

_LEAST_CLASS = 10


@dataclass(frozen=True)
class Task:
    """A case base that is not yet cut."""

    name: str
    source: str  # tasks of one source share cases, so they are held out together
    cut: Callable[[], CaseBase]


def tasks_of(spec: Spec, folder: Path) -> list[Task]:
    """Return the tasks, with those of one source together, so that one source at a time is in memory."""
    reader = _Reader(folder)
    tasks = []
    for recipe in map(_as_recipe, spec.casebases):
        tasks.append(
            Task(_name(recipe), Path(recipe.source or "").name.partition(".")[0], partial(reader.read, recipe))
        )
    for rule in spec.tasks:
        for place, recipe in enumerate(map(_as_recipe, rule.sources)):
            for number in range(place, rule.count, len(rule.sources)):
                name = f"{rule.name}-{number:03}-{_name(recipe)}"
                tasks.append(Task(name, _name(recipe), partial(_draw, reader, recipe, rule, number, name)))
    names = [task.name for task in tasks]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise SettingError(f"Two case bases are called {listing(repeated, 3)}; give each a name of its own.")
    return tasks


class _Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: dict[bytes, CaseBase] = {}

    def read(self, recipe: Recipe) -> CaseBase:
        if (key := msgspec.json.encode([recipe.source, recipe.read])) not in self._last:
            self._last = {key: read_source(recipe, self._folder)}
        if (whole := msgspec.json.encode(recipe)) not in self._last:
            self._last = {key: self._last[key], whole: apply_recipe(recipe, self._last[key])}
        return self._last[whole]


def _as_recipe(source: Source) -> Recipe:
    return Recipe(source=source) if isinstance(source, str) else source


def _name(recipe: Recipe) -> str:
    return recipe.name or Path(recipe.source or "cases").name.partition(".")[0]


def _draw(reader: _Reader, source: Recipe, rule: Tasks, number: int, name: str) -> CaseBase:
    """Cut a task. It has fewer classes, or fewer cases, than were drawn only where the source has no more."""
    cases, rng = reader.read(source), np.random.default_rng([rule.seed, number])
    if cases.label_kind != "single" or len(cases.classes) < 2:
        raise DataError(f"{_name(source)}: tasks are cut from cases with single labels, in at least two classes.")
    size = round(np.exp(rng.uniform(*np.log(rule.size))))
    n_classes = min(int(rng.choice(rule.classes)), len(cases.classes), max(2, size // (2 * _LEAST_CLASS)))
    shares = np.geomspace(rng.choice(rule.imbalance), 1, n_classes)
    quotas = np.maximum(_LEAST_CLASS, np.round(size * shares / shares.sum())).astype(int).tolist()
    left = {name: cases.classes[name] for name in cases.class_names}
    chosen = {}
    for quota in quotas:
        large_enough = [name for name in left if left[name] >= quota] or [max(left, key=left.__getitem__)]
        label = large_enough[rng.integers(len(large_enough))]
        chosen[str(label)] = min(quota, left.pop(label))
    seed = int(rng.integers(2**31))
    cut = Recipe(
        name=name,
        classes=tuple(chosen),
        sample=Sample(per_class=dict(chosen.items()), seed=seed),
        noise=Noise(share=float(rng.choice(rule.noise)), seed=seed),
        representation=rule.representation,
    )
    return apply_recipe(cut, cases)
