"""The graph for other programs: a table of edges, and GraphML."""

import os

import numpy as np

from cbrtext.cases.labels import written
from cbrtext.display import Table
from cbrtext.display.escapes import for_html
from cbrtext.errors import DataError
from cbrtext.graph import CaseGraph, Neighbourhoods
from cbrtext.output import replacing

__all__ = ["edge_table", "write_graphml"]

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="class" for="node" attr.name="class" attr.type="string"/>
<key id="similarity" for="edge" attr.name="similarity" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">
"""


def edge_table(graph: Neighbourhoods) -> Table:
    """Return one row for each edge, each case's best first."""
    rows, ranks = np.nonzero(graph.valid)
    targets, base = graph.neighbours[graph.valid], graph.base
    columns = {"source": graph.ids[rows], "target": base.ids[targets], "rank": ranks + 1}
    columns["similarity"] = graph.similarities[graph.valid]
    if graph.labels is not None and base.labels is not None:
        show = np.frompyfunc(written, 1, 1)
        columns |= {"source_label": show(graph.labels)[rows], "target_label": show(base.labels)[targets]}
    isolated = np.count_nonzero(~graph.valid.any(axis=1))
    title = f"{graph.cases.describe()}; k = {graph.k}, {len(rows):,} edges, {isolated:,} cases with no neighbour"
    return Table(columns, title=title, optional=("source_label", "target_label"))


def write_graphml(graph: CaseGraph, path: str | os.PathLike[str]) -> None:
    """Write GraphML for Gephi, Cytoscape or networkx, as a stream.

    Gephi shows ``label`` but cannot colour by it, and lays out by ``weight``, so ``class`` and ``weight`` repeat
    ``label`` and ``similarity``.
    """
    nodes = [for_html(str(name)) for name in graph.ids.tolist()]
    if len(set(nodes)) < len(nodes):
        raise DataError("GraphML's ids are text, and two of these ids read the same as text (such as 1 and '1').")
    labels = [None] * len(graph) if graph.labels is None else graph.labels.tolist()
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(_OPENING)
        for node, label in zip(nodes, labels, strict=True):
            data = "" if label is None else _data(for_html(str(written(label))), "label", "class")
            file.write(f'<node id="{node}">{data}</node>\n')
        for node, neighbours, similarities in zip(nodes, graph.neighbours, graph.similarities, strict=True):
            for neighbour, similarity in zip(neighbours.tolist(), similarities.tolist(), strict=True):
                if neighbour >= 0:
                    data = _data(repr(similarity), "similarity", "weight")
                    file.write(f'<edge source="{node}" target="{nodes[neighbour]}">{data}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def _data(value: str, key: str, repeat: str) -> str:
    return f'<data key="{key}">{value}</data><data key="{repeat}">{value}</data>'
