"""The size of a case base, of its classes and of its gaps."""

import numpy as np

from cbrtext import CaseGraph, FeatureTable, Undefined
from cbrtext.arrays import Ints


def cases(graph: CaseGraph) -> int:
    """Return the number of cases, labelled or not."""
    return len(graph)


def features(graph: CaseGraph) -> int:
    """Return the number of a table's columns as given, or else the length of the vectors."""
    data = graph.cases.data
    return int((data if isinstance(data, FeatureTable) else graph.features).shape[1])


def nominal_share(graph: CaseGraph) -> float:
    """Return the share of features that are nominal; terms are not."""
    data = graph.cases.data
    return (int(data.nominal.sum()) if isinstance(data, FeatureTable) else 0) / _width(graph)


def classes(graph: CaseGraph) -> int:
    """Return the number of classes."""
    return len(graph.cases.classes)


def default_error(graph: CaseGraph) -> float:
    """Return the error of always answering with the largest class."""
    return 1 - int(np.bincount(graph.codes).max()) / len(graph)


def class_deviation(graph: CaseGraph) -> float:
    """Return the population standard deviation of the class shares."""
    return float(np.bincount(graph.codes).std()) / len(graph)


def incomplete_cases(graph: CaseGraph) -> int:
    """Return the number of cases that lack a value."""
    return int(np.count_nonzero(graph.cached(_gaps)))


def incomplete_share(graph: CaseGraph) -> float:
    """Return the share of cases that lack a value."""
    return incomplete_cases(graph) / len(graph)


def missing_values(graph: CaseGraph) -> int:
    """Return the number of missing values. A term that a text does not use is a zero, not a gap."""
    return int(graph.cached(_gaps).sum())


def missing_share(graph: CaseGraph) -> float:
    """Return the share of values that are missing."""
    return missing_values(graph) / (len(graph) * _width(graph))


def _width(graph: CaseGraph) -> int:
    if not (width := features(graph)):
        raise Undefined("there are no features")
    return width


def _gaps(graph: CaseGraph) -> Ints:
    data = graph.cases.data
    values = data.values if isinstance(data, FeatureTable) else data
    if graph.cases.kind in ("text", "sparse"):
        return np.zeros(len(graph), dtype=np.int64)
    gaps: Ints = np.isnan(values).sum(axis=1)
    return gaps
