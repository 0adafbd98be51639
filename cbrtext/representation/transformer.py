"""scikit-learn's transformer protocol for dataclasses, without the second that importing scikit-learn costs."""

import dataclasses
from typing import Any, Self

from cbrtext.errors import SettingError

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

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(string=True, sparse=True)
        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags(), input_tags=inputs)
