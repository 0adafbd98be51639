"""Running one editor: what it is given, and what becomes of its answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cbrtext.arrays import Ints, Mask, read_only
from cbrtext.errors import PluginError, blaming
from cbrtext.graph import CaseGraph

__all__ = ["Edit", "keep_all", "run_editor", "sparing_classes"]


@dataclass(frozen=True)
class Edit:
    """What an editor may return in place of the bare positions to keep.

    Attributes
    ----------
    kept : array
        The positions to keep, or a mask of them.
    reasons : str or mapping
        Why the other cases go: one reason for all, or one for each position.
    """

    kept: Any
    reasons: Mapping[int, str] | str = field(default_factory=dict)


def keep_all(graph: CaseGraph) -> Ints:
    """Keep every case."""
    return np.arange(len(graph))


def run_editor(
    name: str, function: Callable[..., Any], graph: CaseGraph, options: Mapping[str, Any]
) -> tuple[Mask, dict[int, str]]:
    """Call an editor, and return which cases it keeps and a reason for each of the others."""
    if len(graph) == 1:  # as in a training fold of two cases; it has no neighbours, and its class must stay
        return np.ones(1, dtype=np.bool_), {}
    with blaming(f"The editor {name}"):
        answer = function(graph, **options)
    edit = answer if isinstance(answer, Edit) else Edit(answer)
    kept = _as_mask(name, edit.kept, len(graph))
    given = edit.reasons
    return kept, {
        row: f"{name}: {given if isinstance(given, str) else given.get(row, 'removed')}"
        for row in np.flatnonzero(~kept).tolist()
    }


def sparing_classes(graph: CaseGraph, kept: Mask) -> Mask:
    """Put back the most central case of each class that would vanish: the one most similar to its near friends."""
    kept = kept.copy()
    for code in np.setdiff1d(graph.codes, graph.codes[kept]):
        members: Ints = graph.order[graph.codes[graph.order] == code]
        near = graph.with_k(3)
        kept[members[(near.similarities[members] * near.agreement[members]).sum(axis=1).round(9).argmax()]] = True
    return read_only(kept)


def _as_mask(name: str, answer: Any, n_cases: int) -> Mask:
    kept = np.asarray(sorted(answer) if isinstance(answer, set | frozenset) else answer)
    if kept.dtype == np.bool_ and kept.shape == (n_cases,):
        return kept.copy()
    if kept.ndim != 1 or (kept.size and (kept.dtype.kind not in "iu" or kept.min() < 0 or kept.max() >= n_cases)):
        raise PluginError(f"The editor {name} must return positions from 0 to {n_cases - 1}, not {answer!r:.60}.")
    return np.isin(np.arange(n_cases), kept)
