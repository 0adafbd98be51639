"""The small case bases on which plugins are tried, under the names that findings quote."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase, FeatureTable
from cbrtext.graph import CaseGraph, as_graph

__all__ = ["DEGENERATE", "GAPS", "INCOMPLETE", "ISOLATED", "REORDERING", "SAMPLES", "SPARSE", "sample_graph"]

_SIZE = 72
_CLASSES = np.arange(_SIZE) // 24
_SHUFFLED = np.random.default_rng(1).permutation(_CLASSES)
_NOISY = np.where(np.arange(_SIZE) % 3 == 0, _SHUFFLED, _CLASSES)
_UNEQUAL = np.repeat([0, 1, 2], [60, 8, 4])
REORDERING = np.random.default_rng(2).permutation(_SIZE)


def _named(classes: Ints, names: tuple[Any, ...] = ("ash", "birch", "cedar")) -> list[Any]:
    return [names[number] for number in classes]


def _points() -> Floats:
    """Return three clouds, which are far apart on every feature and not on one line."""
    centres = np.array([[0, 8, 16, 0], [8, 16, 0, 16], [16, 0, 8, 8]])
    points: Floats = centres[_CLASSES] + np.random.default_rng(3).normal(size=(_SIZE, 4))
    return points


def _texts() -> list[str]:
    """Return texts on three topics, each with words of its own and words that all use."""
    random = np.random.default_rng(4)
    words = np.array([f"{a}{b}{c}x" for a in "bdfg" for b in "aeiou" for c in "klmnprt"]).reshape(4, -1)
    return [" ".join([*random.choice(words[topic], 14), *random.choice(words[3], 5)]) for topic in _CLASSES]


def _mixed(gaps: bool = True) -> FeatureTable:
    """Return whole numbers and categories, among which many distances are tied."""
    points = _points()
    columns: dict[str, list[Any]] = {
        "size": (points[:, 0] // 3).tolist(),
        "age": (points[:, 1] // 3).tolist(),
        "colour": _named(_NOISY[::-1], ("red", "green", "blue")),
        "shape": _named(np.arange(_SIZE) % 2, ("round", "flat")),
    }
    if not gaps:
        return FeatureTable.from_columns({name: columns[name] for name in ("colour", "shape")})
    for step, column in enumerate(columns.values(), 7):
        column[step::step] = [None] * len(column[step::step])
    return FeatureTable.from_columns(columns)


def _signed() -> CaseBase:
    values = np.random.default_rng(5).normal(size=(_SIZE, 30))
    return CaseBase(sparse.csr_array(values * (np.abs(values) > 1)), _named(_NOISY))


def _edges_only() -> CaseGraph:
    graph = sample_graph("noisy texts")
    return CaseGraph.from_neighbours(graph.neighbours, graph.similarities, graph.labels)


def _variants(noun: str, data: Callable[[], Any]) -> dict[str, Callable[[], Any]]:
    return {
        f"noisy {noun}": lambda: CaseBase(data(), _named(_NOISY)),
        f"noisy {noun}, reordered": lambda: CaseBase(data(), _named(_NOISY)).subset(REORDERING),
        f"noisy {noun}, renamed": lambda: CaseBase(data(), _named(_NOISY, (30, 20, -1))),
        f"noisy {noun}, again": lambda: CaseBase(data(), _named(_NOISY)),
    }


SPARSE: dict[str, Callable[[], Any]] = {
    "separate texts": lambda: CaseBase(_texts(), _named(_CLASSES)),
    "a sparse matrix with negative values": _signed,
    "a sparse matrix under Euclidean distance": lambda: as_graph(_signed(), metric="euclidean"),
}
GAPS: dict[str, Callable[[], Any]] = {
    "nominal and missing values": lambda: CaseBase(_mixed(), _named(_CLASSES)),
    "only nominal features": lambda: CaseBase(_mixed(gaps=False), _named(_CLASSES)),
}
ISOLATED: dict[str, Callable[[], Any]] = {
    "some cases with no neighbour": lambda: CaseBase(["", "zebra", *_texts()[2::3]], _named(_CLASSES[:26] * 2 % 3)),
    "no case with a neighbour": lambda: CaseBase(["fox", "hen", "owl", "elk", "cod", "eel"], list("aaabbb")),
}
DEGENERATE: dict[str, Callable[[], Any]] = {
    "one case": lambda: CaseBase(_points()[:1], ["a"]),
    "two cases": lambda: CaseBase(_points()[:2], ["a", "b"]),
    "fewer cases than k": lambda: CaseBase(["red fox", "red hen", "red sky"], list("aab")),
    "one class": lambda: CaseBase(_points()[:12], ["a"] * 12),
    "a class of one case": lambda: CaseBase(_points()[12:25], ["a"] * 12 + ["b"]),
    "a constant feature": lambda: CaseBase(_points()[::4] * [1, 1, 1, 0], _named(_CLASSES[::4])),
    "duplicates with different labels": lambda: CaseBase(np.tile(_points()[::9], (2, 1)), ["a"] * 8 + ["b"] * 8),
    "identical cases": lambda: CaseBase(np.ones((8, 2)), list("aaaabbbb")),
}
INCOMPLETE: dict[str, Callable[[], Any]] = {
    "no labels": lambda: CaseBase(_texts()),
    "some unlabelled cases": lambda: CaseBase(_points()[::2], _named(_CLASSES[::2], ("a", None, "b"))),
    "a graph without features": _edges_only,
}
SAMPLES: dict[str, Callable[[], Any]] = {
    "separate points": lambda: CaseBase(_points(), _named(_CLASSES)),
    "shuffled points": lambda: CaseBase(_points(), _named(_SHUFFLED)),
    "unequal classes": lambda: CaseBase(_points(), _named(_UNEQUAL)),
    "shuffled texts": lambda: CaseBase(_texts(), _named(_SHUFFLED)),
    **_variants("table", _mixed),
    **_variants("texts", _texts),
    **SPARSE,
    **GAPS,
    **ISOLATED,
    **DEGENERATE,
    **INCOMPLETE,
}


def sample_graph(name: str) -> CaseGraph:
    """Return a new graph of the named sample."""
    return as_graph(SAMPLES[name]())
