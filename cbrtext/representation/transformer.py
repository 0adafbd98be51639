"""scikit-learn's transformer protocol for dataclasses, without the second that importing scikit-learn costs."""

import dataclasses
from typing import Any, Self

import numpy as np

from cbrtext.errors import SettingError
from cbrtext.registry.calls import check_options

__all__ = ["Transformer"]


@dataclasses.dataclass(kw_only=True, eq=False)
class Transformer:
    """A transformer whose parameters are its dataclass fields."""

    def fit(self, data: Any, y: Any = None) -> Self:
        """Learn from the data."""
        self.fit_transform(data, y)
        return self

    def fit_transform(self, data: Any, y: Any = None) -> Any:
        """Learn from the data, and return its vectors."""
        raise NotImplementedError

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
