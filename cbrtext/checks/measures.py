"""The checks of a measure. Each yields its findings, or raises `Undefined` where it does not apply."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.checks.samples import DEGENERATE, GAPS, INCOMPLETE, ISOLATED, REORDERING, SAMPLES, SPARSE
from cbrtext.checks.trials import Trial
from cbrtext.errors import Undefined

__all__ = ["MEASURE_CHECKS"]

_ROUNDING = 1e-6  # similarities of texts are exact to this
_SHUFFLES = (("separate points", "shuffled points"), ("separate texts", "shuffled texts"))


def check_runs(trial: Trial) -> Iterator[str]:
    """Check that it runs on ordinary tables and texts, and has a value for something."""
    special = SPARSE | GAPS | ISOLATED | DEGENERATE | INCOMPLETE
    yield from _errors(trial, (name for name in SAMPLES if name not in special))
    if not any(outcome.found or outcome.error for outcome in trial.outcomes.values()):
        yield "it is undefined on every sample"


def check_no_nan(trial: Trial) -> Iterator[str]:
    """Check that a value that does not exist is given a reason."""
    for name, outcome in trial.outcomes.items():
        if outcome.own_value is not None and math.isnan(outcome.own_value):
            yield f"on {name}, it returned NaN; raise Undefined with the reason"


def check_range(trial: Trial) -> Iterator[str]:
    """Check that the value, and each case's, lies in the declared range."""
    low, high = trial.declared.bounds
    for name, outcome in trial.outcomes.items():
        if found := outcome.found:
            for what, given in (("the value", [found.value]), ("a case's value", found.per_case)):
                values = np.array([] if given is None else given, dtype=np.float64)
                if len(outside := values[(values < low - _ROUNDING) | (values > high + _ROUNDING)]):
                    yield f"on {name}, {what} is {outside[0]:g}, outside {low:g} to {high:g}"


def check_direction(trial: Trial) -> Iterator[str]:
    """Check that shuffled labels are harder than true ones or, failing a difference, unequal classes than equal."""
    if (direction := trial.declared.higher_is) == "neither":
        raise Undefined("no direction is declared")
    moves = _moves(trial, _SHUFFLES) or _moves(trial, [("separate points", "unequal classes")])
    if not moves:
        raise Undefined("neither shuffled labels nor unequal classes move it")
    for rises, evidence in moves:
        if rises != (direction == "harder"):
            yield f"higher is declared {direction}, but {evidence}"


def check_aggregate(trial: Trial) -> Iterator[str]:
    """Check that the value is the declared aggregate of the cases' or, under the default, a figure of its own."""
    how = trial.declared.aggregate
    for name, outcome in trial.outcomes.items():
        found = outcome.found
        if found and found.per_case is not None and (outcome.own_value is None or how != "mean"):
            defined = found.per_case[~np.isnan(found.per_case)]
            if len(defined) and not _close(found.value, expected := getattr(defined, how)()):
                yield f"on {name}, the value is {found.value:g}, but the {how} of the cases' values is {expected:g}"


def check_repeatable(trial: Trial) -> Iterator[str]:
    """Check that a second run gives the same answer."""
    return _differences(trial, "again", "seed what is random with graph.seed")


def check_row_order(trial: Trial) -> Iterator[str]:
    """Check that the order of the rows changes nothing."""
    return _differences(trial, "reordered", "sample, fit and break ties in graph.order", REORDERING)


def check_label_names(trial: Trial) -> Iterator[str]:
    """Check that the names of the labels change nothing."""
    return _differences(trial, "renamed", "use graph.codes")


def check_sparse_input(trial: Trial) -> Iterator[str]:
    """Check that it runs, or is undefined, on sparse matrices."""
    return _errors(trial, SPARSE)


def check_nominal_and_missing(trial: Trial) -> Iterator[str]:
    """Check that it runs, or is undefined, on tables with categories and gaps."""
    return _errors(trial, GAPS)


def check_no_neighbour(trial: Trial) -> Iterator[str]:
    """Check that it runs, or is undefined, where cases have no neighbour."""
    return _errors(trial, ISOLATED)


def check_degenerate_input(trial: Trial) -> Iterator[str]:
    """Check that it runs, or is undefined, on tiny, constant and contradictory case bases."""
    return _errors(trial, DEGENERATE)


def check_needs(trial: Trial) -> Iterator[str]:
    """Check that it does without what it does not declare."""
    yield from _errors(trial, INCOMPLETE)
    if not trial.declared.supervised:
        for _, evidence in _moves(trial, _SHUFFLES):
            yield f"its needs leave out labels, but {evidence}"


def check_unchanged_arguments(trial: Trial) -> Iterator[str]:
    """Check that it leaves the graph as it found it."""
    for name, outcome in trial.outcomes.items():
        for part in outcome.changed:
            yield f"on {name}, it changed graph.{part}; work on a copy"


MEASURE_CHECKS: tuple[Callable[[Trial], Iterator[str]], ...] = (
    check_runs,
    check_no_nan,
    check_range,
    check_direction,
    check_aggregate,
    check_repeatable,
    check_row_order,
    check_label_names,
    check_sparse_input,
    check_nominal_and_missing,
    check_no_neighbour,
    check_degenerate_input,
    check_needs,
    check_unchanged_arguments,
)


def _errors(trial: Trial, samples: Iterable[str]) -> Iterator[str]:
    return (f"on {name}, {trial.outcomes[name].error}" for name in samples if trial.outcomes[name].error)


def _moves(trial: Trial, pairs: Iterable[tuple[str, str]]) -> list[tuple[bool, str]]:
    """Return, for each pair of samples on which the value differs, whether it rises and the figures."""
    moves = []
    for first, second in pairs:
        before, after = trial.value(first), trial.value(second)
        if before is not None and after is not None and not _close(before, after):
            moves.append((after > before, f"it is {before:g} on {first} and {after:g} on {second}"))
    return moves


def _differences(trial: Trial, variant: str, advice: str, rows: Ints | None = None) -> Iterator[str]:
    for name in ("noisy table", "noisy texts"):
        first, second = trial.outcomes[name].found, trial.outcomes[f"{name}, {variant}"].found
        before, after = trial.value(name), trial.value(f"{name}, {variant}")
        if not _close(before, after):
            yield f"on {name} the value is {before}, but {after} when {variant}; {advice}"
        elif first and second and first.per_case is not None:
            expected = first.per_case if rows is None else first.per_case[rows]
            if not _close(expected, second.per_case):
                yield f"on {name}, the cases' values differ when {variant}; {advice}"


def _close(first: float | Floats | None, second: float | Floats | None) -> bool:
    if first is None or second is None:
        return first is second
    return np.allclose(first, second, rtol=_ROUNDING, atol=_ROUNDING**2, equal_nan=True)
