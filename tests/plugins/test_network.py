import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import skew
from sklearn.datasets import load_wine
from sklearn.metrics import normalized_mutual_info_score

from cbrtext import CaseBase, CaseGraph, build_graph, profile


def measured(data, labels, **settings):
    result = profile(data if labels is None else CaseBase(data, labels), measures=["network"], **settings)
    return {name.removeprefix("network."): value for name, value in result.items()}


@given(st.integers(0, 1000))
def test_agrees_with_slow_references(seed):
    rng = np.random.default_rng(seed)
    points, labels = rng.normal(size=(30, 4)), np.arange(30) % 3
    points[:, 0] += 2 * labels
    graph = build_graph(CaseBase(points, labels), k=4, metric="euclidean")
    directed, distances = graph.to_networkx(), cdist(points, points)
    network = directed.to_undirected()
    ends = labels[np.array([*network.edges, *(edge[::-1] for edge in network.edges)])].T
    occurrences = np.array([directed.in_degree(case) for case in range(30)])
    radii = np.sort(distances)[:, 1:5]
    error = np.mean(labels[np.argsort(distances)[:, 1]] != labels)
    crossing = sum(labels[u] != labels[v] for u, v in nx.minimum_spanning_tree(nx.Graph(distances)).edges) / 30
    inside = np.mean(ends[0] == ends[1])
    expected = {
        "adjusted_homophily": nx.attribute_assortativity_coefficient(network, "label"),
        "label_informativeness": normalized_mutual_info_score(*ends),
        "bad_edges": np.mean([labels[u] != labels[v] for u, v in directed.edges]),
        "hubness": skew(occurrences),
        "robin_hood": abs(occurrences - 4).sum() / 240,
        "antihubs": np.mean(occurrences == 0),
        "hub_edges": np.mean([occurrences[v] >= 8 for _, v in directed.edges]),
        "intrinsic_dimension": np.mean([-1 / np.log(r[:-1] / r[-1]).mean() for r in radii]),
        "cover_hart_upper": error,
        "cover_hart_lower": 2 / 3 * (1 - max(0, 1 - 1.5 * error) ** 0.5),
        "henze_penrose_upper": crossing,
        "henze_penrose_lower": 2 / 3 * (1 - max(0, 1 - 1.5 * crossing) ** 0.5),
        "components": nx.number_weakly_connected_components(directed),
        "modularity": inside - sum(np.mean(ends[0] == label) ** 2 for label in range(3)),
    }
    found = measured(graph, None, k=4)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_given_neighbours_by_hand():
    found = measured(CaseGraph.from_neighbours([[1], [0], [3], [0], [-1]], [[0.5]] * 5, list("aabbc")), None)
    # Class c has no neighbours. The rows (1, 0) and (1/2, 1/2) overlap by 1/2, so the eigenvalues are 0 and 1.
    assert (found["spectral_gradient"], found["adjusted_homophily"]) == pytest.approx((1 / 2, 1 / 3))
    assert (found["components"], found["henze_penrose_upper"], found["intrinsic_dimension"]) == (2, None, None)


def test_six_points_in_three_classes():
    found = measured(np.ones((6, 1)), list("aabbcc"), k=10)
    # All are neighbours. Rows such as (1, 2, 2) / 5 overlap by 0.8: eigenvalues 0, 2.4, 2.4.
    assert (found["spectral_gradient"], found["adjusted_homophily"]) == pytest.approx((1.6, -0.2))
    assert (found["hubness"], found["intrinsic_dimension"]) == (0, None)


def test_dimension_under_cosine_uses_chords_and_skips_duplicates():
    points = sparse.csr_array([[1, 0], [2, 0], [0.8, 0.6], [0.6, 0.8]])
    local = profile(CaseBase(points), ["network.intrinsic_dimension"]).per_case["network.intrinsic_dimension"]
    assert local[0] == pytest.approx(1 / np.log((0.4 / 0.2) ** 0.5), rel=1e-5)


@pytest.mark.parametrize("texts", [["fox", "hen", "owl"], ["", "", ""]])
def test_without_edges_only_components_are_defined(texts):
    assert {name: value for name, value in measured(texts, list("aab")).items() if value is not None} == {
        "components": 3
    }


def test_shuffled_labels_are_harder():
    points, labels = load_wine(return_X_y=True)
    true, shuffled = measured(points, labels), measured(points, np.random.default_rng(0).permutation(labels))
    for name in "adjusted_homophily", "label_informativeness", "modularity":
        assert shuffled[name] < true[name]
    for name in "bad_edges", "spectral_gradient", "cover_hart_lower", "henze_penrose_lower":
        assert shuffled[name] > true[name]
