"""Curves of a whole case base: its complexity profile, alignment by order, and accuracy against size."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cbrtext.classification.splits import given_test_cases
from cbrtext.errors import Undefined
from cbrtext.measures import alignment, measure
from cbrtext.reporting.plots.look import COLOURS, GREY, legend_above, panel
from cbrtext.reporting.plots.subjects import ALIGNMENT, COMPLEXITY, graph_measured_by

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from cbrtext.maintenance import Maintenance

__all__ = ["plot_complexity", "plot_orders", "plot_sizes"]

_ORDERS = range(6)


def plot_complexity(cases: Any, k: int | None = None, *, axes: "Axes | None" = None, **comparing: Any) -> "Figure":
    """Plot the complexity of each case, ascending, after Massie, Craw and Wiratunga (2006). The default k is 10."""
    graph = graph_measured_by(COMPLEXITY, cases, k, comparing)
    error, noise, redundancy = (
        measure(graph, f"textual.{name}(k={graph.k})") for name in ("error", "noise", "redundancy")
    )
    each = np.array(error.per_case)
    levels, counts = np.unique(each[~np.isnan(each)].round(3), return_counts=True)
    steps = 100 * np.append(0, counts.cumsum()) / counts.sum()
    noisy, redundant = 100 * (noise.value or 0), 100 * (redundancy.value or 0)
    with panel(axes) as (figure, axes):
        axes.axvspan(0, redundant, color=COLOURS[2], alpha=0.15, lw=0, label=f"redundant: {redundant:.0f}%")
        axes.axvspan(100 - noisy, 100, color=COLOURS[1], alpha=0.15, lw=0, label=f"noisy: {noisy:.0f}%")
        axes.stairs(levels, steps, baseline=None, color=COLOURS[0], lw=1.8, label=f"mean: {error.value:.2f}")
        axes.set(xlim=(0, 100), ylim=(-0.02, 1.02))
        axes.set(xlabel="cases, easiest first (%)", ylabel=f"complexity (k = {graph.k})")
        legend_above(axes)
    return figure


def plot_orders(cases: Any, k: int | None = None, *, axes: "Axes | None" = None, **comparing: Any) -> "Figure":
    """Plot alignment against chance at the orders 0 (local) to 5 (propagated). The default k is 3."""
    graph = graph_measured_by(ALIGNMENT, cases, k, comparing)
    means = []
    for order in _ORDERS:
        name = f"alignment.prop(order={order}, k={graph.k})" if order else f"{ALIGNMENT}(k={graph.k})"
        try:
            means.append(measure(graph, name).value or 0.0)
        except Undefined:  # no walk is this long
            break
    chance = alignment.chance(graph)
    with panel(axes) as (figure, axes):
        axes.plot(means, color=COLOURS[0], marker="o", label="alignment")
        for order, mean in enumerate(means):
            axes.annotate(f"{mean:.2f}", (order, mean), (0, 5), textcoords="offset points", ha="center")
        axes.axhline(chance, color=GREY, linestyle="--", label=f"chance: {chance:.2f}")
        axes.set(xticks=_ORDERS, xlim=(-0.3, _ORDERS[-1] + 0.3), ylim=(0, 1.08))
        axes.set(xlabel="order (steps from the case)", ylabel=f"alignment (k = {graph.k})")
        legend_above(axes)
    return figure


def plot_sizes(maintenance: "Maintenance", *, axes: "Axes | None" = None) -> "Figure":
    """Plot the held-out accuracy at each size that ``maintain`` tried, and mark the size that it chose."""
    if not (curve := maintenance.curve):
        raise Undefined("only the algorithm auto, with no size, tries several sizes")
    kept, accuracy, error = 100 * np.array([(1 - t.deleted, t.scores.accuracy, t.error) for t in curve]).T
    cases, trial = maintenance.original, maintenance.trial
    if trial in curve:
        chosen = curve.index(trial)
    else:  # the search had folds of its own, within the given training cases
        edited = np.count_nonzero(cases.labelled & ~np.array(given_test_cases(cases), dtype=bool))
        chosen = int(np.abs(kept - 100 * (1 - len(maintenance.removed) / edited)).argmin())
    with panel(axes) as (figure, axes):
        axes.fill_between(kept, accuracy - error, accuracy + error, color=COLOURS[0], alpha=0.15, lw=0)
        axes.plot(kept, accuracy, color=COLOURS[0], marker="o", label="accuracy ± s.e. of the change")
        axes.axhline(accuracy[0], color=GREY, linestyle="--", label="all cases")
        ring: dict[str, Any] = {"marker": "o", "ms": 11, "mfc": "none", "mew": 1.8, "ls": "none", "color": COLOURS[1]}
        axes.plot(kept[chosen], accuracy[chosen], label=f"chosen: {kept[chosen]:.0f}%", **ring)
        axes.set(xlim=(0, 103), xlabel="cases kept (%)", ylabel=f"accuracy of {maintenance.settings['k']}-NN (%)")
        axes.margins(y=0.1)
        legend_above(axes)
    return figure
