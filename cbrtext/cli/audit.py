"""``cbrtext audit``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, k_option, prints_result, reads_data
from cbrtext.cli.printing import emit
from cbrtext.display import to_json

__all__ = ["audit"]

_TABLES = ("suspects", "duplicates", "outliers", "confusions")
_OVERVIEW_ROWS = 5


@click.command()
@click.argument("source", metavar="DATA")
@click.option("--show", type=click.Choice(_TABLES), help="Print this table instead, in full.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Keep the first rows of each table.")
@k_option("30")
@prints_result
@reads_data
def audit(source: str, show: str | None, top: int | None, k: int | None, data: Data, output: Output) -> None:
    """Find wrong labels, duplicates, outliers and confused classes."""
    output.check(source)
    result = cbrtext.audit(data.graph(source), k=k)
    if show or output.format == "csv":  # which holds one table
        table = result.table(show or "suspects")
        output.write(table.head(top or len(table)))
    elif output.format == "json":
        whole = result.to_dict()
        emit([to_json(whole | {name: whole[name][:top] for name in _TABLES})], output.path)
    else:
        lists = [result.table(name).head(top or _OVERVIEW_ROWS) for name in _TABLES]
        output.write_tables(table for table in [result.table(), *lists] if table)
