"""Accuracy against size for every editor, and for random deletion: five folds of 2,500 cases from each corpus."""

from functools import partial
from pathlib import Path

import numpy as np

import cbrtext
from benchmarks.corpora import SINGLE_LABEL, corpus
from benchmarks.timing import show
from cbrtext.classification.splits import splits_of
from cbrtext.graph import as_graph
from cbrtext.maintenance.trials import Trials
from cbrtext.registry import current_registry

SHARES = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9)


def at_random(graph, share):
    return np.random.default_rng(0).permutation(graph.order)[round(share * len(graph)) :]


def kept(graph, algorithm):
    return cbrtext.maintain(graph, algorithm, evaluate=False).kept


def run():
    edits = {
        name: partial(kept, algorithm=name) for name in current_registry().editors if name not in ("worth", "none")
    }
    edits |= {f"worth {share}": partial(kept, algorithm=f"worth(delete={share})") for share in SHARES}
    edits |= {f"random {share}": partial(at_random, share=share) for share in SHARES}
    outcomes = []
    for name in SINGLE_LABEL:
        graph = as_graph(corpus(name, 2500)).with_k(3)
        trials = Trials(graph, splits_of(graph))
        outcomes.append([(t.deleted, *np.subtract(t.scores, trials.before)) for t in map(trials.of, edits.values())])
    means = dict(zip(edits, 100 * np.mean(outcomes, axis=0), strict=True))
    show([dict(zip(("editor", "deleted", "accuracy", "macro-F1"), (n, *m), strict=True)) for n, m in means.items()])
    draw(means, Path(__file__).parents[1] / "docs/figures/editors.png")


def draw(means, path):
    from matplotlib.figure import Figure

    axes = Figure(figsize=(7.5, 4.6), layout="constrained").subplots()
    for family, colour in {"worth": "#0072B2", "random": "#888888"}.items():
        curve = np.array([(0, 0, 0), *(means.pop(f"{family} {share}") for share in SHARES)])
        axes.plot(curve[:, 0], curve[:, 1], ".-", color=colour, label=family)
    for name, (deleted, change, _) in means.items():
        axes.plot(deleted, change, "o", color="#D55E00", markersize=4)
        left = name in ("crr", "fcnn", "lssm", "renn")  # their neighbours' names take the right
        offset, side = ((-4, -8), "right") if left else ((4, 2), "left")
        axes.annotate(name, (deleted, change), xytext=offset, textcoords="offset points", fontsize=8, ha=side)
    axes.set(xlabel="Cases deleted (%)", ylabel="Change in held-out 3-NN accuracy (points)")
    axes.grid(alpha=0.3)
    axes.legend()
    path.parent.mkdir(exist_ok=True)
    axes.figure.savefig(path, dpi=110)
