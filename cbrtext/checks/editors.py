"""Running an editor on the samples, and the checks of what it did."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from cbrtext.arrays import Ints, Mask
from cbrtext.checks.samples import DEGENERATE, GAPS, INCOMPLETE, ISOLATED, REORDERING, SAMPLES, SPARSE, sample_graph
from cbrtext.checks.trials import fingerprints, strict_arithmetic
from cbrtext.errors import CbrtextError
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.registry import EditorDeclaration, Entry

__all__ = ["EDITOR_CHECKS", "try_editor"]

_BAD_ANSWER = "must return positions"


@dataclass
class Edits:
    """What an editor kept, how it failed and what it changed, by sample."""

    kept: dict[str, Mask] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    changed: dict[str, list[str]] = field(default_factory=dict)


def try_editor(entry: Entry[EditorDeclaration], _graphs: dict[str, CaseGraph]) -> Edits:
    """Run an editor on the samples that `maintain` would give it: labelled cases of two classes or more."""
    algorithm, edits = choose_algorithm(entry.id), Edits()
    for name in SAMPLES:
        # A graph remembers its edits, so each run has a new one.
        if name in INCOMPLETE or len((whole := sample_graph(name)).cases.classes) < 2:
            continue
        graph = whole.with_k(entry.declared.k)
        before = fingerprints(graph)
        try:
            with strict_arithmetic():
                edits.kept[name] = algorithm.run(graph)[0]
        except CbrtextError as fault:
            edits.errors[name] = str(fault)
        edits.changed[name] = [part for part, after in fingerprints(graph).items() if after != before[part]]
    return edits


def check_runs(edits: Edits) -> Iterator[str]:
    """Check that it runs on ordinary tables and texts."""
    return _errors(edits, (name for name in SAMPLES if name not in SPARSE | GAPS | ISOLATED | DEGENERATE))


def check_positions(edits: Edits) -> Iterator[str]:
    """Check that it answers with positions of cases, or a mask of them."""
    return (f"on {name}, {error}" for name, error in edits.errors.items() if _BAD_ANSWER in error)


def check_repeatable(edits: Edits) -> Iterator[str]:
    """Check that a second run keeps the same cases."""
    return _differences(edits, "again", "seed what is random with graph.seed")


def check_row_order(edits: Edits) -> Iterator[str]:
    """Check that the order of the rows changes nothing."""
    return _differences(edits, "reordered", "visit cases and break ties in graph.order", REORDERING)


def check_label_names(edits: Edits) -> Iterator[str]:
    """Check that the names of the labels change nothing."""
    return _differences(edits, "renamed", "use graph.codes")


def check_sparse_input(edits: Edits) -> Iterator[str]:
    """Check that it runs on sparse matrices."""
    return _errors(edits, SPARSE)


def check_nominal_and_missing(edits: Edits) -> Iterator[str]:
    """Check that it runs on tables with categories and gaps."""
    return _errors(edits, GAPS)


def check_degenerate_input(edits: Edits) -> Iterator[str]:
    """Check that it runs on tiny, constant and contradictory case bases, and where cases have no neighbour."""
    return _errors(edits, DEGENERATE | ISOLATED)


def check_unchanged_arguments(edits: Edits) -> Iterator[str]:
    """Check that it leaves the graph as it found it."""
    for name, parts in edits.changed.items():
        yield from (f"on {name}, it changed graph.{part}; work on a copy" for part in parts)


EDITOR_CHECKS: tuple[Callable[[Edits], Iterator[str]], ...] = (
    check_runs,
    check_positions,
    check_repeatable,
    check_row_order,
    check_label_names,
    check_sparse_input,
    check_nominal_and_missing,
    check_degenerate_input,
    check_unchanged_arguments,
)


def _errors(edits: Edits, samples: Iterable[str]) -> Iterator[str]:
    return (f"on {name}, {edits.errors[name]}" for name in samples if name in edits.errors)


def _differences(edits: Edits, variant: str, advice: str, rows: Ints | None = None) -> Iterator[str]:
    for name in ("noisy table", "noisy texts"):
        first, second = edits.kept.get(name), edits.kept.get(f"{name}, {variant}")
        if first is not None and second is not None:
            count = np.count_nonzero((first if rows is None else first[rows]) != second)
            if count:
                yield f"on {name}, the fate of {count} cases changes when {variant}; {advice}"
