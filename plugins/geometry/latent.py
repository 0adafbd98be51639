"""A space of few dimensions for N4 and T1.

In many dimensions a point on a segment is nearest to one of its ends, and hardly any sphere holds a second case,
whatever the labels. Even fifty are too many.
"""

from cbrtext import CaseBase, CaseGraph, FeatureView, build_graph

__all__ = ["RANK", "latent_graph", "latent_note"]

RANK = 10


def latent_graph(graph: CaseGraph, view: FeatureView) -> CaseGraph:
    """Return the Euclidean graph of the view's first dimensions; its rows are in the tie order."""
    return graph.cached(_build, view)


def latent_note(view: FeatureView) -> str:
    """Say what `latent_graph` is."""
    return f"in a latent space of {min(view.vectors.shape[1], RANK)} dimensions"


def _build(graph: CaseGraph, view: FeatureView) -> CaseGraph:
    return build_graph(CaseBase(view.vectors[:, :RANK], view.codes), metric="euclidean", seed=graph.seed)
