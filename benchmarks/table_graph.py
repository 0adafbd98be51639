"""The top-10 graph of numeric tables, beside the faster of scikit-learn's k-d tree and its brute force."""

import numpy as np
from sklearn.datasets import make_classification
from sklearn.neighbors import NearestNeighbors

import cbrtext
from benchmarks.corpora import data_folder
from benchmarks.plain_loops import rate
from benchmarks.timing import race, show

K = 10


def generated(n, dimensions):
    informative = min(dimensions, 10)
    return make_classification(n, dimensions, n_informative=informative, n_redundant=0, random_state=0)[0]


def compared(name, points, metric, per_second):
    # Gower's distance is the Manhattan distance of the columns scaled to their ranges, over their number.
    theirs = points / np.ptp(points, axis=0) / points.shape[1] if metric == "gower" else points

    def peer(algorithm):
        search = NearestNeighbors(n_neighbors=K, algorithm=algorithm, p=1 if metric == "gower" else 2, n_jobs=-1)
        return lambda: search.fit(theirs).kneighbors()[0]

    # Each of the others is many times slower where it is left out.
    algorithms = ["kd_tree"] * (points.shape[1] <= 16) + ["brute"] * (len(points) <= 50_000)
    contenders = {"cbrtext": lambda: cbrtext.build_graph(points, K, metric).distances}
    cbrtext.build_graph(points[:5000], K, metric)
    times, answers = race(contenders | {algorithm: peer(algorithm) for algorithm in algorithms}, rounds=5)
    assert all(np.allclose(answer, answers["cbrtext"], atol=1e-6) for answer in answers.values())
    best = min(algorithms, key=times.get)
    ratio = f"{times[best] / times['cbrtext']:.1f}x"
    return {
        "table": name,
        "metric": metric,
        "cbrtext": times["cbrtext"],
        "scikit-learn": times[best],
        "by": best,
        "ratio": ratio,
        "plain loop": len(points) ** 2 / 2 * points.shape[1] / per_second,
    }


def run():
    tables = {
        f"{n:,} x {d}": generated(n, d)
        for n, d in [(200_000, 2), (200_000, 4), (50_000, 8), (20_000, 50), (10_000, 200)]
    }
    tables["letter"] = cbrtext.read(data_folder() / "tabular/letter.arff").data.values
    per_second = rate(scattered=False)
    print(f"A plain loop does {per_second:.2g} multiply-adds a second.\n")
    show(
        [
            compared(name, points, metric, per_second)
            for name, points in tables.items()
            for metric in ("euclidean", "gower")
        ]
    )
