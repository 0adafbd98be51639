"""The questions that a meta case base answers, each a way to score the options of a meta-case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cbrtext.advice.metacases import Kind, MetaCase
from cbrtext.arrays import Floats
from cbrtext.maintenance.maintaining import TOLERANCE

__all__ = ["HELPS", "OBJECTIVES", "QUESTIONS", "REFERENCE", "Question", "outcome_arrays"]

REFERENCE = "auto"  # searches for itself, so it is shown beside the ranking and not in it
HELPS = 0.01  # the gain in accuracy above which semantic indexing is said to help
UNSUPERVISED = ("tightness.", "vocabulary.")


@dataclass(frozen=True)
class Question:
    """A score for each option, higher where it is better, and the attributes that may be used to predict it."""

    kind: Kind
    score: Callable[[Floats, Floats, Floats, float], Floats]  # of accuracy, change, deleted and the tolerance
    prefixes: tuple[str, ...] = ("",)
    bounded: bool = False  # whether only options that are expected to keep within the tolerance can be chosen

    def scores(self, cases: Sequence[MetaCase], options: Sequence[str], tolerance: float = TOLERANCE) -> Floats:
        """Return meta-cases x options; NaN where an option was not tried."""
        return self.score(np.array([[case.accuracy] for case in cases]), *outcome_arrays(cases, options), tolerance)


def outcome_arrays(cases: Sequence[MetaCase], options: Sequence[str]) -> tuple[Floats, Floats]:
    """Return the changes in accuracy and the shares deleted, each as meta-cases x options."""
    found = [[case.outcomes.get(option) for option in options] for case in cases]
    values = np.array([[(o.change, o.deleted) if o else (np.nan, np.nan) for o in row] for row in found])
    return values[..., 0], values[..., 1]


def _deletion(accuracy: Floats, change: Floats, deleted: Floats, tolerance: float) -> Floats:
    return deleted * (change >= -tolerance - 1e-12)


def _change(accuracy: Floats, change: Floats, deleted: Floats, tolerance: float) -> Floats:
    return change


def _harmonic(accuracy: Floats, change: Floats, deleted: Floats, tolerance: float) -> Floats:
    after = accuracy + change
    return 2 * after * deleted / np.maximum(after + deleted, 1e-12)


OBJECTIVES = ("deletion", "accuracy", "harmonic")
QUESTIONS = {
    "deletion": Question("maintenance", _deletion, bounded=True),
    "accuracy": Question("maintenance", _change),
    "harmonic": Question("maintenance", _harmonic),
    "indexing": Question("indexing", _change),
    "indexing without labels": Question("indexing", _change, UNSUPERVISED),
}
