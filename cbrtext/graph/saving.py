"""Saving an index with its neighbours, and opening it again."""

import logging
import os
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from cbrtext.arrays import Ints
from cbrtext.cases import CaseBase
from cbrtext.cases.files.content import size_limit
from cbrtext.cases.files.parts import GRAPH_SUFFIX, Parts, opened, require, tagged, write_parts
from cbrtext.cases.files.reader import naming
from cbrtext.cases.files.saved_cases import cases_of_parts, parts_of_cases
from cbrtext.cases.files.writer import inputs_of
from cbrtext.errors import CbrtextError, DataError, SettingError
from cbrtext.graph.given_index import GivenIndex
from cbrtext.graph.index import Index, Settings
from cbrtext.graph.spaces import Neighbours
from cbrtext.output import check_output, replacing

__all__ = ["open_index", "save_index"]

_log = logging.getLogger("cbrtext")


class _Comparison(msgspec.Struct, forbid_unknown_fields=True):
    representation: str | None
    metric: str | None
    weights: list[int | float] | dict[Any, int | float] | None
    text_options: dict[str, Any]
    steps: list[tuple[str, int]]  # as they were resolved, with their versions


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    k: Annotated[int, msgspec.Meta(ge=1)]
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
    comparison: _Comparison | str | None  # or why it could not be stored; None if there never was one


def save_index(index: Index, k: int, path: str | os.PathLike[str]) -> None:
    """Write the cases, the settings, the tie order and the widest lists found, which are at least k + 1 wide."""
    target = _expanded(path)
    if target.suffix.lower() != GRAPH_SUFFIX:
        raise SettingError(f"Cannot write {path}: end the name of a saved graph in {GRAPH_SUFFIX}.")
    check_output(target, inputs_of(index.cases))
    comparison = _comparison_of(index)
    parts = {
        "graph": {"k": k, "seed": index.settings.seed, "comparison": comparison},
        **parts_of_cases(index.cases),
        "order": index.order,
        **index.nearest(k + 1)._asdict(),
    }
    with replacing(target, inputs_of(index.cases)) as scratch:
        size = write_parts(scratch, parts)
    if isinstance(comparison, str):
        _log.warning("%s will open as given neighbours, since %s.", path, comparison)
    if size > size_limit():
        _log.warning("To open %s, set CBRTEXT_MAX_MIB to %d or more.", path, size // 2**20 + 1)


def _comparison_of(index: Index) -> dict[str, Any] | str | None:
    settings = index.settings
    if isinstance(index, GivenIndex):
        return None
    if callable(settings.metric):
        return "its metric was a Python function"
    if not isinstance(settings.representation, str | None):
        return "its representation was a Python object"
    if index.frozen:
        return "it was cut from a larger graph, from whose cases its comparison had learned"
    stored = {name: getattr(settings, name) for name in ("representation", "metric", "weights")}
    stored |= {"text_options": dict(settings.text_options), "steps": _steps_of(index)}
    try:
        tagged(stored)
    except DataError:
        return "one of its options was a Python object"
    return stored


def _steps_of(index: Index) -> list[tuple[str, int]]:
    return [(step.name, step.version) for step in index.representation.steps]


def open_index(source: str | os.PathLike[str]) -> tuple[Index, int]:
    """Return a saved index, which knows its neighbours, and its graph's k."""
    path = _expanded(source)
    with naming(path), opened(path) as parts:
        header, cases = msgspec.convert(parts.value("graph"), _Header), cases_of_parts(parts, path)
        order, found = _order(parts, len(cases)), _neighbours(parts, len(cases))
    index = _made_again(cases, header)
    if isinstance(index, Index):
        index.found = found
    else:
        if index:
            _log.warning("%s opens as given neighbours, since %s. What needs other pairs is undefined.", path, index)
        index = GivenIndex(cases, found, header.seed)
    index.order = order
    return index, header.k


def _made_again(cases: CaseBase, header: _Header) -> Index | str | None:
    """Return the index that compares cases as the saved one did, or else the reason why there is none."""
    saved = header.comparison
    if not isinstance(saved, _Comparison):
        return saved
    try:
        index = Index(
            cases, Settings(saved.representation, saved.metric, header.seed, saved.weights, saved.text_options)
        )
    except CbrtextError as error:
        return f"its representation cannot be made here ({str(error).rstrip('.')})"
    if _steps_of(index) != saved.steps:
        then, now = (" > ".join(f"{n} version {v}" for n, v in steps) for steps in (saved.steps, _steps_of(index)))
        return f"its representation was {then or 'none'}, and is {now or 'none'} here"
    return index


def _order(parts: Parts, n_cases: int) -> Ints:
    order = parts.array("order", "i8", n_cases)
    require(np.array_equal(np.sort(order), np.arange(n_cases)), "the tie order does not list each case once")
    return order


def _neighbours(parts: Parts, n_cases: int) -> Neighbours:
    positions = parts.array("positions", "i8", n_cases, None)
    similarities, distances = (parts.array(name, "f8", *positions.shape) for name in ("similarities", "distances"))
    valid, ordered = positions >= 0, np.sort(positions, axis=1)
    require(positions.min() >= -1 and positions.max() < n_cases, "a neighbour is not among the cases")
    require((positions != np.arange(n_cases)[:, None]).all(), "a case is its own neighbour")
    require(((ordered[:, 1:] != ordered[:, :-1]) | (ordered[:, 1:] < 0)).all(), "a neighbour is listed twice")
    require(np.isfinite(similarities).all() and not np.isnan(distances).any(), "a similarity is not a number")
    in_order = (similarities[:, 1:] <= similarities[:, :-1]) & (valid[:, 1:] <= valid[:, :-1])
    require(in_order.all() and not similarities[~valid].any(), "the neighbours are out of order")
    return Neighbours(positions, similarities, distances)


def _expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on a name such as "~a.cbrgraph"
