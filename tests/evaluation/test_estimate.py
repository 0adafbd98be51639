import json

import msgspec
import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.svm import LinearSVC

from cbrtext import CaseBase, CaseGraph, DataError, SettingError, build_graph, estimate
from cbrtext.classification.scores import held_out_vote
from cbrtext.evaluation.estimating import estimator
from cbrtext.evaluation.estimating.angles import design_effect
from cbrtext.evaluation.estimating.calibrating import Task, calibrate, current_versions, held_out_errors, load_tasks
from cbrtext.evaluation.estimating.calibration import load_calibration, unlike_calibration
from cbrtext.graph import as_graph
from strategies import topic_texts

FIVE = ["svm", "nb", "knn", "crn", "randforest"]


def texts_of(n, seed=0):
    return topic_texts(n, seed, classes=6, words=8, noise=0.8)


def table(n=80):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, n)
    return rng.normal(size=(n, 3)) + labels[:, None], labels


def test_the_calibration_was_made_with_this_code():
    assert load_calibration().versions == current_versions(), "Rebuild it; see docs/estimate.md"
    for name, models in calibrate(load_tasks()).models.items():
        for fitted, stored in zip(models, load_calibration().models[name], strict=True):
            assert stored.weights == pytest.approx(fitted.weights, abs=1e-5)
            assert (stored.intercept, stored.spread) == pytest.approx((fitted.intercept, fitted.spread), abs=1e-5)


@pytest.mark.parametrize("name", ["svm", "nb", "knn", "randforest"])
def test_is_within_two_points_on_corpora_that_it_has_not_seen(name):
    found = held_out_errors(load_tasks(), name)
    assert found["error"] <= 0.02
    assert 0.85 <= found["coverage"] <= 0.97


def test_a_held_out_source_teaches_nothing():
    def spoilt(task):
        return msgspec.structs.replace(task, figures=task.figures | {"svm": task.figures["svm"] / 2})

    # Only the spoilt source is large enough to be scored, so its error would be less if it had been learned from.
    tasks = load_tasks()
    small = [Task(t.name, t.source, 499, t.n_test, t.figures) for t in tasks if t.source != "webkb"]
    own = [t for t in tasks if t.source == "webkb" and t.n_train >= 500]
    model = calibrate(small).models["svm"][1]
    expected = np.mean([abs(model.predict(t.figures) - t.figures["svm"] / 2) for t in own])
    assert held_out_errors(small + list(map(spoilt, own)), "svm", "probes")["error"] == pytest.approx(expected)


def test_a_large_forest_is_predicted_and_measurements_come_near_the_truth():
    texts, labels = texts_of(4400)
    found = estimate(CaseBase(texts[:3200], labels[:3200]), ["svm", "knn", "randforest"])
    assert [each.method.split()[0] for each in found.values()] == ["measured", "measured", "predicted"]
    assert "calibration ends" in found["randforest"].notes[0]
    graph, train, test = build_graph(CaseBase(texts, labels)), np.arange(3200), np.arange(3200, 4400)
    for name in ("svm", "knn"):
        actual = (held_out_vote(graph, train, test, name) == graph.codes[test]).mean()
        assert found[name].accuracy == pytest.approx(actual, abs=0.04)


def test_more_classes_than_were_calibrated_are_measured():
    found = estimate(CaseBase(*topic_texts(450, classes=60, words=6)), "randforest")
    assert found["randforest"].method == "measured by 5-fold cross-validation"
    assert not found.notes


def test_nothing_depends_on_row_order_label_names_threads_or_unlabelled_rows():
    texts, labels = texts_of(600)
    first = estimate(CaseBase(texts, labels), jobs=1)
    assert list(first) == FIVE
    assert first["randforest"].method.startswith("predicted")
    renamed = [f"{9 - int(label[1])}" for label in labels]
    second = estimate(CaseBase([*texts[::-1], "w1 w2", "w3"], [*renamed[::-1], None, None]), jobs=2)
    for name in FIVE:
        assert second[name][:3] == pytest.approx(first[name][:3], abs=1e-12)
    assert second.notes == ("2 unlabelled cases were left out.",)
    assert first.baseline == second.baseline == max(map(labels.count, labels)) / 600


def test_recognises_tfidf_and_nothing_else():
    texts, labels = texts_of(600)
    cases = CaseBase(texts, labels)

    def vectors(**options):
        return CaseBase(TfidfVectorizer(**options).fit_transform(texts), labels)

    assert not unlike_calibration(as_graph(cases))
    assert not unlike_calibration(as_graph(vectors()))
    for graph in (
        as_graph(cases, representation="counts"),
        as_graph(cases, representation=TfidfVectorizer(use_idf=False)),
        as_graph(cases, metric="jaccard"),
        as_graph(vectors(use_idf=False)),
        as_graph(vectors(use_idf=False, binary=True)),
        as_graph(vectors(norm=None)),
        as_graph(CaseBase(*table())),
    ):
        assert unlike_calibration(graph)


def test_a_table_and_other_classifiers_are_measured():
    found = estimate(CaseBase(*table()), [*FIVE, "knn(k=7),aligned_knn"])
    assert len(found) == 7
    assert all(each.method.startswith("measured") and each.low < each.accuracy < each.high for each in found.values())
    assert "Nothing is predicted" in found.notes[0]
    assert json.loads(json.dumps(found.to_dict()))["estimates"]["svm"]["accuracy"] == found["svm"].accuracy


def test_a_sample_is_admitted_and_widens_the_interval(monkeypatch):
    whole = estimate(CaseBase(*table(400)), "svm")["svm"]
    monkeypatch.setattr(estimator, "MOST_TRAINING", 40)
    sampled = estimate(CaseBase(*table(400)), "svm")["svm"]
    assert "sample of 40" in sampled.notes[0]
    assert sampled.high - sampled.low > 1.5 * (whole.high - whole.low)


def test_a_given_cv_gives_scikit_learns_figure():
    texts, labels = texts_of(200)
    vectors, cv = TfidfVectorizer().fit_transform(texts), ShuffleSplit(3, test_size=0.3, random_state=0)
    found = estimate(CaseBase(vectors, labels), "svm", cv=cv)["svm"]
    assert found.accuracy == pytest.approx(cross_val_score(LinearSVC(), vectors, labels, cv=cv).mean())
    assert found.method == "measured on 3 folds"


def test_a_given_split_is_honoured():
    points, splits = [[0], [1], [2], [10], [11], [0.5], [10.5], [10.6], [1.5]], ["train"] * 5 + ["test"] * 4
    found = estimate(CaseBase(points, list("aaabbabbb"), splits=splits), "knn")
    assert (found["knn"].accuracy, found.baseline, found.n_new) == (0.75, 0.25, 4)
    # 60 degrees, give or take 1.645 * sqrt(2 / 16) radians.
    assert (found["knn"].low, found["knn"].high) == pytest.approx((0.2016, 1), abs=1e-3)


def test_cases_that_share_their_fate_count_as_one():
    hits = np.repeat([1, 0] * 50, 4)
    assert design_effect(hits, np.ones(400), np.arange(400)) == pytest.approx(1)
    assert design_effect(hits, np.ones(400), np.arange(400) // 4) == pytest.approx(4)


def test_without_features_only_the_vote_is_known():
    graph = build_graph(CaseBase(*table()))
    found = estimate(CaseGraph.from_neighbours(graph.neighbours, graph.similarities, graph.labels))
    assert dict(found) == dict(estimate(graph, "knn"))
    with pytest.raises(KeyError, match="neighbours alone"):
        found["svm"]


@pytest.mark.parametrize(
    ("cases", "comparing"),
    [
        (CaseBase(["red fox", "blue sea"], ["a", "b"]), {}),
        (CaseBase(["", "?", "!", "..."], list("aabb")), {}),
        (CaseBase(sparse.csr_array(table(20)[0]), table(20)[1]), {}),
        (CaseBase(*table(20)), {"metric": lambda a, b: 1 / (1 + abs(a - b).sum())}),
        (CaseBase(*table(20)), {"metric": "cosine"}),
        (CaseBase(*texts_of(40)), {"representation": "tfidf>chi2"}),
    ],
)
def test_odd_cases_get_a_figure_or_a_reason(cases, comparing):
    found = estimate(cases, **comparing)
    assert {*found, *found.undefined} == set(FIVE)
    assert all(0 <= each.low <= each.accuracy <= each.high <= 1 for each in found.values())


@pytest.mark.parametrize(
    ("cases", "classifiers", "error", "message"),
    [
        (CaseBase(["a b", "c d"]), None, DataError, "needs labels"),
        (CaseBase(["a b", "c d"], ["x", "x"]), None, DataError, "two classes"),
        (CaseBase(["red fox"] * 4, list("xyxy")), None, DataError, "duplicates"),
        (CaseBase(*table()), "smv", SettingError, "svm"),
        (CaseBase(*table()), [], SettingError, "No classifier"),
        (CaseBase(*table()), LinearSVC(), SettingError, "by its name"),
    ],
)
def test_refuses_what_it_cannot_do(cases, classifiers, error, message):
    with pytest.raises(error, match=message):
        estimate(cases, classifiers)
