"""Vocabulary: how many terms the cases have, and how widely each is spread.

From Sani (2014), section 3.2. The terms are those that the representation keeps and that occur at least once.
"""

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph

__all__ = ["average_frequency", "average_idf", "highest_frequency", "highest_idf", "term_count"]


def term_count(graph: CaseGraph) -> Floats:
    """Return the number of distinct terms in each case.

    >>> from cbrtext import build_graph
    >>> term_count(build_graph(["red red fox", "hen", ""])).tolist()
    [2.0, 1.0, 0.0]
    """
    counts: Floats = graph.cached(_occurrences)[0].astype(np.float64)
    return counts


def highest_frequency(graph: CaseGraph, *, relative: bool = False) -> float:
    """Return the number of cases that have the commonest term; if ``relative``, their share."""
    return float(_frequencies(graph).max() / (len(graph) if relative else 1))


def average_frequency(graph: CaseGraph, *, relative: bool = False) -> float:
    """Return the mean, over the terms, of the number of cases that have each; if ``relative``, of their share."""
    return float(_frequencies(graph).mean() / (len(graph) if relative else 1))


def highest_idf(graph: CaseGraph) -> float:
    """Return ``log2(n / df)`` of the rarest term, unsmoothed."""
    return float(np.log2(len(graph) / _frequencies(graph).min()))


def average_idf(graph: CaseGraph) -> float:
    """Return the mean of ``log2(n / df)`` over the terms."""
    return float(np.log2(len(graph) / _frequencies(graph)).mean())


def _frequencies(graph: CaseGraph) -> Ints:
    frequencies = graph.cached(_occurrences)[1]
    if not len(frequencies):
        raise Undefined("the vocabulary is empty")
    return frequencies


def _occurrences(graph: CaseGraph) -> tuple[Ints, Ints]:
    """Return the terms in each case, and the cases with each term that occurs."""
    terms = sparse.csr_array(graph.index.terms)
    if not terms.data.all():
        terms = terms != 0
    frequencies = np.bincount(terms.indices)
    return np.diff(terms.indptr), frequencies[frequencies > 0]
