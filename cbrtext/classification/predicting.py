"""Running any registered classifier on a split."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints
from cbrtext.classification.voting import largest_class
from cbrtext.errors import blaming
from cbrtext.graph import QueryGraph
from cbrtext.parallel import single_threaded_blas
from cbrtext.registry import current_registry, parse_call

__all__ = ["PAPERS_CLASSIFIERS", "make_classifier", "plain_vectors", "predict"]

PAPERS_CLASSIFIERS = ("svm", "nb", "knn", "crn", "randforest")


def make_classifier(name: str) -> Any:
    """Return the unfitted scikit-learn classifier of a name with options in brackets, such as ``"knn(k=5)"``."""
    call = parse_call(name)
    entry = current_registry().classifiers.find(call.name)
    return entry.load()(**entry.options(call.options))


def predict(name: str, queries: QueryGraph) -> Ints:
    """Train a classifier on the queries' case base, in its tie order, and return their class numbers in it."""
    model, base = make_classifier(name), queries.base
    if hasattr(model, "predict_queries"):
        codes: Ints = model.predict_queries(queries)
        return codes
    known = base.index.fitted_space.vectors
    if len(base.cases.class_names) < 2 or not known.shape[1] or not (known.max(axis=0) - known.min(axis=0)).sum():
        return np.full(len(queries), largest_class(base.codes[base.order]))
    training, labels = plain_vectors(known[base.order]), base.codes[base.order]
    testing = plain_vectors(queries.features)
    with blaming(f"The classifier {name}"), single_threaded_blas(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Liblinear failed to converge|The number of unique classes")
        if hasattr(model, "predict_after"):
            return np.asarray(model.predict_after(training, labels, testing))
        return np.asarray(model.fit(training, labels).predict(testing))


def plain_vectors(vectors: Any) -> Any:
    """Give sparse vectors the 32-bit indices that scikit-learn's trees and liblinear insist on."""
    if not sparse.issparse(vectors):
        return vectors
    return sparse.csr_array(
        (vectors.data, vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32)), vectors.shape
    )
