"""The overlap, separability and geometry plugins."""

import itertools
import math
from statistics import fmean

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

import cbrtext
import reference
from cbrtext import CaseBase, build_graph, profile
from strategies import labelled_counts, labelled_rows, topic_texts

GROUPS = ["overlap", "separability", "geometry"]
# From ECoL 0.3.0, on iris, wine, and wine's first two classes. N2 is the survey's form, computed directly.
PUBLISHED = {
    "F1": (0.05862828, 0.27222451, 0.28547418),
    "F1v": (0.02679963, 0.02727475, 0.03874980),
    "F2": (0.00638177, 2.0354274e-05, 2.8515819e-05),
    "F3": (0.12333333, 0.15326438, 0.20769231),
    "F4": (0.04333333, 0, 0),
    "N1": (0.10666667, 0.08988764, 0.07692308),
    "N2": (0.15791039, 0.35864304, 0.35636626),
    "N3": (0.06, 0.03932584, 0.03076923),
    "T2": (0.02666667, 0.07303371, 0.1),
    "T3": (0.01333333, 0.00561798, 0.00769231),
    "T4": (0.5, 0.07692308, 0.07692308),
    "LSC": (0.81666667, 0.85475319, 0.77284024),  # on iris, where ties decide, pymfe's
}


@pytest.mark.parametrize(("column", "load", "rows"), [(0, load_iris, 150), (1, load_wine, 178), (2, load_wine, 130)])
def test_values_of_other_libraries(column, load, rows):
    result = profile(CaseBase(*(part[:rows] for part in load(return_X_y=True))), list(PUBLISHED))
    assert {name: result[name] for name in PUBLISHED} == pytest.approx(
        {n: v[column] for n, v in PUBLISHED.items()}, rel=1e-6, abs=1e-8
    )


def test_two_pairs_on_a_line():
    result = profile(CaseBase([[0], [1], [10], [11]], list("AABB")), GROUPS, k=1)
    # Radii 5.5, 4.5, 4.5 and 5.5; each class is one group, whose two cases are 1/11 apart.
    expected = {"N1": 0.5, "N2": 4 / 42, "N3": 0, "N5": 2 / 42, "T1": 0.5, "N4": 0, "L3": 0, "ClsCoef": 1, "Hubs": 0}
    expected["competence"] = 2 * (1 + 2 / 11) / 4
    assert {name: result[name] for name in expected} == pytest.approx(expected)


def test_profiles_of_the_worked_example():
    rows = [[3, 1, 0, 0], [2, 2, 1, 0], [1, 3, 0, 1], [0, 2, 3, 1], [0, 1, 2, 3], [1, 0, 1, 3]]
    result = profile(CaseBase(sparse.csr_array(rows), [0, 0, 1, 1, 1, 0]), "separability", k=2)
    assert result.per_case["separability.profile"].tolist() == [0.25, 0.25, 1, 0.25, 0.75, 1]
    friend = 8 / math.sqrt(10 * 9)  # case 0's nearest; its second is an enemy
    assert result.per_case["separability.weighted_profile"][0] == pytest.approx(1 - (friend + friend / 2) / 2)


def test_linear_measures_equal_liblinears():
    points, labels = load_iris(return_X_y=True)
    slacks, errors = [], []
    for pair in itertools.combinations(range(3), 2):
        vectors, signs = scale(points[np.isin(labels, pair)]), np.repeat([1, -1], 50)
        margins = signs * LinearSVC(tol=1e-12).fit(vectors, signs).decision_function(vectors)
        slacks.append(np.maximum(0, 1 - margins).mean())
        errors.append((margins < 0).mean())
    result = profile(CaseBase(points, labels), "L1,L2")
    assert [result["L1"], result["L2"]] == pytest.approx([fmean(s / (1 + s) for s in slacks), fmean(errors)], abs=1e-7)


def test_interpolated_errors_approach_their_exact_values():
    # Class a's points lie at 0 or 10, half of them between; 1-NN calls those from 2.5 to 7.5 class b.
    cases = CaseBase([[0]] * 1500 + [[10]] * 1500 + [[5]] * 3000, ["a"] * 3000 + ["b"] * 3000)
    assert profile(cases, "N4")["N4"] == pytest.approx(0.5 * 0.5 * 0.5, abs=0.01)
    # The boundary is at 0. A tenth of each class lies across it, so do half the points between it and the rest.
    cases = CaseBase([[-1]] * 2700 + [[1]] * 300 + [[1]] * 2700 + [[-1]] * 300, ["a"] * 3000 + ["b"] * 3000)
    assert profile(cases, "L3")["L3"] == pytest.approx(0.1**2 + 2 * 0.1 * 0.9 * 0.5, abs=0.01)


@given(labelled_counts(signed=True))
def test_sparse_and_dense_features_give_the_same(drawn):
    matrix, labels = drawn
    names = ["overlap", "L1", "L2", "T3"]
    dense, thin = (
        profile(CaseBase(form(matrix), labels), names, metric="cosine") for form in (np.array, sparse.csr_array)
    )
    assert dict(thin) == pytest.approx(dict(dense), abs=1e-7)


@given(labelled_rows())
def test_radius_graph_equals_networkx(drawn):
    rows, labels = drawn
    distances, graph = reference.gower(rows), nx.empty_graph(len(rows))
    graph.add_edges_from(
        (a, b) for a, b in itertools.combinations(graph, 2) if labels[a] == labels[b] and distances[a, b] < 0.4
    )
    result = profile(CaseBase(rows, labels), [f"{name}(radius=0.4)" for name in ("density", "cls_coef", "hubs")])
    values, vectors = np.linalg.eigh(nx.to_numpy_array(graph))
    assert list(result.values())[:2] == pytest.approx([1 - nx.density(graph), 1 - nx.average_clustering(graph)])
    if values[-1] - values[-2] > 1e-6:
        assert result["hubs(radius=0.4)"] == pytest.approx(1 - np.mean(abs(vectors[:, -1]) / abs(vectors[:, -1]).max()))


@given(labelled_rows())
def test_spheres_and_competence_equal_their_definitions(drawn):
    rows, labels = drawn
    graph, distances = build_graph(CaseBase(rows, labels), k=3), reference.gower(rows)
    order = graph.order.tolist()
    enemy = {q: min((c for c in order if labels[c] != labels[q]), key=distances[q].__getitem__) for q in order}

    def radius(q):
        alone = distances[q, enemy[q]] == 1 or enemy[enemy[q]] == q
        return distances[q, enemy[q]] / 2 if alone else distances[q, enemy[q]] - radius(enemy[q])

    kept = []
    for case in sorted(order, key=lambda q: -round(radius(q), 9)):
        if all(distances[other, case] >= radius(other) - 1e-9 for other in kept):
            kept.append(case)
    digraph = reference.knn_digraph((1 - distances).round(12), order, 3, labels)
    solved = nx.empty_graph(order)
    for case in order:
        if reference.vote(digraph[case], labels, order) == labels[case]:
            solved.add_edges_from((case, other) for other in digraph[case] if labels[other] == labels[case])
    coverage = sum(
        1 + len(group) * fmean([distances[pair] for pair in itertools.combinations(group, 2)] or [0])
        for group in nx.connected_components(solved)
    )
    result = profile(graph, "T1,competence")
    assert np.flatnonzero(result.per_case["T1"]).tolist() == sorted(kept)
    assert result["competence"] == pytest.approx(coverage / len(rows))


def test_components_of_text_exactly_and_by_estimate(monkeypatch):
    graph = build_graph(topic_texts(700)[0])
    truth = PCA(0.95).fit(graph.features.toarray()).n_components_
    assert profile(graph, "T3")["T3"] == truth / 700
    monkeypatch.setattr("cbrtext.plugins.geometry.dimensions.MOST_EXACT", 100)
    estimated = profile(graph.cases, "T3")
    assert estimated["T3"] == pytest.approx(truth / 700, rel=0.06)
    assert "estimate" in estimated.notes["T3"]


@pytest.mark.parametrize("n", [200, 900])
def test_the_latent_space_is_the_truncated_svd(n):
    graph = build_graph(CaseBase(*topic_texts(n, words=40, classes=9)))
    view, values = cbrtext.feature_view(graph), np.linalg.svd(graph.features.toarray(), compute_uv=False)
    assert np.linalg.norm(view.vectors, axis=0) == pytest.approx(values[: n // 45], rel=1e-4)


def test_text_says_latent_and_an_option_gives_the_raw_form():
    texts, labels = topic_texts(100)
    result = profile(CaseBase(texts, np.random.default_rng(0).permutation(labels)), "L2,L2(form=raw)")
    assert result["L2(form=raw)"] == 0 < result["L2"]
    assert "latent space of 6 dimensions" in result.notes["L2"]


@pytest.mark.parametrize("name", ["20newsgroups", "trec_questions", "sms_spam"])
def test_shuffled_labels_are_harder_on_real_text(data, name):
    cases = cbrtext.read(data / "text" / f"{name}.jsonl.xz")
    cases = cases.subset(["hardware" in label for label in cases.labels] if name == "20newsgroups" else range(2000))
    names = "overlap,separability,L3,N4,T1,LSC,Density,GAME,alignment"
    true = profile(cases, names)
    for seed in range(5):
        shuffled = profile(CaseBase(cases.data, np.random.default_rng(seed).permutation(cases.labels)), names)
        signs = {name: 1 if finding.declared.higher_is == "harder" else -1 for name, finding in true.findings.items()}
        assert [name for name in true if not signs[name] * (shuffled[name] - true[name]) > 0] == []


def test_spheres_are_dropped_alike_where_they_are_too_many_for_one_stage():
    rng = np.random.default_rng(0)
    points = rng.random((4000, 2))
    labels = (points * 4).astype(int).sum(axis=1) % 2
    distances = (np.abs(points[:, None] - points) / np.ptp(points, axis=0)).mean(axis=2)
    enemy = np.where(labels[:, None] == labels, np.inf, distances).argmin(axis=1)

    def radius(q):
        return distances[q, enemy[q]] / 2 if enemy[enemy[q]] == q else distances[q, enemy[q]] - radius(enemy[q])

    radii, kept = np.array([radius(q) for q in range(4000)]), []
    for case in np.argsort(-radii):
        if (distances[kept, case] >= radii[kept] - 1e-9).all():
            kept.append(case)
    found = profile(CaseBase(points, labels), "geometry.t1").per_case["geometry.t1"]
    assert np.flatnonzero(found).tolist() == sorted(kept)
