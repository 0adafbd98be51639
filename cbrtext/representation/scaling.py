"""Scaling the columns of tables and arrays."""

from dataclasses import dataclass
from typing import Any

from scipy import sparse

from cbrtext.representation.transformer import Transformer

__all__ = ["MinMaxScaling", "StandardScaling"]


@dataclass(kw_only=True, eq=False)
class _Scaling(Transformer):
    """A scaler of scikit-learn. Sparse columns are not shifted, which would fill them and change no distance."""

    def fit_transform(self, data: Any, y: Any = None) -> Any:
        """Learn each column's scale, and return the scaled vectors."""
        self.scaler_ = self._fitted(data)
        return self.transform(data)

    def transform(self, data: Any) -> Any:
        """Return other cases on the same scale."""
        return self.scaler_.transform(data)

    def _fitted(self, data: Any) -> Any:
        raise NotImplementedError


class StandardScaling(_Scaling):
    """Give each column a mean of 0 and a standard deviation of 1."""

    def _fitted(self, data: Any) -> Any:
        from sklearn.preprocessing import StandardScaler

        return StandardScaler(with_mean=not sparse.issparse(data)).fit(data)


class MinMaxScaling(_Scaling):
    """Make each column run from 0 to 1."""

    def _fitted(self, data: Any) -> Any:
        from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

        if sparse.issparse(data):
            return MaxAbsScaler().fit((data.max(axis=0) - data.min(axis=0)).toarray().reshape(1, -1))
        return MinMaxScaler().fit(data)
