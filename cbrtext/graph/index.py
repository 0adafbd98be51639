"""An index: a case base together with how its cases compare. Nothing is computed until it is asked for."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints, Sparse, read_only
from cbrtext.cases import CaseBase
from cbrtext.cases.folds import assign_folds
from cbrtext.errors import DataError, SettingError, Undefined
from cbrtext.graph.agreement import Solutions
from cbrtext.graph.spaces import Neighbours, Space, make_space
from cbrtext.graph.spaces.choice import as_weights
from cbrtext.graph.spaces.cross_fitted import CrossFitted
from cbrtext.progress import track
from cbrtext.representation import Fitted, Representation, choose_representation

__all__ = ["CROSS_FITTING_FOLDS", "Index", "Settings"]

CROSS_FITTING_FOLDS = 5


@dataclass(frozen=True)
class Settings:
    """How cases are to be compared; None is the default for their kind."""

    representation: Any = None
    metric: Any = None
    seed: int = 0
    weights: Any = None
    text_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or not 0 <= self.seed < 2**32:
            raise SettingError(f"seed must be a whole number from 0 to {2**32 - 1}, not {self.seed!r}.")


class Index:
    """Represents the cases, and searches them once for the widest neighbourhood that has been asked for."""

    def __init__(self, cases: CaseBase, settings: Settings) -> None:
        self.cases, self.settings = cases, settings
        if callable(settings.metric) and settings.representation is None and not settings.text_options:
            self.representation = Representation()  # the user's function sees the cases as they are
        else:
            self.representation = choose_representation(cases, settings.representation, settings.text_options)
        if self.representation.supervised and (cases.labels is None or cases.label_kind != "single"):
            raise SettingError(f"The representation {self.representation.name} needs a single label for each case.")
        self.found: Neighbours | None = None  # the widest lists so far
        self.frozen = False  # whether the comparison has learned from other cases than these

    @cached_property
    def order(self) -> Ints:
        """The positions of the cases in the tie order."""
        return self.cases.tie_order(self.settings.seed)

    @cached_property
    def prepared(self) -> Any:
        """The cases after the part of the representation that learns nothing."""
        return self.representation.prepare(self.cases)

    @cached_property
    def fitted(self) -> Fitted:
        """The representation, fitted on all the cases."""
        return self.representation.fit(self.prepared, self.cases.codes, self.order)

    @cached_property
    def fitted_space(self) -> Space:
        """The cases as points of `fitted`, which may have read their labels; outside queries meet these."""
        return self._space_of(self.fitted.vectors, self.fitted)

    @cached_property
    def space(self) -> Space:
        """The cases as points, none of which was placed by its own label."""
        if not self.representation.supervised:
            return self.fitted_space
        folds = assign_folds(self.cases, CROSS_FITTING_FOLDS, self.order)
        views = []
        for fold in track(range(folds.max() + 1), "Cross-fitting", int(folds.max()) + 1):
            others = self.order[folds[self.order] != fold]
            fitted = self.representation.fit(self.prepared[others], self.cases.codes[others], np.arange(len(others)))
            views.append(self._space_of(fitted.transform(self.prepared), fitted))
        return CrossFitted(views, folds, self.fitted_space)

    @cached_property
    def solutions(self) -> Solutions:
        """The labels as a space."""
        return Solutions(self.cases, self.order, self.settings.text_options.get("language", "english"))

    @property
    def terms(self) -> Sparse:
        """A matrix of cases by terms, which is not zero where a case has a term."""
        terms = self.fitted.terms if self.representation.steps else self.space.vectors
        plain_counts = self.cases.kind == "dense" and self.space.metric == "cosine" and not self.representation.steps
        if not (sparse.issparse(terms) or plain_counts) or (terms.size and terms.min() < 0):
            raise Undefined("the cases are not represented by terms")
        return terms

    def describe(self) -> dict[str, Any]:
        """Return the settings as they were resolved, for the record."""
        metric = self.settings.metric
        return {
            "representation": self.representation.name,
            "metric": getattr(metric, "__name__", type(metric).__name__)
            if callable(metric)
            else self.fitted_space.metric,
            "seed": int(self.settings.seed),
            **({} if self.settings.weights is None else {"weights": self.settings.weights}),
            **({"cross_fitted": CROSS_FITTING_FOLDS} if self.representation.supervised else {}),
        }

    def reach(self, k: int) -> int:
        """Return how many of k neighbours a case can have."""
        return min(k, len(self.cases) - 1)

    def nearest(self, k: int, search: Callable[[Space, int], Neighbours] | None = None) -> Neighbours:
        """Return at least the k nearest neighbours of each case; ``search`` may stand in for the space's own."""
        if self.found is None or self.found.positions.shape[1] < k:
            self.found = search(self.space, k) if search else self.space.nearest(k)
        return self.found

    def place(self, queries: CaseBase, prepared: Any = None) -> Space:
        """Return outside cases as points, represented as the cases are."""
        if (queries.kind == "text") != (self.cases.kind == "text"):
            raise DataError(f"The queries ({queries.kind}) are not of the same kind as the cases ({self.cases.kind}).")
        return self.fitted_space.place(self.fitted.transform(queries.data if prepared is None else prepared))

    def subset(self, rows: Ints, space: Space | None = None) -> Index:
        """Return the index of some of the cases, with the representation, scaling and tie order frozen."""
        part = self.relearned(rows)
        part.space = (self.space if space is None else space).subset(rows)
        part.fitted_space = part.space.whole if isinstance(part.space, CrossFitted) else part.space
        part.fitted, part.frozen = self.fitted.of_rows(rows), True
        return part

    def relearned(self, rows: Ints) -> Index:
        """Return the index of a training set, which learns its vocabulary, weights and scaling from itself alone."""
        part = copy.copy(self)
        for name in ("fitted", "fitted_space", "space", "solutions"):
            vars(part).pop(name, None)
        part.cases, part.prepared, part.found = self.cases.subset(rows), self.prepared[rows], None
        part.order, part.frozen = read_only(np.argsort(np.argsort(self.order)[rows])), False
        return part

    def _space_of(self, vectors: Any, fitted: Fitted) -> Space:
        metric, weights = self.settings.metric, self.settings.weights
        if weights is not None and fitted.encoding and fitted.scales_a_table:
            weights = np.repeat(as_weights(weights, fitted.encoding.like.names), fitted.encoding.widths)
        if metric is None and self.representation.steps and self.cases.kind in ("text", "sparse"):
            metric = "cosine"
        return make_space(vectors, metric, self.order, weights)
