"""Fitting a representation to the samples, and the checks of what it gave."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats
from cbrtext.cases import CaseBase
from cbrtext.checks.samples import SAMPLES
from cbrtext.errors import CbrtextError, Undefined
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.registry import Entry, RepresentationDeclaration
from cbrtext.representation.choice import choose_representation

__all__ = ["REPRESENTATION_CHECKS", "try_representation"]

_TEXTS, _POINTS = "shuffled texts", "shuffled points"
_ABOVE_CHANCE = 0.2  # about five standard errors on these samples
_FEW = 5


@dataclass
class Vectors:
    """What a representation made of one sample."""

    fitted: Floats
    again: Floats
    transformed: Floats
    few: Floats  # the first cases, transformed without the others
    excess: float  # the share of neighbours with a case's label, less that of chance


@dataclass
class Fits:
    """A representation's vectors, or its error, by sample."""

    vectors: dict[str, Vectors] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


def try_representation(entry: Entry[RepresentationDeclaration], _graphs: dict[str, CaseGraph]) -> Fits:
    """Fit it to texts and, if it takes them, to points; both have shuffled labels."""
    if entry.location.built_in and entry.id == "embeddings":
        raise Undefined("it would download a model")
    fits = Fits()
    for name in (_TEXTS,) if entry.declared.takes in ("texts", "terms") else (_TEXTS, _POINTS):
        try:
            fits.vectors[name] = _vectors(entry.id, _sample(name))
        except CbrtextError as fault:
            fits.errors[name] = str(fault)
    if entry.declared.takes == "cases" and fits.vectors:  # it need take only one kind
        fits.errors = {name: error for name, error in fits.errors.items() if " gave " in error}
    return fits


def check_runs(fits: Fits) -> Iterator[str]:
    """Check that it runs on what it takes."""
    return _errors(fits, "")


def check_shape(fits: Fits) -> Iterator[str]:
    """Check that it gives a row of numbers for each case, always of one width."""
    yield from _errors(fits, " cases.")
    for name, found in fits.vectors.items():
        if found.few.shape[1] != found.fitted.shape[1]:
            yield f"on {name}, it learned {found.fitted.shape[1]} columns, but gives {found.few.shape[1]} for queries"


def check_finite(fits: Fits) -> Iterator[str]:
    """Check that no value is NaN or infinite."""
    return _errors(fits, "NaN or infinite")


def check_transform(fits: Fits) -> Iterator[str]:
    """Check that a case has the same vector as a query, whichever queries come with it."""
    for name, found in fits.vectors.items():
        if not (_close(found.fitted, found.transformed) and _close(found.fitted[:_FEW], found.few)):
            yield f"on {name}, transform differs from fit_transform; learn only when fitting"


def check_repeatable(fits: Fits) -> Iterator[str]:
    """Check that a second fit gives the same vectors."""
    for name, found in fits.vectors.items():
        if not _close(found.fitted, found.again):
            yield f"on {name}, a second fit gives other vectors; seed what is random"


def check_no_leak(fits: Fits) -> Iterator[str]:
    """Check that shuffled labels align at chance."""
    for name, found in fits.vectors.items():
        if found.excess > _ABOVE_CHANCE:
            yield f"on {name}, neighbours agree {found.excess:.2f} above chance; keep nothing from one fit to the next"


REPRESENTATION_CHECKS: tuple[Callable[[Fits], Iterator[str]], ...] = (
    check_runs,
    check_shape,
    check_finite,
    check_transform,
    check_repeatable,
    check_no_leak,
)


def _sample(name: str) -> CaseBase:
    cases: CaseBase = SAMPLES[name]()
    # No value is negative, since a representation may be meant for counts.
    return cases if name == _TEXTS else cases.with_data(np.abs(np.asarray(getattr(cases.data, "values", cases.data))))


def _vectors(name: str, cases: CaseBase) -> Vectors:
    representation = choose_representation(cases, name, {})
    data = representation.prepare(cases)
    fitted, again = (representation.fit(data, cases.codes, cases.tie_order()) for _ in range(2))
    matrices = fitted.vectors, again.vectors, fitted.transform(data), fitted.transform(data[np.arange(_FEW)])
    first, second, transformed, few = (matrix.toarray() if sparse.issparse(matrix) else matrix for matrix in matrices)
    graph = as_graph(cases, representation=name).with_k(_FEW)
    agreement = graph.agreement.sum() / max(1, int(graph.valid.sum()))
    return Vectors(first, second, transformed, few, float(agreement) - 1 / len(cases.classes))


def _errors(fits: Fits, phrase: str) -> Iterator[str]:
    return (f"on {name}, {error}" for name, error in fits.errors.items() if phrase in error)


def _close(first: Floats, second: Floats) -> bool:
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-4, atol=1e-5)
