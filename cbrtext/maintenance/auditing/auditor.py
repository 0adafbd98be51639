"""`audit`: find the cases that deserve a second look."""

from typing import Any

import numpy as np

from cbrtext.arrays import read_only
from cbrtext.cases import CaseBase
from cbrtext.graph import as_graph
from cbrtext.maintenance.auditing.duplicates import distinct_problems, duplicate_groups
from cbrtext.maintenance.auditing.outliers import isolation_of
from cbrtext.maintenance.auditing.result import Audit
from cbrtext.maintenance.auditing.suspects import Verdicts, judge_labels
from cbrtext.parallel import using_threads
from cbrtext.progress import check_memory
from cbrtext.registry import Plugins, using_plugins

__all__ = ["audit"]

AUDIT_K = 30
MOST_CELLS = 20_000_000  # cases x classes: about 2 GB while the labels are judged
_SHOWN_NEIGHBOURS = 10
_BYTES_PER_EDGE = 160


def audit(
    cases: Any, *, k: int | None = None, jobs: int | None = None, plugins: Plugins = None, **comparing: Any
) -> Audit:
    """Find labels that look wrong, duplicates, outliers and the classes that are most confused.

    Parameters
    ----------
    cases : CaseBase, CaseGraph or path
        Without single labels in two classes or more, only duplicates and outliers are found.
    k : int, optional
        The neighbours whose labels are heard. The default is 30.
    jobs, plugins, metric, representation, language, weights, seed
        As in `build_graph`.

    Examples
    --------
    >>> found = audit(CaseBase([[x] for x in (0, 1, 2, 3, 4, 20, 21, 22, 23, 24)], list("aabaabbbbb")))
    >>> int(found.suspects[0]), found.suggested[2]
    (2, 'a')
    """
    k = AUDIT_K if k is None else k
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(cases, **comparing).with_k(k)
        work = f"An audit of {len(graph):,} cases with k = {graph.k:,}"
        check_memory(_BYTES_PER_EDGE * len(graph) * graph.k, work, "Lower k, or audit a sample.")
        distinct, rows, problems = distinct_problems(graph)
        if obstacle := _obstacle(graph.cases):
            verdicts = Verdicts(np.full(len(graph), np.nan), graph.codes, np.zeros(len(graph), dtype=np.bool_))
        else:
            verdicts = judge_labels(graph.codes, distinct, problems)
        duplicates = duplicate_groups(graph, distinct, problems)
        isolation, outlying = isolation_of(distinct)
        neighbours = np.append(rows, -1)[distinct.neighbours[problems, :_SHOWN_NEIGHBOURS]]
    doubted = graph.order[(graph.cases.labelled & (verdicts.favoured != graph.codes))[graph.order]]
    isolation, outliers = isolation[problems], graph.order[outlying[problems[graph.order]]]
    return Audit(
        graph.cases,
        suspicion=read_only(verdicts.suspicion),
        suggested_codes=read_only(verdicts.favoured),
        suspects=read_only(doubted[np.argsort(-verdicts.suspicion[doubted], kind="stable")]),
        neighbours=read_only(neighbours),
        n_without_evidence=0 if obstacle else int((graph.cases.labelled & ~verdicts.informed).sum()),
        duplicates=duplicates,
        isolation=read_only(isolation),
        outliers=read_only(outliers[np.argsort(-isolation[outliers], kind="stable")]),
        settings=graph.index.describe() | {"k": distinct.k},
        unjudged=obstacle,
    )


def _obstacle(cases: CaseBase) -> str | None:
    """Return why the labels cannot be judged, if they cannot."""
    if not cases.labelled.any():
        return "the cases have none"
    if cases.label_kind != "single":
        return "that needs a single label for each case"
    if len(cases.classes) < 2:
        return "there is only one class"
    if len(cases) * len(cases.classes) > MOST_CELLS:
        return f"{len(cases):,} cases x {len(cases.classes):,} classes is over the limit of {MOST_CELLS:,}"
    return None
