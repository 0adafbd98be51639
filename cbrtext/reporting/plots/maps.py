"""The map of the similarity graph."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.labels import written
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, build_graph
from cbrtext.measures import alignment
from cbrtext.reporting.layout import MOST_MAPPED, map_layout
from cbrtext.reporting.plots.look import COLOURS, GREY, label, name_series, panel, series, width_of
from cbrtext.reporting.plots.subjects import ALIGNMENT, graph_measured_by

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["plot_map"]

_MOST_COLOURED = 100  # classes
_NAME_SIZE = 7  # points
_NEAR = 0.05  # of the map's side


def plot_map(
    cases: Any,
    colour: str = "label",
    *,
    k: int = 3,
    most: int = MOST_MAPPED,
    axes: "Axes | None" = None,
    **comparing: Any,
) -> "Figure":
    """Plot the cases so that neighbours lie close, coloured by ``"label"`` or by local ``"alignment"`` at that k.

    Of more than ``most`` cases a seeded sample is shown. A case without a label or a value is grey.
    """
    if colour not in ("label", "alignment"):
        raise SettingError(f"colour must be 'label' or 'alignment', not {colour!r}.")
    graph = build_graph(cases, k, **comparing)
    rows, xy = map_layout(graph, most)
    values = _alignments(graph, k)[rows] if colour == "alignment" else None
    area = float(np.clip(15_000 / len(rows), 5, 30))
    with panel(axes, height=5.6) as (figure, axes):
        captions = [f"a sample of {len(rows):,} of {len(graph):,} cases"] if len(rows) < len(graph) else []
        if values is None:
            codes = np.full(len(rows), -1) if graph.cases.label_kind == "text" else graph.codes[rows]
            captions += _draw_classes(axes, xy, codes, graph, area)
        else:
            _draw_values(axes, xy, values, f"alignment (k = {graph.k})", area)
        axes.set(xticks=[], yticks=[], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="; ".join(captions))
        axes.set_frame_on(False)
    return figure


def _alignments(graph: CaseGraph, k: int) -> Floats:
    labelled, values = graph_measured_by(ALIGNMENT, graph, k, {}), np.full(len(graph), np.nan)
    values[graph.cases.labelled] = alignment.local(labelled)
    return values


def _draw_values(axes: "Axes", xy: Floats, values: Floats, name: str, area: float) -> None:
    from matplotlib import colormaps, colors

    shades = colors.ListedColormap(colormaps["viridis"](np.linspace(0, 0.8, 64)))  # its yellow is faint on white
    axes.scatter(**_at(xy[np.isnan(values)]), s=area, c=GREY, marker="x", lw=0.5)
    worst_last = np.argsort(-values, kind="stable")
    dots = axes.scatter(**_at(xy[worst_last]), s=area, c=values[worst_last], cmap=shades, vmin=0, vmax=1, lw=0)
    axes.figure.colorbar(dots, ax=axes, shrink=0.6, label=name)


def _draw_classes(axes: "Axes", xy: Floats, codes: Ints, graph: CaseGraph, area: float) -> list[str]:
    """Draw each class, name it in a legend or, if there are more than colours, on the map; return what to add below."""
    sizes = np.bincount(codes[codes >= 0])
    shown = np.argsort(-sizes, kind="stable")[: min(_MOST_COLOURED, np.count_nonzero(sizes))]
    axes.scatter(**_at(xy[~np.isin(codes, shown)]), s=area, c=GREY, alpha=0.5, lw=0)
    names = [written(graph.cases.class_names[code]) for code in shown]
    hearts = np.array([_heart(xy[codes == code]) for code in shown])
    colours = _apart(hearts)
    dots = [
        axes.scatter(**_at(xy[codes == code]), s=area, lw=0, alpha=0.8, color=colours[at], marker=series(at)["marker"])
        for at, code in enumerate(shown)
    ]
    if len(shown) > len(COLOURS):
        named = _name_on_map(axes, names, hearts, colours)
        total = len(graph.cases.class_names)
        return [f"{named} of {total:,} classes named"] if named < total else []
    if dots:
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "markerscale": (30 / area) ** 0.5}
        longest = max(width_of(label(name)) for name in names)
        name_series(axes, list(zip(names, dots, strict=True)), ncols=max(1, 80 // (longest + 8)), **place)
    return []


def _at(xy: Floats) -> dict[str, Any]:
    return {"x": xy[:, 0], "y": xy[:, 1]}


def _heart(points: Floats) -> Floats:
    """Return the point that has most others near it; a mean could fall between a class's clusters."""
    some = points[:: 1 + len(points) // 300]
    heart: Floats = some[(np.linalg.norm(some[:, None] - some, axis=2) < _NEAR).sum(axis=1).argmax()]
    return heart


def _apart(hearts: Floats) -> list[str]:
    """Give each class in turn the colour whose nearest wearer is farthest away."""
    chosen: list[int] = []
    for heart in hearts:
        nearest = np.full(len(COLOURS), np.inf)
        np.minimum.at(nearest, np.array(chosen, dtype=int), np.linalg.norm(hearts[: len(chosen)] - heart, axis=1))
        chosen.append(int(nearest.argmax()))
    return [COLOURS[number] for number in chosen]


def _name_on_map(axes: "Axes", names: list[Any], hearts: Floats, colours: list[str]) -> int:
    """Write each name by its class unless it would cover another name, and return how many were written."""
    side = np.array(axes.bbox.size) * 72 / axes.figure.dpi
    taken: list[tuple[Floats, Floats]] = []
    for name, heart, colour in zip(names, hearts, colours, strict=True):
        text = label(name, 28)
        half = np.array([0.32 * width_of(text) + 0.4, 0.85]) * _NAME_SIZE / side
        for shift in (1.5, -1.5, 3.5, -3.5):
            centre = np.clip(heart + np.array([0, shift * half[1]]), half, 1 - half)
            if all((np.abs(centre - other) > half + reach).any() for other, reach in taken):
                box = {"boxstyle": "round,pad=0.2", "fc": (1, 1, 1, 0.85), "ec": colour, "lw": 0.9}
                axes.text(centre[0], centre[1], text, size=_NAME_SIZE, ha="center", va="center", bbox=box)
                taken.append((centre, half))
                break
    return len(taken)
