"""From what a user asks for to the measures that are meant."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from cbrtext.errors import SettingError
from cbrtext.graph.neighbourhoods import check_k
from cbrtext.registry import Entry, MeasureDeclaration, Registry, current_registry, parse_call, split_outside_brackets

__all__ = ["Measures", "Request", "resolve_measure", "resolve_measures"]

type Measures = str | Callable[..., Any] | Iterable[str | Callable[..., Any]] | None


@dataclass(frozen=True)
class Request:
    """One measure with its options, under the id that its result will have."""

    id: str
    declared: MeasureDeclaration
    code: Entry[MeasureDeclaration] | Callable[..., Any]
    options: dict[str, Any] = field(default_factory=dict)
    k: int | None = None
    named: bool = True  # asked for by its own name or group, not swept in by "all" or the default


def resolve_measures(measures: Measures, registry: Registry) -> list[Request]:
    """Expand ids, groups, published names, ``"all"``, ``"default"`` and plain functions, without repeats."""
    if measures is None:
        measures = "default"
    items = [measures] if isinstance(measures, str) or callable(measures) else list(measures)
    requests: dict[str, Request] = {}
    for item in items:
        if isinstance(item, str):
            found = [request for text in split_outside_brackets(item, ",") for request in _expand(text, registry)]
        elif callable(item):
            found = [_of_function(item, requests)]
        else:
            raise SettingError(f"A measure is a name or a function of the graph, not {item!r}.")
        for request in found:
            requests.setdefault(request.id, request)
    if not requests:
        raise SettingError("No measure was asked for. Name one, or leave measures out for the default.")
    return list(requests.values())


def resolve_measure(name: str) -> Request:
    """Find the measure that ``name`` stands for among those in force, and refuse a name of several."""
    requests = resolve_measures(name, current_registry())
    if len(requests) != 1:
        raise SettingError(f"{name!r} stands for {len(requests)} measures; name one.")
    return requests[0]


def _expand(text: str, registry: Registry) -> list[Request]:
    name, options = parse_call(text)
    brackets = "".join(text.partition("(")[1:]) if options else ""
    k = check_k(options.pop("k")) if "k" in options else None
    listed = [entry for entry in registry.measures.values() if entry.declared.chosen_by != "name"]
    if name in ("all", "default"):
        # Whoever loads a plugin by hand wants to see its measures.
        chosen = [e for e in listed if name == "all" or e.declared.chosen_by == "default" or not e.location.installed]
        return [Request(e.id + brackets, e.declared, e, options, k, named=False) for e in chosen]
    entries = [entry for entry in listed if entry.group == name]
    if not entries and not registry.measures.matches(name) and (numbered := re.fullmatch(r"(.+?)(\d{1,4})", name)):
        # wt3 is wt(order=3).
        for entry in registry.measures.matches(numbered[1]):
            if entry.declared.chosen_by == "name" and "order" in entry.declared.options:
                ordered = {"order": int(numbered[2])} | options
                return [Request(entry.id + numbered[2] + brackets, entry.declared, entry, ordered, k)]
    return [Request(e.id + brackets, e.declared, e, options, k) for e in entries or [registry.measures.find(name)]]


def _of_function(function: Callable[..., Any], taken: dict[str, Request]) -> Request:
    name = stem = getattr(getattr(function, "func", function), "__name__", type(function).__name__).strip("<>")
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    summary = (getattr(function, "func", function).__doc__ or "").strip().partition("\n")[0]
    declared = MeasureDeclaration(
        id=name, version=1, function="", summary=summary, needs=("graph",), range=(None, None), higher_is="neither"
    )
    return Request(name, declared, function)
