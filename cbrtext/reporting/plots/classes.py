"""Figures of the classes: how well each is aligned, and which overlap."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import ratio
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph
from cbrtext.measures import alignment
from cbrtext.reporting.plots.look import COLOURS, legend_above, name_rows, panel
from cbrtext.reporting.plots.subjects import COMPLEXITY, check_most, graph_measured_by

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["plot_classes", "plot_overlap"]

_ROW = 0.19  # inches


def plot_classes(cases: Any, k: int = 3, *, most: int = 20, axes: "Axes | None" = None, **comparing: Any) -> "Figure":
    """Plot the mean local alignment of the ``most`` worst classes, each against its own chance."""
    check_most(most)
    graph = graph_measured_by(COMPLEXITY, cases, k, comparing)
    local, sizes = alignment.local(graph), np.bincount(graph.codes)
    defined = graph.order[~np.isnan(local[graph.order])]
    means = ratio(*(np.bincount(graph.codes[defined], of, len(sizes)) for of in (local[defined], None)))
    shown = np.argsort(means, kind="stable")[:most]
    rows = np.arange(len(shown))
    with panel(axes, height=1.2 + _ROW * max(3, len(shown))) as (figure, axes):
        axes.barh(rows, np.nan_to_num(means[shown]), 0.7, color=COLOURS[5], label="alignment")
        chances = (sizes[shown] - 1) / (len(graph) - 1)
        axes.plot(chances, rows, "k|", ms=10, mew=1.5, clip_on=False, label="chance")
        for row, mean in enumerate(means[shown]):
            value = "undefined" if np.isnan(mean) else f"{mean:.2f}"
            axes.annotate(value, (1, row), (6, 0), textcoords="offset points", va="center")
        name_rows(axes, [graph.cases.class_names[code] for code in shown])
        which = f"; the worst {len(shown)} of {len(sizes):,} classes" if len(shown) < len(sizes) else ""
        axes.set(xlim=(0, 1), xlabel=f"alignment (k = {graph.k}){which}")
        axes.grid(visible=False, axis="y")
        legend_above(axes)
    return figure


def plot_overlap(cases: Any, k: int = 3, *, most: int = 15, axes: "Axes | None" = None, **comparing: Any) -> "Figure":
    """Plot the classes as nodes, joined by the share of their neighbours that cross; the ``most`` strongest pairs.

    The share of a pair is the number of edges between its classes, either way, over all the edges that leave their
    cases. The nodes stand in a column, so that no name can hide another.
    """
    check_most(most)
    graph = graph_measured_by(COMPLEXITY, cases, k, comparing)
    if not (pairs := _strongest_pairs(graph, most)):
        raise Undefined("no case has a neighbour of another class")
    column, sizes = _in_column(pairs), np.bincount(graph.codes)
    arcs = {tuple(sorted(map(column.index, pair))): share for pair, share in pairs.items()}
    spans, strongest = sorted({low - high for high, low in arcs}), max(arcs.values())
    turn = np.linspace(0, np.pi, 40)
    with panel(axes, height=0.9 + max(_ROW * len(column), min(3.6, 0.35 * len(column)))) as (figure, axes):
        for (high, low), share in arcs.items():
            reach, middle = 1 + spans.index(low - high), (high + low) / 2
            x, y = reach * np.sin(turn), middle + (low - middle) * np.cos(turn)
            axes.plot(x, y, color=COLOURS[1], lw=0.5 + 4 * share / strongest, alpha=0.25 + 0.55 * share / strongest)
            box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}
            axes.text(reach, middle, f"{share:.1%}", ha="center", va="center", size=8, bbox=box)
        areas = 15 + 70 * sizes[column] / sizes[column].max()
        axes.scatter(np.zeros(len(column)), range(len(column)), areas, COLOURS[0], zorder=3, clip_on=False)
        name_rows(axes, [graph.cases.class_names[code] for code in column])
        which = f"\n{len(column)} of {len(sizes):,} classes" if len(column) < len(sizes) else ""
        width = max(3, len(spans) + 0.5)
        axes.set(xlim=(-0.02 * width, width), xticks=[], xlabel=f"neighbours that cross (k = {graph.k}){which}")
        axes.set_frame_on(False)
        axes.grid(visible=False)
    return figure


def _strongest_pairs(graph: CaseGraph, most: int) -> dict[tuple[int, int], float]:
    starts, ends = graph.codes[np.nonzero(graph.valid)[0]], graph.codes[graph.neighbours[graph.valid]]
    edges = sparse.csr_array((np.ones(len(starts)), (starts, ends)), shape=(len(graph.cases.class_names),) * 2)
    crossing, leaving = sparse.triu(edges + edges.T, 1, format="coo"), edges.sum(axis=1)
    shares = crossing.data / (leaving[crossing.row] + leaving[crossing.col])
    best = np.argsort(-shares, kind="stable")[:most]
    return {(int(crossing.row[at]), int(crossing.col[at])): float(shares[at]) for at in best}


def _in_column(pairs: dict[tuple[int, int], float]) -> list[int]:
    """Order the classes so that arcs are short: join runs of them, the strongest pair first, by their nearer ends."""
    runs = {code: [code] for pair in pairs for code in pair}
    for first, second in pairs:
        above, below = runs[first], runs[second]
        if above is not below:
            above = above if 2 * above.index(first) >= len(above) - 1 else above[::-1]
            below = below if 2 * below.index(second) <= len(below) - 1 else below[::-1]
            runs.update(dict.fromkeys(joined := above + below, joined))
    return list(dict.fromkeys(code for run in runs.values() for code in run))
