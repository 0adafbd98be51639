"""Results for people and for other programs."""

from cbrtext.reporting.catalogue import catalogue
from cbrtext.reporting.experiments import write_experiment
from cbrtext.reporting.graphs import edge_table, write_graphml
from cbrtext.reporting.page import Report, report
from cbrtext.reporting.plots import (
    plot_accuracy,
    plot_classes,
    plot_complexity,
    plot_map,
    plot_orders,
    plot_overlap,
    plot_sizes,
    plot_trials,
    save_figure,
)
from cbrtext.reporting.profiles import side_by_side

__all__ = [
    "Report",
    "catalogue",
    "edge_table",
    "plot_accuracy",
    "plot_classes",
    "plot_complexity",
    "plot_map",
    "plot_orders",
    "plot_overlap",
    "plot_sizes",
    "plot_trials",
    "report",
    "save_figure",
    "side_by_side",
    "write_experiment",
    "write_graphml",
]
