"""``cbrtext graph``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, k_option, prints_result, reads_data
from cbrtext.cli.printing import note

__all__ = ["graph"]

_EDGES_SHOWN = 20


@click.command()
@click.argument("source", metavar="DATA")
@k_option
@prints_result
@reads_data
def graph(source: str, k: int | None, data: Data, output: Output) -> None:
    """Build the exact kNN graph (k = 10), and write its edges.

    -o FILE.graphml writes GraphML, for Gephi or networkx. The terminal shows only the first edges.
    """
    from cbrtext.reporting import edge_table

    output.check(source)
    built = data.graph(source)
    built = cbrtext.build_graph(built, max(1, built.k) if k is None else k)
    if output.path and output.path.suffix.lower() == ".graphml":
        cbrtext.write_graphml(built, output.path)
        note(f"Wrote {output.path}")
    elif output.format != "table":
        output.write(edge_table(built))
    elif output.path:
        raise click.UsageError("Name the output .graphml, .csv or .jsonl, or give --format.")
    else:
        output.write(edge_table(built).head(_EDGES_SHOWN))
