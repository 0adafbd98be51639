"""Comparing representations, metrics and k on one case base."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.folds import units_of
from cbrtext.classification.splits import Split, check_classes, split_notes, splits_of
from cbrtext.classification.voting import count_votes
from cbrtext.errors import CbrtextError, DataError, SettingError
from cbrtext.evaluation.candidates import Indexer, Pair, left_out, pairs_to_try
from cbrtext.evaluation.comparison import Comparison, Trial, name_of, ranked
from cbrtext.graph import CaseGraph, QueryGraph, as_graph
from cbrtext.graph.given_index import GivenIndex
from cbrtext.measures.profiling import check_ks
from cbrtext.parallel import using_threads
from cbrtext.progress import track
from cbrtext.registry import Plugins, split_outside_brackets, using_plugins

__all__ = ["MOST_TESTED", "compare"]

USUAL_KS = (1, 3, 10, 30)
MOST_TESTED = 5000


def compare(
    cases: Any,
    representations: Any = None,
    metrics: Any = None,
    k: int | Iterable[int] | None = None,
    *,
    cv: Any = None,
    sample: int | None = MOST_TESTED,
    jobs: int | None = None,
    plugins: Plugins = None,
    **comparing: Any,
) -> Comparison:
    """Rank representations, metrics and k by the held-out accuracy of the similarity-weighted kNN vote.

    All are tested on the same cases and folds, and learn from the training fold alone. A case with no neighbour counts
    at chance: the share of the training cases that have its label.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
    representations : names, transformers or a list of them, optional
        The default is a short list that suits the kind of cases and needs no download.
    metrics : names, functions or a list of them, optional
    k : int or list of int, optional
        The default is 1, 3, 10 and 30.
    cv : int, scikit-learn splitter or pairs of positions, optional
        The default is the cases' own split, or else five folds that keep duplicates and groups together.
    sample : int or None
        Test on a seeded sample of at most this many cases; None tests on all. Training sets stay whole.
    jobs, plugins, **comparing
        As in `build_graph`: ``language``, ``weights``, ``seed``, and text options such as ``min_df``. A
        ``representation`` or ``metric`` is the one in use, which is set beside the others.

    Examples
    --------
    >>> from cbrtext import CaseBase
    >>> cases = CaseBase([[x, 50 * (x % 7)] for x in range(40)], ["low"] * 20 + ["high"] * 20)
    >>> compare(cases, ["as given", "standard"], "euclidean", k=10).best.representation
    'standard'
    """
    ks = USUAL_KS if k is None else check_ks(k)
    if sample is not None and (isinstance(sample, bool) or not isinstance(sample, int | np.integer) or sample < 2):
        raise SettingError(f"sample must be a whole number of at least 2, not {sample!r}.")
    representations, metrics = _listed(representations), _listed(metrics)
    if metrics == ["precomputed"]:
        comparing["metric"] = "precomputed"
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(cases, **comparing)
        check_classes(graph.cases, "compare")
        if isinstance(graph.index, GivenIndex):
            raise DataError("compare needs the cases' texts or features, and this graph was given as neighbours alone.")
        splits, notes = _tested_splits(graph, cv, sample)
        if k is None:
            ks = tuple(one for one in ks if one == 1 or one < min(len(train) for train, _ in splits))
        trials, skipped = _try(graph, pairs_to_try(graph.index, representations, metrics), splits, ks)
    tested = np.concatenate([test for _, test in splits])
    skipped |= {} if representations else left_out(graph.cases)
    settings = {"k": list(ks), "splits": len(splits), "tested": len(np.unique(tested)), "seed": int(graph.seed)}
    if graph.index.settings.weights is not None:
        settings["weights"] = graph.index.settings.weights
    return Comparison(graph.cases, ranked(trials, units_of(graph.cases)[tested]), skipped, settings, tuple(notes))


def _listed(wanted: Any) -> list[Any]:
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str) and not hasattr(wanted, "transform")
    items = list(wanted) if several else [] if wanted is None else [wanted]
    return [part for item in items for part in (split_outside_brackets(item, ",") if isinstance(item, str) else [item])]


def _tested_splits(graph: CaseGraph, cv: Any, sample: int | None) -> tuple[list[Split], list[str]]:
    """Return the splits, with at most ``sample`` test cases in all, each test set in the tie order; and notes."""
    splits, ranks = splits_of(graph, cv), np.argsort(graph.order)
    chosen = np.unique(np.concatenate([test for _, test in splits]))
    notes = []
    if sample is not None and len(chosen) > sample:
        notes.append(f"Tested on a sample of {sample:,} of {len(chosen):,} cases, drawn with seed {graph.seed}.")
        if cv is None and graph.cases.splits is None and graph.cases.groups is None:
            # Random folds are alike, so a few of them serve, and each one left out saves a fit.
            enough = np.searchsorted(np.cumsum([len(test) for _, test in splits]), sample) + 1
            chosen = np.concatenate([test for _, test in splits[:enough]])
        chosen = graph.order[np.random.default_rng(graph.seed).permutation(np.sort(ranks[chosen]))[:sample]]
    splits = [Split(train, graph.order[np.sort(ranks[np.intersect1d(test, chosen)])]) for train, test in splits]
    splits = [split for split in splits if len(split.test)]
    return splits, notes + split_notes(graph, splits)


def _try(
    graph: CaseGraph, pairs: list[Pair], splits: list[Split], ks: Sequence[int]
) -> tuple[list[Trial], dict[str, str]]:
    """Return a trial for each pair that applies and each k, and the reason for each pair that does not."""
    indexer = Indexer(graph.cases, graph.index.settings)
    trials: list[Trial] = []
    skipped: dict[str, str] = {}
    for representation, metric in track(pairs, "Comparing", len(pairs)):
        try:
            index = indexer.index(representation, metric)
            raw = callable(metric) and not index.representation.steps  # only None keeps texts from becoming vectors
            if isinstance(representation, str | None) and not raw:
                representation = index.representation.name  # with the text options, so that it stands alone
            if any(trial.representation == representation and trial.metric == metric for trial in trials):
                continue
            if not index.representation.steps:
                index.fitted_space  # noqa: B018 - so that a refusal names the row among all the cases, not in a fold
            candidate = CaseGraph(index, max(ks))
            parts = [_credits(candidate.split(*split), graph.codes, split, ks) for split in splits]
        except CbrtextError as reason:
            skipped[f"{name_of(representation)}, {name_of(metric)}"] = str(reason)
            continue
        credits, isolated = (np.concatenate(side, axis=-1) for side in zip(*parts, strict=True))
        trials += [
            Trial(representation, metric, k, row, float(isolated.mean())) for k, row in zip(ks, credits, strict=True)
        ]
    if not trials:
        raise SettingError("\n".join(["No candidate applies.", *(f"{name}: {why}" for name, why in skipped.items())]))
    return trials, skipped


def _credits(queries: QueryGraph, codes: Ints, split: Split, ks: Sequence[int]) -> tuple[Floats, Any]:
    """Return, for each k and test case, 1 if the vote is right, or 0, or chance; and which cases have no neighbour."""
    known, truth = codes[split.train], codes[split.test]
    right = [count_votes(queries.neighbours[:, :k], queries.similarities[:, :k], known, -1) == truth for k in ks]
    chance = np.bincount(known, minlength=truth.max() + 1)[truth] / len(known)
    isolated = ~queries.valid[:, 0]
    return np.where(isolated, chance, right), isolated
