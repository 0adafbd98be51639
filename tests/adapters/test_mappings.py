from collections.abc import Sequence
from types import SimpleNamespace

import pytest

import cbrtext
from cbrtext import CaseBase

PLACES = dict(zip("pqrstuv", zip([0, 1, 2, 3, 20, 21, 22], "aababbb", strict=True), strict=True))


@pytest.mark.parametrize("make", [dict, SimpleNamespace])
def test_a_field_is_the_label_and_the_survivors_are_the_same_objects(make):
    mapping = {key: make(x=x, side=side) for key, (x, side) in PLACES.items()}
    place = (lambda case: case["x"]) if make is dict else (lambda case: case.x)
    edit = cbrtext.maintain(CaseBase(mapping, "side"), "enn", metric=lambda a, b: 1 - abs(place(a) - place(b)) / 30)
    for survivors in (edit.to_mapping(), edit.select(mapping)):
        assert list(survivors) == list("pqstuv")
        assert all(survivors[key] is mapping[key] for key in survivors)
    with pytest.raises(cbrtext.DataError, match="'p' has no field 'sid'"):
        CaseBase(mapping, "sid")


def test_rows_of_numbers_come_back_as_they_were_given():
    mapping = {key: [x] for key, (x, _) in PLACES.items()}
    cases = CaseBase(mapping, lambda row: "a" if row[0] in (0, 1, 3) else "b").subset(range(6, -1, -1))
    assert cbrtext.maintain(cases, "enn").to_mapping() == {key: mapping[key] for key in "pqstuv"}


def test_a_function_sees_lists_of_words_as_lists():
    mapping = {1: ["red", "fox"], 2: ["hen", "red"], 3: ["blue", "sky"]}
    graph = cbrtext.build_graph(mapping, 1, lambda a, b: len(set(a) & set(b)) / 2)
    assert graph.similarities.tolist() == [[0.5], [0.5], [0]]


def test_batches_are_known_by_the_declared_result():
    def batched(pairs, scale=10) -> "Sequence[float]":  # noqa: UP037, as users may quote it
        return [1 - abs(a - b) / scale for a, b in pairs]

    def single(*pair) -> float:
        return batched([pair])[0]

    for metric in (batched, single):
        graph = cbrtext.build_graph({"p": 0, "q": 1, "r": 5}, 1, metric)
        assert graph.similarities.ravel() == pytest.approx([0.9, 0.9, 0.6])
    with pytest.raises(cbrtext.PluginError, match=r"cbrtext\.Batched"):
        cbrtext.build_graph({"p": 0, "q": 1}, 1, lambda pairs: batched(pairs))
