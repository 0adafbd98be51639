"""``cbrtext report``."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import click
from click.core import ParameterSource

import cbrtext
from cbrtext.cli.options import FILE, Data, reads_data
from cbrtext.cli.printing import note
from cbrtext.errors import SettingError
from cbrtext.output import check_output

__all__ = ["report"]


@click.command()
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="[default: NAME.report.html]")
@reads_data
def report(source: str, output: Path | None, data: Data) -> None:
    """Answer every question on one HTML page that works offline."""
    if output:
        check_output(output, [source])
        if output.suffix.lower() not in (".html", ".htm"):
            raise SettingError(f"Cannot write {output}: the report is a web page. End the name in .html.")
    graph = data.graph(source)
    output = output or Path(re.sub(r"[^\w.-]+", "_", graph.cases.source.name).lstrip(".-")[:60] + ".report.html")
    cbrtext.report(graph, output, data_argument=shlex.join([source, *_options(click.get_current_context())]))
    note(f"Wrote {output}")


def _options(context: click.Context) -> Iterator[str]:
    """Yield again the options that say how to read and compare the cases."""
    for option in context.command.params:
        name = option.name or ""
        if name in ("source", "output", "jobs") or context.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        value = context.params[name]
        if isinstance(value, bool):
            yield (option.opts if value else option.secondary_opts)[0]
        elif isinstance(value, dict):
            yield from (option.opts[0], ",".join(f"{feature}={weight}" for feature, weight in value.items()))
        elif value is not None:
            for each in value if option.multiple else [value]:
                yield from (option.opts[0], str(each))
