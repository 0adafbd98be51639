"""Figures, drawn with matplotlib, which is imported only when one is drawn."""

from cbrtext.reporting.plots.classes import plot_classes, plot_overlap
from cbrtext.reporting.plots.curves import plot_complexity, plot_orders, plot_sizes
from cbrtext.reporting.plots.experiments import plot_accuracy, plot_trials
from cbrtext.reporting.plots.look import as_svg, save_figure
from cbrtext.reporting.plots.maps import plot_map

__all__ = [
    "as_svg",
    "plot_accuracy",
    "plot_classes",
    "plot_complexity",
    "plot_map",
    "plot_orders",
    "plot_overlap",
    "plot_sizes",
    "plot_trials",
    "save_figure",
]
