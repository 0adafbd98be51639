"""A random forest that can vote without keeping its trees."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from cbrtext.arrays import Array
from cbrtext.parallel import in_threads

__all__ = ["Forest", "random_forest"]


class Forest(RandomForestClassifier):  # type: ignore[misc]
    """scikit-learn's random forest. Each node holds a number for each class, so many classes take gigabytes."""

    def predict_after(self, training: Any, labels: Array, testing: Any) -> Array:
        """Return what ``fit`` and ``predict`` would under the default options, with one tree on each thread."""
        training, testing, n = training.astype(np.float32), testing.astype(np.float32), len(labels)
        training = training.tocsc() if sparse.issparse(training) else training

        def votes(seed: int) -> Any:
            drawn = np.bincount(np.random.RandomState(seed).randint(n, size=n), minlength=n)
            tree = DecisionTreeClassifier(max_features="sqrt", random_state=seed)
            return tree.fit(training, labels, sample_weight=drawn).predict_proba(testing)

        random = np.random.RandomState(self.random_state)
        seeds = [random.randint(np.iinfo(np.int32).max) for _ in range(self.n_estimators)]
        shares = sum(in_threads(votes, seeds, "Growing trees")) / self.n_estimators
        winners: Array = np.unique(labels)[np.argmax(shares, axis=1)]
        return winners


def random_forest(*, trees: Annotated[int, Meta(ge=1)] = 100) -> Any:
    """Return scikit-learn's random forest, seeded."""
    return Forest(trees, random_state=0)
