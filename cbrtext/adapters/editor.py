"""Maintenance as a sampler for imbalanced-learn's pipelines."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from cbrtext.cases import CaseBase
from cbrtext.cases.frames import aligned, is_mapping, row_names, take_rows
from cbrtext.classification.neighbours import metric_for
from cbrtext.errors import DataError
from cbrtext.maintenance.maintaining import TOLERANCE, maintain

__all__ = ["Editor"]


class Editor(BaseEstimator):  # type: ignore[misc]
    """A sampler that keeps the cases which `maintain` keeps, in their order and in the kind of container given.

    The parameters are those of `maintain`, except that an array of over 256 columns defaults to the cosine.

    Attributes
    ----------
    sample_indices_ : ndarray
        The positions of the rows that were kept, ascending.
    reasons_ : dict
        Position -> why the row was removed.

    Examples
    --------
    >>> Editor("enn").fit_resample([[0], [1], [2], [3], [20], [21], [22]], list("aababbb"))[0]
    [[0], [1], [3], [20], [21], [22]]
    """

    def __init__(
        self,
        algorithm: Any = "auto",
        *,
        k: int | None = None,
        tolerance: float = TOLERANCE,
        size: int | float | None = None,
        metric: Any = None,
        representation: Any = None,
        seed: int = 0,
    ) -> None:
        self.algorithm, self.k, self.tolerance, self.size = algorithm, k, tolerance, size
        self.metric, self.representation, self.seed = metric, representation, seed

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803 - scikit-learn's name
        """Choose the rows to keep."""
        cases = CaseBase(X, y)
        edit = maintain(
            cases,
            self.algorithm,
            k=self.k,
            tolerance=self.tolerance,
            size=self.size,
            evaluate=False,
            metric=metric_for(cases, self.metric),
            representation=self.representation,
            seed=self.seed,
        )
        self.sample_indices_, self.reasons_ = np.array(edit.kept), dict(edit.reasons)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:  # noqa: N803
        """Return the surviving rows and their labels."""
        if is_mapping(X) or is_mapping(y) or isinstance(y, str) or callable(y):
            raise DataError(
                "A sampler needs rows and a label for each. For a mapping, call maintain(...).to_mapping()."
            )
        kept = self.fit(X, y).sample_indices_
        return take_rows(X, kept), take_rows(aligned(y, row_names(X), "labels"), kept)
