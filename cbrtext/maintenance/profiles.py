"""The two editors of Massie, Craw and Wiratunga, which delete by a score of each case."""

import numpy as np

from cbrtext.arrays import Floats
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.editing import Edit
from cbrtext.maintenance.noise import removing
from cbrtext.maintenance.survivors import Survivors
from cbrtext.measures.case_scores import complexity_of_lists, friends_and_enemies

__all__ = ["complexity", "ter"]

_NOISY = 0.5
_LIMITS = (np.arange(150, 75, -5) / 100).tolist()
_LISTED = 24  # as deep as `Survivors` lists by default, so that one search serves both
_DECIMALS = 9  # a score that equals a threshold must not tip over it


def complexity(graph: CaseGraph, *, threshold: float = 0.0) -> Edit:
    """Delete the cases of complexity above 0.5, score the rest anew, and delete those at or below the threshold.

    That leaves the cases near a boundary, and those with no neighbour. After Massie, Craw and Wiratunga (2006).
    """
    if not 0 <= threshold <= _NOISY:
        raise SettingError(f"The threshold of complexity lies from 0 to {_NOISY}, not at {threshold!r}.")
    survivors = Survivors(graph, depth=max(_LISTED, 2 * graph.k))
    scores = _complexities(survivors)
    noisy = np.flatnonzero(scores > _NOISY)
    reasons = {row: f"noisy: its complexity, {scores[row]:.3g}, is above {_NOISY}" for row in noisy.tolist()}
    survivors.remove(noisy)
    scores = _complexities(survivors)
    for row in np.flatnonzero(scores <= threshold).tolist():
        reasons[row] = f"redundant: its complexity, {scores[row]:.3g}, is at most {threshold:g}"
    return removing(graph, reasons)


def ter(graph: CaseGraph) -> Edit:
    """Delete the cases whose friend:enemy ratio is above a limit; after Massie, Craw and Wiratunga (2007).

    Of no limit, and 1.5 down to 0.8 in steps of 0.05, the first is taken whose survivors classify most of all the
    cases rightly. A case without a friend has an infinite ratio.
    """
    survivors = Survivors(graph)
    ratios = friends_and_enemies(graph.with_k(_LISTED)).ratios.round(_DECIMALS)
    ratios[np.isnan(ratios)] = np.inf
    best, most = np.inf, survivors.correct().sum()
    for limit in _LIMITS:
        survivors.remove(np.flatnonzero(ratios > limit))
        if (right := survivors.correct().sum()) > most:
            best, most = limit, right
    gone = np.flatnonzero(ratios > best).tolist()
    return removing(graph, {row: f"its friend:enemy ratio, {ratios[row]:.4g}, is above {best:g}" for row in gone})


def _complexities(survivors: Survivors) -> Floats:
    """Return the complexity of each survivor among the survivors, and NaN for the other cases."""
    rows, codes = survivors.kept, survivors.graph.codes
    neighbours = survivors.neighbours(rows)[0][:, : max(1, len(rows) - 1)]
    scores, valid = np.full(len(codes), np.nan), neighbours >= 0
    scores[rows] = complexity_of_lists(valid & (codes[neighbours] == codes[rows, None]), valid)
    return scores.round(_DECIMALS)
