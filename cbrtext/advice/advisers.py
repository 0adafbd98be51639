"""An adviser: one question, put to some meta-cases under learned weights."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cbrtext.advice.metacases import MetaCase, Model
from cbrtext.advice.questions import HELPS, REFERENCE, Question, outcome_arrays
from cbrtext.advice.retrieval import Retrieved, Retriever
from cbrtext.arrays import Floats, Ints
from cbrtext.maintenance.maintaining import TOLERANCE
from cbrtext.parallel import using_threads

__all__ = ["Adviser"]

MOST_STEPS = 8
LEAST_GAIN = 0.01  # a step must lower the error by this share
_CONTENDER = 0.02  # the share of meta-cases in which an option must be best to count in the error


class Adviser:
    """Predicts each option's score as its mean over the nearest meta-cases, and chooses by that."""

    def __init__(
        self,
        question: Question,
        cases: Sequence[MetaCase],
        tolerance: float = TOLERANCE,
        options: Sequence[str] | None = None,
    ) -> None:
        self.question, self.cases, self._tolerance = question, cases, tolerance
        self.options = list(
            options or dict.fromkeys(name for case in cases for name in case.outcomes if name != REFERENCE)
        )
        self.scores = question.scores(cases, self.options, tolerance)
        names = dict.fromkeys(name for case in cases for name in case.attributes if name.startswith(question.prefixes))
        self.retriever = Retriever(cases, list(names))

    @cached_property
    def baseline(self) -> str:
        """The one option with the best mean score."""
        return self.options[int(np.nanargmax(np.nanmean(self.scores, axis=0)))]

    def expected_scores(self, found: Retrieved) -> Floats:
        """Return queries x options; minus infinity for an option that was never tried, or is not to be chosen."""
        expected = np.nan_to_num(found.mean(self.scores), nan=-np.inf)
        if self.question.bounded:
            expected[found.mean(outcome_arrays(self.cases, self.options)[0]) < -self._tolerance] = -np.inf
        return expected

    def choose(self, found: Retrieved) -> Ints:
        """Return the number of the option for each query.

        Indexing is advised where it helped the neighbours more often than it helps at large, and is not expected to
        cost accuracy.
        """
        expected = self.expected_scores(found)
        if self.question.kind == "maintenance":
            return np.asarray(expected.argmax(axis=1))
        none = self.options.index("none")
        expected[:, none] = -np.inf
        advised = (found.mean(self.helps)[:, 0] > self.helps.mean()) & (expected.max(axis=1) > -HELPS / 2)
        return np.where(advised, expected.argmax(axis=1), none)

    @cached_property
    def helps(self) -> Floats:
        """A column with 1 where some option gains more than a point."""
        return np.where(np.nanmax(self.scores, axis=1, keepdims=True) > HELPS + 1e-12, 1.0, 0.0)

    def learn(self) -> Model:
        """Choose attributes and their weights by forward selection, predicting each meta-case from the other sources.

        Each step adds 1 to the weight that lowers the squared error most.
        """
        targets, weights = self._targets(), dict[str, float]()

        def error(trial: dict[str, float]) -> float:
            predicted = self.retriever.retrieve(trial).mean(targets)
            return float(
                np.nanmean((np.where(np.isnan(predicted), np.nanmean(targets, axis=0), predicted) - targets) ** 2)
            )

        least = np.inf
        with using_threads(1):
            for _ in range(MOST_STEPS if self.retriever.attributes else 0):
                trials = [weights | {name: weights.get(name, 0) + 1.0} for name in self.retriever.attributes]
                errors = np.round([error(trial) for trial in trials], 12)
                if errors.min() >= least * (1 - LEAST_GAIN):
                    break
                least, weights = errors.min(), trials[errors.argmin()]
        return Model(weights=weights, baseline=self.baseline)

    def _targets(self) -> Floats:
        """Return what decides: whether and how far indexing helps, or how the options that ever win differ."""
        if self.question.kind == "indexing":
            # How badly indexing fails decides nothing, so losses are cut short.
            return np.hstack([self.helps, self.scores.clip(-2 * HELPS, 4 * HELPS) / (4 * HELPS)])
        wins = np.bincount(np.nanargmax(self.scores, axis=1), minlength=len(self.options))
        contenders = self.scores[:, wins >= min(int(wins.max()), _CONTENDER * len(self.cases))]
        differences: Floats = contenders - np.nanmean(contenders, axis=1, keepdims=True)
        return differences
