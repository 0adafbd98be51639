"""Slow, obvious definitions on networkx, against which the array code is tested."""

import itertools
import math
from statistics import fmean

import networkx as nx
import numpy as np


def cosines(left, right=None):
    right = left if right is None else right

    def cosine(a, b):
        lengths = math.sqrt(math.fsum(a * a) * math.fsum(b * b))
        return round(math.fsum(a * b) / lengths, 12) if lengths else 0.0

    return np.array([[cosine(a, b) for b in np.asarray(right, float)] for a in np.asarray(left, float)])


def nearest(similarities, order, k, allowed=lambda case: True):
    """One query's neighbours: a stable sort of the cases as the tie order lists them."""
    candidates = [case for case in order if similarities[case] > 0 and allowed(case)]
    return sorted(candidates, key=lambda case: -similarities[case])[:k]


def knn_digraph(similarities, order, k, labels):
    graph = nx.DiGraph()
    graph.add_nodes_from((case, {"label": label}) for case, label in enumerate(labels))
    for case, row in enumerate(similarities):
        for neighbour in nearest(row, order, k, lambda other, case=case: other != case):
            graph.add_edge(case, neighbour, similarity=row[neighbour])
    return graph


def weighted_mean(pairs):
    pairs = [(value, weight) for value, weight in pairs if not math.isnan(value)]
    total = sum(weight for _, weight in pairs)
    return sum(value * weight for value, weight in pairs) / total if total > 0 else math.nan


def local(graph, case):
    label = graph.nodes(data="label")
    return weighted_mean((label[case] == label[other], edge["similarity"]) for other, edge in graph[case].items())


def ends_of_walks(graph, case, order):
    ends = [case]
    for _ in range(order):
        ends = [neighbour for end in ends for neighbour in graph[end]]
    return [end for end in ends if end != case]


def unweighted(graph, case, order):
    return weighted_mean((local(graph, end), 1) for end in ends_of_walks(graph, case, order))


def weighted(graph, case, order, direct):
    return weighted_mean((local(graph, end), max(0, direct[end])) for end in ends_of_walks(graph, case, order))


def propagated(graph, case, order):
    if order == 0:
        return local(graph, case)
    return weighted_mean((propagated(graph, other, order - 1), e["similarity"]) for other, e in graph[case].items())


def nn_sim(graph, case, k):
    found = sorted((edge["similarity"] for edge in graph[case].values()), reverse=True)
    return fmean(sum(found[:size]) / size for size in range(1, k + 1))


def nsim(graph, case, similarities):
    return weighted_mean((similarities[a, b], 1) for a, b in itertools.combinations(graph[case], 2))


def gower(rows, weights=None):
    """Distances between rows of numbers, texts and None."""
    present = [[value for value in column if value is not None] for column in zip(*rows, strict=True)]

    def difference(a, b, values):
        if isinstance(a, str):
            return a != b
        return abs(a - b) / (max(values) - min(values)) if a != b else 0

    def distance(left, right):
        features = zip(left, right, present, weights or [1] * len(present), strict=True)
        mean = weighted_mean((difference(a, b, values), w) for a, b, values, w in features if None not in (a, b))
        return 1.0 if math.isnan(mean) else round(mean, 12)

    return np.array([[distance(left, right) for right in rows] for left in rows])


def vote(neighbours, labels, order):
    """The label that wins among {case: {"similarity": s}}, best first; with none, the commonest in ``order``."""
    weights = [(labels[case], edge["similarity"]) for case, edge in neighbours.items()] or [
        (labels[c], 1) for c in order
    ]
    return max(weights, key=lambda pair: round(sum(w for label, w in weights if label == pair[0]), 10))[0]
