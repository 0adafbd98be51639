"""The evidence for the tf-idf defaults: held-out 3-NN accuracy under each setting."""

from collections import defaultdict

import numpy as np

from benchmarks.corpora import SINGLE_LABEL, corpus
from cbrtext.graph.spaces.sparse_cosine import SparseCosine
from cbrtext.representation import TermVectors

BASE = {"stop_words": False, "stem": True, "min_df": 1, "sublinear": True}
CHANGES = [{}, {"stop_words": True}, {"stem": False}, {"min_df": 2}, {"min_df": 3}, {"sublinear": False}]
TRAINING_SIZES = (50, 200, 3000)
QUERIES = 500


def accuracy(counts, codes, n_train, options):
    vectors = TermVectors(**options)
    space = SparseCosine(vectors.fit_transform(counts[QUERIES : QUERIES + n_train]))
    known = codes[QUERIES : QUERIES + n_train]
    found = space.nearest(3, space.place(vectors.transform(counts[:QUERIES])))
    votes = np.zeros((QUERIES, codes.max() + 1))
    votes[:, np.bincount(known).argmax()] = 1e-12
    np.add.at(votes, (np.arange(QUERIES)[:, None], known[found.positions]), found.similarities)
    return (votes.argmax(axis=1) == codes[:QUERIES]).mean()


def run():
    scores = defaultdict(list)
    for name in SINGLE_LABEL:
        whole = corpus(name)
        for seed in range(3):
            cases = whole.subset(np.random.default_rng(seed).permutation(len(whole))[: QUERIES + max(TRAINING_SIZES)])
            for row, change in enumerate(CHANGES):
                counts = TermVectors(**BASE | change).prepare(cases.data)
                for size in TRAINING_SIZES:
                    scores[row, size].append(100 * accuracy(counts, cases.codes, size, BASE | change))
    print("| Change from the defaults | 50 cases | 200 | 3,000 | Worst corpus at 3,000 |\n|---|---|---|---|---|")
    for row, change in enumerate(CHANGES):
        gains = np.subtract(scores[row, 3000], scores[0, 3000]).reshape(len(SINGLE_LABEL), -1).mean(axis=1)
        worst = f"{gains.min():+.1f} ({SINGLE_LABEL[gains.argmin()]})" if change else ""
        means = " | ".join(f"{np.mean(scores[row, size]):.1f}" for size in TRAINING_SIZES)
        print(f"| {', '.join(f'`{k}={v}`' for k, v in change.items()) or 'none'} | {means} | {worst} |")
