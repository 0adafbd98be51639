"""A measure as the score of a scikit-learn search."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cbrtext.cases import CaseBase
from cbrtext.classification.neighbours import metric_for
from cbrtext.errors import SettingError, Undefined
from cbrtext.measures import profile
from cbrtext.measures.measuring import aggregate
from cbrtext.measures.requests import resolve_measure
from cbrtext.registry import Plugins, using_plugins

__all__ = ["MeasureScorer", "measure_scorer"]


@dataclass(frozen=True)
class MeasureScorer:
    """What `measure_scorer` returns: call it with a fitted estimator, cases and their labels."""

    name: str
    sign: int
    metric: Any
    plugins: Plugins

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:  # noqa: N803 - scikit-learn's name
        """Return the signed measure of the cases as the estimator represents them."""
        given = CaseBase(X, y)
        cases = given.with_data(_transformed(estimator, X))
        metric = self.metric or ("cosine" if given.kind == "text" else metric_for(cases, None))
        finding = profile(cases, self.name, metric=metric, plugins=self.plugins).findings[self.name]
        value = finding.value
        if finding.per_case is not None and finding.chance is not None:
            # Or a vectoriser could win by leaving its hard cases without neighbours.
            counted = np.nan_to_num(finding.per_case[cases.labelled], nan=finding.chance)
            value = aggregate(counted, finding.declared.aggregate)
        if value is None:
            raise Undefined(f"{self.name} cannot score this fold: {finding.undefined}")
        return self.sign * value


def measure_scorer(name: str, *, metric: Any = None, plugins: Plugins = None) -> MeasureScorer:
    """Return a ``scoring=`` that measures the held-out cases among themselves, as the fitted estimator represents them.

    Higher is always better: a measure for which higher is harder is negated. Where the measure has a chance level,
    cases without a neighbour count at it. Of a pipeline, every step that transforms is applied.

    Parameters
    ----------
    name : str
        One measure that has a direction, with any options: ``"alignment.prop(k=5)"``.
    metric : str or function, optional
        The default is the cosine for vectors of texts and for wide or sparse ones, and otherwise Gower's.
    """
    with using_plugins(plugins):
        request = resolve_measure(name)
    if (direction := request.declared.higher_is) == "neither":
        raise SettingError(f"{request.id} has no direction: neither end of it is easier, so it cannot be a score.")
    return MeasureScorer(request.id, 1 if direction == "easier" else -1, metric, plugins)


def _transformed(estimator: Any, data: Any) -> Any:
    if hasattr(estimator, "steps"):
        for _, step in estimator.steps:
            data = _transformed(step, data) if hasattr(step, "transform") or hasattr(step, "steps") else data
        return data
    if not hasattr(estimator, "transform"):
        raise SettingError(f"A measure scores a transformer or a pipeline, and {type(estimator).__name__} is neither.")
    return estimator.transform(data)
