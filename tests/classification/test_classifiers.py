import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import cbrtext
import reference
from cbrtext import CaseBase, FeatureTable
from cbrtext.classification.predicting import make_classifier, predict
from cbrtext.classification.scores import held_out_vote
from cbrtext.graph import as_graph
from strategies import labelled_counts, labelled_rows, topic_texts

NAMES = ["svm", "nb", "knn", "crn", "randforest(trees=10)", "aligned_knn"]
N, TRAIN, TEST = 150, np.arange(90), np.arange(90, 150)


def texts():
    return CaseBase(*topic_texts(N)), None


def table():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, N)
    size = np.where(rng.random(N) < 0.1, np.nan, 1000 * (labels + rng.normal(0, 0.5, N)))
    colour = [None if rng.random() < 0.1 else "rgb"[c if rng.random() < 0.7 else rng.integers(3)] for c in labels]
    columns = {"size": size, "colour": colour, "noise": rng.random(N), "constant": np.ones(N)}
    return CaseBase(FeatureTable.from_columns(columns), [f"c{label}" for label in labels]), None


def embeddings():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, N)
    vectors = normalize(rng.normal(size=(3, 300))[labels] + rng.normal(0, 3.5, (N, 300)))
    return CaseBase(vectors, [f"c{label}" for label in labels]), "cosine"


def labels_from(name, cases, metric=None, train=TRAIN, test=TEST):
    return [cases.class_names[code] for code in held_out_vote(as_graph(cases, metric=metric), train, test, name)]


def answers(name, graph, queries):
    return [graph.cases.class_names[code] for code in predict(name, graph.query(queries))]


def slow_votes(similarities, graph, k=3, trust=lambda case: 1):
    return [
        reference.vote(
            {case: {"similarity": row[case] * trust(case)} for case in reference.nearest(row, graph.order, k)},
            graph.labels,
            graph.order,
        )
        for row in similarities
    ]


@pytest.mark.parametrize("make", [texts, table, embeddings])
@pytest.mark.parametrize("name", NAMES)
def test_a_classifier_learns_whatever_the_row_order_and_the_label_names(name, make):
    cases, metric = make()
    found = labels_from(name, cases, metric)
    assert np.mean(found == cases.labels[TEST]) > 0.5  # chance is a third
    shuffle, renamed = np.random.default_rng(1).permutation(N), {"c0": 9, "c1": -1, "c2": 4}
    other = cases.subset(shuffle).with_labels([renamed[label] for label in cases.labels[shuffle]])
    places = np.argsort(shuffle)
    assert labels_from(name, other, metric, np.sort(places[TRAIN]), places[TEST]) == [renamed[c] for c in found]


@pytest.mark.parametrize(
    ("name", "make", "model", "standardised"),
    [
        ("svm", texts, LinearSVC(random_state=0), False),
        ("svm", table, LinearSVC(random_state=0), True),
        ("svm", embeddings, LinearSVC(random_state=0), False),
        ("nb", texts, MultinomialNB(alpha=0.1), False),
        ("nb", table, GaussianNB(var_smoothing=0.01), True),
        ("nb", embeddings, GaussianNB(var_smoothing=0.01), True),
        ("randforest", texts, RandomForestClassifier(100, random_state=0), False),
        ("randforest(trees=10)", table, RandomForestClassifier(10, random_state=0), False),
        ("randforest(trees=10)", embeddings, RandomForestClassifier(10, random_state=0), False),
        ("knn", embeddings, KNeighborsClassifier(3, metric="cosine", weights=lambda d: 1 - d), False),
        ("crn", embeddings, KNeighborsClassifier(3, metric="cosine", weights=lambda d: 1 - d), False),
    ],
)
def test_a_classifier_agrees_with_scikit_learn(name, make, model, standardised):
    cases, metric = make()
    queries = as_graph(cases, metric=metric).split(TRAIN, TEST)
    base = queries.base
    known, asked = (v.toarray() if sparse.issparse(v) else v for v in (base.features[base.order], queries.features))
    if standardised:
        scaler = StandardScaler().fit(known)
        known, asked = scaler.transform(known), scaler.transform(asked)
    assert predict(name, queries).tolist() == model.fit(known, base.codes[base.order]).predict(asked).tolist()


@given(labelled_counts(), labelled_counts())
def test_the_neighbour_classifiers_agree_with_slow_votes(known, asked):
    (matrix, labels), width = known, known[0].shape[1]
    queries = np.pad(asked[0], [(0, 0), (0, width)])[:, :width]
    graph = as_graph(CaseBase(sparse.csr_array(matrix), labels))
    direct, outside = reference.cosines(queries, matrix), sparse.csr_array(queries)
    assert answers("knn", graph, outside) == answers("crn(links=0)", graph, outside) == slow_votes(direct, graph)
    edges = reference.knn_digraph(reference.cosines(matrix), graph.order, 3, labels)
    for order in (0, 2):
        alignment = [reference.propagated(edges, case, order) for case in edges]
        trust = [1 if math.isnan(value) else 0.05 + 0.95 * value for value in alignment]
        expected = slow_votes(direct, graph, trust=trust.__getitem__)
        assert answers(f"aligned_knn(order={order})", graph, outside) == expected


@settings(max_examples=20)
@given(labelled_rows())
def test_knn_on_a_table_with_nominal_and_missing_values_agrees_with_a_slow_vote(drawn):
    rows, labels = drawn
    features = FeatureTable.from_columns({f"f{at}": column for at, column in enumerate(zip(*rows, strict=True))})
    graph = as_graph(CaseBase(features, labels))
    assert answers("knn", graph, features) == slow_votes(1 - reference.gower(rows), graph)


def test_the_retrieval_net_agrees_with_dense_products():
    rng = np.random.default_rng(0)
    matrix, queries = (rng.random((n, 25)) * (rng.random((n, 25)) < 0.2) for n in (60, 40))
    graph = as_graph(CaseBase(sparse.csr_array(matrix), rng.choice(list("abc"), 60)))
    related = reference.cosines((matrix > 0).T)  # with every link kept, no tie between terms matters
    expected = slow_votes(normalize(queries) @ related @ normalize(matrix).T, graph)
    assert answers("crn(links=24)", graph, sparse.csr_array(queries)) == expected
    assert answers("knn", graph, sparse.csr_array(queries)) != expected


def test_the_retrieval_net_reaches_cases_through_a_related_term():
    cases = CaseBase(["car engine", "car engine oil", "engine", "sea", "sea fish", "fish", "crab"], list("aaabbbb"))
    queries = as_graph(cases).query(["car"])
    assert make_classifier("knn").voters(queries)[0].tolist() == [[0, 1, -1]]
    assert sorted(make_classifier("crn").voters(queries)[0][0]) == [0, 1, 2]


def test_the_nearer_of_two_neighbours_wins():
    assert make_classifier("knn(k=2, metric=euclidean)").fit([[1], [3]], ["B", "A"]).predict([[0]]).tolist() == ["B"]


@pytest.mark.parametrize("name", ["knn(k=1)", "knn(k=2)", "crn(k=2)", "aligned_knn(k=2)"])
def test_a_query_equally_near_two_classes_goes_to_the_same_case_under_either_name(name):
    winners = {
        labels.index(make_classifier(name).fit(rows, labels).predict([[1.0]])[0]) ^ (rows[0] == [2])
        for labels in (["A", "B"], ["B", "A"])
        for rows in ([[0], [2]], [[2], [0]])
    }
    assert len(winners) == 1


@pytest.mark.parametrize("name", ["knn", "crn", "aligned_knn"])
def test_a_query_with_no_neighbour_goes_to_the_largest_class(name):
    graph = as_graph(CaseBase(["red fox", "blue sea", "blue sky"], ["a", "z", "z"]))
    assert answers(name, graph, ["", "unheard of"]) == ["z", "z"]


def test_a_negative_similarity_casts_no_vote():
    model = make_classifier("knn(k=2, metric=cosine)").fit([[1, 3**0.5], [-1, 3**0.5]], ["a", "b"])
    assert model.predict_proba([[1, 0]]).tolist() == [[1, 0]]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("data", "labels"),
    [(["red", "fox", "hen", "sea"], "aaab"), (["", "", "", "sea"], "aabb"), ([[1]] * 3 + [[2]], "aabb")],
)
def test_with_nothing_to_learn_the_largest_class_wins(name, data, labels):
    assert labels_from(name, CaseBase(data, list(labels)), None, np.arange(3), np.array([3])) == ["a"]


@pytest.mark.parametrize("name", ["knn", "crn", "aligned_knn", "svm", "nb"])
def test_scikit_learns_own_checks(name):
    results = check_estimator(make_classifier(name), on_fail=None, on_skip=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_higher_orders_distrust_neighbours_that_agree_with_one_another_but_not_with_their_own():
    # Each query has three neighbours of its own label, a. Those on the left are each hemmed in by three of b.
    left = [[0, 10], [10, 0], [0, -10]]
    hems = [[x * stretch, y * stretch] for x, y in left for stretch in (1.1, 1.2, 1.3)]
    right = [[1000, 1], [1001, 0], [1000, -1], [1003, 0]]
    cases = CaseBase(np.array(left + hems + right, float), list("a" * 3 + "b" * 9 + "a" * 4))
    queries = CaseBase(np.array([[0.0, 0], [1000, 0]]), ["a", "a"])
    found = cbrtext.profile(cases, "alignment", metric="euclidean", queries=queries).per_case
    assert found["alignment.local"].tolist() == [1, 1]
    assert found["alignment.wt1"].tolist() == [0, 1]
    # The hems lie 1, 2 and 3 from their a, and 1, 1 and 2 apart; s = 1 / (1 + d).
    aligned = [(1 / 2 + 1 / 3) / (4 / 3), 1 / (4 / 3), (1 / 2 + 1 / 3) / (13 / 12)]
    assert found["alignment.unwt2"] == pytest.approx([np.mean(aligned), 1])
    assert found["alignment.prop"] == pytest.approx([np.average(aligned, weights=[1 / 2, 1 / 3, 1 / 4]), 1])
