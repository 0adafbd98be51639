"""Small, degenerate and oddly typed inputs give a right result, a reason or a clear error."""

import json

import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, StratifiedKFold

import cbrtext
from cbrtext import CaseBase, DataError, SettingError, compare, estimate, maintain, profile

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINE = CaseBase([[0], [1], [2], [3], [20], [21], [22]], list("aababbb"))


@pytest.mark.parametrize("editor", ["tomek", "enn", "allknn", "bbnr", "cnn", "icf", "drop3", "lsbo", "ter", "worth"])
def test_a_training_set_of_one_case_is_kept(editor):
    result = maintain(CaseBase([[0], [1]], ["a", "b"]), editor)
    assert result.kept.tolist() == [0, 1]
    assert (result.n_tested, result.after.accuracy) == (2, 0)


@pytest.mark.parametrize("editor", ["enn", "cnn", "worth"])
def test_classes_of_the_same_texts_are_edited_alike_under_any_names_and_row_order(editor):
    def survivors(names, rows):
        cases = CaseBase(["red fox"] * 12, [names[row % 3] for row in rows], [f"d{row}" for row in rows])
        return sorted(maintain(cases, editor, evaluate=False).cases.ids)

    assert survivors("abc", range(12)) == survivors("cab", range(12)) == survivors("bca", range(11, -1, -1))


def test_labels_that_read_alike_stay_apart_in_plain_data():
    cases = CaseBase([[0], [1], [8], [9], [10]], [1, 1, "1", "1", "1"])
    found = profile(cases, "alignment.local", k=1).to_dict()
    assert found["classes"] == maintain(cases, "none", evaluate=False).to_dict()["classes_kept"] == {"1": 2, "'1'": 3}
    assert found["per_class"]["alignment.local"] == {"1": 1, "'1'": 1}


def test_an_infinite_class_mean_is_null_in_strict_json():
    # The first case has three enemies at distance 0, and its one friend further off.
    found = profile(CaseBase([[0], [0], [0], [0], [5]], list("abbba")), "textual.friend_enemy")
    assert found.per_class["textual.friend_enemy"]["a"] == np.inf
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["per_class"]["textual.friend_enemy"]["a"] is None


def test_numpy_numbers_mean_what_python_numbers_do():
    assert json.dumps(maintain(LINE, size=np.int64(4), evaluate=False).to_dict()["settings"]["size"]) == "4"
    with pytest.raises(SettingError, match="at least 2"):
        maintain(LINE, size=np.int64(1), evaluate=False)
    assert maintain(LINE, "enn", cv=np.int64(2)).after == maintain(LINE, "enn", cv=2).after


@pytest.mark.parametrize(("cv", "cause"), [(StratifiedKFold(5), "n_splits"), (GroupKFold(2), "groups")])
def test_a_splitter_that_cannot_split_says_why(cv, cause):
    with pytest.raises(SettingError, match=f"cv cannot split these 7 labelled cases: .*{cause}"):
        maintain(LINE, "enn", cv=cv)


@pytest.mark.parametrize("function", [estimate, compare, maintain])
def test_an_unlabelled_test_set_is_named_as_the_cause(function):
    cases = CaseBase(LINE.data, [*"aabab", None, None], splits=["train"] * 5 + ["test"] * 2)
    with pytest.raises(DataError, match="test cases have no labels"):
        function(cases)


def test_cross_fitting_names_duplicates_when_they_leave_nothing_to_learn_from():
    with pytest.raises(SettingError, match="duplicates"):
        profile(CaseBase(["red fox"] * 4, list("aabb")), "alignment.local", representation="chi2")


def test_scores_that_were_not_asked_for_are_not_called_undefined():
    assert maintain(LINE, "enn", evaluate=False).table().data() == {"figure": ["cases"], "before": [7], "after": [6]}


def test_removed_texts_can_be_known_without_ids():
    texts = ["red fox"] * 3 + ["red\nfox " + "far " * 30] + ["blue sky"] * 3
    result = maintain(CaseBase(texts, list("aaabbbb")), lambda graph: [0, 1, 2, 4, 5, 6], evaluate=False)
    assert result.table("removed").data()["text"] == ["red fox " + "far " * 17 + "f..."]
    assert "text" not in maintain(LINE, "enn", evaluate=False).table("removed").data()


@pytest.mark.parametrize("name", ["build_graph", "profile", "estimate", "compare", "audit", "maintain", "advise"])
def test_every_function_passes_on_text_options_and_points_those_for_reading_to_read(name):
    cases = cbrtext.CaseBase(["red fox", "red hen"], ["a", "b"])
    with pytest.raises(cbrtext.SettingError, match=r"label= is an option of cbrtext\.read"):
        getattr(cbrtext, name)(cases, label="team")
    with pytest.raises(cbrtext.SettingError, match="min_df"):
        getattr(cbrtext, name)(cases, min_df="two")
