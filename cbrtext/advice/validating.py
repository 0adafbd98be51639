"""How good an adviser is, with whole sources held out and the weights learned inside the loop."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs

from cbrtext.advice.advisers import Adviser
from cbrtext.advice.metacases import MetaCase, MetaCaseBase
from cbrtext.advice.questions import QUESTIONS, Question
from cbrtext.arrays import Floats, Ints
from cbrtext.display import Table
from cbrtext.progress import track

__all__ = ["HeldOut", "hold_out", "validate"]

MOST_FOLDS = 10
_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What an adviser that never saw a meta-case's source chose for it."""

    adviser: Adviser
    chosen: Ints
    baseline: Ints  # the one best option of the training side
    best_other: Ints  # the same, were "none" not allowed
    weights: Counter[str]  # by family of attributes, summed over the folds

    def score(self, options: Ints) -> Floats:
        """Return each meta-case's score under the given options."""
        return self.adviser.scores[np.arange(len(options)), options]

    def regret(self, options: Ints) -> Floats:
        """Return how far those scores fall short of each meta-case's best."""
        regrets: Floats = np.nanmax(self.adviser.scores, axis=1) - self.score(options)
        return regrets

    @property
    def beats_baseline(self) -> bool:
        """Whether following the advice scores more than always taking one option."""
        return bool(np.nanmean(self.score(self.chosen) - self.score(self.baseline)) > 0)

    def interval(self, statistic: Callable[[Ints], float]) -> tuple[float, float, float]:
        """Return a statistic of all the meta-cases, and its 90% interval from resampling whole sources."""
        values = [statistic(rows) for rows in self._resamples]
        low, high = np.nanquantile(values, [0.05, 0.95]).tolist()
        return float(statistic(np.arange(len(self.chosen)))), low, high

    @cached_property
    def _resamples(self) -> list[Ints]:
        sources = np.array([case.source for case in self.adviser.cases])
        members = [np.flatnonzero(sources == source) for source in np.unique(sources)]
        draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
        return [np.concatenate([members[source] for source in draw]) for draw in draws]


def hold_out(question: Question, cases: Sequence[MetaCase], options: Sequence[str] | None = None) -> HeldOut:
    """Deal the sources into at most ten folds, and advise on each from the others."""
    adviser, sizes = Adviser(question, cases, options=options), Counter(case.source for case in cases)
    fold_of = {source: place % MOST_FOLDS for place, source in enumerate(sorted(sizes, key=lambda s: (-sizes[s], s)))}
    folds = np.array([fold_of[case.source] for case in cases])
    (chosen, baseline, best_other), weights = np.zeros((3, len(cases)), dtype=np.int64), Counter[str]()
    for fold in track(np.unique(folds), "Holding sources out", len(np.unique(folds))):
        rows = np.flatnonzero(folds == fold)
        trained = Adviser(question, [case for case in cases if fold_of[case.source] != fold], options=adviser.options)
        model = trained.learn()
        chosen[rows] = trained.choose(trained.retriever.retrieve(model.weights, [cases[row] for row in rows.tolist()]))
        baseline[rows] = adviser.options.index(model.baseline)
        best_other[rows] = np.where(
            np.array(adviser.options) == "none", -np.inf, np.nanmean(trained.scores, axis=0)
        ).argmax()
        for name, weight in model.weights.items():
            weights[name.partition(".")[0]] += round(weight)
    return HeldOut(adviser, chosen, baseline, best_other, weights)


def validate(base: MetaCaseBase) -> tuple[dict[str, HeldOut], Table]:
    """Hold sources out for each question that the meta-cases can answer, and tabulate the results."""
    held, rows = {}, []
    for name, question in QUESTIONS.items():
        cases = [case for case in base.cases if case.kind == question.kind]
        if len({case.source for case in cases}) < 3:
            continue
        held[name] = hold_out(question, cases)
        if question.kind == "indexing":
            rows += _of_indexing(name, held[name])
            continue
        rows += _of_maintenance(name, held[name])
        published = [option for option in held[name].adviser.options if "worth" not in option]
        if 1 < len(published) < len(held[name].adviser.options):
            rows += _of_maintenance(f"{name}, published editors", hold_out(question, cases, published))
    if sani := [
        structs.replace(c, source=c.name) for c in base.cases if c.kind == "indexing" and c.name.startswith("sani-")
    ]:
        rows += _of_indexing("Sani's set-up, tasks held out", hold_out(QUESTIONS["indexing without labels"], sani))[:2]
    names = ("question", "figure", "adviser", "low", "high", "baseline", "attributes")
    return held, Table.from_rows(names, rows, title="Advice with whole sources held out, and 90% intervals")


def _of_maintenance(name: str, held: HeldOut) -> list[tuple[Any, ...]]:
    regret = held.regret(held.chosen)
    single = float(np.nanmean(held.regret(held.baseline)))
    return [(name, "regret", *held.interval(lambda rows: float(np.nanmean(regret[rows]))), single, _families(held))]


def _of_indexing(name: str, held: HeldOut) -> list[tuple[Any, ...]]:
    helps, advised = held.adviser.helps[:, 0] > 0, held.chosen != held.adviser.options.index("none")
    gain, right = held.score(held.chosen), helps == advised

    def balanced(rows: Ints) -> float:
        return float(np.mean([right[rows][helps[rows] == side].mean() for side in np.unique(helps[rows])]))

    gained = held.interval(lambda rows: float(np.nanmean(gain[rows])))
    return [
        (name, "balanced accuracy", *held.interval(balanced), 0.5, _families(held)),
        (
            name,
            "accuracy, against the majority",
            *held.interval(lambda rows: right[rows].mean()),
            float(max(helps.mean(), 1 - helps.mean())),
            "",
        ),
        (name, "gain, against never", *gained, 0.0, ""),
        (name, "gain, against always", *gained, float(np.nanmean(held.score(held.best_other))), ""),
    ]


def _families(held: HeldOut) -> str:
    return ", ".join(f"{name} {weight / held.weights.total():.0%}" for name, weight in held.weights.most_common(3))
