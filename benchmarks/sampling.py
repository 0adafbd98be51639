"""The error of the overlap, separability and geometry measures that sample, over five seeds."""

from unittest import mock

import numpy as np

import cbrtext
from benchmarks.corpora import corpus, data_folder
from benchmarks.timing import show


def errors(cases, measures, exact):
    results = [cbrtext.profile(cases, measures, seed=seed) for seed in range(5)]
    for name, truth in zip(measures, exact, strict=True):
        values = np.array([result[name] for result in results])
        spread = np.abs(values - (values.mean() if truth is None else truth)).max()
        yield {
            "case base": cases.source.name,
            "measure": name,
            "exact": truth,
            "mean": values.mean(),
            "worst error": spread,
        }


def run():
    rows = []
    for cases in (
        corpus("ag_news_test"),
        corpus("trec_questions"),
        cbrtext.read(data_folder() / "tabular/pendigits.arff"),
    ):
        exact = cbrtext.profile(cases, "cls_coef(sample=20000),hubs(sample=20000)").values()
        rows += errors(cases, ["cls_coef", "hubs", "density", "l3", "n4"], [*exact, None, None, None])
    for cases in (corpus("webkb"), corpus("sms_spam", 4000)):
        with mock.patch("cbrtext.plugins.geometry.dimensions.MOST_EXACT", len(cases)):
            exact = cbrtext.profile(cases, "t3").values()
        rows += errors(cases, ["t3"], exact)
    cases, measures = corpus("banking77"), ["f1v", "f3", "f4", "l2"]
    with mock.patch("cbrtext.measures.features.MOST_PAIRS", 3000):
        exact = cbrtext.profile(cases, measures).values()
    show([*rows, *errors(cases, measures, exact)])
