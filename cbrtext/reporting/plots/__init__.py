"""Figures, drawn with matplotlib: the extra ``plot``, which is imported only when one is drawn."""

from cbrtext.reporting.plots.experiments import plot_accuracy, plot_trials
from cbrtext.reporting.plots.look import can_plot, save_figure

__all__ = ["can_plot", "plot_accuracy", "plot_trials", "save_figure"]
