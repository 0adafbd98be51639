"""scikit-learn's transformer protocol for dataclasses, without the second that importing scikit-learn costs."""

import dataclasses
from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar, Self

import numpy as np

from cbrtext.arrays import Array
from cbrtext.errors import DataError, SettingError
from cbrtext.registry.calls import check_options

__all__ = ["Transformer", "checked_texts"]


@dataclasses.dataclass(kw_only=True, eq=False)
class Transformer:
    """A transformer whose parameters are its dataclass fields."""

    n_features_out_: ClassVar[int]  # each instance learns its own; ClassVar only keeps it from being a parameter

    def __init_subclass__(cls) -> None:
        # scikit-learn knows a fitted transformer by what it has learned, even one that has nothing else to learn.
        if "fit_transform" in vars(cls):
            cls.fit_transform = _noting_width(cls.fit_transform)  # type: ignore[method-assign]

    def fit(self, data: Any, y: Any = None) -> Self:
        """Learn from the data."""
        self.fit_transform(data, y)
        return self

    def fit_transform(self, data: Any, y: Any = None) -> Any:
        """Learn from the data, and return its vectors."""
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the names of kept (``columns_``) or scaled (``scaler_``) columns; new ones are numbered."""
        self.check_fitted()
        learned = vars(self)
        if "scaler_" in learned:
            return np.asarray(learned["scaler_"].get_feature_names_out(input_features))
        if "columns_" in learned:
            columns: Array = learned["columns_"]
            return columns.astype(str) if input_features is None else np.asarray(input_features)[columns]
        return np.array([f"{type(self).__name__.lower()}{at}" for at in range(self.n_features_out_)], dtype=object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change parameters by name."""
        for name, value in params.items():
            if name not in self.get_params():
                raise SettingError(f"{type(self).__name__} has no parameter {name!r}.")
            setattr(self, name, value)
        return self

    def check_options(self) -> None:
        """Hold the parameters to their annotations; a grid search may have set them to NumPy's numbers."""
        given = {name: v.item() if isinstance(v, np.generic) else v for name, v in self.get_params().items()}
        check_options(type(self).__name__, type(self), given)

    def check_fitted(self) -> None:
        """Refuse to go on if nothing has been learned, which the names of learned attributes show."""
        if not any(name.endswith("_") for name in vars(self)):
            raise SettingError(f"This {type(self).__name__} is not fitted yet; call fit or fit_transform first.")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(string=True, sparse=True)
        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags(), input_tags=inputs)


def checked_texts(data: Any) -> list[str]:
    """Return texts as a list. A frame or a single string would iterate too, as its columns' names or its letters."""
    is_column = not isinstance(data, str) and len(getattr(data, "shape", [0])) == 1
    texts = list(data) if is_column else []
    if not texts or not all(isinstance(text, str) for text in texts):
        raise DataError("Expected a list of one or more texts, none missing. Of a data frame, pass one column.")
    return texts


def _noting_width(fit_transform: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(fit_transform)
    def noting(self: Any, *arguments: Any, **options: Any) -> Any:
        vectors = fit_transform(self, *arguments, **options)
        self.n_features_out_ = np.shape(vectors)[-1]
        return vectors

    return noting
