import numpy as np
import pytest
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, CaseGraph, SettingError, profile
from cbrtext.graph.spaces import Space
from cbrtext.measures.uncertainty import halves, shuffles
from strategies import topic_texts


@pytest.fixture
def cases():
    return CaseBase(*topic_texts(120))


@pytest.fixture
def searches(monkeypatch):
    calls, real = [], Space.nearest
    monkeypatch.setattr(Space, "nearest", lambda *args, **options: calls.append(1) or real(*args, **options))
    return calls


def test_a_sweep_gives_what_each_k_gives_from_one_search(cases, searches):
    result = profile(cases, "local,prop(order=3),nn_sim(k=2),ave_term_count", k=[10, 1])
    assert len(searches) == 1
    assert list(result) == [
        *(f"alignment.{name}k={k})" for name in ("local(", "prop(order=3, ") for k in (1, 10)),
        "tightness.nn_sim(k=2)",
        "vocabulary.ave_term_count",
    ]
    for name, value in result.items():
        assert profile(cases, name)[name] == value
    assert result.to_dict()["settings"]["k"] == [1, 10]


def test_the_baseline_agrees_with_the_formula_and_needs_no_other_search(cases, searches):
    result = profile(cases, "local,nn_sim", baseline=True)
    assert len(searches) == 1
    sizes = np.array(list(cases.classes.values()))
    same = (sizes * (sizes - 1)).sum() / (120 * 119)
    # 360 edges, each agreeing with the chance 1/3, would spread by 0.025 if they were independent.
    assert 0.015 < result.chance_sd["local"] < 0.05
    assert result.chance["local"] == pytest.approx(same, abs=0.025)
    assert list(result.chance) == ["alignment.local"]
    assert result["local"] == profile(cases, "local")["local"]


def test_the_baseline_serves_measures_that_have_no_formula(cases):
    partly = cases.with_labels([None] * 20 + cases.labels[20:].tolist())
    result = profile(partly, "n3,f1,balance.entropy", baseline=True)
    assert result.chance["n3"] == pytest.approx(2 / 3, abs=0.05)
    assert result.chance["f1"] > result["f1"]
    assert result.chance["entropy"] == pytest.approx(result["entropy"])


def test_shuffles_keep_text_solutions_and_refit_what_reads_labels(cases):
    solved = cbrtext.build_graph(CaseBase(cases.data, solutions=[f"ask team {label}" for label in cases.labels]))
    assert next(shuffles(solved)).agreement.min() > 0
    selected = cbrtext.build_graph(cases, representation="chi2(terms=20)")
    assert (next(shuffles(selected)).neighbours != selected.neighbours).any()


def test_the_baseline_of_queries_shuffles_the_case_base(cases):
    result = profile(cases, "local", queries=CaseBase(*topic_texts(60, seed=1)), baseline=True)
    assert result.chance["local"] == pytest.approx(1 / 3, abs=0.04)


def test_row_order_and_label_names_change_nothing_but_the_seed_does(cases):
    def figures(cases, seed=0):
        result = profile(cases, "prop,n3", intervals=True, baseline=True, size=80, seed=seed)
        return [dict(part) for part in (result, result.intervals, result.chance, result.chance_sd)]

    other = cases.with_labels([-int(label[1]) for label in cases.labels]).subset(np.arange(120)[::-1])
    assert figures(other) == figures(cases) != figures(cases, seed=1)


def test_intervals_cover_the_mean_of_fresh_case_bases():
    def drawn(seed):
        rng = np.random.default_rng(seed)
        labels = rng.integers(0, 2, 100)
        rates = np.where(np.arange(60) % 2 == labels[:, None], 1.5, 1) * 0.6 / np.arange(1, 61) ** 0.5
        return CaseBase(sparse.csr_array(rng.poisson(rates)), labels)

    # The second rises with the size of the case base, and the third in proportion to it.
    names = ["alignment.local", "tightness.nn_sim", "vocabulary.max_doc_freq"]
    fresh = np.array([list(profile(drawn(seed), names).values()) for seed in range(100, 250)])
    ends = np.array([list(profile(drawn(seed), names, intervals=True).intervals.values()) for seed in range(30)])
    covered = (ends[..., 0] <= fresh.mean(axis=0)) & (fresh.mean(axis=0) <= ends[..., 1])
    assert 0.8 <= covered.mean() <= 0.98
    assert np.ptp(ends, axis=2).mean(axis=0) / 2 == pytest.approx(1.645 * fresh.std(axis=0), rel=0.3)


def test_halves_are_disjoint_and_keep_groups_whole(cases):
    graph = cbrtext.build_graph(CaseBase(cases.data, cases.labels, groups=np.arange(120) // 10))
    first, second, *_ = halves(graph)
    assert sorted([*first.ids, *second.ids]) == list(range(120))
    assert not set(first.cases.groups) & set(second.cases.groups)


def test_a_value_that_the_halves_lack_has_no_interval():
    cases = CaseBase([f"red {word}" for word in "abcdefgh"], list("aaaaaaab"))
    result = profile(cases, "local,nn_sim", intervals=True)
    assert list(result.intervals) == ["tightness.nn_sim"]
    assert "no interval" in result.notes["local"]


def test_a_sample_keeps_the_classes_shares_and_learns_from_itself():
    cases = CaseBase(topic_texts(100)[0], ["a"] * 80 + ["b"] * 20)
    result = profile(cases, size=30)
    assert result.cases.classes == {"a": 24, "b": 6}
    assert dict(result) == dict(profile(CaseBase(cases.take(result.cases.ids), result.cases.labels)))
    assert "sampled from 100" in result.title()


def test_what_cannot_be_done_is_named(cases):
    given = CaseGraph.from_neighbours([[1], [0], [3], [2]], [[1]] * 4, list("aabb"))
    for subject, options, message in [
        (cases, {"size": 121}, "from 1 to the 120"),
        (cases, {"k": []}, "empty"),
        (cases, {"k": "3"}, "whole number"),
        (cases, {"intervals": True, "queries": ["w1"]}, "not outside queries"),
        (cases.subset([0, 1, 2]), {"intervals": True}, "at least 4"),
        (given, {"intervals": True}, "without its cases' features"),
    ]:
        with pytest.raises(SettingError, match=message):
            profile(subject, "local", **options)
    assert profile(given, "local", baseline=True).chance["local"] < 1
