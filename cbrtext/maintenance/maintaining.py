"""`maintain`: edit a case base, and measure what that costs."""

from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cbrtext.arrays import Mask, read_only
from cbrtext.classification.splits import FOLDS, check_classes, given_test_cases, split_notes, splits_of
from cbrtext.classification.voting import VOTE_K
from cbrtext.errors import DataError, SettingError
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance.algorithms import Algorithm, choose_algorithm
from cbrtext.maintenance.auto import after_deleting, most_deletion
from cbrtext.maintenance.result import Maintenance
from cbrtext.maintenance.trials import Trial, Trials, trial_splits
from cbrtext.maintenance.worth import deletions, reasons_for
from cbrtext.parallel import using_threads
from cbrtext.progress import check_memory, foreseeing
from cbrtext.registry import Plugins, using_plugins

__all__ = ["TOLERANCE", "check_tolerance", "maintain"]

TOLERANCE = 0.005
_COSTLY = 0.01
_SEARCHES_FOR_AUTO = 22  # on a large case base it compares so many times the pairs of its first held-out vote
_BYTES_PER_CASE = 8_000  # for auto's lists of neighbours


class _Edited(NamedTuple):
    kept: Mask
    reasons: dict[int, str]
    trial: Trial | None  # the same edit, scored on held-out cases
    curve: tuple[Trial, ...] = ()


def maintain(
    cases: Any,
    algorithm: Any = "auto",
    *,
    tolerance: float = TOLERANCE,
    size: int | float | None = None,
    k: int | None = None,
    cv: Any = None,
    evaluate: bool = True,
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
) -> Maintenance:
    """Choose the cases to keep. No class is emptied, and cases without a label always stay.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
        If they come with a split into train and test, only the training cases are edited.
    algorithm : str, path or function
        ``"auto"`` deletes as much as it can within the tolerance. Otherwise an editor (``"enn(k=5)"``), a sequence
        (``"bbnr>crr"``), a committee (``"majority(enn, bbnr, tomek)"``), a YAML file or a function of the graph.
    tolerance : float
        The cross-validated accuracy that ``"auto"`` may lose: 0.005 is half a point.
    size : int or float, optional
        The number of cases, or below 1 the share, for ``"auto"`` to keep, whatever that costs.
    k : int, optional
        The neighbours that vote, in the editors and in the scores. The default is 3.
    cv : int, splitter or pairs of positions, optional
        How to hold cases out. The default is five folds; on a large case base, only as many as test 8,000 cases.
    evaluate : bool
        If false, skip the held-out scores where they decide nothing, which is most of a named editor's time.
    jobs, plugins, metric, representation, language, weights, seed
        As in `build_graph`.

    Examples
    --------
    >>> from cbrtext import CaseBase
    >>> maintain(CaseBase([[0], [1], [2], [3], [20], [21], [22]], list("aababbb")), "enn").kept.tolist()
    [0, 1, 3, 4, 5, 6]
    """
    automatic = isinstance(algorithm, str) and algorithm == "auto"
    check_tolerance(tolerance)
    size = size.item() if isinstance(size, np.generic) else size  # whether it is an int decides what 1 means
    if size is not None and not automatic:
        raise SettingError("size is for the algorithm auto; a named editor decides for itself how much to delete.")
    searching = automatic and size is None
    forecast = foreseeing("Maintenance", _SEARCHES_FOR_AUTO) if searching else nullcontext()
    with using_threads(jobs), using_plugins(plugins), forecast:
        whole = as_graph(cases, **comparing).with_k(VOTE_K if k is None else k)
        check_classes(whole.cases, "Maintenance")
        chosen = None if automatic else choose_algorithm(algorithm, k)
        held = None if cv is not None else given_test_cases(whole.cases)
        rows = np.flatnonzero(whole.cases.labelled & (True if held is None else ~held))
        graph = whole if len(rows) == len(whole) else CaseGraph(whole.index.relearned(rows), whole.k)
        if searching:
            work = f"auto on {len(graph):,} cases"
            check_memory(_BYTES_PER_CASE * len(graph), work, 'Name an editor, such as "enn".')
        unlabelled = int((~whole.cases.labelled).sum())
        notes = [f"{unlabelled:,} cases have no label, and stay."] if unlabelled else []
        notes += [] if held is None else [f"The {int(held.sum()):,} test cases were not edited."]
        trials = _trials(whole, cv, searching and held is None, notes) if evaluate or searching else None
        if chosen:
            edited, goal = _by_algorithm(graph, chosen, trials), dict[str, Any]()
        elif searching:
            # A given test set is for the report alone, so the search has folds of its own.
            search = trials if held is None else Trials(graph, splits_of(graph, FOLDS))
            edited, goal = _within_tolerance(graph, tolerance, search, trials), {"tolerance": tolerance}
        else:
            edited, goal = _by_share(graph, _share_to_delete(size, whole, graph), trials), {"size": size}
    loss = trials.before.accuracy - edited.trial.scores.accuracy if trials and edited.trial else 0
    if loss > max(tolerance, _COSTLY):
        notes.append(
            f"This edit costs {100 * loss:.1f} points of accuracy. auto, with no size, keeps within a tolerance."
        )
    return Maintenance(
        whole.cases,
        read_only(np.setdiff1d(np.arange(len(whole)), rows[~edited.kept])),
        {int(rows[row]): reason for row, reason in edited.reasons.items()},
        whole.index.describe() | {"algorithm": chosen.name if chosen else "auto", "k": whole.k} | goal,
        before=trials.before if trials else None,
        trial=edited.trial,
        n_tested=trials.n_tested if trials else 0,
        curve=edited.curve,
        notes=tuple(notes),
    )


def check_tolerance(tolerance: Any) -> None:
    """Refuse what cannot be a share of accuracy, such as a number of points."""
    if not (isinstance(tolerance, int | float) and 0 <= tolerance < 0.5):
        raise SettingError(
            f"tolerance is a share of accuracy below 0.5, such as 0.005 for half a point, not {tolerance!r}."
        )


def _by_algorithm(graph: CaseGraph, algorithm: Algorithm, trials: Trials | None) -> _Edited:
    return _Edited(*algorithm.run(graph), trials.of(lambda training: algorithm.run(training)[0]) if trials else None)


def _by_share(graph: CaseGraph, share: float, trials: Trials | None) -> _Edited:
    kept = after_deleting(graph, share)
    reasons = reasons_for(*deletions(graph, int((~kept).sum())))
    return _Edited(kept, reasons, trials.of(partial(after_deleting, share=share)) if trials else None)


def _within_tolerance(graph: CaseGraph, tolerance: float, search: Trials | None, trials: Trials | None) -> _Edited:
    """Delete the largest share that ``search`` finds safe, and score that on ``trials``."""
    if search is None:
        return _by_share(graph, 0.0, None)
    share, curve = most_deletion(search, tolerance)
    if search is trials:  # the search has scored it already
        return _by_share(graph, share, None)._replace(trial=curve[share], curve=tuple(curve.values()))
    return _by_share(graph, share, trials)._replace(curve=tuple(curve.values()))


def _trials(graph: CaseGraph, cv: Any, repeated: bool, notes: list[str]) -> Trials | None:
    try:
        splits = trial_splits(graph, cv, repeated=repeated)
    except DataError as reason:
        if cv is not None or graph.cases.splits is not None:
            raise
        notes.append(f"Nothing could be scored. {reason}")
        return None
    notes += split_notes(graph, splits)
    return Trials(graph, splits)


def _share_to_delete(size: Any, whole: CaseGraph, edited: CaseGraph) -> float:
    least, untouched = len(edited.cases.classes), len(whole) - len(edited)
    if isinstance(size, bool) or not isinstance(size, int | float) or not size > 0 or (size > 1 and float(size) % 1):
        raise SettingError(f"size is a number of cases, or a share between 0 and 1, not {size!r}.")
    keep = max(least, round(size * len(edited))) if size <= 1 and not isinstance(size, int) else int(size) - untouched
    if keep < least:
        raise SettingError(f"size must be at least {least + untouched:,}, since every class keeps a case.")
    return max(0.0, 1 - keep / len(edited))
