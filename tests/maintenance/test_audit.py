import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, CaseGraph, audit
from cbrtext.classification.linear import unit_vectors
from cbrtext.maintenance.auditing import auditor, witnesses
from strategies import topic_texts


def noisy(n=300, wrong=15):
    texts, labels = topic_texts(n, noise=0.5)
    return texts, [f"c{(int(label[1]) + 1) % 3}" for label in labels[:wrong]] + labels[wrong:], labels


def blobs():
    codes = np.arange(300) % 3
    points = np.random.default_rng(0).normal(size=(300, 6)) + 6 * np.eye(6)[codes]
    return points, np.where(np.arange(300) < 15, (codes + 1) % 3, codes), codes


def given_graph(points, labels):
    graph = cbrtext.build_graph(points, 20)
    return CaseGraph.from_neighbours(graph.neighbours, graph.similarities, labels)


@pytest.mark.parametrize(
    ("make", "wrap", "options"),
    [
        (noisy, CaseBase, {}),
        (blobs, CaseBase, {}),
        (blobs, CaseBase, {"metric": "cosine"}),
        (blobs, CaseBase, {"metric": "euclidean"}),
        (blobs, CaseBase, {"weights": [1, 1, 1, 0, 0, 0]}),
        (blobs, given_graph, {}),
        (blobs, lambda x, y: CaseBase(1 / (1 + ((x[:, None] - x) ** 2).sum(axis=2)), y), {"metric": "precomputed"}),
    ],
)
def test_flipped_labels_are_found_mended_and_counted(make, wrap, options):
    data, labels, truth = make()
    found = audit(wrap(data, labels), **options)
    assert set(found.suspects[:15]) == set(range(15))
    assert found.suggested[:15].tolist() == list(truth[:15])
    assert found.estimated_wrong == pytest.approx(15, abs=5)


def test_clean_labels_raise_no_alarm():
    points, _, truth = blobs()
    found = audit(CaseBase(points, truth))
    assert (found.estimated_wrong, len(found.suspects), found.confusions) == (0, 0, ())


def test_no_witness_hears_the_cases_own_label():
    texts, _, _ = noisy(60)
    graph, labels = cbrtext.build_graph(texts, 10), np.eye(3)[np.arange(60) % 3]

    def said(labels):
        heard = witnesses.graph_witnesses(graph.neighbours, graph.similarities, labels)
        heard += witnesses.feature_witnesses(unit_vectors(graph), labels)
        return np.array([witnesses.class_shares(labels), *heard])

    changed = labels.copy()
    changed[7] = [1, 0, 0]
    assert said(changed)[:, 7] == pytest.approx(said(labels)[:, 7], abs=1e-9)
    assert (abs(said(changed) - said(labels)).max(axis=(1, 2)) > 0.001).all()


def test_linear_witnesses_equal_their_definitions():
    # In four dimensions, conjugate gradients are exact within the steps taken.
    vectors, labels = np.random.default_rng(0).normal(size=(30, 4)) / 2, np.eye(3)[np.arange(30) % 3]
    cosines, ridge = witnesses.feature_witnesses(vectors, labels)
    for row in range(30):
        sums = np.delete(vectors, row, 0).T @ np.delete(labels, row, 0)
        assert cosines[row] / 10 == pytest.approx(vectors[row] @ sums / np.linalg.norm(sums, axis=0))
        others = np.arange(30) % 5 != row % 5
        centre = vectors[others].mean(axis=0)
        centred = vectors[others] - centre
        solution = np.linalg.solve(centred.T @ centred + 3 * np.eye(4), centred.T @ labels[others])
        assert ridge[row] / 5 == pytest.approx((vectors[row] - centre) @ solution, abs=1e-4)


def test_copies_of_a_wrong_label_do_not_save_it_and_stay_one_group():
    texts, labels, _ = noisy()
    vectors = cbrtext.build_graph(texts).features  # so that the copies do not change the terms' weights
    found = audit(CaseBase(vectors[[*range(300)] + [0] * 50], labels + [labels[0]] * 50), k=10)
    assert found.suspicion[300:] == pytest.approx(audit(CaseBase(vectors, labels), k=10).suspicion[0])
    assert found.suspicion[0] > 0.9
    assert [(sorted(g.rows), g.exact, g.conflicting) for g in found.duplicates] == [
        ([0, *range(300, 350)], True, False)
    ]


def test_conflicting_groups_come_first_and_the_odd_copy_is_blamed():
    texts, _, labels = noisy()
    other = "c0" if labels[1] != "c0" else "c1"
    found = audit(CaseBase([*texts, texts[0], texts[0], texts[1].upper()], [*labels, labels[0], labels[0], other]))
    groups = [(sorted(g.rows), g.exact, g.conflicting) for g in found.duplicates]
    assert groups == [([1, 302], False, True), ([0, 300, 301], True, False)]
    assert found.suspects[0] == 302
    assert found.confusions[0][:2] == (other, labels[1])


@settings(max_examples=25)
@given(st.lists(st.integers(0, 90), min_size=1, max_size=25), st.integers(1, 3))
def test_near_duplicates_are_the_chains_of_cosines_over_the_limit(degrees, k):
    angles = np.radians(degrees)
    found = audit(sparse.csr_array(np.c_[np.cos(angles), np.sin(angles)]), k=k)
    chains = [[]]
    for before, now in itertools.pairwise([min(degrees), *sorted(degrees)]):
        chains += [[]] * (now - before > 25)  # cos 25 > 0.9 > cos 26
        chains[-1].append(now)
    groups = sorted(sorted(degrees[row] for row in group.rows) for group in found.duplicates)
    assert groups == [chain for chain in chains if len(chain) > 1]


def test_given_graphs_show_copies_unless_they_are_unweighted():
    points, labels, _ = blobs()
    graph = given_graph(np.vstack([points, points[:1]]), [*labels, labels[0]])
    assert [sorted(group.rows) for group in audit(graph).duplicates] == [[0, 300]]
    assert audit(CaseGraph.from_neighbours(graph.neighbours, np.ones((301, 20)), graph.labels)).duplicates == ()


def test_cases_without_evidence_are_neutral_and_counted():
    texts, labels, _ = noisy()
    found = audit(CaseBase([*texts, "", "zebra", texts[20] + " w1"], [*labels, "c0", "c1", None]))
    assert found.n_without_evidence == 2
    assert found.suspicion[300] == pytest.approx(found.suspicion[301]) == pytest.approx(0.05, abs=0.015)
    assert found.suggested[300:].tolist() == ["c0", "c1", labels[20]]
    assert np.isnan(found.suspicion).nonzero()[0].tolist() == [302]
    assert set(found.outliers[:2]) == {300, 301}


def test_unlabelled_cases_get_duplicates_and_outliers():
    found = audit([[x] for x in [*range(20), 5, 100]], metric="euclidean")
    assert [sorted(group.rows) for group in found.duplicates] == [[5, 20]]
    assert found.outliers.tolist() == [21]
    assert found.isolation[21] == pytest.approx(83)  # 81 to 85 from 19 to 15
    assert found.estimated_wrong is None
    assert "not judged" in repr(found)


def test_too_many_classes_are_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(auditor, "MOST_CELLS", 100)
    assert "300 cases x 3 classes" in audit(CaseBase(*noisy()[:2])).unjudged


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["", "ox", "red ox", "red hen", "hen", "emu"]), st.sampled_from([0, 1, 2, None])),
        min_size=1,
        max_size=8,
    )
)
def test_tiny_case_bases_give_finite_values_or_a_reason(rows):
    texts, labels = map(list, zip(*rows, strict=True))
    found = audit(CaseBase([*texts, "red fox"], [*labels, 0]))
    judged = found.cases.labelled & (len(found.cases.classes) > 1)
    assert ((found.suspicion >= 0) & (found.suspicion <= 1)).tolist() == judged.tolist()
    assert len(found.to_dict()["suspects"]) == len(found.suspects)


@pytest.mark.parametrize("make", [noisy, blobs])
def test_row_order_label_names_and_threads_change_nothing(make):
    data, labels, _ = make()
    rows = np.r_[:300, :9, :4]
    labels = np.array(labels)[np.r_[:300, 30:39, :4]]
    cases = CaseBase(np.array(data)[rows].tolist(), labels)
    shuffle = np.random.default_rng(1).permutation(len(rows))
    names = dict(zip(sorted(set(labels.tolist())), "zyx", strict=True))
    renamed = cases.with_labels([names[label] for label in labels.tolist()]).subset(shuffle)
    first, second = audit(cases, jobs=1), audit(renamed, jobs=2)
    assert first.suspicion[shuffle].tolist() == second.suspicion.tolist()
    assert [names[label] for label in first.suggested[shuffle]] == second.suggested.tolist()
    for name in ("suspects", "duplicates", "outliers"):
        assert first.table(name).columns["id"] == second.table(name).columns["id"]


def test_sets_of_labels_can_conflict():
    found = audit(CaseBase(["red fox", "red fox", "red hen"], [{"a", "b"}, {"a"}, {"a"}]))
    assert sorted(found.table("duplicates").columns["label"]) == ["a", "a, b"]
    assert found.duplicates[0].conflicting
