"""Python evaluates annotations only when asked, so users' functions may name types that were never imported."""

import inspect
from typing import TYPE_CHECKING, Literal

import pytest

import cbrtext
from cbrtext.registry.calls import check_options

if TYPE_CHECKING:
    from collections.abc import Sequence
    from fractions import Fraction

    from cbrtext import CaseGraph

type Side = Literal["left", "right"]
CASES = cbrtext.CaseBase(["ab", "abcd", "abcdefgh"], ["x", "x", "y"])


def of_a_pair(case: Sequence, query: Sequence) -> Fraction:
    return min(len(case), len(query)) / max(len(case), len(query))


def of_pairs(pairs: Sequence) -> Sequence[float]:
    return [of_a_pair(*pair) for pair in pairs]


def of_pairs_as_a_list(pairs: Sequence) -> list[Fraction]:
    return of_pairs(pairs)


def echo(graph: CaseGraph, *, count: int = 1, share: Fraction = 1, side: Side = "left") -> float:
    return count * share


@pytest.mark.parametrize("metric", [of_a_pair, of_pairs, of_pairs_as_a_list])
def test_a_similarity_may_name_types_that_are_not_imported(metric):
    assert cbrtext.build_graph(CASES, 2, metric).similarities.tolist() == [[0.5, 0.25], [0.5, 0.5], [0.5, 0.25]]


def test_a_measure_may_too_and_its_other_options_are_still_checked():
    assert check_options("echo", echo, {"count": 3, "share": 0.5}) == {"count": 3, "share": 0.5}
    assert list(cbrtext.profile(CASES, [echo]).values()) == [1]
    with pytest.raises(cbrtext.SettingError, match="cannot take count='many'"):
        check_options("echo", echo, {"count": "many"})


def test_the_choices_behind_an_alias_are_offered():
    with pytest.raises(cbrtext.SettingError, match=r"It may be: left, right\."):
        check_options("echo", echo, {"side": "up"})


def test_every_public_signature_can_be_inspected():
    public = [getattr(cbrtext, name) for name in cbrtext.__all__]
    methods = [member for kind in public if isinstance(kind, type) for _, member in inspect.getmembers(kind)]
    functions = [function for function in public + methods if inspect.isfunction(function)]
    assert {cbrtext.plot_map, cbrtext.CaseGraph.to_networkx} <= set(functions)
    assert all(isinstance(inspect.signature(function), inspect.Signature) for function in functions)
