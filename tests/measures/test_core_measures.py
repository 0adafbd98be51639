import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import reference
from cbrtext import CaseBase, CaseGraph, SettingError, build_graph, profile
from strategies import labelled_counts, topic_texts

ROWS = [[3, 1, 0, 0], [2, 2, 1, 0], [1, 3, 0, 1], [0, 2, 3, 1], [0, 1, 2, 3], [1, 0, 1, 3]]
WORKED = {
    **{"local": 0.355853, "unwt1": 0.398513, "wt1": 0.401343, "unwt2": 0.392356, "wt2": 0.380945},
    **{"comb": 0.391144, "prop": 0.374782, "tightness.nn_sim": 0.791180},
    **{"AveNSim": 0.640823, "MinNSim": 0.356348, "MaxNSim": 0.843274},
    **{"AveTermCount": 2.833333, "MaxDocFreq": 5, "AveDocFreq": 4.25, "MaxIDF": 0.584963, "AveIDF": 0.504480},
}


def close(values):
    return pytest.approx(values, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("form", [sparse.csr_array, np.array])
def test_worked_example(form):
    graph = build_graph(CaseBase(form(ROWS), [0, 0, 1, 1, 1, 0]), k=2, metric="cosine")
    assert graph.neighbours.tolist() == [[1, 2], [0, 2], [1, 0], [4, 1], [5, 3], [4, 3]]
    result = profile(graph, k=2)
    assert len(result) == len(WORKED)
    assert {name: result[name] for name in WORKED} == pytest.approx(WORKED, abs=1e-6)
    assert result.per_case["alignment.local"] == pytest.approx([0.595805, 0.511912, 0, 0.557512, 0.469891, 0], abs=1e-6)
    by_class = {0: (0.595805 + 0.511912) / 3, 1: (0.557512 + 0.469891) / 3}
    assert result.per_class["alignment.local"] == pytest.approx(by_class, abs=1e-6)
    assert result.chance["alignment.prop"] == 2 / 5  # two of the five other cases share a label


@given(st.booleans().flatmap(lambda s: labelled_counts(signed=s)), st.integers(1, 4), st.integers(1, 4))
def test_every_measure_equals_the_reference(drawn, k, order):
    matrix, labels = drawn
    cases, truth = CaseBase(sparse.csr_array(matrix), labels), reference.cosines(matrix)
    graph = reference.knn_digraph(truth, cases.tie_order(), k, labels)
    definitions = {
        "alignment.local": lambda q: reference.local(graph, q),
        f"alignment.unwt{order}": lambda q: reference.unweighted(graph, q, order),
        f"alignment.wt(order={order})": lambda q: reference.weighted(graph, q, order, truth[q]),
        f"alignment.prop(order={order})": lambda q: reference.propagated(graph, q, order),
        "alignment.comb(weights=[0.25, 0, 0.75])": lambda q: (
            0.25 * reference.weighted(graph, q, 1, truth[q]) + 0.75 * reference.weighted(graph, q, 3, truth[q])
        ),
        "tightness.nn_sim": lambda q: reference.nn_sim(graph, q, min(k, len(matrix) - 1)),
        **{f"tightness.{name}_nsim": lambda q: reference.nsim(graph, q, truth) for name in ("ave", "min", "max")},
    }
    result = profile(cases, list(definitions), k=k)
    for name, definition in definitions.items():
        expected = np.array([definition(case) for case in graph])
        if np.isnan(expected).all():
            assert result[name] is None
            assert result.undefined[name]
        else:
            assert result.per_case[name] == close(expected)
            assert result[name] == close({"min": np.nanmin, "max": np.nanmax}.get(name[10:13], np.nanmean)(expected))


@given(labelled_counts())
def test_vocabulary_equals_the_reference(drawn):
    documents = [{term for term, count in enumerate(row) if count} for row in drawn[0]]
    frequencies = [sum(term in document for document in documents) for term in set().union(*documents)]
    idfs = [math.log2(len(documents) / frequency) for frequency in frequencies]
    spread = [max(frequencies), np.mean(frequencies), max(idfs), np.mean(idfs)] if idfs else [None] * 4
    result = profile(sparse.csr_array(drawn[0]), "vocabulary")
    assert list(result.values()) == close([np.mean([len(document) for document in documents]), *spread])


@given(labelled_counts(least=5), st.integers(1, 3))
def test_outside_queries_equal_the_reference(drawn, order):
    matrix, labels = drawn
    cases, outside = CaseBase(sparse.csr_array(matrix[:-2]), labels[:-2]), matrix[-3:]
    graph = reference.knn_digraph(reference.cosines(matrix[:-2]), cases.tie_order(), 2, labels[:-2])
    direct = reference.cosines(outside, matrix[:-2])
    for query, row in enumerate(direct):
        graph.add_node(-1 - query)
        for case in reference.nearest(row, cases.tie_order(), 2):
            graph.add_edge(-1 - query, case, similarity=row[case])
    result = profile(cases, ["local", f"wt{order}", f"prop(order={order})"], k=2, queries=sparse.csr_array(outside))
    assert result.undefined["alignment.local"] == "the queries have no labels"
    weighted = [reference.weighted(graph, -1 - q, order, direct[q]) for q in range(3)]
    assert result.per_case.get(f"alignment.wt{order}", [np.nan] * 3) == close(weighted)
    propagated = [reference.propagated(graph, -1 - q, order) for q in range(3)]
    assert result.per_case.get(f"alignment.prop(order={order})", [np.nan] * 3) == close(propagated)


def test_labelled_queries_are_matched_to_classes_by_name():
    cases = CaseBase(["red fox", "red hen", "blue sea", "blue sky"], ["land", "land", "air", "air"])
    queries = CaseBase(["red", "blue", "sky", "hen"], ["land", "land", "water", None])
    assert profile(cases, "local", queries=queries).per_case["local"] == close([1, 0, 0, np.nan])


@given(labelled_counts(), st.randoms(use_true_random=False))
def test_row_order_and_label_names_change_nothing(drawn, random):
    matrix, labels = drawn
    rows = np.array(random.sample(range(len(matrix)), len(matrix)))
    renamed = [{"a": 7, "b": -1, "c": 0}[label] for label in labels[rows]]
    names = ["default", "wt3", "unwt4"]
    first = profile(CaseBase(sparse.csr_array(matrix), labels), names)
    assert dict(profile(CaseBase(sparse.csr_array(matrix[rows]), renamed), names)) == dict(first)
    second = profile(CaseBase(sparse.csr_array(matrix[rows]), labels[rows], ids=rows), names)
    for name, values in first.per_case.items():
        assert np.array_equal(second.per_case[name], values[rows], equal_nan=True)


def test_texts_give_the_same_bits_in_any_order_on_any_threads():
    texts, labels = topic_texts(8000)
    results = [profile(CaseBase(texts[::step], labels[::step]), jobs=jobs) for step, jobs in [(1, 1), (-1, 2), (1, 5)]]
    assert dict(results[0]) == dict(results[1]) == dict(results[2])


def test_a_deep_order_neither_overflows_nor_runs_for_hours():
    cases = CaseBase(*topic_texts(30))
    assert 0 < profile(cases, "unwt(order=900)")["unwt(order=900)"] <= 1
    with pytest.raises(SettingError, match=r"over the limit.*alignment.prop\(order=200\)"):
        profile(CaseBase(*topic_texts(5000)), "wt200")


def test_a_negative_similarity_is_no_neighbour():
    graph = CaseGraph.from_neighbours([[1, 2], [0, 2], [0, 1]], [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], ["a", "a", "b"])
    assert profile(graph, "local").per_case["local"].tolist() == [1, 0.5, 0]
