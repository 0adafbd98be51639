"""The page's charts, as inline SVG."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from cbrtext.reporting.page.analyses import Analyses, LeftOut, attempt, why_unclassified
from cbrtext.reporting.plots import as_svg, plot_classes, plot_complexity, plot_orders, plot_overlap, plot_sizes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Chart", "charts"]


class Chart(NamedTuple):
    """A chart, or why there is none, and how to read it."""

    title: str
    svg: Markup | LeftOut
    caption: str


def charts(found: Analyses) -> dict[str, Chart]:
    """Draw the charts that apply."""
    graph, edit = found.graph, found.maintenance
    unclassified = why_unclassified(graph.cases)
    unaligned = unclassified if len(graph.cases.class_names) < 2 else None
    return {
        "complexity": Chart(
            "Complexity profile",
            unclassified or _drawn("complexity", lambda: plot_complexity(graph)),
            "The cases from the safest to the most surrounded by other classes. The less area, the easier.",
        ),
        "orders": Chart(
            "Alignment by order",
            unaligned or _drawn("orders", lambda: plot_orders(graph)),
            "How well labels agree around a case, around its neighbours, and further out.",
        ),
        "classes": Chart(
            "Alignment by class",
            unaligned or _drawn("classes", lambda: plot_classes(graph)),
            "A class with low alignment has its cases among those of other classes.",
        ),
        "overlap": Chart(
            "Class overlap",
            unclassified or _drawn("overlap", lambda: plot_overlap(graph)),
            "Two classes are joined where the cases of one have neighbours in the other.",
        ),
        "sizes": Chart(
            "Accuracy against size",
            edit if isinstance(edit, LeftOut) else _drawn("sizes", lambda: plot_sizes(edit)),
            "Held-out accuracy at each size that was tried, as the least useful cases are deleted.",
        ),
    }


def _drawn(name: str, plot: Callable[[], "Figure"]) -> Markup | LeftOut:
    if isinstance(figure := attempt(plot), LeftOut):
        return figure
    svg = re.sub(r"<metadata>.*?</metadata>", "", as_svg(figure), count=1, flags=re.DOTALL)
    # Charts share one document, so their ids must differ. Users' text lies between the tags, escaped by matplotlib.
    return Markup(re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", tag[0]), svg))
