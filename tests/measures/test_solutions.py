import itertools

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import reference
from cbrtext import CaseBase, build_graph, profile
from strategies import counts, topic_texts


def test_label_sets_agree_by_jaccards_index():
    cases = CaseBase(["x y", "x z", "x w"], [["a"], {"a", "b"}, "b"])
    result = profile(cases, ["local", "N3"])
    assert result.per_case["local"].tolist() == [0.25, 0.5, 0.25]
    assert result.chance["local"] == pytest.approx(1 / 3)
    assert (dict(cases.classes), result.per_class["local"]) == ({"a": 2, "b": 2}, {"a": 0.375, "b": 0.375})
    assert "needs a single label" in result.undefined["N3"]
    assert result.table("cases").columns["label"] == ["a", "a|b", "b"]
    queries = CaseBase(["y"], [["a", "new", "newer"]])
    assert profile(cases, "local", queries=queries)["local"] == pytest.approx(1 / 3)


@given(counts(least=4))
def test_text_solutions_equal_the_definitions(matrix):
    n = len(matrix)
    solutions = [f"same {text}" for text in topic_texts(n, words=4)[0]]
    problem, solution = (
        reference.cosines(matrix),
        reference.cosines(TfidfVectorizer(sublinear_tf=True).fit_transform(solutions).toarray()),
    )
    graph = build_graph(CaseBase(sparse.csr_array(matrix), solutions=solutions), 3)
    result = profile(graph, ["local", "CaseAlignment", "alignCorr"])

    def aligned(query, rescale):
        others = np.delete(solution[query], query)
        low, high = (others.min(), others.max()) if rescale and np.ptp(others) else (0, 1)
        neighbours = graph.neighbours[query, graph.valid[query]]
        return reference.weighted_mean(
            ((solution[query, c] - low) / (high - low), problem[query, c]) for c in neighbours
        )

    for name, rescale in {"local": False, "CaseAlignment": True}.items():
        expected = [aligned(query, rescale) for query in range(n)]
        assert result.per_case.get(name, [np.nan] * n) == pytest.approx(expected, nan_ok=True)
    pairs = np.array(
        [(problem[p], solution[p]) for p in itertools.combinations(range(n), 2) if problem[p] > 0]
    ).reshape(-1, 2)
    if min(len(set(side)) for side in pairs.T) < 2:
        assert result["alignCorr"] is None
    else:
        covariance = np.cov(pairs.T, aweights=pairs[:, 0])
        assert result["alignCorr"] == pytest.approx(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()), abs=1e-6)
