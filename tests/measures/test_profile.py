import json
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from cbrtext import CaseBase, CaseGraph, Measurement, PluginError, SettingError, Space, build_graph, profile
from strategies import topic_texts


@pytest.fixture(scope="module")
def cases():
    return CaseBase(*topic_texts(60))


@pytest.mark.parametrize(
    ("texts", "labels", "reason"),
    [
        (["red fox", "blue sky", "green tea"], list("aab"), "no case has a neighbour"),
        (["", "...", ""], list("aab"), "no case has a neighbour"),
        (["red fox", "red hen"], None, "the cases have no labels"),
        (["red fox", "red hen"], list("aa"), "there is only one class"),
        (["red fox"], ["a"], "there is only one class"),
    ],
)
def test_undefined_is_said(texts, labels, reason):
    result = profile(CaseBase(texts, labels), k=2)
    assert result["alignment.prop"] is None
    assert result.undefined["alignment.prop"] == reason
    assert {name for name, value in result.items() if value is None} == set(result.undefined)
    json.dumps(result.to_dict(), allow_nan=False)
    assert reason in str(result)


def test_an_empty_document_is_counted_and_left_out():
    result = profile(CaseBase(["red fox", "red hen", ""], list("aab")))
    assert result["alignment.local"] == 1
    assert result.findings["alignment.local"].isolated == 1 / 3
    assert "undefined for 1 of 3 cases" in result.notes["alignment.local"]


def test_unlabelled_rows_stay_in_the_unsupervised_measures_only():
    texts = ["red fox", "red fox cub", "red fox", "blue sky", "blue sea"]
    result = profile(CaseBase(texts, ["a", "a", float("nan"), "b", "b"]), k=1)
    assert result.per_case["alignment.local"] == pytest.approx([1, 1, np.nan, 1, 1], nan_ok=True)
    assert result.per_case["tightness.nn_sim"][0] == 1
    assert "1 unlabelled cases left out" in result.notes["alignment.local"]


def test_each_measure_has_its_own_k_unless_one_is_passed(cases):
    names = ["prop", "nn_sim", "alignment.prop(k=5)"]
    assert [f.k for f in profile(build_graph(cases, k=2), names).findings.values()] == [3, 10, 5]
    assert [f.k for f in profile(cases, names, k=7).findings.values()] == [7, 7, 5]


def test_one_search_serves_a_profile_and_vocabulary_needs_none(cases, monkeypatch):
    searches, nearest = [], Space.nearest
    monkeypatch.setattr(Space, "nearest", lambda space, k: searches.append(k) or nearest(space, k))
    profile(cases, "vocabulary")
    assert searches == []
    profile(cases, ["default", "prop(k=20)"])
    assert searches == [21]


def test_a_wide_matrix_takes_little_memory():
    cases = CaseBase(sparse.random_array((10, 100_000), density=0.01, rng=0), [0, 1] * 5)
    profile(cases)
    tracemalloc.start()
    profile(cases)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000_000  # as much as the matrix would take if it were dense


def test_neighbours_without_features_run_what_they_can(cases):
    graph = build_graph(cases)
    whole, given = (
        profile(graph),
        profile(CaseGraph.from_neighbours(graph.neighbours, graph.similarities, cases.labels)),
    )
    for name in ("local", "wt1", "unwt2", "prop", "nn_sim"):
        assert given[name] == whole[name]
    for name in ("wt2", "ave_nsim", "ave_idf"):
        assert "without features" in given.undefined[name]


def test_ids_answer_to_other_spacing_and_published_names(cases):
    result = profile(cases, "alignment.prop(order=3,k=5), avensim")
    assert list(result) == ["alignment.prop(order=3,k=5)", "tightness.ave_nsim"]
    assert result["alignment.prop(k=5, order=3)"] == result["alignment.prop(order=3,k=5)"]
    assert "AveNSim" in result
    assert "alignment.prop" not in result


def test_a_plain_function_is_a_measure(cases):
    def degree(graph):
        return graph.valid.sum(axis=1)

    result = profile(cases, [degree, lambda graph: Measurement(2, notes="guessed")], k=4)
    assert dict(result) == {"degree": 4, "lambda": 2}
    assert "guessed" in result.notes["lambda"]


def test_results_convert_and_name_their_representation():
    cases = CaseBase(["red fox", "red hen", "red sky"], list("aab"), list("xyz"))
    result = profile(cases, representation="tfidf(stem=false)")
    assert result.settings == {"representation": "tfidf(stem=False)", "metric": "cosine", "seed": 0, "k": None}
    assert result.to_pandas("cases").loc["x", "alignment.local"] == 0.5
    assert result.to_polars("classes")["alignment.local"].to_list() == [0.5, 0]
    assert result.to_pandas().loc["vocabulary.max_doc_freq", "value"] == 3


@pytest.mark.parametrize(
    ("measures", "error", "message"),
    [
        ("alignment.porp", SettingError, "Did you mean 'alignment.prop'"),
        ("prop(ordre=2)", SettingError, "Did you mean 'order'"),
        ("prop(order=0)", SettingError, "order=0.*>= 1"),
        ("prop(order=two)", SettingError, "order='two'"),
        ("prop(k=0)", SettingError, "k must be"),
        ("prop(order=__import__('os'))", SettingError, "Cannot read"),
        ("comb(weights=[0.5, 0.6])", SettingError, "sum to 1"),
        ([], SettingError, "No measure"),
        (lambda graph: [1, 2], PluginError, r"shape \(2,\) for 60 cases"),
        (lambda graph: None, PluginError, "returned NoneType"),
        (lambda graph: 1 / 0, PluginError, r"test_profile.py, line \d+: ZeroDivisionError"),
    ],
)
def test_mistakes_are_named(cases, measures, error, message):
    with pytest.raises(error, match=message):
        profile(cases, measures)
