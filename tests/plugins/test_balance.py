import numpy as np
import pytest
from sklearn import datasets

from cbrtext import CaseBase, CaseGraph, profile


def measured(data, labels, **settings):
    result = profile(data if labels is None else CaseBase(data, labels), measures=["balance"], **settings)
    return {name.removeprefix("balance."): value for name, value in result.items()}


def test_by_hand_on_a_graph_without_features_or_edges():
    graph = CaseGraph.from_neighbours([[-1]] * 4, [[0]] * 4, list("aabc"))
    # H = 1.5 bits; IR = 2/3 * (1 + 1/3 + 1/3) = 10/9.
    assert measured(graph, None) == pytest.approx({"entropy": 1 - 1.5 / np.log2(3), "imbalance": 0.1})


@pytest.mark.parametrize(
    ("name", "entropy", "imbalance"), [("iris", 0, 0), ("wine", 1 - 0.9885547930265093, 0.018697406258052607)]
)
def test_agrees_with_ecol(name, entropy, imbalance):
    found = measured(*getattr(datasets, f"load_{name}")(return_X_y=True))
    assert found == pytest.approx({"entropy": entropy, "imbalance": imbalance})


@pytest.mark.parametrize("data", [[""] * 6, np.ones((6, 1))])
def test_equal_classes_give_exactly_zero(data):
    assert measured(data, list("aabbcc")) == {"entropy": 0, "imbalance": 0}


def test_one_class_is_undefined():
    assert (
        profile(CaseBase(["x", "y"], ["a", "a"]), ["balance"]).undefined["balance.entropy"] == "there is only one class"
    )
