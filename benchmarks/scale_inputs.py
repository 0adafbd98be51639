"""Seeded case bases of any size, which nothing was tuned on."""

import json
import re
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.corpora import corpus

_CORPORA = ["ag_news_test", "lingspam", "ohsumed", "trec_questions"]
_ON_TOPIC = 0.7
_CLASSES = 10  # of vectors and tables


@cache
def _sentences() -> list[str]:
    """Return the corpora's distinct sentences, by corpus and label, so that a run of them has a topic."""
    found = []
    for cases in map(corpus, _CORPORA):
        for row in np.argsort(cases.codes, kind="stable"):
            found += re.split(r"(?<=[.?!])\s+|\n", cases.data[row])
    return list(dict.fromkeys(found))


def _texts(n: int, path: Path, *, classes: int, length: int, most_words: int) -> None:
    """Each class owns one run of the sentences, and takes most of its own from there."""
    pool = [sentence for sentence in _sentences() if 4 <= len(sentence.split()) <= most_words]
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=n)
    runs = np.where(rng.random((n, length)) < _ON_TOPIC, labels[:, None], rng.integers(classes, size=(n, length)))
    picks = ((runs + rng.random((n, length))) * len(pool) / classes).astype(int)
    with path.open("w", encoding="utf-8") as file:
        for label, row in zip(labels, picks, strict=True):
            print(json.dumps({"text": " ".join(pool[i] for i in row), "label": f"c{label}"}), file=file)


def _clouds(n: int, width: int, spread: float) -> tuple[np.ndarray, list[str]]:
    """Return points in three overlapping Gaussian clouds for each class, and their labels."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(3 * _CLASSES, width))
    clouds = rng.integers(len(centres), size=n)
    return centres[clouds] + spread * rng.normal(size=(n, width)), [f"c{cloud % _CLASSES}" for cloud in clouds]


def _embeddings(n: int, path: Path) -> None:
    points, labels = _clouds(n, 384, 3.5)
    columns = {f"x{j}": values for j, values in enumerate(points.astype(np.float32).T)}
    parquet.write_table(pa.table(columns | {"label": labels}), path)


def _table(n: int, path: Path, *, nominal: int, gaps: float) -> None:
    points, labels = _clouds(n, 20, 1.2)
    missing = np.random.default_rng(1).random(points.shape) < gaps
    columns = {}
    for j, values in enumerate(points.T):
        cells = np.array(list("abcde"))[np.digitize(values, [-1.5, -0.5, 0.5, 1.5])] if j < nominal else values.round(4)
        columns[f"x{j}"] = pa.array(cells, mask=missing[:, j])
    csv.write_csv(pa.table(columns | {"label": labels}), path)


KINDS = {
    "short-2": (".jsonl", partial(_texts, classes=2, length=2, most_words=16)),
    "short-150": (".jsonl", partial(_texts, classes=150, length=2, most_words=16)),
    "long-2": (".jsonl", partial(_texts, classes=2, length=12, most_words=60)),
    "long-150": (".jsonl", partial(_texts, classes=150, length=12, most_words=60)),
    "embeddings": (".parquet", _embeddings),
    "numeric": (".csv", partial(_table, nominal=0, gaps=0)),
    "mixed": (".csv", partial(_table, nominal=10, gaps=0.02)),
}


def input_file(kind: str, n: int, folder: Path) -> Path:
    """Return the file of ``n`` cases of a kind, which is written if it is not there."""
    suffix, write = KINDS[kind]
    path = folder / f"{kind}-{n}{suffix}"
    if not path.exists():
        write(n, unfinished := path.with_suffix(".part"))
        unfinished.rename(path)
    return path
