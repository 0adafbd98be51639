import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import check_is_fitted

import cbrtext
from cbrtext import CaseBase, Editor, GraphTransformer, make_classifier, make_representation, measure_scorer
from cbrtext.registry import current_registry
from strategies import topic_texts

TEXTS, LABELS = topic_texts(90, noise=0.4)
# Under ENN, the b at 2 is outvoted by its three neighbours, and no other case is.
LINE, SIDES, KEPT = [[0], [1], [2], [3], [20], [21], [22]], list("aababbb"), [0, 1, 3, 4, 5, 6]


@parametrize_with_checks(
    [*map(make_classifier, ["knn", "crn", "aligned_knn"]), GraphTransformer(), GraphTransformer(mode="distance")]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_default_profile_imports_no_scikit_learn():
    script = "import sys, cbrtext; cbrtext.profile(cbrtext.read('demo')); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "name", [*(e.id for e in current_registry().representations.values() if e.id != "embeddings"), "bm25>lsi"]
)
def test_every_representation_serves_in_a_pipeline(name):
    pipeline = clone(make_pipeline(make_representation(name), LinearSVC(max_iter=20_000)))
    with pytest.raises(NotFittedError):
        check_is_fitted(pipeline[0])
    assert pipeline.fit(pd.Series(TEXTS[:60]), LABELS[:60]).score(np.array(TEXTS[60:]), LABELS[60:]) > 0.6
    names = pipeline[:-1].get_feature_names_out()
    assert len(set(names)) == pipeline[:-1].transform(TEXTS[:2]).shape[1]


def test_names_pass_down_a_chain():
    texts = ["red fox", "red hen", "red fox"]
    assert list(make_representation("counts>npmi(terms=2)>minmax").fit(texts).get_feature_names_out()) == ["fox", "red"]
    scaler = make_representation("standard", texts=False).fit(pd.DataFrame({"age": [1, 3]}))
    assert list(scaler.get_feature_names_out()) == ["age"]
    assert list(make_representation("lsa>minmax>minmax").named_steps) == ["tfidf", "lsa", "minmax-1", "minmax-2"]


def test_a_chain_gives_the_vectors_that_its_name_gives_a_graph():
    expected = cbrtext.build_graph(TEXTS, representation="bm25>npmi").index.fitted.vectors
    assert make_representation("bm25>npmi").fit_transform(TEXTS) == pytest.approx(expected)


def test_a_grid_search_sets_the_options_of_a_chain():
    pipeline = Pipeline([("text", make_representation("bm25>lsa")), ("vote", make_classifier("crn(metric=cosine)"))])
    search = GridSearchCV(pipeline, {"text__lsa__rank": np.array([1, 8])}, cv=2, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_params_ == {"text__lsa__rank": 8}


def test_distances_are_those_of_scikit_learn():
    cases, queries = np.random.default_rng(0).normal(size=(2, 30, 4))
    for metric in ("euclidean", "cosine"):
        ours = GraphTransformer(20, mode="distance", metric=metric).fit(cases).transform(queries)
        theirs = KNeighborsTransformer(n_neighbors=20, metric=metric).fit(cases).transform(queries)
        assert ours.indices.tolist() == theirs.indices.tolist()
        assert ours.data == pytest.approx(theirs.data)


def test_texts_that_share_nothing_still_fill_a_row_of_distances():
    texts = ["red fox", "red hen", "blue whale", "green frog"]
    graph = GraphTransformer(2, mode="distance").fit_transform(texts)
    expected = cosine_distances(TfidfVectorizer().fit_transform(texts))
    for row, (columns, values) in enumerate(zip(graph.indices.reshape(4, 3), graph.data.reshape(4, 3), strict=True)):
        assert len(set(columns)) == 3
        assert values == pytest.approx(np.sort(expected[row])[:3], abs=1e-9)
        assert values == pytest.approx(expected[row, columns], abs=1e-9)


def test_a_graph_feeds_a_precomputed_classifier():
    pipeline = make_pipeline(GraphTransformer(3, mode="distance"), KNeighborsClassifier(1, metric="precomputed"))
    pipeline.fit(["red fox", "red hen", "blue whale", "blue sea"], list("aabb"))
    assert pipeline.predict(["a fox", "the sea"]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "kind",
    [
        list,
        tuple,
        np.float32,
        sparse.csr_matrix,
        sparse.coo_array,
        sparse.dok_array,
        lambda rows: pd.DataFrame(rows, dtype="Int16"),
        lambda rows: pl.DataFrame(rows, orient="row"),
    ],
)
@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_the_editor_returns_what_it_was_given(kind, column):
    editor, given, labels = Editor("enn", metric="euclidean"), kind(LINE), column(SIDES)
    rows, kept_labels = editor.fit_resample(given, labels)
    assert editor.sample_indices_.tolist() == KEPT
    assert (type(rows), type(kept_labels)) == (type(given), type(labels))
    assert np.ravel(rows.toarray() if sparse.issparse(rows) else rows).tolist() == [0, 1, 3, 20, 21, 22]
    assert list(kept_labels) == list("aaabbb")


def test_the_editor_keeps_a_label_with_its_row():
    frame, labels = pd.DataFrame(LINE, list("pqrstuv")), pd.Series(SIDES, list("pqrstuv"))
    rows, kept = Editor("enn").fit_resample(frame, labels[::-1])
    assert (list(rows.index), list(kept.index), list(kept)) == (list("pqstuv"), list("pqstuv"), list("aaabbb"))
    with pytest.raises(cbrtext.DataError, match="to_mapping"):
        Editor("enn").fit_resample(dict(enumerate(LINE)), SIDES)


@pytest.mark.parametrize("editor_first", [True, False])
def test_the_editor_edits_only_the_training_set_of_a_pipeline(editor_first):
    steps = [Editor("cnn"), make_representation("tfidf")][:: 1 if editor_first else -1]
    pipeline = clone(make_sampling_pipeline(*steps, make_classifier("knn"))).fit(TEXTS, LABELS)
    assert len(pipeline[-1].graph_) == len(pipeline["editor"].sample_indices_) < len(TEXTS)
    assert len(pipeline.predict(TEXTS)) == len(TEXTS)


def test_a_score_is_signed():
    # Only the cases at 2 and 3 have an enemy as their nearest neighbour.
    points, labels, same = [[0], [0.5], [2], [3], [20], [21]], list("aababb"), FunctionTransformer()
    assert measure_scorer("alignment.prop(k=1)")(same, points, labels) == pytest.approx(4 / 6)
    assert measure_scorer("N3")(same, points, labels) == pytest.approx(-2 / 6)


def test_a_vectoriser_gains_nothing_by_isolating_cases():
    texts, labels = ["red fox", "red hen", "blue sea", "blue sky"], list("aabb")
    score = measure_scorer("alignment.prop")
    assert score(TfidfVectorizer().fit(texts), texts, labels) == 1
    chance = cbrtext.profile(CaseBase(texts, labels), "alignment.prop").chance["alignment.prop"]
    assert score(TfidfVectorizer(vocabulary=["red"]).fit(texts), texts, labels) == pytest.approx((1 + chance) / 2)


def test_a_search_scores_the_held_out_fold():
    train, test = np.arange(50), np.arange(50, 90)
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC())
    grid = {"tfidfvectorizer__max_features": [3, None]}
    search = GridSearchCV(pipeline, grid, scoring=measure_scorer("N3"), cv=[(train, test)]).fit(TEXTS, LABELS)
    distances = cosine_distances(TfidfVectorizer().fit(TEXTS[:50]).transform(TEXTS[50:])) + 9 * np.eye(40)
    held = np.array(LABELS[50:])
    assert search.best_params_ == {"tfidfvectorizer__max_features": None}
    assert search.best_score_ == pytest.approx(-np.mean(held[distances.argmin(axis=1)] != held))


def test_what_cannot_be_a_score_is_refused():
    aimless = next(e.id for e in current_registry().measures.values() if e.declared.higher_is == "neither")
    with pytest.raises(cbrtext.SettingError, match="no direction"):
        measure_scorer(aimless)
    with pytest.raises(cbrtext.SettingError, match="name one"):
        measure_scorer("alignment")
    with pytest.raises(cbrtext.SettingError, match="transformer or a pipeline"):
        measure_scorer("N3")(LinearSVC(), LINE, SIDES)
    with pytest.raises(cbrtext.Undefined, match="one class"):
        measure_scorer("alignment.prop")(FunctionTransformer(), LINE, ["a"] * 7)
