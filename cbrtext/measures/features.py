"""The features as the measures of overlap, linearity and geometry use them: in the tie order, and not too many."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints, positions_by_group
from cbrtext.errors import SettingError, Undefined
from cbrtext.graph import CaseGraph
from cbrtext.representation.svd import leading_directions

__all__ = ["FeatureView", "Form", "feature_view"]

type Form = Literal["auto", "raw", "latent"]

WIDE = 100  # features
MOST_RANK = 50
MOST_PAIRS = 400
_MOST_DENSE_CELLS = 2**25


@dataclass(frozen=True, eq=False)
class FeatureView:
    """The vectors and class numbers of the cases, in the tie order.

    Attributes
    ----------
    latent : bool
        Whether the vectors are coordinates along the leading singular vectors, in place of the features.
    """

    vectors: Any
    codes: Ints
    seed: int
    latent: bool = False

    @property
    def note(self) -> str:
        """What a value that comes from this view should say beside it."""
        return f"in a latent space of {self.vectors.shape[1]} dimensions" if self.latent else ""

    @cached_property
    def members(self) -> list[Ints]:
        """The rows of each class."""
        return positions_by_group(self.codes)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of classes to average over: all of them, or a seeded sample of 400."""
        n_classes = len(self.members)
        if n_classes * (n_classes - 1) // 2 <= MOST_PAIRS:
            return list(itertools.combinations(range(n_classes), 2))
        drawn = np.sort(np.random.default_rng(self.seed).integers(n_classes, size=(20 * MOST_PAIRS, 2))).tolist()
        return list(dict.fromkeys((a, b) for a, b in drawn if a != b))[:MOST_PAIRS]

    @property
    def pairs_note(self) -> str:
        """The note for a mean over `pairs`."""
        possible = len(self.members) * (len(self.members) - 1) // 2
        sampled = f"over {len(self.pairs)} of the {possible:,} pairs of classes" if len(self.pairs) < possible else ""
        return ", ".join(filter(None, [self.note, sampled]))

    def dense(self, rows: Ints) -> Any:
        """Return some rows as an array, unless that would make a corpus dense."""
        if not sparse.issparse(self.vectors):
            return self.vectors[rows]
        if len(rows) * self.vectors.shape[1] > _MOST_DENSE_CELLS:
            raise SettingError(
                f"The raw form needs {len(rows):,} x {self.vectors.shape[1]:,} dense values, over the limit of "
                f"{_MOST_DENSE_CELLS:,}. Keep fewer terms, or leave form=raw out."
            )
        return self.vectors[rows].toarray()

    @cached_property
    def interpolated(self) -> Any:
        """For each case, a point drawn uniformly from the segment between two random cases of its class."""
        rng, n = np.random.default_rng(self.seed), len(self.codes)
        ends = np.empty((n, 2), dtype=np.int64)
        for rows in self.members:
            first = rng.integers(len(rows), size=len(rows))
            second = (first + rng.integers(1, max(2, len(rows)), size=len(rows))) % len(rows)
            ends[rows] = rows[np.column_stack([first, second])]
        share = rng.random(n)
        weights = np.column_stack([share, 1 - share]).ravel()
        return sparse.csr_array((weights, ends.ravel(), np.arange(0, 2 * n + 1, 2)), shape=(n, n)) @ self.vectors


def feature_view(graph: CaseGraph, form: Form = "auto") -> FeatureView:
    """Return the features, computed once for a graph.

    With as many features as cases, a hyperplane separates any labelling, and one term confined to one class ends all
    overlap. So ``"auto"`` takes the latent form above 100 features, unless they are a table's with four cases to each.
    Its rank is a fifth of the mean size of a class, between 2 and 50. It never reads the labels themselves.
    """
    n_cases, n_features = graph.features.shape
    if n_features == 0:
        raise Undefined("there are no features")
    tabular = not sparse.issparse(graph.features) and graph.space.metric != "cosine"
    wide = n_features > WIDE and not (tabular and n_cases >= 4 * n_features)
    return graph.with_k(1).cached(_latent if form == "latent" or (form == "auto" and wide) else _raw)


def _raw(graph: CaseGraph) -> FeatureView:
    return FeatureView(graph.features[graph.order].astype(np.float64, copy=False), graph.codes[graph.order], graph.seed)


def _latent(graph: CaseGraph) -> FeatureView:
    raw = graph.cached(_raw)
    vectors = raw.vectors
    if graph.space.metric == "cosine":
        lengths = np.sqrt((vectors**2).sum(axis=1))
        vectors = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ vectors
    elif not sparse.issparse(vectors):
        spread = np.ptp(vectors, axis=0) if graph.space.metric == "gower" else np.ones(1)
        vectors = (vectors - vectors.mean(axis=0)) / np.where(spread > 0, spread, 1)
    rank = int(np.clip(len(graph) // (5 * max(1, len(graph.cases.classes))), 2, MOST_RANK))
    values, directions = leading_directions(vectors, rank, graph.seed)
    if not len(values):
        raise Undefined("no feature varies")
    return FeatureView(vectors @ directions, raw.codes, graph.seed, latent=True)
