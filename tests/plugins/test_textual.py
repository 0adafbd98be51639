import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from cbrtext import CaseBase, CaseGraph, Undefined, build_graph, measure, read
from cbrtext.plugins.textual.clustering import random_points
from cbrtext.plugins.textual.stacking import stack

IDS = ["game", "error", "noise", "redundancy", "friend_enemy", "cox_lewis", "d2"]
COUNTS = np.array([[3, 1, 0, 0], [2, 2, 1, 0], [1, 3, 0, 1], [0, 2, 3, 1], [0, 1, 2, 3], [1, 0, 1, 3]], dtype=float)
LABELS = [0, 0, 1, 1, 1, 0]


def value(graph, name):
    return measure(graph, f"textual.{name}").value


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@given(st.integers(2, 140), st.integers(0, 99))
def test_stacking_matches_the_definition(n, seed):
    similarities, placed = np.random.default_rng(seed).random((n, n)), [0]
    while len(placed) < n:
        scores = sum(similarities[row] / (len(placed) - i) for i, row in enumerate(placed))
        scores[placed] = -1
        placed.append(scores.argmax())
    assert stack(similarities).tolist() == placed


def test_worked_example():
    cases = CaseBase(COUNTS, LABELS)
    seed = next(seed for seed in range(99) if cases.tie_order(seed)[0] == 0)
    graph = build_graph(cases, metric="cosine", seed=seed)
    assert value(graph, "game") == pytest.approx(math.log(4))  # rows 0 to 5 in order, with 2 flips
    # The complexities are 0.25, 0.25, 1, 0.25, 0.75 and 1.
    assert [value(graph, f"{name}(k=2)") for name in IDS[1:4]] == pytest.approx([3.5 / 6, 0.5, 0])


def test_friend_enemy_leaves_out_a_lone_case():
    graph = build_graph(CaseBase([[0], [2], [10]], list("aab")), metric="euclidean")
    found = measure(graph, "textual.friend_enemy")
    assert found.per_case == pytest.approx([2 / 10, 2 / 8, np.nan], nan_ok=True)
    assert found.value == pytest.approx(4 / 18)


def test_friend_enemy_stays_finite_beside_an_identical_enemy():
    graph = build_graph(CaseBase([[0], [2], [0]], list("aab")), metric="euclidean")
    found = measure(graph, "textual.friend_enemy")
    assert (found.per_case[0], found.value) == (np.inf, 2)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_cox_lewis_matches_the_definition(kind):
    graph = build_graph(CaseBase(kind(COUNTS)), metric="cosine")
    points = sparse.csr_array(random_points(graph, 1000)).toarray()
    assert 0 <= points.min() < points.max() <= 3
    to_cases, between = unit(points) @ unit(COUNTS).T, unit(COUNTS) @ unit(COUNTS).T - np.eye(6)
    expected = np.mean(between.max(axis=1)[to_cases.argmax(axis=1)] / to_cases.max(axis=1))
    assert value(graph, "cox_lewis") == pytest.approx(expected)


def test_d2_by_hand():
    graph = build_graph(CaseBase(["Cat, dog!", "the cat", "cat\nfish"], list("aab")))
    entropy = math.log(3) - 2 / 3 * math.log(2)
    terms = {
        "distinct_words": 4 / 6,
        "imbalance": 1 / 3,
        "class_entropy": entropy,
        "similarity": 1 - math.sqrt(1 - 0.5),  # only "cat" is shared, and is half of each class
        "top_words": (entropy + math.log(2) + 2 * 0.6 * math.log(0.6 / (2 / 3 * 1 / 2))) / 4,
    }
    assert {term: value(graph, f"d2(term={term})") for term in terms} == pytest.approx(terms)
    assert value(graph, "d2") == pytest.approx(sum(terms.values()))


@pytest.mark.parametrize("name", IDS)
def test_row_order_and_label_names_change_nothing(name):
    random = np.random.default_rng(0)
    words = ["cat", "dog", "hen", "fox", "owl"]
    texts = ["", "", *(" ".join(random.choice(words, 4)) for _ in range(58))]
    labels, rows = random.integers(3, size=60), random.permutation(60)
    moved = CaseBase([texts[row] for row in rows], 9 - labels[rows])
    assert value(build_graph(moved), name) == pytest.approx(value(build_graph(CaseBase(texts, labels)), name))


def test_six_points_in_three_classes():
    graph = build_graph(CaseBase([[0], [1], [10], [11], [30], [31]], list("aabbcc")))
    assert value(graph, "game") == pytest.approx(math.log(3 / 0.5))
    assert value(graph, "error") == pytest.approx(1 - (1 + 1 / 2 + 1 / 3 + 1 / 4 + 1 / 5) / 5, abs=0.01)


@pytest.mark.parametrize(
    ("problems", "labels", "name", "reason"),
    [
        (["red", "blue", "green"], "aab", "game", "no two cases"),
        (["red", "blue", "green"], "aab", "noise", "neighbour"),
        (["red fox", "red hen"], "ab", "game", "no class has two"),
        (["red fox", "red hen", ""], "aab", "d2", "no words"),
        (["красная лиса ok", "синий кит tv"], "ab", "d2", "ASCII"),
        ([[0], [1]], "ab", "d2", "texts"),
    ],
)
def test_undefined_with_a_reason(problems, labels, name, reason):
    with pytest.raises(Undefined, match=reason):
        value(build_graph(CaseBase(problems, list(labels))), name)


def test_given_neighbours_serve_the_profile_alone():
    graph = CaseGraph.from_neighbours([[1], [0], [0]], [[0.9], [0.9], [0.2]], labels=list("aab"))
    assert [value(graph, name) for name in IDS[1:4]] == pytest.approx([1 / 3, 1 / 3, 2 / 3])
    for name in ("game", "friend_enemy", "cox_lewis", "d2"):
        with pytest.raises(Undefined):
            value(graph, name)


@pytest.mark.parametrize("corpus", ["20newsgroups", "de_10kgnad_test", "movie_reviews"])
def test_shuffled_labels_are_harder(data, corpus):
    cases = read(data / "text" / f"{corpus}.jsonl.xz")
    if corpus == "20newsgroups":
        cases = cases.subset([label.endswith(".hardware") for label in cases.labels])
    graph = build_graph(cases)
    for seed in range(5):
        labels = np.random.default_rng(seed).permutation(cases.labels)
        shuffled = build_graph(CaseBase(graph.features, labels))
        for name, sign in {"game": -1, "error": 1, "noise": 1, "redundancy": -1, "friend_enemy": 1}.items():
            assert sign * value(shuffled, name) > sign * value(graph, name)
