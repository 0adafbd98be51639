import math

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

import cbrtext
import reference
from cbrtext import CaseBase, DataError, SettingError, build_graph, make_space, profile
from strategies import labelled_counts, labelled_rows


@given(labelled_rows(), st.integers(1, 5), st.booleans())
def test_gower_neighbours_equal_brute_force(drawn, k, weigh):
    rows, labels = drawn
    weights = [(3, 0.5, 0, 1)[column % 4] for column in range(len(rows[0]))] if weigh else None
    graph, truth = build_graph(CaseBase(rows, labels), k, weights=weights), 1 - reference.gower(rows, weights)
    for case, row in enumerate(truth.round(12)):
        expected = reference.nearest(row, graph.order, k, lambda other, case=case: other != case)
        assert graph.neighbours[case, graph.valid[case]].tolist() == expected
    everyone = np.arange(len(rows))
    assert np.allclose(graph.space.similarity(everyone[:, None], everyone), truth)
    assert np.allclose(np.vstack(list(graph.space.map_blocks(lambda _, block: block))), 1 - truth)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("scale", [1e-15, 1, 1e9])
def test_euclidean_equals_scipy_at_any_magnitude(form, scale):
    points = np.random.default_rng(0).integers(0, 6, (1300, 4)) * scale
    truth, space = cdist(points, points), make_space(form(points), "euclidean")
    assert np.allclose(np.vstack(list(space.map_blocks(lambda _, block: block))) / scale, truth / scale)
    np.fill_diagonal(truth, np.inf)
    found = space.nearest(3)
    assert np.allclose(found.distances / scale, np.sort(truth)[:, :3] / scale)
    assert np.allclose(found.similarities, 1 / (1 + np.sort(truth)[:, :3]))
    assert np.allclose(space.distance(np.arange(1300)[:, None], found.positions) / scale, found.distances / scale)


@pytest.mark.parametrize("apart", [0, 1e5, 1e12, 1e30])
@pytest.mark.parametrize("levels", [2, 1000])
def test_wide_euclidean_tables_are_exact_however_far_apart_their_clusters_lie(apart, levels):
    rng = np.random.default_rng(0)
    points, order = rng.integers(levels, size=(700, 30)) * 1.0, rng.permutation(700)
    points[:, 0] = apart * rng.integers(2, size=700)
    truth, space = cdist(points, points), make_space(points, "euclidean", order)
    assert np.allclose(space.nearest(1, space.place(points + np.eye(30)[1] / 4)).distances, 0.25)
    np.fill_diagonal(truth, np.inf)
    expected = order[np.argsort(truth[:, order], kind="stable")[:, :5]]
    assert np.array_equal(space.nearest(5).positions, expected)
    assert np.array_equal(space.nearest(5, range(700)).positions, expected)


@pytest.mark.parametrize("width", [1, 30])
def test_ties_follow_the_tie_order_at_distances_too_great_for_twelve_decimals(width):
    for distance in np.random.default_rng(0).uniform(1e8, 1e12, 40):
        points = np.array([[0.0] * width] + [[distance] * width] * 99)
        space = make_space(points, "euclidean", np.arange(100)[::-1].copy())
        assert space.nearest(2).positions[0].tolist() == [99, 98]


@pytest.mark.parametrize("width", [3, 30, 201])
def test_a_euclidean_distance_is_the_same_from_a_search_a_pair_and_a_block(width):
    space = make_space(np.random.default_rng(0).normal(size=(200, width)) * 1e8, "euclidean")
    found, blocks = space.nearest(5), np.vstack(list(space.map_blocks(lambda _, block: block)))
    assert np.array_equal(found.distances, space.distance(np.arange(200)[:, None], found.positions))
    assert np.array_equal(found.distances, np.take_along_axis(blocks, found.positions, axis=1))


def test_one_pair_needs_no_arrays():
    assert make_space(np.array([[0.0, 0], [3, 4]]), "euclidean").similarity(0, 1) == pytest.approx(1 / 6)


def test_a_gap_works_under_gower_and_is_named_otherwise():
    rows = [[0, 1], [1, None], [2, 3]]
    assert build_graph(rows, k=2).similarities.tolist() == [[0.5, 0], [0.5, 0.5], [0.5, 0]]
    for metric in ("euclidean", "cosine"):
        with pytest.raises(DataError, match="row 1, column 1"):
            build_graph(rows, metric=metric)


def test_frames_keep_types_and_index():
    columns = {"text": [1, 2, 5], "colour": ["red", None, "red"], "kind": [1, 2, 9], "void": [None] * 3}
    days = np.array(["2020-01-01", "2020-01-03", "2020-01-05"], dtype="datetime64[us]")
    in_pandas = pd.DataFrame(columns | {"day": days}, index=list("abc")).astype({"kind": "category", "text": "Int64"})
    in_polars = pl.DataFrame(columns | {"day": days}).with_columns(pl.col("kind").cast(pl.String))
    for frame in (in_pandas, in_polars):
        assert build_graph(frame).space.distance(0, [1, 2]) == pytest.approx([(0.25 + 1 + 0.5) / 3, 3 / 4])
    assert CaseBase(in_pandas).ids.tolist() == list("abc")


def test_queries_are_matched_by_column_name_and_scaled_like_the_cases():
    graph = build_graph(pd.DataFrame({"size": [0, 10], "colour": ["red", "blue"]}))
    queries = graph.query(pd.DataFrame({"colour": ["amber", "red"], "size": [2, 50]})).with_k(2)
    assert queries.neighbours.tolist() == [[0, 1], [0, -1]]
    assert queries.similarities == pytest.approx(np.array([[0.4, 0.1], [0.5, 0]]))
    with pytest.raises(DataError, match="lack the features 'size'"):
        graph.query(pd.DataFrame({"colour": ["red"]}, dtype="category"))


def test_vectors_are_plain_numbers_that_can_be_placed_again():
    space = build_graph([[1, "a", "x"], [3, "b", "x"], [None, "c", "y"], [8, "a", None]]).space
    assert space.vectors.tolist() == [[1, 1, 0, 0, 1], [3, 0, 1, 0, 1], [4, 0, 0, 1, 0], [8, 1, 0, 0, 2 / 3]]
    between = space.place(0.25 * space.vectors[:1] + 0.75 * space.vectors[1:2])
    assert [between.table.column(feature) for feature in range(3)] == [[2.5], ["b"], ["x"]]


def test_a_wide_array_needs_a_named_metric():
    with pytest.raises(SettingError, match="probably embeddings"):
        profile(np.ones((3, 257)))


def distances_and_graph(drawn, k):
    data, labels = drawn
    if isinstance(data, list):
        return reference.gower(data), build_graph(CaseBase(data, labels), k)
    return (1 - reference.cosines(data)).round(12), build_graph(CaseBase(sparse.csr_array(data), labels), k)


any_cases = labelled_rows() | labelled_counts() | labelled_counts(signed=True)


@given(any_cases, st.integers(1, 3))
def test_spanning_tree_equals_kruskal(drawn, k):
    distances, graph = distances_and_graph(drawn, k)
    order, complete = graph.order.tolist(), nx.Graph()
    pairs = sorted((distances[a, b], i, j) for i, a in enumerate(order) for j, b in enumerate(order) if i < j)
    complete.add_weighted_edges_from((order[i], order[j], place) for place, (_, i, j) in enumerate(pairs))
    tree = cbrtext.spanning_tree(graph)
    edges = zip(tree.sources, tree.targets, strict=True)
    assert set(map(frozenset, edges)) == set(map(frozenset, nx.minimum_spanning_tree(complete).edges))
    assert np.allclose(tree.distances, distances[tree.sources, tree.targets])


@given(any_cases, st.integers(1, 3))
def test_friends_enemies_and_local_sets(drawn, k):
    distances, graph = distances_and_graph(drawn, k)
    labels, cases = drawn[1], range(len(distances))
    enemy = [min(distances[q, c] for c in cases if labels[c] != labels[q]) for q in cases]
    friend = [
        min((distances[q, c] for c in cases if labels[c] == labels[q] and c != q), default=math.nan) for q in cases
    ]
    assert cbrtext.nearest_enemies(graph).distances == pytest.approx(enemy)
    assert cbrtext.nearest_friends(graph).distances == pytest.approx(friend, nan_ok=True)
    assert cbrtext.local_set_sizes(graph).tolist() == [
        sum(distances[q, c] < enemy[q] or c == q for c in cases) for q in cases
    ]


@pytest.mark.parametrize("metric", ["gower", "euclidean"])
@pytest.mark.parametrize("levels", [30, 10**6, 10**12])
@pytest.mark.parametrize(("threads", "weights"), [(1, None), (2, [0.1, 0.3, 0.05]), (3, [7, 2, 4]), (1000, None)])
def test_a_tree_finds_what_scoring_every_pair_finds(monkeypatch, metric, levels, threads, weights):
    monkeypatch.setattr("cbrtext.graph.kernels.trees.thread_count", lambda: threads)
    rng = np.random.default_rng(0)
    table = pl.DataFrame(
        {
            "x": rng.integers(levels, size=5000),
            "y": rng.integers(levels, size=5000) / 7,
            "kind": rng.choice(list("abc"), 5000),
        }
    )
    space, groups, used = build_graph(table, 1, metric, weights=weights).space, rng.integers(3, size=5000), []

    def searches():
        return [space.nearest(7), space.nearest(2, groups=groups), space.nearest(3, range(900), among=range(500, 5000))]

    by_tree = type(space)._by_tree
    monkeypatch.setattr(type(space), "_by_tree", lambda *arguments: used.append(by_tree(*arguments)) or used[-1])
    through_tree = searches()
    assert used == [True] * 3
    monkeypatch.setattr(type(space), "_by_tree", lambda *_: False)
    assert all(np.array_equal(ours, plain) for ours, plain in zip(through_tree, searches(), strict=True))


@pytest.mark.parametrize("weights", [{"colour": 4, "size": 9}, [4, 9]])
def test_weights_follow_their_features_through_scaling(weights):
    table = pl.DataFrame({"colour": ["red", "green", "blue"], "size": [10.0, 20.0, 30.0]})
    space = build_graph(table, metric="euclidean", representation="minmax", weights=weights).space
    # Two 0/1 columns of colour differ, and size by a half and by a whole of its range.
    assert space.distance(0, [1, 2]) == pytest.approx([math.sqrt(2 * 4 + 9 / 4), math.sqrt(2 * 4 + 9)])
