"""How often the 90% intervals of `profile` hold the mean of many disjoint samples of one corpus."""

import numpy as np

import cbrtext
from benchmarks.corpora import corpus

SAMPLES, SIZE = 100, 300
MEASURES = "default,n1,n3,balance.entropy"


def run():
    whole = corpus("zh_online_shopping", SAMPLES * SIZE)
    parts = np.arange(len(whole)).reshape(SAMPLES, SIZE)
    results = [cbrtext.profile(whole.subset(rows), MEASURES, intervals=True) for rows in parts]
    print(f"| Measure | Intervals of {SAMPLES} that hold the mean |\n|---|--:|")
    for name in results[0]:
        mean = round(np.mean([result[name] for result in results]), 12)
        ends = np.round([result.intervals[name] for result in results], 12)
        print(f"| {name} | {((ends[:, 0] <= mean) & (mean <= ends[:, 1])).sum()} |")
