"""Label similarity: how alike the solutions of two cases are."""

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase
from cbrtext.errors import Undefined

__all__ = ["expected_label_similarity", "label_similarity"]


def label_similarity(queries: CaseBase, cases: CaseBase, rows: Ints, columns: Ints) -> Floats:
    """Return 1 where a query and a case share a label and 0 elsewhere; the positions broadcast."""
    if queries.labels is None or cases.labels is None:
        raise Undefined("the cases have no labels" if cases.labels is None else "the queries have no labels")
    numbers = {name: number for number, name in enumerate(cases.class_names)}
    codes = np.array([numbers.get(name, -2) for name in queries.class_names] + [-2])[queries.codes]
    agreement: Floats = (codes[rows] == cases.codes[columns]).astype(np.float64)
    return agreement


def expected_label_similarity(cases: CaseBase) -> float:
    """Return the mean label similarity over all pairs of different labelled cases."""
    sizes = list(cases.classes.values())
    return sum(size * (size - 1) for size in sizes) / (sum(sizes) * (sum(sizes) - 1))
