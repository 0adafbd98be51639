"""Meta case bases, and their file: JSON Lines, with a head and then one meta-case on each line."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from cbrtext.cases.files.content import Content
from cbrtext.cases.shipped import shipped_path
from cbrtext.errors import DataError
from cbrtext.output import replacing

__all__ = ["Attribute", "Head", "Kind", "MetaCase", "MetaCaseBase", "Model", "Outcome"]

type Kind = Literal["maintenance", "indexing"]


class Attribute(Struct, frozen=True, array_like=True):
    """A measure's value, or None where it is undefined, and the version of the measure that gave it."""

    value: float | None
    version: int


class Outcome(Struct, frozen=True, array_like=True):
    """What an option did: the change in cross-validated 3-NN accuracy, and the share of cases deleted."""

    change: float
    deleted: float = 0.0


class MetaCase(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A case base's measures, and what happened when each option was tried on it."""

    kind: Kind
    name: str
    source: str  # meta-cases of one source are held out together
    family: str  # retrieved first: "table" or "text" for maintenance, and "full" or "selected" terms for indexing
    n_cases: int
    n_classes: int
    accuracy: float
    attributes: dict[str, Attribute]
    outcomes: dict[str, Outcome]


class Model(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to retrieve for one question."""

    weights: dict[str, float]
    baseline: str  # the one best option
    beats_baseline: bool = True  # with whole sources held out


class Head(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The first line."""

    schema_version: Literal[1]
    summary: str = ""
    credit: str = ""
    models: dict[str, Model] = {}


@dataclass(frozen=True)
class MetaCaseBase:
    """Meta-cases, and the weights that were learned from them."""

    head: Head
    cases: tuple[MetaCase, ...]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> MetaCaseBase:
        """Read a file."""
        try:
            text, _ = Content(Path(path), Path(path).read_bytes()).decode(None)
        except (OSError, DataError) as cause:
            raise DataError(f"{path}: It cannot be read ({getattr(cause, 'strerror', cause)}).") from None
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()] or [(1, "")]
        number = lines[0][0]
        try:
            head, cases = msgspec.json.decode(lines[0][1], type=Head), []
            for number, line in lines[1:]:  # noqa: B007 - the message names it
                cases.append(msgspec.json.decode(line, type=MetaCase))
        except (msgspec.DecodeError, RecursionError) as cause:
            raise DataError(
                f"{path}, line {number}: not a meta case base, or one from a later cbrtext ({cause})."
            ) from None
        return cls(head, tuple(cases))

    @classmethod
    @cache
    def shipped(cls, kind: Kind) -> MetaCaseBase:
        """Return the meta case base that comes with cbrtext."""
        return cls.load(shipped_path("meta", f"{kind}.jsonl"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whole."""
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.json.Encoder().encode_lines([self.head, *self.cases]))

    def with_cases(self, cases: tuple[MetaCase, ...]) -> MetaCaseBase:
        """Return this base with more meta-cases. One that measures the same case base again adds to its outcomes."""
        merged: dict[bytes, MetaCase] = {}
        for case in (*self.cases, *cases):
            key = msgspec.json.encode([case.kind, case.name, case.n_cases, case.attributes])
            known = merged[key].outcomes if key in merged else {}
            merged[key] = msgspec.structs.replace(case, outcomes=known | case.outcomes)
        return MetaCaseBase(self.head, tuple(merged.values()))
