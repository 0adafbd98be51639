"""``auto``: how much of a case base can go."""

from functools import partial

import numpy as np

from cbrtext.arrays import Mask
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.trials import Trial, Trials
from cbrtext.maintenance.worth import deletions

__all__ = ["after_deleting", "most_deletion"]

SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
_HOPELESS = 0.02  # a loss this far past the tolerance does not come back


def after_deleting(graph: CaseGraph, share: float) -> Mask:
    """Return which cases survive when a share of them goes, the least worthy first."""
    return ~np.isin(np.arange(len(graph)), deletions(graph, round(share * len(graph)))[0])


def most_deletion(trials: Trials, tolerance: float) -> tuple[float, dict[float, Trial]]:
    """Return the largest share whose deletion stays within the tolerance, and the trial of each share that was tried.

    Macro-F1 may fall by twice as much as accuracy. A share must pass by itself, and in the mean with its neighbours.
    """
    curve = {0.0: Trial(0.0, trials.before, 0.0)}
    for share in SHARES:
        curve[share] = trials.of(partial(after_deleting, share=share))
        if trials.before.accuracy - curve[share].scores.accuracy > tolerance + _HOPELESS + 2 * curve[share].error:
            break
    losses = np.subtract(trials.before, [trial.scores for trial in curve.values()])
    padded = np.pad(losses, ((1, 1), (0, 0)), mode="edge")
    losses = np.maximum(losses, (padded[:-2] + 2 * losses + padded[2:]) / 4)
    # On few cases the best of many trials is mostly luck, so error beyond the tolerance counts as loss.
    losses[:, 0] += [max(0.0, trial.error - tolerance) for trial in curve.values()]
    passed = (losses <= np.array([tolerance, 2 * tolerance]) + 1e-12).all(axis=1)
    return max((share for share, good in zip(curve, passed, strict=True) if good), default=0.0), curve
