import dataclasses
import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from scipy import sparse, stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cbrtext
from cbrtext import CaseBase, CaseGraph, DataError, SettingError, compare
from cbrtext.evaluation import candidates
from cbrtext.evaluation.comparison import Trial, ranked
from cbrtext.graph.spaces import Space
from cbrtext.representation import terms
from strategies import labelled_counts, topic_texts


def points(n=90, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2, n)
    return np.column_stack([labels + rng.normal(0, 0.5, n), rng.normal(0, 30, n)]), labels


def rows(result):
    return [candidate.to_dict() for candidate in result]


def test_accuracies_and_intervals_are_those_of_scikit_learn_and_the_paired_t_test():
    data, labels = points()
    cv = StratifiedKFold(4)
    right = {}
    for name, steps in {"as given": [], "standard": [StandardScaler()]}.items():
        for k in (1, 5):
            model = make_pipeline(*steps, KNeighborsClassifier(k, weights=lambda d: 1 / (1 + d)))
            right[name, k] = 1.0 * (cross_val_predict(model, data, labels, cv=cv) == labels)
    result = compare(CaseBase(data, labels), "as given,standard", "euclidean", [1, 5], cv=cv)
    assert [c.accuracy for c in result] == pytest.approx(sorted((r.mean() for r in right.values()), reverse=True))
    best = right[result.best.representation, result.best.k]
    for c in result[1:]:
        own = right[c.representation, c.k]
        assert c.accuracy == pytest.approx(own.mean())
        assert (c.low, c.high) == pytest.approx(tuple(stats.ttest_rel(own, best).confidence_interval(0.9)))
    assert result.best.representation == "standard"
    assert (result[-1].verdict, result[-1].noise) == ("worse", False)


def test_verdicts_allow_for_the_number_of_candidates():
    # Losing 4 cases of 100 gives t = 2.03, between the 1.66 of one comparison and the 2.59 of nine.
    trials = [Trial("r", "m", 1, 1.0 * (np.arange(100) >= lost), 0) for lost in (0, 4, 1, *[30] * 7)]
    assert [c.verdict for c in ranked(trials[:2], np.arange(100))] == ["best", "worse"]
    assert [c.verdict for c in ranked(trials, np.arange(100))][:4] == ["best", "noise", "unclear", "worse"]


def test_testing_the_same_cases_twice_does_not_narrow_the_interval():
    cases, split = CaseBase(*points()), (np.arange(45), np.arange(45, 90))
    once, twice = (compare(cases, k=1, cv=[split] * times) for times in (1, 2))
    assert once[-1].low < once[-1].high
    assert [c.low for c in twice] == pytest.approx([c.low for c in once])


def test_a_case_with_no_neighbour_counts_at_chance_in_the_users_split():
    texts = ["red fox", "red hen", "red cow", "blue sea", "red ant", "zebra"]
    cases = CaseBase(texts, list("aaabab"), splits=["train"] * 4 + ["test"] * 2)
    (only,) = compare(cases, "tfidf", k=1)
    assert (only.accuracy, only.isolated) == ((1 + 1 / 4) / 2, 0.5)


@pytest.mark.parametrize("bond", ["duplicates", "groups", "selection"])
def test_random_labels_stay_at_chance(bond):
    texts, labels = topic_texts(150, words=30)[0], np.random.default_rng(1).integers(0, 2, 150).tolist()
    cases = {
        "duplicates": CaseBase(texts * 2, labels * 2),
        "groups": CaseBase(texts + [f"{text} again" for text in texts], labels * 2, groups=[*range(150)] * 2),
        "selection": CaseBase(texts, labels),
    }[bond]
    assert compare(cases, "tfidf,chi2(terms=40)", k=1).best.accuracy < 0.6


def test_terms_are_counted_once_and_each_fold_searched_once(monkeypatch):
    calls = []
    for owner, name in ((terms, "count_terms"), (Space, "nearest")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, real=real, name=name, **k: calls.append(name) or real(*a, **k))
    cases = CaseBase(*topic_texts(60))
    names = ["tfidf", "bm25", "binary(min_df=2)", "ngrams"]
    together = {(c.representation, c.k): c.accuracy for c in compare(cases, names, cv=3)}
    assert (calls.count("count_terms"), calls.count("nearest")) == (2, 4 * 3)
    assert together == {(name, k): compare(cases, name, k=k, cv=3).best.accuracy for name, k in together}


def test_every_candidate_can_be_passed_back_with_its_text_options():
    cases = CaseBase(*topic_texts(60))
    result = compare(cases, k=3, language="german", min_df=2)
    assert (len(result), dict(result.skipped)) == (8, {})
    for c in result:
        assert "german" in c.representation
        assert compare(cases, c.representation, c.metric, c.k).best.accuracy == c.accuracy
        assert cbrtext.build_graph(cases, c.k, c.metric, representation=c.representation).k == 3


def test_transformers_and_functions_come_back_as_they_were_given():
    cases, vectoriser = CaseBase(*topic_texts(40)), TfidfVectorizer()

    def overlap(case, query):
        return len(set(case.split()) & set(query.split())) / 12

    assert compare(cases, vectoriser, k=1).best.representation is vectoriser
    result = compare(cases, metrics=overlap, k=1)
    assert [(c.representation, c.metric) for c in result] == [(None, overlap)]
    assert json.loads(json.dumps(result.to_dict()))["best"]["metric"] == "overlap"


def test_each_kind_of_case_has_its_own_list():
    data, labels = points(40)
    wide = np.random.default_rng(0).normal(size=(40, 300))

    def tried(data, **options):
        result = compare(CaseBase(data, labels), k=1, **options)
        assert not result.skipped
        return {(c.representation, c.metric) for c in result}

    assert {("as given", "gower"), ("standard", "euclidean")} < tried(pl.DataFrame(data))
    assert {metric for _, metric in tried(wide)} == {"cosine", "euclidean"}
    assert {("bm25", "cosine"), ("as given", "cosine")} < tried(sparse.csr_array(1.0 * (wide > 1)))
    assert ("tfidf", "cosine") not in tried(sparse.csr_array(wide))
    assert tried(np.exp(-abs(data[:, :1] - data[:, 0])), metrics="precomputed") == {("as given", "precomputed")}
    assert ("minmax", "cosine") in tried(data, representation="minmax", metric="cosine")


def test_a_candidate_that_cannot_apply_spares_the_rest(monkeypatch):
    data, labels = points(40)
    table = pl.DataFrame({"x": [*data[:-1, 0], None], "y": data[:, 1]})
    result = compare(CaseBase(table, labels), k=1)
    assert list(result.skipped) == ["as given, euclidean"]
    assert "row 39, column x is NaN" in repr(result)
    assert len(result) == 4
    with pytest.raises(SettingError, match=r"No candidate applies.\ntfidf, gower: .* is for texts"):
        compare(CaseBase(table, labels), "tfidf")
    monkeypatch.setattr(candidates, "MOST_CHARACTERS", 100)
    cases = CaseBase(*topic_texts(30))
    assert list(compare(cases, k=1).skipped) == ["characters"]
    assert not compare(cases, "characters", k=1).skipped


@pytest.mark.parametrize(("cv", "splits"), [(None, 2), (5, 5)])
def test_a_large_case_base_is_tested_on_a_sample_that_ignores_row_order(cv, splits):
    cases = CaseBase(*points(200))
    result = compare(cases, k=3, sample=50, cv=cv)
    assert (result.settings["tested"], result.settings["splits"]) == (50, splits)
    assert "a sample of 50 of 200" in repr(result)
    assert rows(compare(cases.subset(np.arange(200)[::-1]), k=3, sample=50, cv=cv)) == rows(result)


@settings(max_examples=15)
@given(labelled_counts(least=12))
def test_row_order_and_label_names_change_nothing(drawn):
    matrix, labels = drawn
    matrix[:, 0] += np.arange(len(matrix)) % 3  # enough distinct cases for folds
    cases = CaseBase(sparse.csr_array(matrix), labels)
    other = cases.with_labels([-ord(label) for label in labels]).subset(np.arange(len(cases))[::-1])
    assert rows(compare(cases, "tfidf,binary", k=[1, 3])) == rows(compare(other, "tfidf,binary", k=[1, 3]))


def test_unlabelled_cases_are_left_out_and_the_result_is_frozen():
    data, labels = points(40)
    result = compare(CaseBase(data, [None] * 10 + labels[10:].tolist()))
    assert (result.settings["tested"], result.settings["k"]) == (30, [1, 3, 10])
    assert len(result.to_polars("representations")) == 3
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.notes = ()


def test_bad_input_is_named():
    cases = CaseBase(*points(20))
    for options, message in [({"k": []}, "empty"), ({"k": [1, 0]}, "not 0"), ({"sample": 0}, "sample must")]:
        with pytest.raises(SettingError, match=message):
            compare(cases, **options)
    with pytest.raises(DataError, match="needs labels"):
        compare(["red fox", "red hen"])
    with pytest.raises(DataError, match="neighbours alone"):
        compare(CaseGraph.from_neighbours([[1], [0]], [[1], [1]], ["a", "b"]))
