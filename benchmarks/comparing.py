"""Whether the representation that `compare` ranks first is within a point of the best on held-out cases."""

import time

import numpy as np

import cbrtext
from benchmarks.corpora import HELD_OUT, SINGLE_LABEL, TUNING, corpus

LEAST_CLASSES = (None, 2, 5)  # of each corpus's three tasks; None is all
HELD_OUT_LONG, HELD_OUT_SHORT, SHORT = 3000, 10_000, 500  # cases; cases; mean characters


def tasks(name):
    """Yield cases and how many of them, from the first, are for training: 1,000 to 2,000, but at most half."""
    whole = corpus(name)
    for number, least in enumerate(LEAST_CLASSES):
        rng = np.random.default_rng([SINGLE_LABEL.index(name), number])
        size, classes = int(rng.integers(1000, 2001)), rng.permutation(len(whole.classes))
        enough = np.searchsorted(np.cumsum(np.bincount(whole.codes)[classes]), size + HELD_OUT_LONG) + 1
        chosen = classes[: max(least, enough) if least else None]
        order = whole.tie_order(seed=1 + number)  # duplicates are adjacent in it, and so fall on one side
        order = order[np.isin(whole.codes[order], chosen)]
        size = min(size, len(order) // 2)
        short = np.mean([len(text) for text in whole.take(order[:size])]) < SHORT
        rows = order[: size + (HELD_OUT_SHORT if short else HELD_OUT_LONG)]
        yield cbrtext.CaseBase(whole.take(rows), whole.labels[rows]), size


def trial(cases, size):
    """Return the ranking from the training part, the held-out accuracies, and the seconds that the ranking took."""
    train, test = np.arange(size), np.arange(size, len(cases))
    start = time.process_time()
    ranking = cbrtext.compare(cases.subset(train))
    seconds = time.process_time() - start
    truth = cbrtext.compare(cases, cv=[(train, test)], sample=None)
    return ranking, {(c.representation, c.k): c.accuracy for c in truth}, seconds


def losses(ranking, truth):
    """Return the points lost on the held-out part, where each representation has the k that the ranking gave it."""
    own = {}
    for candidate in ranking:
        own.setdefault(candidate.representation, truth[candidate.representation, candidate.k])
    first, best = own[ranking[0].representation], max(own.values())
    return 100 * np.array([best - first, max(truth.values()) - first, best - own["tfidf"]])


def report(lost):
    print("| Corpora | Tasks | Within a point | Mean loss | Worst | Of the best with any k | Always `tfidf` |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for title, names in (("Tuning", TUNING), ("The others", HELD_OUT), ("All", SINGLE_LABEL)):
        rows = np.array([row for name in names for row in lost[name]])
        within, loss = (rows <= 1 + 1e-9).sum(axis=0), rows.mean(axis=0)
        cells = [title, len(rows), f"{within[0]} ({within[0] / len(rows):.0%})", f"{loss[0]:.2f}"]
        cells += [f"{rows[:, 0].max():.1f}", within[1], f"{within[2]}, losing {loss[2]:.1f}"]
        print(f"| {' | '.join(map(str, cells))} |")


def run():
    results = {name: [trial(*task) for task in tasks(name)] for name in SINGLE_LABEL}
    report({name: [losses(ranking, truth) for ranking, truth, _ in trials] for name, trials in results.items()})
    seconds = [seconds for trials in results.values() for *_, seconds in trials]
    print(f"\nA ranking takes {np.median(seconds):.1f} s of one core at the median, and {max(seconds):.1f} s at most.")
