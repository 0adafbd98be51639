import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import KFold

import reference
from cbrtext import CaseBase, DataError, Edit, PluginError, SettingError, Survivors, build_graph, maintain
from cbrtext.maintenance.algorithms import choose_algorithm
from strategies import labelled_counts, topic_texts


@pytest.fixture(scope="module")
def cases():
    return CaseBase(*topic_texts(400, noise=0.6))


@given(labelled_counts(least=8, most=60), st.integers(1, 3), st.randoms(use_true_random=False))
def test_survivors_equal_a_fresh_search_after_every_deletion(drawn, k, random):
    matrix, labels = drawn
    graph, truth = build_graph(CaseBase(sparse.csr_array(matrix), labels), k), reference.cosines(matrix)
    survivors, alive = Survivors(graph, depth=k + 1), graph.order.tolist()
    while len(alive) > 2:
        gone, spared = random.sample(alive, 2)
        survivors.remove([gone])
        alive.remove(gone)
        left = [case for case in alive if case != spared]
        expected = [reference.nearest(row, left, k, lambda c, q=q: c != q) for q, row in enumerate(truth)]
        assert [row[row >= 0].tolist() for row in survivors.neighbours(without=spared)[0]] == expected
        kept = [reference.nearest(row, alive, k, lambda c, q=q: c != q) for q, row in enumerate(truth)]
        if random.random() < 0.5:  # so that neither way always finds the lists tidied by the other
            assert [row[row >= 0].tolist()[:k] for row in survivors.lists()[0]] == kept
        votes = [
            reference.vote({c: {"similarity": truth[q, c]} for c in n}, labels, left) for q, n in enumerate(expected)
        ]
        assert survivors.correct(without=spared).tolist() == (np.array(votes) == labels).tolist()


def slow_worth(similarities, labels, order, count):
    sizes, alive, gone = Counter(labels), list(order), []

    stake = {label: 0.5 * len(labels) / len(sizes) / (2 * (size + 2)) for label, size in sizes.items()}

    def chance(votes, label):
        totals = Counter()
        for case, weight in votes:
            totals[labels[case]] += weight
        earned = sum(total**2 * (1 + stake[c] if c == label else -stake[c]) for c, total in totals.items())
        return earned / (1e-9 + sum(total**2 for total in totals.values()))

    while len(gone) < count:
        worth, nearest = Counter(), {}
        for query in order:
            voters = reference.nearest(similarities[query], alive, 40, lambda c, q=query: c != q)
            nearest[query], found = voters[:1], [similarities[query, c] for c in voters]
            third, thirtieth = (found[:3] or [0])[-1], (found + [0] * 30)[29]
            scale = 0.35 * (third - thirtieth) + 1e-6 * third
            votes = [(c, math.exp(min((s - third) / scale, 3))) for c, s in zip(voters, found, strict=True)]
            now = chance(votes, labels[query])
            for voter in voters:
                worth[voter] += now - chance([vote for vote in votes if vote[0] != voter], labels[query])
            worth[query] += 0.2 * (chance([*votes, (query, votes[0][1] if votes else 1)], labels[query]) - now)
        batch, quota, least = [], 0.04 * len(alive), max(1, 0.5 * len(alive) / len(sizes))
        for case in sorted(alive, key=worth.__getitem__):
            if (
                len(batch) < quota
                and not set(nearest[case]) & set(batch)
                and [labels[c] for c in alive].count(labels[case]) > least
            ):
                batch.append(case)
                alive.remove(case)
        gone += batch
    return sorted(set(order) - set(gone[:count]))


@pytest.mark.parametrize("seed", range(3))
def test_worth_equals_its_definition(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(list("aaabbc"), 100)
    points = rng.random((100, 4)) + 0.3 * (labels[:, None] == np.array(list("abcd")))
    graph = build_graph(CaseBase(points, labels), metric="cosine")
    expected = slow_worth(reference.cosines(points), labels, graph.order.tolist(), 70)
    assert maintain(graph, "worth(delete=0.7)", evaluate=False).kept.tolist() == expected


@given(labelled_counts(least=6))
def test_auto_ignores_row_order_and_label_names_and_keeps_every_class(drawn):
    matrix, labels = drawn
    forwards, rows = CaseBase(sparse.csr_array(matrix), labels), np.arange(len(labels))[::-1]
    for size in (3, 0.5):
        first = maintain(forwards, size=size, evaluate=False)
        assert sorted(maintain(forwards.subset(rows), size=size, evaluate=False).cases.ids) == first.kept.tolist()
        assert set(first.cases.classes) == set(labels)
    renamed = forwards.with_labels([-ord(label) for label in labels])
    assert Counter(forwards.content[maintain(renamed, size=0.5, evaluate=False).kept]) == Counter(
        forwards.content[first.kept]
    )


def test_auto_deletes_what_its_curve_allows(cases):
    result = maintain(cases, jobs=1)
    assert result.deleted >= 0.3
    assert result.after.accuracy >= result.before.accuracy - 0.005
    assert sorted(result.reasons) == result.removed.tolist()
    assert maintain(cases, tolerance=0.2).deleted > result.deleted
    assert maintain(cases.subset(np.arange(400)[::-1]), jobs=2).curve == result.curve
    assert [len(maintain(cases, size=size, evaluate=False).kept) for size in (37, 0.25, 1000)] == [37, 100, 400]


def test_scores_come_from_cases_that_the_editor_never_saw(cases):
    seen = []

    def first_half(graph):
        seen.append(set(graph.ids.tolist()))
        return range(len(graph) // 2)

    result, predictions = maintain(cases, first_half, cv=KFold(4)), []
    for fold, (train, test) in enumerate(KFold(4).split(cases.data)):
        assert seen[1 + fold] == set(train)
        queries = build_graph(cases.subset(train[:150]), 3).query(cases.subset(test))
        for neighbours, similarities in zip(queries.neighbours, queries.similarities, strict=True):
            voters = {c: {"similarity": s} for c, s in zip(neighbours, similarities, strict=True) if c >= 0}
            predictions.append(reference.vote(voters, queries.base.labels, queries.base.order))
    truth = cases.labels.tolist()
    assert result.after == pytest.approx(
        (accuracy_score(truth, predictions), f1_score(truth, predictions, average="macro"))
    )


def test_a_given_split_and_unlabelled_cases_are_left_alone(cases):
    labels = [None if row < 10 else label for row, label in enumerate(cases.labels)]
    result = maintain(CaseBase(cases.data, labels, splits=["train"] * 300 + ["Test"] * 100))
    assert 10 <= result.removed.min() <= result.removed.max() < 300
    assert result.n_tested == 100


def test_a_costly_editor_says_so_and_empties_no_class(cases):
    result = maintain(cases, lambda graph: Edit([], "all go"))
    assert dict(result.cases.classes) == {"c0": 1, "c1": 1, "c2": 1}
    assert set(result.reasons.values()) == {"<lambda>: all go"}
    assert "This edit costs" in str(result)


def test_a_class_that_a_fold_loses_is_kept_and_named():
    result = maintain(CaseBase([[0], [1], [2], [9]], list("AAAB")))
    assert 3 in result.kept
    assert "lacks the classes 'B'" in " ".join(result.notes)


def test_sequences_and_committees(cases, tmp_path):
    def removed(algorithm):
        return set(maintain(cases, algorithm, evaluate=False).removed)

    members = ["enn", "tomek", "crr"]
    votes = Counter(case for member in members for case in removed(member))
    for rule, needed in {"any": 1, "majority": 2, "unanimous": 3}.items():
        assert removed(f"{rule}({', '.join(members)})") == {case for case, count in votes.items() if count >= needed}
    graph = build_graph(cases, 3)
    first = maintain(graph, "bbnr", evaluate=False).kept
    second = first[maintain(graph.subset(first), "crr", evaluate=False).kept]
    assert removed("bbnr > crr") == removed("cbe") == set(range(400)) - set(second)
    spec = tmp_path / "mine.yaml"
    spec.write_text("schema_version: 1\nsequence:\n  - committee: [enn(k=5), bbnr]\n    rule: any\n  - crr\n")
    assert choose_algorithm(spec).name == "any(enn(k=5), bbnr)>crr"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"algorithm": "renm"}, SettingError, "Did you mean 'renn'"),
        ({"algorithm": "majority()"}, SettingError, "empty"),
        ({"algorithm": "enn", "size": 5}, SettingError, "size is for"),
        ({"size": 2}, SettingError, "at least 3"),
        ({"tolerance": 0.5}, SettingError, "half a point"),
        ({"cv": 1}, SettingError, "2 or more"),
        ({"cv": [([0, 1], [1, 2])]}, SettingError, "both"),
        ({"algorithm": lambda graph: [400]}, PluginError, "from 0 to 399"),
    ],
)
def test_mistakes_are_named(cases, options, error, message):
    with pytest.raises(error, match=message):
        maintain(cases, **options)


@pytest.mark.parametrize(
    ("labels", "message"), [(None, "needs labels"), ("aa", "two classes"), ([["a"], ["b"]], "single")]
)
def test_cases_that_cannot_be_classified(labels, message):
    with pytest.raises(DataError, match=message):
        maintain(CaseBase(["x", "y"], labels and list(labels)))
