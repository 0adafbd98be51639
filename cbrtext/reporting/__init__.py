"""Results for people and for other programs."""

from cbrtext.reporting.catalogue import catalogue
from cbrtext.reporting.graphs import edge_table, write_graphml
from cbrtext.reporting.profiles import side_by_side

__all__ = ["catalogue", "edge_table", "side_by_side", "write_graphml"]
