"""`report`: run the analyses, and write them as one page."""

import base64
import hashlib
import html
import os
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbrtext.cases.files.writer import inputs_of
from cbrtext.display.escapes import visible
from cbrtext.graph import as_graph
from cbrtext.output import check_output, replacing
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, using_plugins

if TYPE_CHECKING:
    from cbrtext.reporting.page.analyses import Analyses

__all__ = ["Report", "render", "report"]


@dataclass(frozen=True, repr=False)
class Report:
    """A self-contained page. It holds the cases' texts or features, so share it as you would share them.

    Attributes
    ----------
    html : str
        The whole page.
    """

    html: str
    title: str
    inputs: tuple[Path, ...] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page whole, and never over the data."""
        with replacing(path, self.inputs) as scratch:
            scratch.write_text(self.html, encoding="utf-8", newline="")

    def __repr__(self) -> str:
        return f"<Report on {visible(self.title)}>"

    def _repr_html_(self) -> str:
        frame = 'title="cbrtext report" sandbox="allow-scripts" style="width:100%;height:80vh;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def report(
    cases: Any,
    path: str | os.PathLike[str] | None = None,
    *,
    data_argument: str = "DATA",
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
) -> Report:
    """Answer every question that applies to a case base, on one HTML page that works offline.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
    path : path, optional
        Where to save the page.
    data_argument : str
        What stands for the cases, with their options, in the commands that the page suggests.
    jobs, plugins, metric, representation, language, weights, seed
        As in `build_graph`.
    """
    from cbrtext.reporting.page.analyses import analyse

    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(cases, **comparing)
        inputs = tuple(inputs_of(graph.cases))
        if path is not None:
            check_output(path, inputs)
        page = Report(render(analyse(graph), data_argument), graph.cases.describe(), inputs)
    if path is not None:
        page.save(path)
    return page


def render(found: "Analyses", data_argument: str = "DATA") -> str:
    """Return the page for some analyses."""
    import jinja2
    from markupsafe import Markup

    from cbrtext.measures.result import meaning
    from cbrtext.reporting.page import analyses, answers, browsing, charts, placing

    def text(value: Any) -> Any:
        return value if isinstance(value, Markup) else visible(str(value))

    files, cases = resources.files(__package__), found.graph.cases
    template, style, script = ((files / f"page.{kind}").read_text(encoding="utf-8") for kind in ("jinja", "css", "js"))
    environment = jinja2.Environment(
        autoescape=True, finalize=text, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = browsing.JSON_OPTIONS
    environment.tests["left_out"] = lambda part: isinstance(part, analyses.LeftOut)
    environment.filters |= {"count": "{:,}".format, "figure": _figure, "meaning": meaning}
    environment.filters["group_of"] = lambda measure: measure.partition(".")[0]
    placed = analyses.attempt(lambda: placing.place(found.graph))
    return environment.from_string(template).render(
        found=found,
        cases=cases,
        description=cases.describe().removeprefix(f"{cases.source.name}: "),
        unclassified=analyses.why_unclassified(cases),
        replies=answers.replies(found, placed),
        placing=placed,
        charts=charts.charts(found),
        data=browsing.browsable(found),
        data_argument=data_argument,
        version=metadata.version("cbrtext"),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _figure(value: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
