import numpy as np
import pytest
from scipy import sparse

from cbrtext import CaseBase, CaseGraph, profile


def measured(data, labels, **settings):
    result = profile(data if labels is None else CaseBase(data, labels), measures=["tree"], **settings)
    return {name.removeprefix("tree."): value for name, value in result.items()}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-12, 0), (1, 1e12)])
def test_by_hand_at_any_scale(form, scale, offset):
    # The root parts a and b from c and d by the first feature; it then parts a from b, and the second c from d.
    points = [[0, 0]] * 2 + [[1, 0]] * 2 + [[2, 0]] * 2 + [[2, 1]] * 2
    assert measured(form(np.array(points, float) * scale + offset), list("aabbccdd")) == {
        "width": 4,
        "height": 3,
        "nodes": 3,
        "leaves": 4,
        "level_max": 2,
        "level_mean": 1.5,
        "level_deviation": 0.5,
        "branch_max": 2,
        "branch_min": 2,
        "branch_mean": 2,
        "branch_deviation": 0,
        "uses_max": 2,
        "uses_min": 1,
        "uses_mean": 1.5,
        "uses_deviation": 0.5,
    }


def test_six_points_in_three_classes():
    found = measured(np.arange(6.0)[:, None], list("aabbcc"))
    assert [found[f"branch_{name}"] for name in ("min", "max", "mean", "deviation")] == pytest.approx(
        [1, 2, 5 / 3, 2**0.5 / 3]
    )


@pytest.mark.parametrize("values", [[1, 1, 1, 1], [1, 2, 3]])
def test_a_constant_feature_or_too_few_cases_give_one_leaf(values):
    found = measured(np.array(values)[:, None], list("abcc")[: len(values)])
    assert (found["nodes"], found["leaves"], found["height"], found["uses_mean"]) == (0, 1, 1, None)


def test_undefined_without_features():
    for cases in CaseBase(["", ""], list("ab")), CaseGraph.from_neighbours([[1], [0]], [[1], [1]], list("ab")):
        assert len(profile(cases, ["tree"]).undefined) == 15


def test_a_sample_is_stated():
    values = np.arange(6000.0)
    result = profile(CaseBase(values[:, None], values < 3000), ["tree.leaves"])
    assert result["tree.leaves"] == 2
    assert "5,000 of the 6,000 cases" in result.notes["tree.leaves"]
