import weakref

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, CaseGraph, DataError, SettingError, build_graph
from strategies import topic_texts


@pytest.fixture
def graph():
    cases = CaseBase(
        sparse.csr_array([[1, 0, 0], [3, 4, 0], [0, 1, 0], [0, 0, 0]]), ["x", "x", "y", None], list("abcd")
    )
    return build_graph(cases, k=2)


def test_arrays(graph):
    assert graph.neighbours.tolist() == [[1, -1], [2, 0], [1, -1], [-1, -1]]
    assert graph.similarities.tolist() == [[0.6, 0], [0.8, 0.6], [0.8, 0], [0, 0]]
    assert graph.agreement.tolist() == [[1, 0], [0, 1], [0, 0], [0, 0]]
    assert graph.to_scipy().toarray().tolist() == [[0, 0.6, 0, 0], [0.6, 0, 0.8, 0], [0, 0.8, 0, 0], [0, 0, 0, 0]]
    with pytest.raises(ValueError, match="read-only"):
        graph.similarities[0, 0] = 1


def test_networkx_and_back(graph):
    digraph = graph.to_networkx()
    assert dict(digraph.nodes(data="label")) == {"a": "x", "b": "x", "c": "y", "d": None}
    assert list(digraph.edges(data="similarity")) == [
        ("a", "b", 0.6),
        ("b", "c", 0.8),
        ("b", "a", 0.6),
        ("c", "b", 0.8),
    ]
    back = CaseGraph.from_networkx(digraph)
    for name in ("neighbours", "similarities", "labels", "ids"):
        assert getattr(back, name).tolist() == getattr(graph, name).tolist()


def test_graphml_keeps_awkward_text(tmp_path):
    cases = CaseBase(["red fox", "red hen", "sky"], ['<b>&"', "bell\x07", None], ["a'b", "</node>", "é"])
    graph = build_graph(cases)
    cbrtext.write_graphml(graph, tmp_path / "g.graphml")
    read = nx.read_graphml(tmp_path / "g.graphml")
    assert dict(read.nodes(data="label")) == {"a'b": '<b>&"', "</node>": r"bell\x07", "é": None}
    assert read["a'b"]["</node>"]["similarity"] == read["a'b"]["</node>"]["weight"] == graph.similarities[0, 0]


def test_duplicates_link_to_each_other_and_never_to_themselves():
    graph = build_graph(["red fox", "blue sky", "red fox", "red hen", "red fox"], k=1)
    for copy in (0, 2, 4):
        assert graph.neighbours[copy, 0] in {0, 2, 4} - {copy}
    assert graph.tied.tolist() == [True, False, True, True, True]


def test_a_lower_k_is_a_prefix_and_a_higher_one_searches_again():
    texts, _ = topic_texts(200, words=3)
    wide, narrow = build_graph(texts, k=9), build_graph(texts, k=2)
    assert np.array_equal(wide.with_k(2).neighbours, narrow.neighbours)
    assert np.array_equal(narrow.with_k(9).neighbours, wide.neighbours)
    assert narrow.with_k(10_000).k == 199


def test_the_seed_decides_ties():
    assert len({build_graph(["a", "a b", "a c", "a d"], k=1, seed=seed).neighbours[0, 0] for seed in range(20)}) == 3


def test_the_callers_matrix_is_left_alone():
    matrix = sparse.csr_matrix(([2.0, 1.0, 0.0, 1.0, 1.0], [1, 0, 0, 1, 1], [0, 2, 5]))
    assert build_graph(matrix, k=1).similarities[0, 0] == pytest.approx(2 / 5**0.5)
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([2, 1, 0, 1, 1], [1, 0, 0, 1, 1])


def test_cached_runs_once_for_each_graph_and_argument(graph):
    calls = []

    def record(graph, argument):
        calls.append((graph.k, argument))

    for _ in range(2):
        graph.cached(record, "a"), graph.cached(record, "b"), graph.with_k(1).cached(record, "a")
    assert calls == [(2, "a"), (2, "b"), (1, "a")]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: build_graph(["a", "b"], k=0), SettingError, "k must be .* not 0"),
        (lambda: build_graph(["a", "b"], k=2.5), SettingError, "not 2.5"),
        (lambda: build_graph(["a", "b"], metric="cosin"), SettingError, "Did you mean 'cosine'"),
        (lambda: build_graph(["a", "b"], jobs=0), SettingError, "jobs"),
        (lambda: build_graph(["a", "b"], language="klingon"), SettingError, "Unknown language"),
        (lambda: build_graph([[1, 2], [np.nan, 1]], metric="cosine"), DataError, "row 1, column 0 is NaN"),
        (lambda: CaseBase(sparse.csr_array([[1, 0], [0, np.nan]])), DataError, "row 1, column 1 is NaN"),
        (lambda: CaseBase([[1, np.inf]]), DataError, "row 0, column 1 is infinite"),
        (lambda: CaseBase([[1, 2], [3]]), DataError, "equal length"),
        (lambda: CaseBase([]), DataError, "no cases"),
        (lambda: CaseBase("data.csv"), DataError, "cbrtext.read"),
        (lambda: CaseBase(["a", "b"], ["x"]), DataError, "2 cases but 1 labels"),
        (lambda: CaseBase(["a", "b"], None, [1, 1]), DataError, "repeat: 1"),
        (lambda: build_graph(sparse.eye_array(3)).query(sparse.eye_array(2)), DataError, "2 columns"),
        (lambda: build_graph(sparse.eye_array(3)).query(["text"]), DataError, "same kind"),
        (lambda: CaseGraph.from_neighbours([[1], [2]], [[1], [1]]), DataError, "Row 1 .* outside"),
        (lambda: CaseGraph.from_networkx(nx.path_graph(3)), DataError, "no number called 'similarity'"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_graph_is_freed_without_the_garbage_collector():
    graph = build_graph(CaseBase(*topic_texts(50)))
    cbrtext.profile(graph)
    cbrtext.maintain(graph)
    index = weakref.ref(graph.index)
    del graph
    assert index() is None


def test_queries_are_searched_once_for_every_lower_k(monkeypatch):
    graph = cbrtext.build_graph([[float(x)] for x in range(9)], k=2, metric="euclidean")
    searches, nearest = [], cbrtext.Space.nearest
    monkeypatch.setattr(cbrtext.Space, "nearest", lambda self, k, *a: searches.append(k) or nearest(self, k, *a))
    queries = graph.query([[0.1]])
    assert [queries.with_k(k).neighbours.tolist() for k in (4, 1, 3)] == [[[0, 1, 2, 3]], [[0]], [[0, 1, 2]]]
    assert searches == [5]
    assert (queries.with_k(5).neighbours.tolist(), searches) == ([[0, 1, 2, 3, 4]], [5, 6])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frames_label_column_is_no_feature(library):
    frame = pytest.importorskip(library).DataFrame({"size": [0.0, 1.0, 2.5, 10.0], "Label": list("abab")})
    graph = cbrtext.build_graph(frame, k=1)
    assert (graph.labels.tolist(), graph.cases.data.names) == (list("abab"), ("size",))
    assert graph.neighbours.tolist() == [[1], [0], [1], [2]]
    assert cbrtext.profile(frame, "alignment.prop", k=1)["alignment.prop"] == 0
    # Where the case base has that column as a feature, so have its queries.
    with_feature = cbrtext.build_graph(cbrtext.CaseBase(frame, list("xxyy")), k=1)
    assert with_feature.query(frame).neighbours.tolist() == [[0], [1], [2], [3]]
