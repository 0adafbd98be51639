"""The stored calibration, and the input for which it holds."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct
from scipy import sparse

from cbrtext.cases.shipped import shipped_path
from cbrtext.errors import Undefined
from cbrtext.evaluation.bayes import has_unit_rows
from cbrtext.evaluation.estimating.angles import as_accuracy, as_angle
from cbrtext.graph import CaseGraph
from cbrtext.registry import parse_call

__all__ = ["Calibration", "Model", "calibration_folder", "load_calibration", "scaled", "unlike_calibration"]

_MARGIN = 0.1  # beyond the calibrated range of a scaled input
_FEWEST_TERMS = 500
_ROWS_INSPECTED = 1_000


class Model(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to a classifier's accuracy: its angle is linear in the scaled inputs."""

    way: Literal["measured", "corrected", "probes", "graph"]
    weights: dict[str, float]  # by input: "classes", or a probe
    intercept: float
    spread: float  # the standard deviation of the error in the angle, besides sampling
    ranges: dict[str, tuple[float, float]]

    def predict(self, inputs: Mapping[str, float]) -> float:
        """Return the accuracy."""
        return as_accuracy(self.intercept + sum(w * scaled(name, inputs[name]) for name, w in self.weights.items()))

    def out_of_range(self, inputs: Mapping[str, float]) -> bool:
        """Tell whether any input lies well outside those of the calibration."""
        ranges = self.ranges.items()
        return any(not low - _MARGIN <= scaled(name, inputs[name]) <= high + _MARGIN for name, (low, high) in ranges)


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """Each classifier's models, the best first."""

    schema_version: Literal[1]
    versions: dict[str, int]  # of the measures, classifiers and representation that it was made with
    sizes: tuple[int, int]  # the fewest and the most training cases
    models: dict[str, list[Model]]


def scaled(name: str, value: float) -> float:
    """Return an input as the models take it: an accuracy as its angle, and a count as its logarithm."""
    return as_angle(value) if name.startswith("probe.") else math.log(value)


def calibration_folder() -> Path:
    """Return the folder of the calibration that comes with cbrtext."""
    return shipped_path("calibration")


@cache
def load_calibration() -> Calibration:
    """Return the calibration that comes with cbrtext."""
    return msgspec.json.decode((calibration_folder() / "estimate.json").read_bytes(), type=Calibration)


def unlike_calibration(graph: CaseGraph) -> bool:
    """Tell whether the cases are anything but tf-idf vectors under the cosine: our default ones, or the user's."""
    calls = [parse_call(step.name) if step.version else None for step in graph.index.representation.steps]
    if any(call is None or call.name != "tfidf" or set(call.options) - {"language"} for call in calls):
        return True
    try:
        vectors = graph.features
    except Undefined:
        return True
    if graph.space.metric != "cosine" or not sparse.issparse(vectors) or vectors.shape[1] < _FEWEST_TERMS:
        return True
    if calls:
        return False
    some = vectors[graph.order[:_ROWS_INSPECTED]]
    if not some.nnz or vectors.data.min() < 0 or not has_unit_rows(some):
        return True
    # The mark of idf is that, within a row, common terms weigh less.
    lengths = np.diff(some.indptr)
    weights = some.data * np.sqrt(np.repeat(lengths, lengths))
    commonness = np.log(np.bincount(some.indices)[some.indices])
    return min(weights.std(), commonness.std()) < 1e-3 or bool(np.corrcoef(weights, commonness)[0, 1] > -0.1)
