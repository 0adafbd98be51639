"""Label similarity: how alike the solutions of two cases are.

Solutions are points in a space of their own. Sets of labels compare by Jaccard's index, of which sharing a single label
is the simplest case, and texts by the cosine of their tf-idf vectors.
"""

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints, Sparse
from cbrtext.cases import CaseBase
from cbrtext.cases.labels import members_of
from cbrtext.errors import Undefined
from cbrtext.graph.spaces import Space
from cbrtext.graph.spaces.sparse_cosine import SparseCosine
from cbrtext.graph.spaces.sparse_derived import Jaccard
from cbrtext.representation import TermVectors

__all__ = ["Solutions"]

_MOST_FOR_CHANCE = 3000
_SPARE = 1024


class Solutions:
    """The solutions of a case base, as a space."""

    def __init__(self, cases: CaseBase, order: Ints, language: str = "english") -> None:
        if cases.labels is None:
            raise Undefined("the cases have no labels")
        self._cases, self._terms = cases, TermVectors(language=language)
        self._columns = {label: column for column, label in enumerate(cases.classes)}
        if cases.label_kind == "text":
            self.space: Space = SparseCosine(self._terms.fit_transform(_texts(cases)), order)
        else:
            self.space = Jaccard(self._indicators(cases), order)

    def place(self, queries: CaseBase) -> Space:
        """Return the solutions of outside queries, as points to compare with these."""
        if queries.labels is None:
            raise Undefined("the queries have no labels")
        if (queries.label_kind == "text") != (self._cases.label_kind == "text"):
            raise Undefined("the queries have another kind of solution than the cases")
        return self.space.place(
            self._terms.transform(_texts(queries)) if queries.label_kind == "text" else self._indicators(queries)
        )

    def expected_similarity(self) -> float:
        """Return the mean over pairs of different cases; for graded solutions, within a sample of 3,000."""
        if self._cases.label_kind == "single":
            sizes = list(self._cases.classes.values())
            return sum(size * (size - 1) for size in sizes) / (sum(sizes) * (sum(sizes) - 1))
        sample = self.space.subset(np.random.default_rng(0).permutation(self.space.order)[:_MOST_FOR_CHANCE])
        return sample.mean_similarity()

    def _indicators(self, cases: CaseBase) -> Sparse:
        """Return a column for each known label, and spare ones, which no case has, for a query's other labels."""
        sets = [*map(members_of, cases.class_names), ()]
        columns = [
            self._columns.get(label, len(self._columns) + place % _SPARE) for s in sets for place, label in enumerate(s)
        ]
        starts = np.append(0, np.cumsum([len(labels) for labels in sets]))
        return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(sets), len(self._columns) + _SPARE))[
            cases.codes
        ]


def _texts(cases: CaseBase) -> list[str]:
    return [] if cases.labels is None else [text or "" for text in cases.labels.tolist()]
