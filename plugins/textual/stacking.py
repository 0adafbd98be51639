"""GAME: stack similar cases together, and count how often the label changes down the stack."""

import math

import numpy as np

from cbrtext import CaseGraph, Measurement, SettingError, Space, Undefined
from cbrtext.arrays import Floats, Ints, spans

_MOST_CASES = 10_000  # their similarities take 800 MB
_STEPS = 64  # placed between two matrix products
_DECIMALS = 9  # so that the order of a sum breaks no tie


def game(graph: CaseGraph, *, sample: int = 3000) -> Measurement:
    """Return ``ln((n - C) / (flips - (C - 1)))`` for n stacked cases in C classes; the denominator is at least 0.5."""
    if not 3 <= sample <= _MOST_CASES:
        raise SettingError(f"GAME's sample must be from 3 to {_MOST_CASES:,} cases, not {sample:,}.")
    # The tie order groups duplicates by class, which would hide flips; only the start keeps its place.
    rows = np.append(graph.order[0], np.random.default_rng(graph.seed).permutation(graph.order[1:]))[:sample]
    n_classes = len(np.unique(graph.codes[rows]))
    if n_classes == len(rows):
        raise Undefined("no class has two cases")
    if n_classes == 1:
        raise Undefined(f"the sample of {sample:,} cases holds only one class")
    similarities = _similarities(graph.space.subset(rows))
    if not similarities.any():
        raise Undefined("no two cases are similar")
    flips = int(np.count_nonzero(np.diff(graph.codes[rows[stack(similarities)]])))
    value = math.log((len(rows) - n_classes) / max(flips - (n_classes - 1), 0.5))
    return Measurement(value, notes=f"on a sample of {sample:,} cases" if sample < len(graph) else "")


def stack(similarities: Floats) -> Ints:
    """Return the stacking order from row 0; of equal candidates the earlier wins.

    The next case is the most similar to those placed, of which the last weighs 1, the one before 1/2, and so on.
    """
    n = len(similarities)
    order, free = np.zeros(n, dtype=np.int64), np.arange(1, n)
    for steps in spans(n, _STEPS, 1):
        # What the earlier cases add at each of these steps is known in advance, and is one product.
        ages = np.arange(steps.start, steps.stop)[:, None] - np.arange(steps.start)
        pulls = (1 / ages) @ similarities[order[: steps.start]].take(free, axis=1)
        recent, taken = np.empty_like(pulls), np.zeros(len(free), dtype=np.bool_)
        for step, pull in enumerate(pulls):
            scores = (pull + (1 / np.arange(step, 0, -1)) @ recent[:step]).round(_DECIMALS)
            best = np.where(taken, -np.inf, scores).argmax()
            order[steps.start + step], taken[best] = free[best], True
            recent[step] = similarities[free[best], free]
        free = free[~taken]
    return order


def _similarities(space: Space) -> Floats:
    matrix = np.empty((len(space), len(space)))
    list(space.map_blocks(matrix.__setitem__, of="similarity"))
    np.fill_diagonal(matrix, 0)
    return matrix
