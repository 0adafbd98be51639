"""Describing a case base as the problem of a meta-case."""

from collections.abc import Iterable

import numpy as np
from msgspec import structs

from cbrtext.advice.metacases import Attribute, Kind, MetaCase
from cbrtext.graph import CaseGraph
from cbrtext.graph.casegraph import DEFAULT_K
from cbrtext.measures import profile

__all__ = ["describe", "family_of", "sized_like", "up_to_date"]


def family_of(graph: CaseGraph, kind: Kind) -> str:
    """Return the family of meta-cases with which a case base can be compared."""
    steps = graph.index.representation.steps
    if not (steps[-1].gives_terms if steps else graph.cases.kind == "sparse"):
        return "table"
    if kind == "maintenance":
        return "text"
    return "selected" if any(step.supervised or "max_terms" in step.name for step in steps) else "full"


def sized_like(graph: CaseGraph, most: int) -> CaseGraph:
    """Return the graph of a seeded sample if there are more than ``most`` cases, since most measures move with size."""
    if len(graph) <= most:
        return graph
    rows = np.sort(np.random.default_rng(graph.seed).permutation(graph.order)[:most])
    return CaseGraph(graph.index.relearned(rows), DEFAULT_K)


def describe(graph: CaseGraph, kind: Kind, attributes: Iterable[str]) -> MetaCase:
    """Return a meta-case with the given attributes, and no outcome."""
    names = list(attributes)
    findings = profile(graph.with_k(DEFAULT_K), names).findings if names else {}
    name = graph.cases.source.name
    return MetaCase(
        kind=kind,
        name=name,
        source=name,
        family=family_of(graph, kind),
        n_cases=len(graph),
        n_classes=len(graph.cases.classes),
        accuracy=0.0,
        attributes={name: Attribute(found.value, found.declared.version) for name, found in findings.items()},
        outcomes={},
    )


def up_to_date(case: MetaCase, query: MetaCase) -> MetaCase:
    """Return a meta-case without the attributes that another version of their measure gave."""
    current = {
        n: a
        for n, a in case.attributes.items()
        if n not in query.attributes or a.version == query.attributes[n].version
    }
    return case if len(current) == len(case.attributes) else structs.replace(case, attributes=current)
