"""Training and test sets: the user's own, or stratified folds that keep duplicates and groups together."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cbrtext.arrays import Ints, Mask
from cbrtext.cases import CaseBase
from cbrtext.cases.folds import assign_folds, units_of
from cbrtext.errors import DataError, SettingError, listing
from cbrtext.graph import CaseGraph

__all__ = ["FOLDS", "Split", "check_classes", "given_test_cases", "split_notes", "splits_of"]

FOLDS = 5
_TRAINING = {"train", "training"}
_TESTING = {"test", "testing", "val", "valid", "validation", "dev"}


class Split(NamedTuple):
    """Positions of the cases to learn from and of those to test on."""

    train: Ints
    test: Ints


def check_classes(cases: CaseBase, job: str) -> None:
    """Refuse cases that cannot be classified."""
    if cases.labels is None:
        raise DataError(f"{job} needs labels, and these cases have none. Name their column with --label (label=).")
    if cases.label_kind != "single":
        raise DataError(f"{job} needs a single label for each case, and these have a {cases.label_kind}.")
    if len(cases.classes) < 2:
        raise DataError(f"{job} needs at least two classes, and there is only {listing(cases.classes)}.")


def given_test_cases(cases: CaseBase) -> Mask | None:
    """Return which cases the user's split holds out; None if there is none, or if its values name folds."""
    if cases.splits is None:
        return None
    names = [str(name).strip().lower() for name in cases.splits.tolist()]
    if not set(names) & (_TRAINING | _TESTING):
        return None
    if not set(names) & _TRAINING or not set(names) & _TESTING or set(names) - _TRAINING - _TESTING:
        raise DataError(f"The split has the values {listing(sorted(set(names)))}; mark each case train or test.")
    return np.array([name in _TESTING for name in names])


def splits_of(graph: CaseGraph, cv: Any = None, *, repeats: int = 1) -> list[Split]:
    """Return splits of the labelled cases.

    ``cv`` is a number of folds, a scikit-learn splitter, or pairs of positions. Without it, the cases' own ``splits``
    serve; failing that, five folds, drawn ``repeats`` times.
    """
    cases = graph.cases
    if hasattr(cv, "split") and not isinstance(cv, str):
        rows = np.flatnonzero(cases.labelled)
        groups = None if cases.groups is None else cases.groups[rows].astype(str)
        try:
            pairs: Any = [(rows[a], rows[b]) for a, b in cv.split(rows[:, None], cases.codes[rows], groups)]
        except ValueError as cause:
            raise SettingError(f"cv cannot split these {len(rows):,} labelled cases: {cause}") from cause
    elif cv is None and cases.splits is not None:
        test, names = given_test_cases(cases), cases.splits.astype(str)
        for side, rows_of_side in {} if test is None else {"training": ~test, "test": test}.items():
            if not cases.labelled[rows_of_side].any():
                raise DataError(f"The split's {side} cases have no labels. Label them, or leave out --split (split=).")
        pairs = [(~test, test)] if test is not None else [(names != name, names == name) for name in np.unique(names)]
    elif cv is None or (isinstance(cv, int | np.integer) and cv >= 2):
        pairs = _folds(graph, int(cv or FOLDS), repeats)
    elif isinstance(cv, int | float | str | np.number):
        raise SettingError(f"cv must be 2 or more folds, a scikit-learn splitter or pairs of positions, not {cv!r}.")
    else:
        pairs = cv
    splits = [_checked(cases, train, test) for train, test in pairs]
    if not (usable := [split for split in splits if len(split.train) and len(split.test)]):
        raise DataError("No split has labelled cases on both sides; duplicates, and members of a group, stay together.")
    return usable


def split_notes(graph: CaseGraph, splits: list[Split]) -> list[str]:
    """Say which classes a training set lacks, and whether test cases have duplicates in it."""
    codes, units, names = graph.codes, units_of(graph.cases), graph.cases.class_names
    lost = sorted({names[code] for train, test in splits for code in np.setdiff1d(codes[test], codes[train])}, key=str)
    leaked = sum(int(np.isin(units[test], units[train]).sum()) for train, test in splits)
    notes = []
    if lost:
        notes.append(f"A training set lacks the classes {listing(lost, 5)}, whose test cases count as errors.")
    if leaked:
        notes.append(f"In the given split, {leaked:,} test cases have a duplicate or a group among the training cases.")
    return notes


def _folds(graph: CaseGraph, n_folds: int, repeats: int) -> Iterator[tuple[Mask, Mask]]:
    for repeat in range(repeats):
        folds = assign_folds(graph.cases, n_folds, np.random.default_rng([graph.seed, repeat]).permutation(graph.order))
        yield from ((folds != fold, folds == fold) for fold in range(n_folds))


def _checked(cases: CaseBase, train: Any, test: Any) -> Split:
    try:
        sides = [np.unique(np.arange(len(cases))[np.asarray(side)]) for side in (train, test)]
    except IndexError:
        raise SettingError(f"A split must give positions among the {len(cases):,} cases.") from None
    if len(np.intersect1d(sides[0], sides[1])):
        raise SettingError("A split has cases that are in both its training and its test set.")
    return Split(*(side[cases.labelled[side]] for side in sides))
