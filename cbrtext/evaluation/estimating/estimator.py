"""`estimate`: measure where that is cheap, and predict where it is not."""

import math
from collections.abc import Iterable
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints
from cbrtext.cases.folds import units_of
from cbrtext.classification.predicting import PAPERS_CLASSIFIERS, make_classifier
from cbrtext.classification.splits import Split, check_classes, split_notes, splits_of
from cbrtext.classification.voting import largest_class
from cbrtext.errors import DataError, SettingError, Undefined
from cbrtext.evaluation.estimating.angles import design_effect, interval, sampling_variance
from cbrtext.evaluation.estimating.calibration import Model, load_calibration, unlike_calibration
from cbrtext.evaluation.estimating.result import Estimate, Estimates
from cbrtext.evaluation.held_out import enough_folds, tally
from cbrtext.evaluation.probes import majority
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.graph.given_index import GivenIndex
from cbrtext.measures import measure
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, split_outside_brackets, using_plugins

__all__ = ["estimate"]

MOST_TRAINING = 20_000  # cases in a fold that is measured unasked
SPREAD_PER_DOUBLING = 0.02  # of the angle, for each doubling of the cases beyond that sample
_PREDICTIONS = {
    "corrected": "predicted from its out-of-bag vote",
    "probes": "predicted from cheaper classifiers",
    "graph": "predicted from the graph alone",
}


def estimate(
    cases: Any,
    classifiers: str | Iterable[str] | None = None,
    *,
    cv: Any = None,
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
) -> Estimates:
    """Return the accuracy to expect on new cases from classifiers that learn from all of these.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
        Unlabelled cases are left out. If the cases have ``splits``, every classifier is measured on those.
    classifiers : names, optional
        Registered classifiers, with options in brackets. The default is svm, nb, knn, crn and randforest.
    cv : int, splitter or pairs of positions, optional
        Measure every classifier on these folds, whatever that costs.
    jobs, plugins, metric, representation, language, weights, seed
        As in `build_graph`.

    Examples
    --------
    >>> from cbrtext import CaseBase
    >>> found = estimate(CaseBase([[x] for x in (0, 1, 2, 3, 4, 20, 21, 22, 23, 24)], list("aabaabbbbb")), "knn")
    >>> found["knn"].accuracy, found["knn"].method, found.baseline
    (0.9, 'measured by leave-one-out', 0.6)
    """
    with using_threads(jobs), using_plugins(plugins):
        names, whole = _names(classifiers), as_graph(cases, **comparing)
        check_classes(whole.cases, "estimate")
        given = cv is not None or whole.cases.splits is not None
        work = _OnSplits(whole, splits_of(whole, cv)) if given else _Cheaply(_labelled(whole))
        estimates, undefined = {}, {}
        for name in names:
            try:
                estimates[name] = work.estimate(name)
            except Undefined as reason:
                undefined[name] = str(reason)
        if not estimates:
            raise DataError(f"No accuracy can be estimated: {undefined[names[0]]}.")
        unlabelled = int((~whole.cases.labelled).sum())
        notes = [f"{unlabelled:,} unlabelled cases were left out."] * bool(unlabelled) + work.notes(names)
        return Estimates(
            whole.cases,
            MappingProxyType(work.graph.index.describe()),
            MappingProxyType(estimates),
            work.baseline,
            work.n_new,
            MappingProxyType(undefined),
            tuple(notes),
        )


def _names(classifiers: str | Iterable[str] | None) -> list[str]:
    given = PAPERS_CLASSIFIERS if classifiers is None else classifiers
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    names = []
    for text in texts:
        if not isinstance(text, str):
            raise SettingError(f"A classifier is given by its name, not as {text!r}. Register it in a plugin.")
        names += split_outside_brackets(text, ",")
    if not names:
        raise SettingError("No classifier was asked for. Name one, or leave classifiers out for the default.")
    for name in names:
        make_classifier(name)  # so that a mistake shows before any work is done
    return list(dict.fromkeys(names))


def _labelled(graph: CaseGraph) -> CaseGraph:
    rows = np.flatnonzero(graph.cases.labelled)
    if len(rows) == len(graph):
        return graph
    return graph.subset(rows) if isinstance(graph.index, GivenIndex) else CaseGraph(graph.index.relearned(rows), 1)


def _sampling(hits: Array, tests: Array, units: Ints, n_new: int) -> float:
    return design_effect(hits, tests, units) * sampling_variance(int(np.count_nonzero(tests)), n_new)


class _OnSplits:
    """Everything is measured on the user's splits."""

    def __init__(self, graph: CaseGraph, splits: list[Split]) -> None:
        self.graph, self._splits = graph, splits
        tested, codes, order = np.concatenate([test for _, test in splits]), graph.codes, graph.order
        self.n_new = len(np.unique(tested))
        right = (codes[test] == largest_class(codes[order[np.isin(order, train)]]) for train, test in splits)
        self.baseline = sum(int(each.sum()) for each in right) / len(tested)

    def estimate(self, name: str) -> Estimate:
        hits, tests = tally(self.graph, name, self._splits)
        accuracy = int(hits.sum()) / int(tests.sum())
        variance = _sampling(hits, tests, units_of(self.graph.cases), self.n_new)
        where = "the given split" if len(self._splits) == 1 else f"{len(self._splits)} folds"
        return Estimate(accuracy, *interval(accuracy, variance), f"measured on {where}")

    def notes(self, names: list[str]) -> list[str]:
        return split_notes(self.graph, self._splits)


class _Cheaply:
    """Each classifier takes the best way that the sizes allow. All the cases have labels."""

    def __init__(self, graph: CaseGraph) -> None:
        self.graph, self.n_new, self.baseline = graph, len(graph), majority(graph)
        self._calibration, self._units = load_calibration(), units_of(graph.cases)

    @cached_property
    def _unlike(self) -> bool:
        return unlike_calibration(self.graph)

    def estimate(self, name: str) -> Estimate:
        for model in self._calibration.models.get(name, []):
            free = name in ("knn", "nb") and model.way == "measured" and not self.graph.index.representation.supervised
            if self._unlike and not free:
                break
            try:
                inputs = {each: self._input(each) for each in model.weights}
            except Undefined:
                continue
            if found := self._measured(name, model) if model.way == "measured" else self._predicted(model, inputs):
                return found
            break
        return self._by_folds(name)

    def notes(self, names: list[str]) -> list[str]:
        said = self._unlike and set(names) & self._calibration.models.keys() - {"knn", "nb"}
        return [
            "Nothing is predicted, as the calibration is for the default tf-idf of 500 terms or more, under the cosine."
        ] * bool(said)

    def _input(self, name: str) -> float:
        return len(self.graph.cases.classes) if name == "classes" else float(measure(self.graph, name).value or 0)

    def _hits(self, model: Model) -> tuple[Floats, Array]:
        """Return the hits and tests of the model's first input."""
        hits = np.asarray(measure(self.graph, next(iter(model.weights))).per_case)
        return np.nan_to_num(hits), ~np.isnan(hits)

    def _with_interval(self, accuracy: float, hits: Array, tests: Array, spread: float) -> tuple[float, float, float]:
        return accuracy, *interval(accuracy, spread**2 + _sampling(hits, tests, self._units, self.n_new))

    def _measured(self, name: str, model: Model) -> Estimate:
        hits, tests = self._hits(model)
        figures = self._with_interval(float(hits.sum() / tests.sum()), hits, tests, 0 if self._unlike else model.spread)
        multinomial = name == "nb" and sparse.issparse(v := self.graph.features) and v.data.min(initial=0) >= 0
        return Estimate(*figures, "measured by leave-one-out" if name == "knn" or multinomial else self._folds(tests))

    def _predicted(self, model: Model, inputs: dict[str, float]) -> Estimate | None:
        """Return the prediction, unless the cases are too few or the inputs are outside the calibration."""
        fewest, most = self._calibration.sizes
        if len(self.graph) < fewest or model.out_of_range(inputs):
            return None
        doublings = math.log2(max(1, len(self.graph) / most))
        figures = self._with_interval(
            model.predict(inputs), *self._hits(model), model.spread * math.sqrt(1 + doublings)
        )
        note = f"a wider interval, as the calibration ends at {most:,} cases; to measure it, give --folds (cv=)"
        return Estimate(*figures, _PREDICTIONS[model.way], (note,) * (doublings > 0))

    def _by_folds(self, name: str) -> Estimate:
        splits, order = enough_folds(self.graph), self.graph.order
        sampled = [Split(np.sort(order[np.isin(order, train)][:MOST_TRAINING]), test) for train, test in splits]
        hits, tests = tally(self.graph, name, sampled)
        doublings = math.log2(max(1, len(splits[0].train) / MOST_TRAINING))
        accuracy = int(hits.sum()) / int(tests.sum())
        figures = self._with_interval(accuracy, hits, tests, SPREAD_PER_DOUBLING * doublings)
        note = f"trained on a sample of {MOST_TRAINING:,} cases, so probably too low, and with a wider interval"
        return Estimate(*figures, self._folds(tests), (note,) * (doublings > 0))

    def _folds(self, tests: Array) -> str:
        if tests.all():
            return f"measured by {len(enough_folds(self.graph))}-fold cross-validation"
        return f"measured on {np.count_nonzero(tests):,} held-out cases"
