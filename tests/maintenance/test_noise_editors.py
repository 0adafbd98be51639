import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import reference
from cbrtext import CaseBase, SettingError, Survivors, build_graph, maintain
from cbrtext.maintenance import drop3, noise, profiles
from reference_noise import Slow
from strategies import labelled_counts, labelled_rows, topic_texts

EDITORS = {
    "enn": noise.enn,
    "renn": noise.renn,
    "allknn": noise.allknn,
    "tomek": noise.tomek,
    "bbnr": noise.bbnr,
    "drop3": drop3.drop3,
    "complexity": profiles.complexity,
    "ter": profiles.ter,
}
VARIANTS = [(name, {}) for name in EDITORS] + [("complexity", {"threshold": 0.25})]
VARIANTS += [(name, {"vote": vote}) for name in ("enn", "renn", "allknn") for vote in ("majority", "unanimous")]
ks = st.sampled_from([1, 2, 3, 5, 10])


def check(graph, similarities, distances, labels, k, variants=VARIANTS):
    slow = Slow(similarities, distances, labels, graph.order.tolist(), k)
    for name, options in variants:
        edit, expected = EDITORS[name](graph, **options), getattr(slow, name)(**options)
        assert set(np.flatnonzero(edit.kept).tolist()) == expected, (name, options)
        assert set(edit.reasons) == slow.all - expected


@given(st.booleans().flatmap(lambda signed: labelled_counts(least=2, signed=signed)), ks)
def test_documents_equal_the_slow_reference(drawn, k):
    matrix, labels = drawn
    cosines = reference.cosines(matrix)
    check(build_graph(CaseBase(sparse.csr_array(matrix), labels), k), cosines, 1 - cosines, labels, k)


@given(labelled_rows(), ks)
def test_tables_equal_the_slow_reference(drawn, k):
    rows, labels = drawn
    distances = reference.gower(rows)
    check(build_graph(CaseBase(rows, labels), k), (1 - distances).round(12), distances, labels, k)


@pytest.mark.parametrize("name", ["renn", "bbnr", "drop3", "complexity", "ter"])
def test_lists_that_run_out_are_refilled(name, monkeypatch):
    # Two clean classes, and between them a patch of random labels, most of which is deleted.
    rng = np.random.default_rng(0)
    points = np.vstack([rng.integers(0, 20, (80, 2)) + offset for offset in (0, 25, 50)])
    labels = [0] * 80 + rng.integers(0, 5, 80).tolist() + [1] * 80
    rows, k, refills, refill = points.tolist(), 10 if name == "complexity" else 3, [], Survivors._refill
    monkeypatch.setattr(Survivors, "_refill", lambda *arguments: refills.append(refill(*arguments)))
    start = Survivors.__init__
    if name != "drop3":  # the others use up only short lists
        monkeypatch.setattr(Survivors, "__init__", lambda self, graph, **_: start(self, graph, depth=k + 1))
    distances = reference.gower(rows)
    check(build_graph(CaseBase(rows, labels), k), (1 - distances).round(12), distances, labels, k, [(name, {})])
    assert refills


@settings(max_examples=10)
@given(labelled_counts(), st.randoms())
def test_row_order_and_label_names_change_nothing(drawn, random):
    matrix, labels = drawn
    shuffled = np.array(random.sample(range(len(labels)), len(labels)))
    renamed = [{"a": "z", "b": "y", "c": "x"}[label] for label in labels[shuffled]]
    first = build_graph(CaseBase(sparse.csr_array(matrix), labels))
    second = build_graph(CaseBase(sparse.csr_array(matrix[shuffled]), renamed))

    def contents(rows):
        return sorted((matrix[row].tolist(), labels[row]) for row in rows)

    for name in EDITORS:
        kept = [maintain(graph, name, evaluate=False).kept for graph in (first, second)]
        assert contents(kept[0]) == contents(shuffled[kept[1]]), name


@pytest.mark.parametrize("name", EDITORS)
@pytest.mark.parametrize("labels", ["AAAB", "AAB", "AB"])
def test_no_class_is_emptied_however_few_the_cases(name, labels):
    kept = maintain(CaseBase([[0], [1], [3], [4]][: len(labels)], list(labels)), name, evaluate=False).kept
    assert {labels[row] for row in kept} == {"A", "B"}


@pytest.mark.parametrize("name", EDITORS)
def test_texts_are_edited_and_scored(name):
    result = maintain(CaseBase(*topic_texts(150)), name)
    assert 3 <= len(result.kept) < 150
    assert result.n_tested > 0


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("enn", "its 3 nearest neighbours vote for a"),
        ("renn", "in pass 1, its 3 nearest neighbours vote for a"),
        ("allknn", "its nearest neighbour is labelled a"),
        ("tomek", "it and case 1, labelled a, are each other's nearest neighbour"),
        ("complexity", "noisy: its complexity, 1, is above 0.5"),
    ],
)
def test_a_stray_case_is_told_why_it_goes(name, reason):
    cases = CaseBase([[0], [3], [4], [7], [9], [40], [41], [43], [44]], list("aabaabbbb"))
    assert EDITORS[name](build_graph(cases, 3)).reasons[2] == reason


@pytest.mark.parametrize("wanted", ["enn(vote=most)", "complexity(threshold=-0.1)", "complexity(threshold=20)"])
def test_bad_options_are_refused(wanted):
    with pytest.raises(SettingError, match=r"vote|threshold"):
        maintain(CaseBase([[0], [1], [3], [4]], list("aabb")), wanted, evaluate=False)


@pytest.mark.parametrize("seed", range(3))
def test_agreement_with_imbalanced_learn(seed):
    theirs = pytest.importorskip("imblearn.under_sampling")
    # Two classes and an odd k leave no tied vote, which imbalanced-learn would give to the first label.
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2, 300)
    points = rng.normal(size=(300, 4)) + labels[:, None]
    samplers = {
        "enn(vote=majority)": theirs.EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode"),
        "enn(vote=unanimous, k=4)": theirs.EditedNearestNeighbours(sampling_strategy="all", n_neighbors=4),
        "tomek": theirs.TomekLinks(sampling_strategy="all"),
    }
    for name, sampler in samplers.items():
        sampler.fit_resample(points, labels)
        kept = maintain(CaseBase(points, labels), name, metric="euclidean", evaluate=False).kept
        assert kept.tolist() == sorted(sampler.sample_indices_)
        assert len(kept) < 300
