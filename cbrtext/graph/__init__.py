"""Similarity spaces, exact neighbour search and the case graph."""

from cbrtext.graph.casegraph import CaseGraph, QueryGraph, as_graph, build_graph
from cbrtext.graph.neighbourhoods import Neighbourhoods
from cbrtext.graph.spaces import Neighbours, Space, make_space

__all__ = ["CaseGraph", "Neighbourhoods", "Neighbours", "QueryGraph", "Space", "as_graph", "build_graph", "make_space"]
