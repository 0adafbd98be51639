"""How much a measure owes to chance: in its labels, in its cases and in their number."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.recipes import Recipe, Sample, apply_recipe
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph
from cbrtext.graph.given_index import GivenIndex
from cbrtext.graph.index import Index
from cbrtext.measures.result import Finding

__all__ = ["HALVINGS", "SHUFFLES", "halves", "of_size", "shuffles", "with_baseline", "with_interval"]

SHUFFLES = 20
HALVINGS = 20
_LEAST_UNITS = 4


def of_size(graph: CaseGraph, size: int) -> CaseGraph:
    """Return the graph of a seeded sample in the classes' proportions, which learns from the sample alone."""
    if isinstance(size, bool) or not isinstance(size, int | np.integer) or not 1 <= size <= len(graph):
        raise SettingError(f"size must be a whole number from 1 to the {len(graph):,} cases there are, not {size!r}.")
    if size == len(graph):
        return graph
    _check_searchable(graph, "A sample")
    sample = apply_recipe(Recipe(sample=Sample(size=int(size), seed=int(graph.seed))), graph.cases)
    return CaseGraph(Index(sample, graph.index.settings), max(1, graph.k))


def shuffles(graph: CaseGraph) -> Iterator[CaseGraph]:
    """Yield the same cases with their labels dealt out anew, and the neighbours that were already found.

    A representation that reads labels is fitted again, since its neighbours depend on them.
    """
    cases, order = graph.cases, graph.order
    for number in range(SHUFFLES):
        giver = np.empty_like(order)
        giver[order] = np.random.default_rng([graph.seed, number]).permutation(order)
        refit = graph.index.representation.supervised
        index = graph.index.relearned(np.arange(len(graph))) if refit else copy.copy(graph.index)
        vars(index).pop("solutions", None)
        index.cases = cases.with_labels(np.asarray(cases.labels)[giver])
        index.cases.label_kind = cases.label_kind  # solutions stay texts
        yield CaseGraph(index, max(1, graph.k))


def with_baseline(finding: Finding, values: Floats) -> Finding:
    """Add the mean and the standard deviation of a measure's values under shuffled labels; NaN is undefined."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return replace(finding, notes=(*finding.notes, "no baseline: it is undefined for shuffled labels"))
    notes = (f"the baseline is from {len(values)} of {SHUFFLES} shuffles",) * (len(values) < SHUFFLES)
    return replace(
        finding, chance=float(values.mean()), chance_sd=float(values.std(ddof=1)), notes=finding.notes + notes
    )


def halves(graph: CaseGraph) -> Iterator[CaseGraph]:
    """Yield both halves of each of several random halvings. Groups stay whole, and each half learns from itself."""
    _check_searchable(graph, "An interval")
    units = _units(graph)
    if (n_units := units.max() + 1) < _LEAST_UNITS:
        raise SettingError(f"Intervals need at least {_LEAST_UNITS} cases or groups, and there are {n_units}.")
    for number in range(HALVINGS):
        first = np.random.default_rng([graph.seed, number]).permutation(n_units)[units] < n_units // 2
        for side in (first, ~first):
            yield CaseGraph(graph.index.relearned(np.flatnonzero(side)), max(1, graph.k))


def with_interval(finding: Finding, values: Floats, graph: CaseGraph) -> Finding:
    """Add a 90% interval, from a measure's values on the `halves` of the graph.

    The two halves of a halving are independent samples of one size, so their difference shows the variance at that
    size with no trace of the size's own effect. The whole has half that variance, and its own value is the centre.
    """
    pairs = values.reshape(-1, 2)
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    if finding.value is None or 2 * len(pairs) < HALVINGS:
        return replace(finding, notes=(*finding.notes, "no interval: it is undefined on most halves of the cases"))
    variance = float(np.mean((pairs[:, 0] - pairs[:, 1]) ** 2)) / 2
    # An extreme does not settle as a mean does.
    error = math.sqrt(variance / 2 if finding.declared.aggregate == "mean" else variance)
    low, high = finding.declared.bounds
    if low >= 0 and high == math.inf and finding.value and pairs.any():
        error *= finding.value / float(pairs.mean())  # counts and ratios have a spread that moves with their level
    reach = error * float(scipy.special.stdtrit(min(len(pairs), graph.cached(_units).max()), 0.95))
    return replace(finding, interval=(max(low, finding.value - reach), min(high, finding.value + reach)))


def _units(graph: CaseGraph) -> Ints:
    """Return a number for each group, and each case that has none, as the tie order meets them."""
    groups = [None] * len(graph) if graph.cases.groups is None else graph.cases.groups.tolist()
    numbers: dict[object, int] = {}
    units = np.empty(len(graph), dtype=np.int64)
    for row in graph.order.tolist():
        units[row] = numbers.setdefault((row,) if groups[row] is None else groups[row], len(numbers))
    return units


def _check_searchable(graph: CaseGraph, what: str) -> None:
    if isinstance(graph.index, GivenIndex):
        raise SettingError(f"{what} needs new neighbours, and this graph was given without its cases' features.")
