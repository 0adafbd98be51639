"""``estimate``: its error on unseen corpora and on large ones, and its speed beside cross-validating an SVM."""

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

import cbrtext
from benchmarks.corpora import corpus
from benchmarks.timing import race, show
from cbrtext.classification.predicting import plain_vectors
from cbrtext.evaluation.estimating.calibrating import WAYS, held_out_errors, load_tasks

LARGE = {"20newsgroups": 12_000, "imdb_50k": 10_000, "banking77": 8_000}  # training cases
TESTS = 5_000


def run():
    unseen()
    large()
    speed()


def unseen():
    tasks = load_tasks()
    show(
        [
            {"classifier": name, "way": way or "as chosen", **held_out_errors(tasks, name, way)}
            for name, ways in WAYS.items()
            for way in [None, *ways]
        ]
    )


def large():
    rows = []
    for name, size in LARGE.items():
        cases = corpus(name, size + TESTS)
        expected = cbrtext.estimate(cases.subset(np.arange(size)))
        actual = cbrtext.estimate(cases, cv=[(np.arange(size), np.arange(size, len(cases)))])
        rows += [
            {"corpus": name, "classifier": each, "held out": actual[each].accuracy, **found._asdict(), "notes": None}
            for each, found in expected.items()
        ]
    show(rows)


def speed():
    cases = corpus("20newsgroups")
    vectors, labels = plain_vectors(cbrtext.build_graph(cases).features), cases.codes
    times, answers = race(
        {
            "estimate": lambda: cbrtext.estimate(cbrtext.CaseBase(vectors, labels))["svm"].accuracy,
            "cross_val_score": lambda: cross_val_score(LinearSVC(), vectors, labels, cv=5).mean(),
        }
    )
    show(
        [
            {"way": way, "seconds": times[way], "ratio": f"{times[way] / times['estimate']:.1f}x", "svm": answers[way]}
            for way in times
        ]
    )
