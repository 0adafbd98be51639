"""An experiment's figures."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

from cbrtext.errors import SettingError, listing
from cbrtext.reporting.plots.look import add_legend, drawing, label, series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cbrtext.evaluation import Experiment

__all__ = ["plot_accuracy", "plot_trials"]

_MOST_NAMED = 16  # series in a legend


def plot_accuracy(result: "Experiment", measure: str | None = None) -> "Figure":
    """Plot a measure against each classifier's accuracy, with a point for each case base and representation."""
    measure, classifiers = _chosen(result, measure), result.spec.classifiers
    if not classifiers:
        raise SettingError("The experiment has no classifier, and so no accuracy to plot.")
    means, groups = result.means(), _groups(result)
    pearson = {row["classifier"]: row["pearson"] for row in result.correlations() if row["measure"] == measure}
    across = min(3, len(classifiers))
    down = math.ceil(len(classifiers) / across)
    with drawing(2.3 * across + 1.8, max(3.2, 2.3 * down + 0.4)) as figure:
        panels, handles = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel(), {}
        for axes, classifier in zip(panels, classifiers, strict=False):
            keys = [(measure, "", "measure"), (classifier, "", "accuracy")]
            points = {cell: [found[k] for k in keys] for cell, found in means.items() if all(k in found for k in keys)}
            for number, (group, cells) in enumerate(groups.items()):
                x, y = ([points[cell][side] for cell in cells if cell in points] for side in (0, 1))
                (handles[group],) = axes.plot(x, y, linestyle="none", **series(number))
            r = pearson[classifier]
            axes.set_title(label(classifier) + ("" if r is None else f", r = {r:.2f}"))
        for place in range(len(classifiers), len(panels)):
            panels[place].remove()
            panels[place - across].tick_params(labelbottom=True)
        figure.supxlabel(label(measure), fontsize="medium")
        figure.supylabel("accuracy", fontsize="medium")
        if len(handles) > 1:
            add_legend(figure, handles)
    return figure


def plot_trials(result: "Experiment", measure: str | None = None) -> "Figure":
    """Plot a measure in each trial, with a line for each case base and representation."""
    measure, values = _chosen(result, measure), defaultdict[tuple[str, str], list[float]](list)
    for row in result.rows:
        if (row.name, row.quantity) == (measure, "measure"):
            values[row.casebase, row.representation].append(math.nan if row.value is None else row.value)
    with drawing() as figure:
        axes, handles = figure.subplots(), {}
        for number, (group, cells) in enumerate(_groups(result).items()):
            for cell in cells:
                (handles[group],) = axes.plot(range(1, len(values[cell]) + 1), values[cell], **series(number))
        axes.set(xlabel="trial", ylabel=label(measure))
        axes.locator_params(axis="x", integer=True, nbins=16, min_n_ticks=1)
        if len(handles) > 1:
            add_legend(figure, handles)
    return figure


def _chosen(result: "Experiment", measure: str | None) -> str:
    known = dict.fromkeys(row.name for row in result.rows if row.quantity == "measure")
    if (chosen := measure or result.spec.plot or "") not in known:
        raise SettingError(f"The experiment has no measure {chosen!r}. Its measures are: {listing(known) or 'none'}.")
    return chosen


def _groups(result: "Experiment") -> dict[str, list[tuple[str, str]]]:
    """Return the points of each series: one alone if there are few, or else those of a source, or else all."""
    sources = {(row.casebase, row.representation): row.source for row in result.rows}
    if len(sources) <= _MOST_NAMED:
        return {", ".join(cell) if len(result.spec.representations) > 1 else cell[0]: [cell] for cell in sources}
    if len(names := dict.fromkeys(sources.values())) <= _MOST_NAMED:
        return {name: [cell for cell in sources if sources[cell] == name] for name in names}
    return {"": list(sources)}
