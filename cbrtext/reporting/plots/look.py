"""The look that all figures share, and saving them."""

import functools
import io
import logging
import os
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbrtext.display.escapes import visible
from cbrtext.errors import SettingError
from cbrtext.output import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = [
    "COLOURS",
    "GREY",
    "add_legend",
    "as_svg",
    "drawing",
    "label",
    "legend_above",
    "name_rows",
    "name_series",
    "panel",
    "save_figure",
    "series",
    "width_of",
]

# After Okabe and Ito (2008), less the yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
GREY = "#808080"

_MARKERS = "os^DvP"  # six against seven colours: 42 series differ, and neighbours differ in grey too
_LONGEST_LABEL = 48
_LONGEST_ROW_NAME = 38
_UNDATED: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Droid Sans Fallback",
)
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


@contextmanager
def drawing(width: float = 6.4, height: float = 3.8) -> Iterator["Figure"]:
    """Yield a new figure of that size in inches; draw on it inside the block. pyplot never hears of it."""
    from matplotlib.figure import Figure

    with _styled():
        yield Figure((width, height), layout="constrained")


@contextmanager
def panel(axes: "Axes | None", height: float = 3.4) -> Iterator[tuple["Figure", "Axes"]]:
    """Yield the caller's axes and their figure, or else new ones; draw on them inside the block."""
    if axes is None:
        with drawing(height=height) as figure:
            yield figure, figure.subplots()
    else:
        with _styled():
            yield axes.figure.figure, axes


def series(number: int) -> dict[str, Any]:
    """Return the colour and the marker of a series, as arguments for ``plot``."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def width_of(text: str) -> int:
    """Return about how many Latin letters a text is as wide as."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """Return a user's text on one line, cut in the middle if it would crowd out the plot."""
    line = cut = visible(str(text))
    half = longest // 2
    while width_of(cut) > longest:
        cut, half = f"{line[: half - 1]}…{line[-half:]}", half - 1
    return cut


def name_rows(axes: "Axes", names: Sequence[object]) -> None:
    """Write a name beside each row, from the top down."""
    texts = [label(name, _LONGEST_ROW_NAME) for name in names]
    # The caller's axes made their ticks before our style applied.
    axes.set_yticks(range(len(names)), texts, parse_math=False, usetex=False, family=_fonts())
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def name_series(owner: "Figure | Axes", named: Sequence[tuple[object, Any]], **place: Any) -> None:
    """Add a legend of users' names, even one that starts with the underscore that matplotlib hides."""
    legend = owner.legend([handle for _, handle in named], ["-"] * len(named), **place)
    for text, (name, _) in zip(legend.get_texts(), named, strict=True):
        text.set_text(label(name))


def add_legend(figure: "Figure", handles: Mapping[Any, Any]) -> None:
    """Name each series beside the plot."""
    name_series(figure, list(handles.items()), loc="outside right center")


def legend_above(axes: "Axes") -> None:
    """Explain the marks in one line above the plot, where it hides none."""
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.1, columnspacing=1.2)


def save_figure(figure: "Figure", path: str | os.PathLike[str]) -> None:
    """Write a figure whole, as PDF, SVG or PNG by the file's name."""
    if (format := Path(path).suffix.lower()[1:]) not in _UNDATED:
        raise SettingError(f"Cannot write {path}: a figure's name ends in .{', .'.join(_UNDATED)}.")
    with replacing(path) as scratch:
        scratch.write_bytes(_rendered(figure, format))


def as_svg(figure: "Figure") -> str:
    """Return a figure as an ``<svg>`` element, whose text is text for the viewer's own fonts to draw."""
    document = _rendered(figure, "svg").decode()
    return document[document.index("<svg") :]


def _rendered(figure: "Figure", format: str) -> bytes:
    page = io.BytesIO()
    # Tick labels are made only now, so the style is needed again.
    with _styled(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing from font|Matplotlib currently does not support")
        figure.savefig(page, format=format, dpi=160, metadata=_UNDATED[format])
    others = [each for each in caught if not str(each.message).startswith(("Glyph ", "Matplotlib currently"))]
    if len(others) < len(caught) and format != "svg":
        logging.getLogger("cbrtext").warning(
            "matplotlib has no font for some of this figure's characters. Save it as SVG, or install Noto Sans CJK."
        )
    for each in others:
        warnings.warn(each.message, stacklevel=3)
    return page.getvalue()


def _styled() -> AbstractContextManager[None]:
    from matplotlib import cycler, rc_context  # type: ignore[attr-defined]

    fonts = {"font.family": _fonts(), "font.sans-serif": ["DejaVu Sans", "Verdana"]}
    return rc_context(_STYLE | fonts | {"axes.prop_cycle": cycler(color=COLOURS)})  # type: ignore[arg-type]


@functools.cache
def _fonts() -> list[str]:
    """Return the families to take each character from; matplotlib complains of any that is not installed."""
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    return ["sans-serif", *(name for name in _CJK_FONTS if name in installed)]
