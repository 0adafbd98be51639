"""One cell of an experiment: a case base under one representation, in one trial."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from cbrtext.arrays import Ints
from cbrtext.cases import CaseBase
from cbrtext.cases.folds import units_of
from cbrtext.classification.scores import held_out_vote, scores_of
from cbrtext.classification.splits import FOLDS, Split, check_classes, splits_of
from cbrtext.classification.voting import VOTE_K
from cbrtext.errors import CbrtextError, Undefined
from cbrtext.evaluation.experiments.spec import Shares, Spec
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance import maintain
from cbrtext.measures import profile
from cbrtext.measures.measuring import aggregate
from cbrtext.parallel import using_threads
from cbrtext.progress import listening
from cbrtext.registry import using_plugins

__all__ = ["Cell", "Figures", "Item", "run_cell"]

type Figures = dict[str, float | str]  # quantity -> its value, or the reason why it has none


class Item(NamedTuple):
    """One thing to compute in a cell. An experiment that gains an item computes only that."""

    kind: Literal["measure", "classifier"]
    name: str
    editor: str
    version: str  # of all the code that it names

    @property
    def key(self) -> str:
        """Its name in the saved cell."""
        return " ".join(filter(None, self))


@dataclass(frozen=True)
class Cell:
    """All that a worker needs; it reads no file but those of plugins."""

    spec: Spec
    cases: CaseBase
    representation: str
    trial: int
    items: tuple[Item, ...]
    threads: int | None


def run_cell(cell: Cell) -> dict[str, Figures]:
    """Compute a cell's items. Its own steps report no progress, which would drown the count of cells."""
    with using_threads(cell.threads), using_plugins(cell.spec.plugins), listening(lambda *_: nullcontext(lambda: None)):
        try:
            work = _Work(cell)
            figures = work.measures([item for item in cell.items if item.kind == "measure"])
            return figures | {item.key: work.scores(item) for item in cell.items if item.kind == "classifier"}
        except CbrtextError as error:
            raise type(error)(f"{cell.cases.source.name}, {cell.representation}: {error}") from error


class _Work:
    def __init__(self, cell: Cell) -> None:
        self.cell, self._kept = cell, dict[str, list[Ints]]()
        representation = None if cell.representation == "default" else cell.representation
        self.graph = as_graph(
            cell.cases, representation=representation, metric=cell.spec.metric, seed=cell.spec.seed + cell.trial
        )

    @cached_property
    def splits(self) -> list[Split]:
        graph, split = self.graph, self.cell.spec.split
        check_classes(graph.cases, "A split")
        if not isinstance(split, Shares):
            return splits_of(graph, split if graph.cases.splits is None else None)
        # Duplicates, and members of a group, follow the first of them.
        shuffled = np.random.default_rng(graph.seed).permutation(graph.order)
        units = units_of(graph.cases)[shuffled]
        _, firsts, units, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
        in_turn, before = np.argsort(firsts), np.empty(len(sizes))
        before[in_turn] = np.cumsum(sizes[in_turn]) - sizes[in_turn]
        place = before[units] / len(graph)
        training = place < split.train
        return splits_of(graph, [(shuffled[training], shuffled[~training & (place < split.train + split.test)])])

    @cached_property
    def training(self) -> list[CaseGraph]:
        return [CaseGraph(self.graph.index.relearned(train), VOTE_K) for train, _ in self.splits]

    def measures(self, items: list[Item]) -> dict[str, Figures]:
        names, on = [item.name for item in items], self.cell.spec.measured_on
        if not items:
            return {}
        if on == "all":
            results = [profile(self.graph, names)]
        else:
            outside = [self.graph.cases.subset(test) if on == "queries" else None for _, test in self.splits]
            results = [profile(graph, names, queries=q) for graph, q in zip(self.training, outside, strict=True)]
        means = {name: aggregate(np.array([r[name] for r in results], dtype=np.float64), "mean") for name in names}
        return {
            item.key: {"measure": results[0].undefined[item.name] if (mean := means[item.name]) is None else mean}
            for item in items
        }

    def scores(self, item: Item) -> Figures:
        try:
            kept = self._survivors(item.editor)
            predictions = [
                held_out_vote(self.graph, rows, test, item.name)
                for rows, (_, test) in zip(kept, self.splits, strict=True)
            ]
        except Undefined as reason:
            return {"accuracy": str(reason)}
        truth = np.concatenate([self.graph.codes[test] for _, test in self.splits])
        figures: dict[str, Any] = scores_of(np.concatenate(predictions), truth)._asdict()
        deleted = 1 - sum(map(len, kept)) / sum(len(train) for train, _ in self.splits)
        return figures | ({"deleted": deleted} if item.editor else {})

    def _survivors(self, editor: str) -> list[Ints]:
        if not editor:
            return [train for train, _ in self.splits]
        if editor not in self._kept:
            pairs = zip(self.splits, self.training, strict=True)
            cv = None if self.graph.cases.splits is None else FOLDS  # the user's split is spent, or was overruled
            self._kept[editor] = [s.train[maintain(graph, editor, cv=cv, evaluate=False).kept] for s, graph in pairs]
        return self._kept[editor]
