import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

import cbrtext
from cbrtext import CaseBase, CaseGraph, Undefined, build_graph, measure
from cbrtext.cases.folds import units_of
from cbrtext.classification.scores import held_out_vote
from cbrtext.classification.splits import splits_of
from cbrtext.evaluation.bayes import left_out_bayes
from strategies import labelled_counts, topic_texts


@given(labelled_counts(most=14), st.integers(0, 99), st.booleans())
def test_closed_form_bayes_equals_refitting_without_the_unit(drawn, seed, learned):
    rng, codes = np.random.default_rng(seed), np.unique(drawn[1], return_inverse=True)[1]
    matrix = drawn[0] * rng.uniform(0.5, 1, drawn[0].shape)
    matrix = normalize(matrix[:, matrix.any(axis=0)]) if learned and matrix.any() else matrix
    units = rng.integers(0, len(codes), len(codes))
    assume(matrix.any() and len(set(units)) > 1)
    found = left_out_bayes(sparse.csr_array(matrix), codes, units, alpha=0.1, learned_terms=learned)
    for row, unit in enumerate(units):
        others = units != unit
        terms = matrix[others].any(axis=0) | (not learned)
        if terms.any():
            model = MultinomialNB(alpha=0.1).fit(matrix[others][:, terms], codes[others])
            query = matrix[[row]][:, terms]
            scores = model.predict_joint_log_proba(normalize(query) if learned else query)[0]
            assert scores[model.classes_ == found[row]] == pytest.approx([scores.max()])


@given(labelled_counts(least=5, most=16), st.integers(0, 99))
def test_knn_equals_holding_each_unit_out(drawn, seed):
    groups = np.random.default_rng(seed).integers(0, 20, len(drawn[1]))
    graph = build_graph(CaseBase(sparse.csr_array(drawn[0]), drawn[1], groups=groups), k=3)
    units = units_of(graph.cases)
    assume(units.max() > 0)
    hits = measure(graph, "probe.knn").per_case
    for row in range(len(graph)):
        others = np.flatnonzero(units != units[row])
        if (drawn[0][others] @ drawn[0][row]).any():
            assert hits[row] == (held_out_vote(graph, others, np.array([row]), "knn")[0] == graph.codes[row])


def test_linear_probes_equal_their_definitions():
    # In four dimensions, conjugate gradients are exact within the steps taken.
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 90, p=[0.6, 0.3, 0.1])
    vectors = normalize(rng.normal(size=(90, 4)) + np.eye(4)[labels])
    graph = build_graph(CaseBase(vectors, labels), metric="cosine")
    for train, test in splits_of(graph, 5):
        targets = np.eye(3)[labels[train]]
        ridge = Ridge(alpha=1).fit(vectors[train], targets).predict(vectors[test])
        cosines = vectors[test] @ normalize(targets.T @ vectors[train]).T
        for name, scores in (("probe.ridge", ridge), ("probe.centroid", cosines)):
            assert measure(graph, name).per_case[test].tolist() == (scores.argmax(axis=1) == labels[test]).tolist()


@pytest.mark.parametrize("name", ["knn", "vote", "nb", "centroid", "ridge", "svm", "crn", "forest"])
@pytest.mark.parametrize("grouped", [False, True])
def test_copies_and_groups_do_not_give_random_labels_away(name, grouped):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.integers(0, 500, 10)) for _ in range(80)]
    copies = [f"{text} v{copy}" if grouped else text for copy in range(3) for text in texts]
    cases = CaseBase(copies, ["a", "b"] * 120, groups=[*range(80)] * 3 if grouped else None)
    assert measure(build_graph(cases), f"probe.{name}").value < 0.7


def test_a_given_graph_does_not_count_duplicates():
    graph = CaseGraph.from_neighbours([[1, 2], [0, 2], [3, 0], [2, 0]], [[1, 0.2]] * 2 + [[0.9, 0.2]] * 2, list("aabb"))
    assert measure(graph, "probe.knn").per_case.tolist() == [0, 0, 1, 1]


def test_dear_probes_have_limits_and_none_is_in_all():
    graph = build_graph(CaseBase(*topic_texts(60)))
    for name in ("svm", "crn", "forest"):
        with pytest.raises(Undefined, match="over the limit of 10"):
            measure(graph, f"probe.{name}(limit=10)")
    assert not [name for name in cbrtext.profile(graph, "all") if name.startswith("probe")]


def test_the_probes_pass_the_public_checks():
    assert cbrtext.check_plugin("probe").verdicts


@pytest.mark.parametrize("copies", [2, 20])
def test_longer_lists_at_hand_give_the_vote_of_a_search_outside_each_group(copies):
    rng = np.random.default_rng(0)
    points = np.repeat(rng.normal(size=(400 // copies, 3)), copies, axis=0) + rng.normal(size=(400, 3)) / 100
    labels, groups = rng.integers(3, size=400), np.arange(400) // copies
    graph = build_graph(CaseBase(points, labels, groups=groups), 35, "euclidean")
    distances = np.where(groups[:, None] == groups, np.inf, np.linalg.norm(points[:, None] - points, axis=2))
    voters = np.argsort(distances)[:, :30]
    weights = 1 / (1 + np.take_along_axis(distances, voters, axis=1))
    winners = np.argmax([(weights * (labels[voters] == label)).sum(axis=1) for label in range(3)], axis=0)
    assert np.array_equal(measure(graph, "probe.vote").per_case, winners == labels)
