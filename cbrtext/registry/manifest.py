"""What a manifest may say."""

import math
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

__all__ = [
    "Declaration",
    "EditorDeclaration",
    "Kind",
    "Manifest",
    "MeasureDeclaration",
    "Need",
    "RepresentationDeclaration",
]

type Kind = Literal["measures", "representations", "classifiers", "editors"]
type Need = Literal["features", "graph", "labels", "solutions"]
type Name = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]*\Z")]
type Reference = Annotated[str, Meta(pattern=r"^\w+(\.\w+)*:\w+\Z")]
type Positive = Annotated[int, Meta(ge=1)]


class Declaration(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every contribution declares; ``function`` is ``module:name``, beside the manifest."""

    id: Name
    version: Positive
    function: Reference
    summary: str
    options: dict[str, Any] = {}
    aliases: tuple[str, ...] = ()
    source: str = ""
    differs: str = ""  # where it departs from its source or from other libraries


class MeasureDeclaration(Declaration, frozen=True, kw_only=True):
    """A measure: a function of the graph."""

    needs: tuple[Need, ...]
    range: tuple[float | None, float | None]
    higher_is: Literal["easier", "harder", "neither"]
    k: Positive | None = None
    aggregate: Literal["mean", "min", "max"] = "mean"
    chance: Reference | None = None  # a function of the graph: the value to expect from random labels
    queries: bool = False  # whether it can score outside queries
    chosen_by: Literal["default", "group", "name"] = "group"

    def __post_init__(self) -> None:
        if not self.bounds[0] < self.bounds[1]:
            raise ValueError("range must run from a lower value to a higher one")

    @property
    def supervised(self) -> bool:
        """Whether it reads the cases' labels or solutions."""
        return "labels" in self.needs or "solutions" in self.needs

    @property
    def bounds(self) -> tuple[float, float]:
        """The range, with infinity where it is open."""
        low, high = self.range
        return -math.inf if low is None else low, math.inf if high is None else high


class RepresentationDeclaration(Declaration, frozen=True, kw_only=True):
    """A representation: ``function`` makes a scikit-learn transformer."""

    supervised: bool = False
    takes: Literal["cases", "texts", "terms", "vectors"] = "cases"  # texts become tf-idf for one that takes vectors
    gives: Literal["terms", "vectors"] = "vectors"  # the vocabulary measures read the last step that gives terms


class EditorDeclaration(Declaration, frozen=True, kw_only=True):
    """An editor: a function of the graph, or an ``algorithm`` made of other editors."""

    function: Reference = ""
    algorithm: str = ""
    k: Positive = 3

    def __post_init__(self) -> None:
        if bool(self.function) == bool(self.algorithm):
            raise ValueError("an editor has either a function or an algorithm")


class Manifest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A whole ``plugin.yaml``."""

    schema_version: Literal[1]
    name: Name
    summary: str = ""
    measures: tuple[MeasureDeclaration, ...] = ()
    representations: tuple[RepresentationDeclaration, ...] = ()
    classifiers: tuple[Declaration, ...] = ()
    editors: tuple[EditorDeclaration, ...] = ()
