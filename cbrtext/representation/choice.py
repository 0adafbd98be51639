"""Choosing a representation by name, and applying it to a case base."""

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints
from cbrtext.cases import CaseBase, FeatureTable
from cbrtext.cases.encoding import Encoding
from cbrtext.errors import DataError, SettingError, blaming
from cbrtext.registry import Call, current_registry, parse_call, split_outside_brackets

__all__ = ["Fitted", "Representation", "choose_representation"]


@dataclass(frozen=True)
class Step:
    """One transformer of a representation."""

    name: str
    transformer: Any
    supervised: bool = False
    gives_terms: bool = False
    version: int = 0


@dataclass(frozen=True)
class Fitted:
    """A representation that has learned from some cases."""

    steps: tuple[Step, ...]
    encoding: Encoding | None  # makes a table numeric for the first step
    vectors: Any  # of the cases that it learned from
    terms: Any  # the same cases by terms, if a step gave that

    @property
    def scales_a_table(self) -> bool:
        """Whether each column of the vectors still stands for one of a table's features."""
        return self.encoding is not None and all(hasattr(step.transformer, "scaler_") for step in self.steps)

    def of_rows(self, rows: Ints) -> Fitted:
        """Return the same representation with the vectors of only some of its cases."""
        vectors = self.vectors[rows]
        terms = vectors if self.terms is self.vectors else None if self.terms is None else self.terms[rows]
        return replace(self, vectors=vectors, terms=terms)

    def transform(self, data: Any) -> Any:
        """Return the vectors of other cases' data."""
        if self.encoding and isinstance(data, FeatureTable):
            data = self.encoding.encode(data.coded_like(self.encoding.like))
        for step in self.steps:
            data = _applied(step, "transform", data)
        return data


@dataclass(frozen=True)
class Representation:
    """Transformers to apply in turn; with none, the cases stay as they are."""

    steps: tuple[Step, ...] = ()

    @property
    def name(self) -> str:
        """The text that would choose it again."""
        return ">".join(step.name for step in self.steps) or "as given"

    @property
    def supervised(self) -> bool:
        """Whether it reads labels."""
        return any(step.supervised for step in self.steps)

    def prepare(self, cases: CaseBase) -> Any:
        """Do once, for all folds, the part that learns nothing, such as counting terms; rows can be taken from it."""
        first = self.steps[0].transformer if self.steps else None
        if cases.kind == "text" and hasattr(first, "prepare") and first is not None:
            return first.prepare(cases.data)
        return np.fromiter(cases.data, object, len(cases)) if isinstance(cases.data, tuple) else cases.data

    def fit(self, data: Any, codes: Ints, order: Ints) -> Fitted:
        """Learn from prepared data, which it meets in the tie order. Only a supervised step sees the labels."""
        if not self.steps:
            return Fitted((), None, data, None)
        steps, terms, data, codes = copy.deepcopy(self.steps), None, data[order], codes[order]
        encoding = Encoding.of(data) if isinstance(data, FeatureTable) else None
        data = encoding.encode(data) if encoding else data
        for step in steps:
            if not step.supervised:
                data = _applied(step, "fit_transform", data)
            elif (labelled := np.flatnonzero(codes >= 0)).size:
                _applied(step, "fit_transform", data[labelled], codes[labelled])
                data = _applied(step, "transform", data)
            else:
                raise SettingError(
                    f"The representation {step.name} needs cases with single labels outside each fold, "
                    "and duplicates, or members of a group, share a fold. Use one that reads no labels."
                )
            terms = data if step.gives_terms else terms
        return Fitted(steps, encoding, data, terms).of_rows(np.argsort(order))


def choose_representation(cases: CaseBase, wanted: Any, options: Mapping[str, Any]) -> Representation:
    """Resolve names joined by ``>``, a transformer, or None for the default. ``options`` go to the first step."""
    if not isinstance(wanted, str | None):
        if options or not (hasattr(wanted, "fit_transform") and hasattr(wanted, "transform")):
            raise SettingError(f"A representation is a name, or a transformer with its own options; not {wanted!r}.")
        name = " ".join(re.sub(r" at 0x\w+", "", repr(wanted)).split())
        return Representation((Step(name, wanted, _reads_labels(wanted), gives_terms=True),))
    known = current_registry().representations
    is_default, wanted = wanted is None, wanted or cases.source.representation
    names = re.sub(r"^default\b", lambda _: cases.source.representation or "", wanted or "")
    calls = [parse_call(text) for text in split_outside_brackets(names, ">") if text != "as given"]
    takes = known.find(calls[0].name).declared.takes if calls else "vectors"
    if takes == "vectors" and (cases.kind == "text" or (cases.source.term_counts and not names.startswith("as given"))):
        calls.insert(0, Call("tfidf", {}))
    elif (takes == "texts" and cases.kind != "text") or (takes == "terms" and cases.kind not in ("text", "sparse")):
        raise SettingError(f"The representation {calls[0].name} is for texts, and these cases are not ({cases.kind}).")
    if options and not calls:
        raise SettingError(f"{', '.join(options)} can be set only for texts.")
    if is_default and calls:  # the user's options outrank a recipe's
        calls[0] = Call(calls[0].name, {**calls[0].options, **options})
    steps = [_step(call, options if place == 0 else {}) for place, call in enumerate(calls)]
    return Representation(tuple(steps))


def _step(call: Call, options: Mapping[str, Any]) -> Step:
    entry, given = current_registry().representations.find(call.name), {**options, **call.options}
    name, transformer, declared = str(Call(entry.id, given)), entry.load()(**entry.options(given)), entry.declared
    return Step(name, transformer, declared.supervised, declared.gives == "terms", declared.version)


def _reads_labels(transformer: Any) -> bool:
    """Tell whether a transformer, or any part of a pipeline, scores features or has tags that require labels."""
    parts = [transformer, *getattr(transformer, "get_params", dict)().values()]
    estimators = [part for part in parts if hasattr(part, "__sklearn_tags__") and not isinstance(part, type)]
    return any(hasattr(part, "score_func") or part.__sklearn_tags__().target_tags.required for part in estimators)


def _applied(step: Step, method: str, data: Any, *labels: Ints) -> Any:
    data = list(data) if isinstance(data, tuple) or getattr(data, "dtype", None) == np.dtype(object) else data
    with blaming(f"The representation {step.name}"):
        vectors = getattr(step.transformer, method)(data, *labels)
    matrix = sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asarray(vectors)
    n_cases = data.shape[0] if hasattr(data, "shape") else len(data)
    if matrix.ndim != 2 or matrix.shape[0] != n_cases or matrix.dtype.kind not in "biuf":
        raise DataError(f"The representation {step.name} gave {matrix.dtype} {matrix.shape} for {n_cases:,} cases.")
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise DataError(f"The representation {step.name} gave NaN or infinite values.")
    return matrix if matrix.dtype.kind == "f" else matrix.astype(np.float64)
