"""The ``cbrtext`` command."""

import gc
import io
import logging
import sys
from typing import Any

import click

from cbrtext import CbrtextError, __version__
from cbrtext.cli import advice, audit, compare, estimate, experiment, graphs, maintenance, measures, plugins, report
from cbrtext.cli.printing import note
from cbrtext.display.escapes import visible

__all__ = ["cli", "main"]


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


class _Commands(click.Group):
    """Shows the library's log as notes, and a user's mistake as a message with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("cbrtext"), _NoteHandler()
        logger.addHandler(handler)
        try:
            return super().invoke(ctx)
        except CbrtextError as error:
            raise click.ClickException(visible(str(error))) from None
        except MemoryError:
            raise click.ClickException("Out of memory. Try fewer cases or a lower k.") from None
        finally:
            logger.removeHandler(handler)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=[
        measures.profile,
        estimate.estimate,
        compare.compare,
        audit.audit,
        maintenance.maintain,
        advice.advise,
        report.report,
        graphs.graph,
        experiment.experiment,
        advice.meta,
        measures.measures,
        plugins.plugin,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__)
def cli() -> None:
    """Find how hard a corpus or case base is, from its kNN similarity graph.

    DATA is a file, a folder of class folders, a recipe or "demo". Start with: cbrtext report demo
    """


def main() -> None:
    """Run the command line as a process of its own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imports make many objects and no garbage: collecting as usual, and again at exit, costs a tenth of a short run.
    gc.set_threshold(200_000)
    try:
        cli(prog_name="cbrtext")
    finally:
        gc.freeze()
