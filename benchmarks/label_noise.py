"""``audit`` against cleanlab, at finding the 10% of labels that were flipped (samples of at most 4,000 cases)."""

import time
import warnings

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

import cbrtext
from benchmarks.corpora import HELD_OUT, TUNING, corpus, tables
from benchmarks.timing import show
from cbrtext.graph import as_graph

MOST = 4000
NOISE = 0.1
SCORES = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")
TABLES = ("breast.w", "credit.g", "pendigits", "vowel", "waveform5000")


def flip(codes, vectors, kind):
    """Move a tenth of the cases to any other class ("uniform"), or to that with the nearest centroid ("similar")."""
    rng, n_classes = np.random.default_rng(0), codes.max() + 1
    rows, noisy = rng.permutation(len(codes))[: round(NOISE * len(codes))], codes.copy()
    if kind == "uniform":
        noisy[rows] = (codes[rows] + rng.integers(1, n_classes, len(rows))) % n_classes
    else:
        centroids = np.vstack([vectors[codes == code].mean(axis=0) for code in range(n_classes)])
        noisy[rows] = (cosine_similarity(centroids) - 3 * np.eye(n_classes)).argmax(axis=1)[codes[rows]]
    return np.unique(noisy, return_inverse=True)[1], noisy != codes


def cleanlab_suspicions(vectors, labels):
    with warnings.catch_warnings(action="ignore"):  # of classes with under five cases
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        chances = cross_val_predict(LogisticRegression(), vectors, labels, cv=folds, method="predict_proba")
        return [-get_label_quality_scores(labels, chances, method=score) for score in SCORES]


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def vectors_of(cases):
    """Return the default tf-idf, or a table's standardised features."""
    if cases.kind == "text":
        return as_graph(cases).features
    return StandardScaler().fit_transform(as_graph(cases).features)


def trial(cases, vectors, kind):
    labels, flipped = flip(cases.codes, vectors, kind)
    noisy = cbrtext.CaseBase(vectors if cases.kind == "text" else cases.data, labels)
    ours, our_time = timed(cbrtext.audit, noisy)
    theirs, their_time = timed(cleanlab_suspicions, vectors, labels)
    return {
        "audit": average_precision_score(flipped, ours.suspicion),
        "cleanlab": max(average_precision_score(flipped, suspicion) for suspicion in theirs),
        "audit, s": our_time,
        "cleanlab, s": their_time,
        "estimated wrong": ours.estimated_wrong / len(cases),
    }


def trials(cases):
    vectors = vectors_of(cases)
    uniform = trial(cases, vectors, "uniform")
    similar = uniform if len(cases.classes) == 2 else trial(cases, vectors, "similar")
    return uniform | {f"{name}, similar": similar[name] for name in ("audit", "cleanlab", "estimated wrong")}


def mean(rows):
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def run():
    trials(corpus("sms_spam", 500))  # loads the kernels and the peer's modules
    results = {name: trials(corpus(name, MOST)) for name in TUNING + HELD_OUT}
    groups = {"tuning corpora": TUNING, "other corpora": HELD_OUT, "all corpora": TUNING + HELD_OUT}
    results |= {group: mean([results[name] for name in names]) for group, names in groups.items()}
    results |= {cases.source.name: trials(cases) for cases in tables(MOST) if cases.source.name.startswith(TABLES)}
    show([{"case base": name, **row} for name, row in results.items()])
