"""Results go to standard output or a file; notes go to standard error."""

from collections.abc import Iterable
from pathlib import Path

import click

from cbrtext.display.escapes import visible
from cbrtext.errors import SettingError
from cbrtext.output import replacing

__all__ = ["FORMAT_OF_SUFFIX", "emit", "note"]

FORMAT_OF_SUFFIX = {".json": "json", ".jsonl": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
# Under these names a table would be taken for a broken file of another kind.
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".png", ".svg", ".html", ".tsv", ".parquet", ".gz", ".xz")


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    click.echo(visible(text), err=True)


def emit(parts: Iterable[str], output: Path | None) -> None:
    """Print a result, or write it whole."""
    text = "\n".join(parts)
    if output is None:
        click.echo(text)
    elif output.suffix.lower() in _OTHER_FORMATS:
        raise SettingError(f"Cannot write {output}: end its name in one of {', '.join(FORMAT_OF_SUFFIX)} or .txt.")
    else:
        with replacing(output) as scratch:
            scratch.write_text(f"{text}\n", encoding="utf-8")
        note(f"Wrote {output}")
