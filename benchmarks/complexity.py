"""Whole processes: the complexity measures beside pymfe's, and every measure beside the yardstick."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.corpora import corpus_path
from benchmarks.timing import CBRTEXT, process, race, show, yardstick

SCRIPT = """import json, sys, time
import numpy as np
table = np.load(sys.argv[1])
{imports}
started = time.perf_counter()
{work}
json.dump([time.perf_counter() - started, float(n1), float(n3)], open(sys.argv[2], "w"))"""
CONTENDERS = {
    "cbrtext": SCRIPT.format(
        imports="from cbrtext import CaseBase, profile",
        work="r = profile(CaseBase(table[:, :-1], table[:, -1]), 'overlap,separability,geometry')\n"
        "n1, n3 = r['N1'], r['N3']",
    ),
    "pymfe": SCRIPT.format(
        imports="from pymfe.mfe import MFE",
        work="r = dict(zip(*MFE(groups=['complexity'], summary=['mean']).fit(table[:, :-1], table[:, -1]).extract()))\n"
        "n1, n3 = r['n1'], r['n3.mean']",
    ),
}


def run():
    from sklearn.datasets import make_classification

    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.npy")
        np.save(table, np.column_stack(make_classification(5000, 50, n_informative=20, n_classes=3, random_state=0)))
        calls = {
            name: process(sys.executable, "-c", code, table, Path(folder, name)) for name, code in CONTENDERS.items()
        }
        times, peaks = race(calls, rounds=2)
        answers = {name: json.loads(Path(folder, name).read_text()) for name in CONTENDERS}
    assert np.allclose(answers["cbrtext"][1:], answers["pymfe"][1:], atol=1e-3), answers
    show([{"5,000 x 50": n, "after imports": answers[n][0], "process": times[n], "MB": round(peaks[n])} for n in times])
    path = corpus_path("20newsgroups")
    times, peaks = race(
        {"all": process(*CBRTEXT, "profile", path, "--measures", "all"), "yardstick": yardstick(path)}, 2
    )
    show(
        [
            {
                "corpus": "20newsgroups",
                **times,
                "ratio": f"{times['all'] / times['yardstick']:.1f}x",
                "MB": round(peaks["all"]),
            }
        ]
    )
