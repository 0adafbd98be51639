"""Choosing a representation by name, and applying it to a case base."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints
from cbrtext.cases import CaseBase
from cbrtext.errors import DataError, SettingError
from cbrtext.registry import Call, current_registry, parse_call

__all__ = ["Representation", "choose_representation"]


@dataclass(frozen=True)
class Representation:
    """A transformer that is not yet fitted, under the name that would make it again."""

    name: str
    transformer: Any = None  # None leaves the cases as they are

    def fit(self, cases: CaseBase, order: Ints) -> tuple["Representation", Any]:
        """Return a fitted copy and the cases' vectors. It meets the cases in the tie order, whatever their own."""
        if self.transformer is None:
            return self, cases.data
        fitted = Representation(self.name, copy.deepcopy(self.transformer))
        vectors = _checked(self.name, fitted.transformer.fit_transform(cases.take(order)), len(cases))
        return fitted, vectors[np.argsort(order)]

    def transform(self, cases: CaseBase) -> Any:
        """Return the vectors of other cases."""
        if self.transformer is None:
            return cases.data
        return _checked(self.name, self.transformer.transform(cases.take(np.arange(len(cases)))), len(cases))


def choose_representation(cases: CaseBase, wanted: Any, options: dict[str, Any]) -> Representation:
    """Resolve a name with options in brackets, a transformer, or None for the cases' default."""
    if wanted is None and (cases.kind == "text" or cases.source.term_counts):
        wanted = "tfidf"
    if isinstance(wanted, str):
        call = parse_call(wanted)
        entry = current_registry().representations.find(call.name)
        given = options | call.options
        return Representation(str(Call(entry.id, given)), entry.load()(**entry.options(given)))
    if options:
        raise SettingError(f"{', '.join(options)} can be set only for texts under a named representation.")
    if wanted is not None and not (hasattr(wanted, "fit_transform") and hasattr(wanted, "transform")):
        raise SettingError(f"A representation is a name or a scikit-learn transformer, not {wanted!r}.")
    return Representation("as given") if wanted is None else Representation(repr(wanted), wanted)


def _checked(name: str, vectors: Any, n_cases: int) -> Any:
    matrix = sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asarray(vectors)
    if matrix.ndim != 2 or matrix.shape[0] != n_cases:
        raise DataError(f"The representation {name} gave the shape {matrix.shape} for {n_cases:,} cases.")
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise DataError(f"The representation {name} gave NaN or infinite values.")
    return matrix
