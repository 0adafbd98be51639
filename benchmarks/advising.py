"""`advise` beside cross-validating its options, in CPU seconds; and the regret that luck alone causes."""

import time

import numpy as np
from msgspec import structs

import cbrtext
from benchmarks.corpora import corpus
from benchmarks.timing import show
from cbrtext.advice.metacases import Outcome
from cbrtext.advice.questions import OBJECTIVES, QUESTIONS
from cbrtext.evaluation.experiments import load_spec


def cpu_seconds(call):
    started = time.process_time()
    call()
    return time.process_time() - started


def speed():
    source = {"source": "ag_news_test", "sample": {"size": 5000}}
    editors, representations = load_spec("maintenance")[0].editors, load_spec("indexing")[0].representations
    specs = [{"editors": editors}, {"representations": representations, "classifiers": ["knn"]}]
    cases = corpus("ag_news_test", 5000)
    cbrtext.advise(cases.subset(range(100)))
    advising = cpu_seconds(lambda: cbrtext.advise(cases, jobs=1))
    trying = cpu_seconds(lambda: [cbrtext.experiment({"casebases": [source], **spec}, jobs=1) for spec in specs])
    show([{"advise": advising, "cross-validating": trying, "share": advising / trying}])


def luck():
    """Choose by a second cross-validation of the same task, with other folds, and score that choice on the first."""
    spec = load_spec("maintenance")[0]
    fewer = tuple(structs.replace(rule, count=rule.count // 7) for rule in spec.tasks)
    means = cbrtext.experiment(structs.replace(spec, casebases=(), tasks=fewer, measures=(), seed=1), jobs=1).means()
    first = [case for case in cbrtext.MetaCaseBase.shipped("maintenance").cases if (case.name, "default") in means]
    second = []
    for case in first:
        found = means[case.name, "default"]
        before = found["knn", "", "accuracy"]
        outcomes = {e: Outcome(found["knn", e, "accuracy"] - before, found["knn", e, "deleted"]) for e in spec.editors}
        second.append(structs.replace(case, accuracy=before, outcomes=outcomes))
    rows = []
    for objective in OBJECTIVES:
        scores, again = (QUESTIONS[objective].scores(cases, spec.editors) for cases in (first, second))
        regret = scores.max(axis=1) - scores[np.arange(len(first)), again.argmax(axis=1)]
        rows.append({"objective": objective, "tasks": len(first), "regret of cross-validating": regret.mean()})
    show(rows)


def run():
    speed()
    luck()
