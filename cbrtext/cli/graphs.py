"""``cbrtext graph``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, k_option, prints_result, reads_data, scheduler_option
from cbrtext.cli.printing import note

__all__ = ["graph"]

_EDGES_SHOWN = 20


@click.command()
@click.argument("source", metavar="DATA")
@k_option("10, or a saved graph's own")
@scheduler_option
@prints_result
@reads_data
def graph(source: str, k: int | None, scheduler: str | None, data: Data, output: Output) -> None:
    """Build the exact kNN graph, and write its edges.

    -o FILE.cbrgraph saves the graph, which every command then takes as DATA. -o FILE.graphml writes GraphML, for
    Gephi or networkx. The terminal shows only the first edges.
    """
    from cbrtext.cases.files.parts import GRAPH_SUFFIX
    from cbrtext.cases.files.writer import inputs_of
    from cbrtext.reporting import edge_table

    writers = {GRAPH_SUFFIX: cbrtext.CaseGraph.save, ".graphml": cbrtext.write_graphml}
    write = writers.get(output.path.suffix.lower()) if output.path else None
    if output.path and not write and output.format == "table":
        raise click.UsageError("Name the output .cbrgraph, .graphml, .csv or .jsonl, or give --format.")
    output.check(source, also=writers)
    built = data.graph(source)
    output.check(*inputs_of(built.cases), also=writers)
    built = cbrtext.build_graph(built, max(1, built.k) if k is None else k, scheduler=scheduler)
    if write and output.path:
        write(built, output.path)
        note(f"Wrote {output.path}")
    else:
        output.write(edge_table(built).head(_EDGES_SHOWN) if output.format == "table" else edge_table(built))
