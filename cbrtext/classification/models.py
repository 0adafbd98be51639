"""The paper's trained classifiers, each of which takes its form from the vectors that it is given."""

from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from cbrtext.arrays import Array

__all__ = ["LinearSVM", "NaiveBayes"]

type Above0 = Annotated[float, Meta(gt=0)]


class _Adapting(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def _model(self, vectors: Any) -> Any:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803 - scikit-learn's name
        """Choose the model, and fit it."""
        vectors, labels = validate_data(self, X, y, accept_sparse="csr")
        self.model_ = self._model(vectors).fit(vectors, labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: Any) -> Array:  # noqa: N803
        """Return the model's predictions."""
        check_is_fitted(self)
        labels: Array = self.model_.predict(validate_data(self, X, accept_sparse="csr", reset=False))
        return labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LinearSVM(_Adapting):
    """scikit-learn's ``LinearSVC``, on rows of unit length, or for a table on standardised columns."""

    def __init__(self, c: Above0 = 1.0) -> None:
        self.c = c

    def _model(self, vectors: Any) -> Any:
        scaler = Normalizer() if sparse.issparse(vectors) or _are_directions(vectors) else StandardScaler()
        return make_pipeline(scaler, LinearSVC(C=self.c, random_state=0))


class NaiveBayes(_Adapting):
    """Naive Bayes: multinomial on sparse vectors, Bernoulli if some of those are negative, and else Gaussian."""

    def __init__(self, alpha: Above0 = 0.1) -> None:
        self.alpha = alpha

    def _model(self, vectors: Any) -> Any:
        if sparse.issparse(vectors):
            return MultinomialNB(alpha=self.alpha) if vectors.min() >= 0 else BernoulliNB(alpha=self.alpha)
        # A 0/1 column is often constant within a class, so its variance needs a real floor.
        return make_pipeline(StandardScaler(), GaussianNB(var_smoothing=0.01))


def _are_directions(vectors: Any) -> bool:
    """Tell whether dense rows have unit length already, as embeddings do; an empty text's row is 0."""
    lengths = np.linalg.norm(vectors, axis=1)
    return bool(np.allclose(lengths[lengths > 0], 1, atol=1e-3))
