"""Similarities, neighbours and representations that the user brings."""

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline

import reference
from cbrtext import Batched, CaseBase, CaseGraph, DataError, PluginError, build_graph, profile
from cbrtext.cases.folds import assign_folds
from strategies import counts, labelled_counts, topic_texts


def jaccard(left, right):
    return len(left & right) / max(1, len(left | right))


@given(counts())
def test_a_function_sees_sparse_rows_and_agrees_with_the_jaccard_metric(matrix):
    def of_rows(case, query):
        assert sparse.issparse(case)
        return jaccard(set(case.indices), set(query.indices))

    own, built_in = (build_graph(sparse.csr_array(matrix), 3, metric) for metric in (of_rows, "jaccard"))
    sets = [set(np.flatnonzero(row)) for row in matrix]
    for query, row in enumerate(own.neighbours):
        truth = [round(jaccard(sets[query], other), 12) for other in sets]
        assert row[row >= 0].tolist() == reference.nearest(truth, own.order, 3, lambda c, q=query: c != q)
    assert np.array_equal(own.neighbours, built_in.neighbours)
    assert np.array_equal(own.similarities, built_in.similarities)


def test_a_function_takes_the_case_then_the_query_whatever_they_are():
    def covers(case, query):
        return len(set(case) & set(query)) / len(set(query))

    for cases in (["ab", "abcd"], [{"a", "b"}, set("abcd")], [["a", "b"], list("abcd")]):
        assert build_graph(cases, metric=covers).similarities.tolist() == [[1], [0.5]]
    batched = Batched(lambda pairs: [covers(*pair) for pair in pairs])
    graph = build_graph(CaseBase({"x": "ab", "y": "abcd"}, {"y": 1, "x": 0}), metric=batched)
    assert list(graph.to_networkx().edges(data="similarity")) == [("x", "y", 1), ("y", "x", 0.5)]
    assert graph.labels.tolist() == [0, 1]
    assert graph.query(["cdef"]).similarities.tolist() == [[0.5]]
    by_name = build_graph([["red", 1], ["red", 3]], metric=lambda case, query: 1 / (1 + abs(case["1"] - query["1"])))
    assert by_name.similarities[0, 0] == pytest.approx(1 / 3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@given(labelled_counts(least=4))
def test_a_precomputed_matrix_in_any_order(form, drawn):
    similarities, labels, k = reference.cosines(drawn[0]), drawn[1], len(drawn[1])
    names = ["alignment", "tightness", "LSC", "N2"]
    given = profile(CaseBase(form(similarities), labels), names, k=k, metric="precomputed")
    assert dict(given) == pytest.approx(dict(profile(CaseBase(sparse.csr_array(drawn[0]), labels), names, k=k)))
    # Noise leaves no two cases with the same similarities.
    noisy = similarities * np.random.default_rng(0).choice([0.5, 1], similarities.shape)
    if len({tuple(sorted(row)) for row in noisy}) == k:
        forwards, backwards = (CaseBase(form(noisy[::s, ::s]), labels[::s]) for s in (1, -1))
        assert dict(profile(forwards, metric="precomputed")) == dict(profile(backwards, metric="precomputed"))


def test_precomputed_queries_and_splits():
    matrix = [[1, 0.2, 0.9], [0.2, 1, 0.4], [0.9, 0.4, 1]]
    graph = build_graph(CaseBase(matrix, list("abb")), 2, "precomputed")
    assert graph.query([[0.1, 0.7, 0.3]]).neighbours.tolist() == [[1, 2]]
    assert graph.split([1, 2], [0]).similarities.tolist() == [[0.9, 0.2]]


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_scikit_learns_neighbours_give_the_same_graph(metric):
    points = np.random.default_rng(0).random((50, 4))
    distances, neighbours = NearestNeighbors(n_neighbors=6, metric=metric).fit(points).kneighbors(points)
    given, built = CaseGraph.from_distances(neighbours, distances, metric=metric), build_graph(points, 5, metric)
    assert np.array_equal(given.neighbours, built.neighbours)
    assert np.allclose(given.similarities, built.similarities)
    assert np.allclose(given.distances, built.distances)
    with pytest.raises(DataError, match="from_distances"):
        CaseGraph.from_neighbours(neighbours, distances)


@pytest.mark.parametrize(
    ("cases", "metric", "error", "message"),
    [
        ([[0, 0.5], [0.5, 0]], "precomputed", DataError, "as distances do"),
        ([[1, 0.5, 0]], "precomputed", DataError, "1 x 1 matrix"),
        ([[1, 7], [7, 1]], "precomputed", DataError, "at most 1"),
        (["a", "b"], lambda a, b: float("nan"), DataError, "gives nan"),
        (["a", "b"], lambda a, b: a - b, PluginError, "test_your_own.py, line"),
    ],
)
def test_what_is_no_similarity_is_refused(cases, metric, error, message):
    with pytest.raises(error, match=message):
        build_graph(cases, metric=metric)


@pytest.fixture(scope="module")
def random_labels():
    rng = np.random.default_rng(0)
    return CaseBase([" ".join(f"w{w}" for w in rng.integers(0, 3000, 60)) for _ in range(500)], rng.integers(0, 2, 500))


def test_a_pipeline_that_reads_labels_is_cross_fitted(random_labels):
    pipeline = make_pipeline(CountVectorizer(), SelectKBest(chi2, k=200))
    leaky = CaseBase(pipeline.fit_transform(random_labels.data, random_labels.labels), random_labels.labels)
    names = ["local", "wt2", "N1", "LSC", "N3", "T2", "F1"]
    result = profile(random_labels, names, representation=pipeline)
    assert profile(leaky, "local")["local"] > 0.7
    assert [result[name] for name in ("local", "wt2", "N3")] == pytest.approx([0.5] * 3, abs=0.06)
    assert result["T2"] == 200 / 500
    assert "5 held-out folds" in result.notes["F1"]


def test_a_cross_fitted_space_agrees_with_itself(random_labels):
    graph = build_graph(random_labels, 3, representation=make_pipeline(CountVectorizer(), SelectKBest(chi2, k=200)))
    blocks = np.vstack(list(graph.space.map_blocks(lambda _, block: block, of="similarity")))
    assert np.allclose(blocks, graph.space.similarity(np.arange(500)[:, None], np.arange(500)))
    np.fill_diagonal(blocks, 0)
    assert np.allclose(-np.sort(-blocks)[:, :3], graph.similarities)


def test_a_split_learns_from_the_training_cases_alone():
    texts, labels = topic_texts(60)
    split = build_graph(CaseBase(texts, labels)).split(range(40), range(40, 60))
    apart = build_graph(CaseBase(texts[:40], labels[:40])).query(CaseBase(texts[40:], labels[40:]))
    assert np.array_equal(split.neighbours, apart.neighbours)
    assert np.array_equal(split.similarities, apart.similarities)
    assert [split.base.cases.class_names[code] for code in split.codes] == labels[40:]


@given(labelled_counts(least=10))
def test_folds_keep_duplicates_and_groups_together_in_any_row_order(drawn):
    matrix, labels = drawn
    groups = np.array([None if row % 3 else row % 4 for row in range(len(labels))])
    cases = CaseBase(matrix, labels, groups=groups)
    folds = assign_folds(cases, 3, cases.tie_order())
    for a, b in zip(*np.triu_indices(len(labels), 1), strict=True):
        if (matrix[a] == matrix[b]).all() or (groups[a] is not None and groups[a] == groups[b]):
            assert folds[a] == folds[b]
    backwards = cases.subset(np.arange(len(labels))[::-1])
    assert np.array_equal(assign_folds(backwards, 3, backwards.tie_order()), folds[::-1])


def test_folds_spread_each_class_evenly():
    cases = CaseBase(np.arange(23)[:, None], ["a"] * 15 + ["b"] * 5 + ["c"] * 3)
    folds = assign_folds(cases, 5, cases.tie_order())
    assert [sorted(np.bincount(folds[cases.labels == c], minlength=5)) for c in "abc"] == [
        [3] * 5,
        [1] * 5,
        [0, 0, 1, 1, 1],
    ]
