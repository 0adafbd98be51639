"""The competence model: which cases solve which, after Smyth and McKenna (1998) and Delany and Cunningham (2004)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, Mask, Sparse
from cbrtext.classification.voting import VOTE_K, vote
from cbrtext.errors import DataError
from cbrtext.graph import CaseGraph, as_graph

__all__ = ["CompetenceModel", "competence_model"]


@dataclass(frozen=True, eq=False)
class CompetenceModel:
    """Who solves whom, under the leave-one-out vote of a graph.

    Every case solves itself. If its neighbours classify it rightly, the friends among them solve it too; if not, the
    enemies among them are blamed for it. The sets are the rows of boolean CSR arrays.
    """

    graph: CaseGraph

    @cached_property
    def correct(self) -> Mask:
        """Whether each case's neighbours classify it rightly."""
        correct: Mask = vote(self.graph) == self.graph.codes
        return correct

    @cached_property
    def reachability(self) -> Sparse:
        """Row ``q`` holds the cases that solve ``q``."""
        solvers = self._edges(self._friends & self.correct[:, None])
        return solvers + sparse.eye_array(len(self.graph), dtype=np.bool_, format="csr")

    @cached_property
    def coverage(self) -> Sparse:
        """Row ``c`` holds the cases that ``c`` solves."""
        return self.reachability.T.tocsr()

    @cached_property
    def liability(self) -> Sparse:
        """Row ``c`` holds the cases that ``c`` is blamed for."""
        return self._edges(~self._friends & ~self.correct[:, None]).T.tocsr()

    @cached_property
    def relative_coverage(self) -> Floats:
        """For each case, the sum over the cases that it solves of one over their number of solvers."""
        shares: Floats = self.coverage @ (1 / np.diff(self.reachability.indptr))
        return shares.round(9)

    @cached_property
    def groups(self) -> Ints:
        """Each case's competence group, numbered in the tie order: chains of solving and being solved link a group."""
        from scipy.sparse.csgraph import connected_components

        order = self.graph.order
        groups: Ints = connected_components(self.reachability[order][:, order], directed=False)[1][np.argsort(order)]
        return groups.astype(np.int64)

    def to_networkx(self) -> Any:
        """Return a ``DiGraph`` whose edges have the ``relation`` ``"solves"`` or ``"misleads"``, without self-loops."""
        digraph, ids = self.graph.to_networkx(), self.graph.ids.tolist()
        digraph.clear_edges()
        for node, share, group in zip(ids, self.relative_coverage.tolist(), self.groups.tolist(), strict=True):
            digraph.add_node(node, relative_coverage=share, group=group)
        for relation, sets in {"solves": self.coverage, "misleads": self.liability}.items():
            edges = ((ids[c], ids[q]) for c, q in zip(*sets.nonzero(), strict=True) if c != q)
            digraph.add_edges_from(edges, relation=relation)
        return digraph

    @property
    def _friends(self) -> Mask:
        friends: Mask = self.graph.codes[self.graph.neighbours] == self.graph.codes[:, None]
        return friends

    def _edges(self, chosen: Mask) -> Sparse:
        rows, columns = np.nonzero(chosen & self.graph.valid)
        entries = (np.ones(len(rows), dtype=np.bool_), (rows, self.graph.neighbours[rows, columns]))
        return sparse.csr_array(entries, shape=(len(self.graph),) * 2)


def competence_model(cases: Any, k: int = VOTE_K, **comparing: Any) -> CompetenceModel:
    """Return the competence model of labelled cases, or of their graph, under a vote of k neighbours.

    The other options are those of `build_graph` that say how cases compare.

    >>> from cbrtext import CaseBase
    >>> competence_model(CaseBase([[0], [1], [8], [9]], list("aabb")), k=1).relative_coverage.tolist()
    [1.0, 1.0, 1.0, 1.0]
    """
    graph = as_graph(cases, **comparing)
    if graph.labels is None or graph.cases.label_kind != "single":
        raise DataError("The competence model needs a single label for each case. Give the cases one.")
    if unlabelled := int((~graph.cases.labelled).sum()):
        raise DataError(
            f"The competence model needs a label for each case, but {unlabelled:,} of {len(graph):,} have none. "
            "Leave them out with cases.subset(cases.labelled)."
        )
    return CompetenceModel(graph.with_k(k))
