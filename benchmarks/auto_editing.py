"""``auto`` on five fixed splits of each case base (at most 8,000 cases), scored on test cases that it never saw."""

import numpy as np

import cbrtext
from benchmarks.corpora import HELD_OUT, TUNING, corpus, tables
from benchmarks.timing import show
from cbrtext.classification.scores import held_out_vote, scores_of
from cbrtext.classification.splits import splits_of
from cbrtext.graph import as_graph

MOST = 8000


def changes(cases, algorithm="auto", n_splits=5):
    """Return the share deleted, and the changes in accuracy and macro-F1, each in points and a mean over the splits."""
    graph, rows = as_graph(cases).with_k(3), []
    for train, test in splits_of(graph, 5)[:n_splits]:
        training = cbrtext.CaseGraph(graph.index.relearned(train), 3)
        kept = train[cbrtext.maintain(training, algorithm, evaluate=False).kept]
        before, after = (scores_of(held_out_vote(graph, known, test), graph.codes[test]) for known in (train, kept))
        rows.append([1 - len(kept) / len(train), *np.subtract(after, before)])
    return 100 * np.mean(rows, axis=0)


def summary(name, results):
    deleted, accuracy, f1 = np.transpose(results)
    losses = {"accuracy loss": -accuracy.clip(max=0).mean(), "macro-F1 loss": -f1.clip(max=0).mean()}
    return {"case bases": name, "deleted": deleted.mean(), **losses, "worst loss": max(0.0, -accuracy.min())}


def run():
    results = {name: changes(corpus(name, MOST)) for name in TUNING + HELD_OUT}
    show([dict(zip(("corpus", "deleted", "accuracy", "macro-F1"), (n, *r), strict=True)) for n, r in results.items()])
    groups = {"tuning corpora": TUNING, "other corpora": HELD_OUT, "all corpora": TUNING + HELD_OUT}
    rows = [summary(group, [results[name] for name in names]) for group, names in groups.items()]
    show([*rows, summary("tables", [changes(cases) for cases in tables(MOST)])])
