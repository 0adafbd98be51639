"""An experiment's tables and figures, as files in a folder."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from cbrtext.display import to_json
from cbrtext.errors import SettingError
from cbrtext.output import replacing
from cbrtext.reporting.plots import plot_accuracy, plot_trials, save_figure

if TYPE_CHECKING:
    from cbrtext.evaluation import Experiment

__all__ = ["TABLE_FILES", "write_experiment"]

TABLE_FILES = ("results.json", "results.csv", "means.csv", "summary.tex", "correlations.csv", "correlations.tex")
_FIGURE_SUFFIXES = ("pdf", "svg", "png")


def write_experiment(result: "Experiment", folder: str | os.PathLike[str]) -> list[Path]:
    """Write the results, the correlations and the figures; return the files."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as cause:
        raise SettingError(f"Cannot keep results in {folder}: {cause.strerror}.") from None
    written = [Path(folder, name) for name in TABLE_FILES]
    for path in written:
        if path.suffix == ".json":
            text = to_json(result.to_dict())
        else:
            text = result.table(path.stem).render("csv" if path.suffix == ".csv" else "latex")
        with replacing(path) as scratch:
            scratch.write_text(f"{text}\n", encoding="utf-8")
    if result.spec.plot:
        figures = {"trials": plot_trials(result)} | (
            {"accuracy": plot_accuracy(result)} if result.spec.classifiers else {}
        )
        for name, figure in figures.items():
            for suffix in _FIGURE_SUFFIXES:
                written.append(Path(folder, f"{name}.{suffix}"))
                save_figure(figure, written[-1])
    return written
