"""What an experiment's YAML file may say."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from cbrtext.cases.recipes import Recipe
from cbrtext.cases.shipped import shipped_path
from cbrtext.errors import SettingError
from cbrtext.registry import load_document

__all__ = ["Folds", "Published", "Shares", "Source", "Spec", "Tasks", "load_spec"]

type Count = Annotated[int, Meta(ge=1, le=100_000)]
type Share = Annotated[float, Meta(ge=0, le=1)]
type Source = str | Recipe


class Tasks(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A seeded rule that cuts tasks from sources, taking each source in turn and each other value at random."""

    name: str = "task"
    sources: Annotated[tuple[Source, ...], Meta(min_length=1)]
    count: Count
    size: tuple[Count, Count]  # drawn evenly on a logarithmic scale
    classes: Annotated[tuple[Annotated[int, Meta(ge=2)], ...], Meta(min_length=1)] = (2,)
    imbalance: Annotated[tuple[Annotated[float, Meta(ge=1)], ...], Meta(min_length=1)] = (1,)  # largest over smallest
    noise: Annotated[tuple[Share, ...], Meta(min_length=1)] = (0,)
    representation: str | None = None
    seed: Annotated[int, Meta(ge=0)] = 0


class Shares(Struct, frozen=True, forbid_unknown_fields=True):
    """Disjoint random sets to train and to test on, as shares of the case base."""

    train: Share
    test: Share

    def __post_init__(self) -> None:
        if not (self.train and self.test and self.train + self.test <= 1 + 1e-9):
            raise ValueError("train and test must be above 0, and together at most 1")


type Folds = Annotated[int, Meta(ge=2, le=100)]


class Published(Struct, frozen=True, forbid_unknown_fields=True):
    """Someone else's correlations, to set beside the experiment's own."""

    source: str
    correlations: dict[str, dict[str, Annotated[float, Meta(ge=-1, le=1)]]]  # measure -> classifier -> r


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An experiment."""

    schema_version: Literal[1]
    name: str = "experiment"
    summary: str = ""
    credit: str = ""  # for its sources
    casebases: tuple[Source, ...] = ()
    tasks: tuple[Tasks, ...] = ()
    representations: Annotated[tuple[str, ...], Meta(min_length=1)] = ("default",)
    metric: str | None = None
    measures: tuple[str, ...] = ()
    measured_on: Literal["training", "queries", "all"] = "training"
    classifiers: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    split: Shares | Folds = 5
    trials: Count = 1
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    plugins: tuple[str, ...] = ()
    published: Published | None = None
    plot: str | None = None  # the measure that the figures show; by default the first

    def __post_init__(self) -> None:
        if not (self.casebases or self.tasks) or not (self.measures or self.classifiers or self.editors):
            raise ValueError("an experiment needs casebases or tasks, and measures, classifiers or editors")

    def inputs(self, start: Path) -> list[Path]:
        """Return the paths that the sources would have, if they are files or folders."""
        sources = [*self.casebases, *(source for rule in self.tasks for source in rule.sources)]
        names = (source if isinstance(source, str) else source.source for source in sources)
        return [start / os.path.expanduser(name) for name in names if name]  # noqa: PTH111 - as recipes do

    def plugin_folders(self, start: Path) -> list[Path]:
        """Return the folders of the plugins that it names."""
        return [start / Path(plugin).expanduser() for plugin in self.plugins]


def load_spec(spec: str | os.PathLike[str] | Mapping[str, Any] | Spec | tuple[Spec, Path]) -> tuple[Spec, Path]:
    """Return a spec, from a file, a shipped name or plain data, and the folder from which its paths start."""
    if isinstance(spec, tuple):
        return spec
    if isinstance(spec, Spec):
        return spec, Path()
    if isinstance(spec, Mapping):
        try:
            return msgspec.convert({"schema_version": 1, **spec}, Spec), Path()
        except msgspec.ValidationError as cause:
            raise SettingError(f"The experiment's spec is not valid: {cause}.") from None
    path = Path(spec)
    shipped = {file.stem: file for file in shipped_path("experiments").glob("*.yaml")}
    if not path.is_file() and str(spec) not in shipped:
        raise SettingError(f"There is no spec {spec}. Those that come with cbrtext are: {', '.join(sorted(shipped))}.")
    path = path if path.is_file() else shipped[str(spec)]
    loaded = load_document(path, Spec, SettingError)
    return msgspec.structs.replace(loaded, name=path.stem if loaded.name == "experiment" else loaded.name), path.parent
