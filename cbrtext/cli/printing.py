"""Results go to standard output or a file; notes go to standard error."""

from collections.abc import Iterable
from pathlib import Path

import click

from cbrtext.display.escapes import visible
from cbrtext.output import replacing

__all__ = ["emit", "note"]


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    click.echo(visible(text), err=True)


def emit(parts: Iterable[str], output: Path | None) -> None:
    """Print a result, or write it whole."""
    text = "\n".join(parts)
    if output is None:
        click.echo(text)
    else:
        with replacing(output) as scratch:
            scratch.write_text(f"{text}\n", encoding="utf-8")
        note(f"Wrote {output}")
