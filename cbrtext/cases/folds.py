"""Folds that keep duplicates, and the user's groups, together."""

import numpy as np
import scipy

from cbrtext.arrays import Ints
from cbrtext.cases.casebase import CaseBase

__all__ = ["assign_folds", "units_of"]


def units_of(cases: CaseBase) -> Ints:
    """Return a number for each set of cases that must stay together: duplicates, members of a group."""
    units = np.unique(cases.content, return_inverse=True)[1]
    if cases.groups is None:
        return units
    numbers: dict[object, int] = {}
    groups = [
        numbers.setdefault((row,) if g is None else g, len(numbers)) for row, g in enumerate(cases.groups.tolist())
    ]
    size = len(cases) + len(numbers)
    links = scipy.sparse.coo_array((np.ones(len(cases)), (units, len(cases) + np.array(groups))), shape=(size, size))
    components: Ints = scipy.sparse.csgraph.connected_components(links, directed=False)[1][units]
    return components


def assign_folds(cases: CaseBase, n_folds: int, order: Ints) -> Ints:
    """Return each case's fold, with the classes spread evenly; ``order`` is the tie order, which is random already.

    Each unit, the largest first, joins the fold that has least of its first case's class, and of those the smallest.
    """
    units = units_of(cases)[order]
    _, firsts, numbers, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    codes = cases.codes[order][firsts] if cases.label_kind == "single" else np.zeros(len(firsts), dtype=np.int64)
    totals, of_class, fold_of_unit = [0] * n_folds, dict[int, list[int]](), np.empty(len(firsts), dtype=np.int64)
    visit = np.lexsort((firsts, -sizes))
    for unit, code, size in zip(visit.tolist(), codes[visit].tolist(), sizes[visit].tolist(), strict=True):
        counts = of_class.setdefault(code, [0] * n_folds)
        fold = fold_of_unit[unit] = min(zip(counts, totals, range(n_folds), strict=True))[2]
        counts[fold] += size
        totals[fold] += size
    return fold_of_unit[numbers][np.argsort(order)]
