import numpy as np
import pytest

from cbrtext import CaseBase, CaseGraph, FeatureTable, profile


def measured(data, labels, **settings):
    result = profile(data if labels is None else CaseBase(data, labels), measures=["statistics"], **settings)
    return {name.removeprefix("statistics."): value for name, value in result.items()}


def test_a_table_by_hand():
    table = FeatureTable.from_columns(
        {"colour": ["r", "r", "g", "g"], "shape": ["x", "y", None, None], "size": [1, 1, 1, None]}
    )
    # Colour holds 1 bit, and leaves half a bit of the class open; shape holds 1 bit, all within one class.
    class_entropy = 2 - 0.75 * np.log2(3)
    assert measured(table, list("aaab")) == pytest.approx(
        {
            "cases": 4,
            "features": 3,
            "nominal_share": 2 / 3,
            "classes": 2,
            "default_error": 0.25,
            "class_deviation": 0.25,
            "incomplete_cases": 2,
            "incomplete_share": 0.5,
            "missing_values": 3,
            "missing_share": 0.25,
            "attribute_entropy": 1,
            "mutual_information": (class_entropy - 0.5) / 2,
        }
    )


def test_an_unused_term_is_not_missing():
    found = measured(["red fox", "red hen", ""], list("abc"))
    assert (found["features"], found["missing_share"], found["nominal_share"]) == (3, 0, 0)
    assert found["attribute_entropy"] is None


def test_gaps_in_an_array():
    assert measured(np.array([[1, np.nan], [1, 2], [1, 3]]), list("aab"))["missing_values"] == 1


def test_an_empty_vocabulary_has_no_shares():
    found = measured([""] * 6, list("aabbcc"))
    assert (found["cases"], found["nominal_share"], found["missing_share"]) == (6, None, None)


def test_given_neighbours_have_classes_but_no_features():
    found = measured(CaseGraph.from_neighbours([[1], [0]], [[1], [1]], list("ab")), None)
    assert (found["classes"], found["features"], found["missing_values"]) == (2, None, None)
