"""Accuracies as angles, ``arcsin(sqrt(p))``, whose sampling variance is ``1 / 4n`` whatever the accuracy."""

import math

import numpy as np

from cbrtext.arrays import Array, Ints

__all__ = ["Z_90", "as_accuracy", "as_angle", "design_effect", "interval", "sampling_variance"]

Z_90 = 1.644854


def as_angle(accuracy: float) -> float:
    """Return the angle of an accuracy."""
    return math.asin(math.sqrt(accuracy))


def as_accuracy(angle: float) -> float:
    """Return the accuracy of an angle, or the nearest that there is."""
    return math.sin(min(max(angle, 0), math.pi / 2)) ** 2


def sampling_variance(n_tested: int, n_new: int) -> float:
    """Return the variance of the difference between the angles of two independent test sets."""
    return (1 / n_tested + 1 / n_new) / 4


def interval(accuracy: float, variance: float) -> tuple[float, float]:
    """Return the 90% interval of an accuracy whose angle has this variance.

    >>> [round(end, 3) for end in interval(0.5, sampling_variance(200, 200))]
    [0.418, 0.582]
    """
    angle, reach = as_angle(accuracy), Z_90 * math.sqrt(variance)
    return as_accuracy(angle - reach), as_accuracy(angle + reach)


def design_effect(hits: Array, tests: Array, units: Ints) -> float:
    """Return how many tested cases are worth one, given that a unit's cases tend to be right or wrong together."""
    right, tested = np.bincount(units, hits), np.bincount(units, tests)
    accuracy, n_cases, n_units = right.sum() / tested.sum(), np.count_nonzero(tests), np.count_nonzero(tested)
    if n_units < 2 or accuracy in (0, 1):
        return float(n_cases / n_units)
    variance = math.fsum(((right - accuracy * tested) ** 2).tolist()) / tested.sum() ** 2 * n_units / (n_units - 1)
    return float(np.clip(variance * n_cases / (accuracy * (1 - accuracy)), 1, n_cases / n_units))
