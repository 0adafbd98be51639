"""The look that all figures share, and saving them."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import util
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbrtext.display.escapes import visible
from cbrtext.errors import SettingError
from cbrtext.output import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["COLOURS", "NO_MATPLOTLIB", "add_legend", "can_plot", "drawing", "label", "save_figure", "series"]

# After Okabe and Ito (2008), less the yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
NO_MATPLOTLIB = 'Figures need matplotlib. Install it with: pip install ".[plot]"'

_MARKERS = "os^DvP"  # six against seven colours: 42 series differ, and neighbours differ in grey too
_LONGEST_LABEL = 48
_UNDATED: dict[str, dict[str, None]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}, ".png": {}}
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "cbrtext",
}


def can_plot() -> bool:
    """Tell whether matplotlib is installed."""
    return util.find_spec("matplotlib") is not None


@contextmanager
def drawing(width: float = 6.4, height: float = 3.8) -> Iterator["Figure"]:
    """Yield a new figure of that size in inches; draw on it inside the block. pyplot never hears of it."""
    if not can_plot():
        raise SettingError(NO_MATPLOTLIB)
    from matplotlib import cycler, rc_context  # type: ignore[attr-defined]
    from matplotlib.figure import Figure

    with rc_context(_STYLE | {"axes.prop_cycle": cycler(color=COLOURS)}):  # type: ignore[arg-type]
        yield Figure((width, height), layout="constrained")


def series(number: int) -> dict[str, Any]:
    """Return the colour and the marker of a series, as arguments for ``plot``."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def label(text: object) -> str:
    """Return a user's text on one line, cut in the middle if it would crowd out the plot."""
    line, half = visible(str(text)), _LONGEST_LABEL // 2
    return line if len(line) <= _LONGEST_LABEL else f"{line[: half - 1]}…{line[-half:]}"


def add_legend(figure: "Figure", handles: Mapping[Any, Any]) -> None:
    """Name each series beside the plot, even one whose name starts with the underscore that matplotlib hides."""
    legend = figure.legend(list(handles.values()), ["-"] * len(handles), loc="outside right center")
    for text, name in zip(legend.get_texts(), handles, strict=True):
        text.set_text(label(name))


def save_figure(figure: "Figure", path: str | os.PathLike[str]) -> None:
    """Write a figure whole, as PDF, SVG or PNG by the file's name."""
    from matplotlib import rc_context

    if (suffix := Path(path).suffix.lower()) not in _UNDATED:
        raise SettingError(f"Cannot write {path}: a figure's name ends in {', '.join(_UNDATED)}.")
    # Tick labels are made only now, so the style is needed again.
    with rc_context(_STYLE), replacing(path) as scratch, warnings.catch_warnings():  # type: ignore[arg-type]
        if suffix == ".svg":  # the viewer's own fonts draw its text
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(scratch, format=suffix[1:], dpi=160, metadata=_UNDATED[suffix])
