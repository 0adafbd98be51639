"""Maintenance algorithms: editors, sequences of algorithms, and committees of them; after Cummins and Bridge (2009)."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

import numpy as np
from msgspec import Struct

from cbrtext.arrays import Mask
from cbrtext.classification.voting import VOTE_K
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph
from cbrtext.graph.neighbourhoods import check_k
from cbrtext.maintenance.editing import run_editor, sparing_classes
from cbrtext.registry import Call, current_registry, load_document, parse_call, split_outside_brackets

__all__ = ["Algorithm", "choose_algorithm"]

type Rule = Literal["any", "majority", "unanimous"]
type Outcome = tuple[Mask, dict[int, str]]  # which cases stay, and why each of the others goes

_MOST_DEPTH = 16


class Algorithm(Protocol):
    """Something that chooses the cases to keep, and never empties a class."""

    @property
    def name(self) -> str:
        """The text that would choose it again."""

    @property
    def version(self) -> str:
        """The versions of its editors."""

    def run(self, graph: CaseGraph) -> Outcome:
        """Edit a graph of labelled cases."""


@dataclass(frozen=True)
class _Editor:
    name: str
    function: Callable[..., Any]
    options: Mapping[str, Any]
    k: int
    version: str = "0"

    def run(self, graph: CaseGraph) -> Outcome:
        # Sequences and committees that begin alike share the work.
        outcomes: dict[Any, Outcome] = graph.with_k(self.k).cached(_outcomes)
        if (key := (self.name, self.function)) not in outcomes:
            outcomes[key] = _spared(graph, *run_editor(self.name, self.function, graph.with_k(self.k), self.options))
        return outcomes[key]


@dataclass(frozen=True)
class _Sequence:
    name: str
    steps: tuple[Algorithm, ...]

    @property
    def version(self) -> str:
        return ".".join(step.version for step in self.steps)

    def run(self, graph: CaseGraph) -> Outcome:
        rows, reasons, part = np.arange(len(graph)), dict[int, str](), graph
        for step in self.steps:
            part = part if len(part) == len(rows) else graph.with_k(1).cached(_subset, rows.tobytes())
            kept, why = step.run(part)
            reasons |= {int(rows[row]): reason for row, reason in why.items()}
            rows = rows[kept]
        return np.isin(np.arange(len(graph)), rows), reasons


@dataclass(frozen=True)
class _Committee:
    name: str
    rule: str
    members: tuple[Algorithm, ...]

    @property
    def version(self) -> str:
        return ".".join(member.version for member in self.members)

    def run(self, graph: CaseGraph) -> Outcome:
        outcomes = [member.run(graph) for member in self.members]
        needed = {"any": 1, "majority": len(outcomes) // 2 + 1, "unanimous": len(outcomes)}[self.rule]
        kept = np.sum([~kept for kept, _ in outcomes], axis=0) < needed
        reasons = {
            row: "; ".join(why[row] for _, why in outcomes if row in why) for row in np.flatnonzero(~kept).tolist()
        }
        return _spared(graph, kept, reasons)


class _Spec(Struct, forbid_unknown_fields=True):
    sequence: list[str | _Spec] = []
    committee: list[str | _Spec] = []
    rule: Rule = "majority"

    def text(self) -> str:
        if bool(self.sequence) == bool(self.committee):
            raise SettingError("An algorithm in YAML has either a sequence or a committee, which lists its parts.")
        parts = [part if isinstance(part, str) else part.text() for part in self.sequence or self.committee]
        return ">".join(parts) if self.sequence else f"{self.rule}({', '.join(parts)})"


class _SpecFile(_Spec, kw_only=True):
    schema_version: Literal[1]


def choose_algorithm(wanted: Any, k: int | None = None) -> Algorithm:
    """Resolve ``enn(k=5)``, ``bbnr>crr``, ``majority(enn, bbnr, tomek)``, a YAML file, or a function of the graph."""
    if callable(wanted):
        return _Editor(getattr(wanted, "__name__", "editor"), wanted, {}, k or VOTE_K)
    if isinstance(wanted, os.PathLike) or str(wanted).endswith((".yaml", ".yml")):
        wanted = load_document(Path(wanted), _SpecFile, SettingError).text()
    if not isinstance(wanted, str):
        raise SettingError(f"An algorithm is a name, a YAML file or a function of the graph, not {wanted!r}.")
    return _parsed(wanted, k, _MOST_DEPTH)


def _parsed(text: str, k: int | None, depth: int) -> Algorithm:
    steps = split_outside_brackets(text, ">")
    if not steps or depth == 0:
        raise SettingError(
            f"The algorithm {text!r} is empty, or is defined by itself or over {_MOST_DEPTH} levels deep."
        )
    if len(steps) > 1:
        parts = tuple(_parsed(step, k, depth - 1) for step in steps)
        return _Sequence(">".join(part.name for part in parts), parts)
    if committee := re.fullmatch(rf"({'|'.join(get_args(Rule.__value__))})\s*\((.*)\)", steps[0], re.DOTALL):
        parts = tuple(_parsed(member, k, depth - 1) for member in split_outside_brackets(committee[2], ",") or [""])
        return _Committee(f"{committee[1]}({', '.join(part.name for part in parts)})", committee[1], parts)
    call = parse_call(steps[0])
    entry = current_registry().editors.find(call.name)
    name, options = str(Call(entry.id, call.options)), dict(call.options)
    k = check_k(options.pop("k")) if "k" in options else k
    if not entry.declared.algorithm:
        return _Editor(name, entry.load(), entry.options(options), k or entry.declared.k, str(entry.declared.version))
    if options:
        raise SettingError(f"{entry.id} takes only k. To set other options, write it out: {entry.declared.algorithm}")
    return _Sequence(name, (_parsed(entry.declared.algorithm, k, depth - 1),))


def _spared(graph: CaseGraph, kept: Mask, reasons: dict[int, str]) -> Outcome:
    kept = sparing_classes(graph, kept)
    return kept, {row: reason for row, reason in reasons.items() if not kept[row]}


def _outcomes(_: CaseGraph) -> dict[Any, Outcome]:
    return {}


def _subset(graph: CaseGraph, rows: bytes) -> CaseGraph:
    return graph.subset(np.frombuffer(rows, dtype=np.int64)).with_k(VOTE_K)
