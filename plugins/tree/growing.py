"""The one decision tree that the measures describe."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from cbrtext import CaseGraph, Undefined
from cbrtext.arrays import Array, Ints, Sparse

__all__ = ["Shape", "grow"]

MOST_CASES = 5_000
MOST_TERMS = 2_000
MOST_DENSE_VALUES = 500_000
FEWEST_CASES = 100


class Shape(NamedTuple):
    """A tree without its thresholds. The root has depth 0."""

    leaf_depths: Ints
    split_depths: Ints
    split_features: Ints
    note: str


def grow(graph: CaseGraph) -> Shape:
    """Grow an unpruned binary tree by information gain, with at least two cases in a leaf."""
    from sklearn.tree import DecisionTreeClassifier

    vectors, codes, note = _sample(graph)
    learner = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=graph.seed % 2**32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # small classes are not a regression target
        tree = learner.fit(vectors, codes).tree_
    depths, leaves = tree.compute_node_depths() - 1, tree.children_left < 0
    return Shape(depths[leaves], depths[~leaves], tree.feature[~leaves], note)


def _sample(graph: CaseGraph) -> tuple[Any, Ints, str]:
    features = graph.features
    if not (width := features.shape[1]):
        raise Undefined("there are no features")
    is_sparse = sparse.issparse(features)
    size = MOST_CASES if is_sparse else min(MOST_CASES, max(FEWEST_CASES, MOST_DENSE_VALUES // width))
    rows = graph.order[:size]
    if size < len(graph):
        rows = graph.order[np.sort(np.random.default_rng(graph.seed).choice(len(graph), size, replace=False))]
    vectors = _sparse_ranks(_commonest(features[rows])) if is_sparse else _dense_ranks(features[rows])
    notes = [f"on a sample of {size:,} of the {len(graph):,} cases"] if size < len(graph) else []
    if vectors.shape[1] < width:
        notes.append(f"on the {vectors.shape[1]:,} commonest of {width:,} terms")
    return vectors, graph.codes[rows], ", ".join(notes)


def _commonest(vectors: Sparse) -> Sparse:
    """Keep the commonest columns, ordered by their content so that the numbering of terms decides no tie."""
    present = (vectors != 0).T
    signature = present @ np.random.default_rng(0).integers(2**40, size=vectors.shape[0])
    return vectors[:, np.lexsort((vectors.sum(axis=0), signature, -present.sum(axis=1)))[:MOST_TERMS]]


def _dense_ranks(vectors: Array) -> Array:
    """Replace values by ranks, which split alike; scikit-learn's float32 would merge timestamps or tiny values."""
    return np.column_stack([np.unique(column, return_inverse=True)[1] for column in vectors.T])


def _sparse_ranks(vectors: Sparse) -> Sparse:
    """Do the same while 0 stays 0."""
    columns = vectors.tocsc()
    ranks = np.unique(np.append(columns.data, 0), return_inverse=True)[1]
    entries = (ranks[:-1] - ranks[-1], columns.indices.astype(np.int32), columns.indptr.astype(np.int32))
    return sparse.csc_array(entries, shape=columns.shape, dtype=np.float32)
