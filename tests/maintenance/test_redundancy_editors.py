import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maintenance.redundancy_reference import Slow
from scipy import sparse

import reference
from cbrtext import CaseBase, build_graph, maintain
from cbrtext.graph.spaces import base
from cbrtext.maintenance import condensing, local_sets
from strategies import labelled_counts, labelled_rows, topic_texts

EDITORS = ["cnn", "fcnn", "lssm", "lsbo", "icfr", "rcr", "crr"]


def kept(cases, name, **options):
    return set(maintain(cases, name, evaluate=False, **options).kept.tolist())


def check(graph, similarities, labels, centrality, k=3):
    slow = Slow(similarities, labels, graph.order, k)
    for name in EDITORS:
        assert kept(graph, name, k=k) == (slow.fcnn(centrality) if name == "fcnn" else getattr(slow, name)()), name


def check_in_small_blocks(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(condensing, "_BLOCK", 7)
        patch.setattr(local_sets, "_DEPTH", 2)
        patch.setattr(base, "_BLOCK_CELLS", 1)
        check(*arguments)


def to_centroids(matrix, labels):
    return [
        reference.cosines([matrix[labels == y].mean(axis=0)], [x])[0, 0] for x, y in zip(matrix, labels, strict=True)
    ]


@given(st.booleans().flatmap(lambda signed: labelled_counts(most=45, signed=signed)), st.integers(1, 5), st.booleans())
def test_editors_equal_the_reference_on_vectors(drawn, k, dense):
    matrix, labels = drawn
    graph = build_graph(CaseBase(matrix if dense else sparse.csr_array(matrix), labels), metric="cosine")
    check_in_small_blocks(graph, reference.cosines(matrix), labels, to_centroids(matrix, labels), k)


@given(labelled_rows(most=45))
def test_editors_equal_the_reference_on_tables(drawn):
    rows, labels = drawn
    graph = build_graph(CaseBase(rows, labels))

    def centre(label):
        for column in zip(*rows, strict=True):
            known = [value for value in column if value is not None]
            own = [value for value, y in zip(column, labels, strict=True) if y == label]
            if not known:
                yield None
            elif isinstance(known[0], str):
                share = {v: round(own.count(v) + own.count(None) * known.count(v) / len(known), 9) for v in known}
                yield max(sorted(share), key=lambda v: (share[v], known.count(v)))
            else:
                yield float(np.clip(np.mean([np.mean(known) if v is None else v for v in own]), min(known), max(known)))

    to_centre = {label: reference.gower([*rows, list(centre(label))])[-1] for label in set(labels)}
    centrality = [-to_centre[label][row] for row, label in enumerate(labels)]
    check_in_small_blocks(graph, (1 - reference.gower(rows)).round(12), labels, centrality)


@given(st.integers(0, 999))
@settings(max_examples=15)
def test_editors_equal_the_reference_on_one_sided_similarities_where_fcnn_starts_from_medoids(seed):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(30) % 3)
    similarities = (rng.integers(0, 6, (30, 30)) + 2 * (labels[:, None] == labels)) / 8
    np.fill_diagonal(similarities, 1)
    graph = build_graph(CaseBase(similarities, labels), metric="precomputed")
    check_in_small_blocks(graph, similarities, labels, (similarities * (labels[:, None] == labels)).sum(axis=1))


def test_editors_equal_the_reference_across_blocks_of_the_real_size():
    texts, labels = topic_texts(condensing._BLOCK + 60, noise=0.6)
    graph, labels = build_graph(CaseBase(texts, labels)), np.array(labels)
    matrix = graph.features.toarray().astype(float)
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-30)
    check(graph, (unit @ unit.T).round(12), labels, to_centroids(matrix, labels))


def test_editors_see_each_case_as_its_own_fold_does_under_a_representation_that_reads_labels():
    texts, labels = topic_texts(90, noise=0.6)
    graph, labels = build_graph(CaseBase(texts, labels), representation="tfidf>chi2(terms=30)"), np.array(labels)
    similarities = graph.space.similarity(np.arange(90)[:, None], np.arange(90))
    friends = (labels[:, None] == labels) & ~np.eye(90, dtype=bool)
    check_in_small_blocks(graph, similarities, labels, (similarities * friends).sum(axis=1))


@given(labelled_counts() | labelled_rows(), st.integers(0, 999))
def test_row_order_and_label_names_change_nothing(drawn, seed):
    data, labels = drawn
    shuffle = np.random.default_rng(seed).permutation(len(labels))
    make = sparse.csr_array if isinstance(data, np.ndarray) else list
    first = build_graph(CaseBase(make(data), labels))
    moved = data[shuffle] if isinstance(data, np.ndarray) else [data[row] for row in shuffle]
    second = build_graph(CaseBase(make(moved), [{"a": "z", "b": "y", "c": "x"}[y] for y in labels[shuffle]]))
    for name in EDITORS:
        # Copies of a case can stand in for each other, so compare places in the tie order.
        places = [np.isin(graph.order, list(kept(graph, name))).tolist() for graph in (first, second)]
        assert places[0] == places[1], name


@pytest.mark.parametrize("name", [name for name in EDITORS if name != "lssm"])
def test_every_one_of_three_small_classes_is_condensed_with_reasons(name):
    # Each class has a case whose enemy is nearer than its farthest friend.
    cases = CaseBase([[x] for x in (0, 1, 5, 8, 13, 14, 40, 41, 67.5)], list("aaabbbccc"))
    result = maintain(cases, name, evaluate=False)
    counts = np.bincount(result.kept // 3, minlength=3)
    assert counts.min() >= 1
    assert counts.max() < 3
    assert set(result.reasons) == set(range(9)) - set(result.kept.tolist())
    assert all(why.startswith(f"{name}: ") and why != f"{name}: removed" for why in result.reasons.values())


def test_a_reason_names_the_case_that_stands_in():
    cases = CaseBase([[0], [1], [2], [20], [21], [22]], list("aaabbb"), ids=list("pqrstu"))
    near_q, near_t = (f"fcnn: its nearest kept case, {name}, has its label" for name in "qt")
    assert dict(maintain(cases, "fcnn", evaluate=False).reasons) == {0: near_q, 2: near_q, 3: near_t, 5: near_t}


@pytest.mark.parametrize("name", EDITORS)
@pytest.mark.parametrize("texts", [["red fox", "red fox"], ["red fox", "blue whale"], ["red fox", ""]])
def test_two_cases_of_two_classes_both_stay(name, texts):
    assert kept(CaseBase(texts, ["a", "b"]), name) == {0, 1}


@pytest.mark.parametrize("name", ["cnn", "fcnn"])
def test_identical_texts_with_different_labels_are_both_stored(name):
    cases = CaseBase(["red fox", "red fox", "blue whale", "blue whale"], list("abcc"))
    assert kept(cases, name) in ({0, 1, 2}, {0, 1, 3})
