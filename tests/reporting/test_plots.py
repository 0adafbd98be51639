import itertools
import warnings

import numpy as np
import pytest
from matplotlib.figure import Figure

import cbrtext
from cbrtext import CaseBase, CaseGraph, SettingError, Undefined
from cbrtext.reporting.plots import as_svg
from cbrtext.reporting.plots.look import label
from strategies import topic_texts

OF_LABELS = [cbrtext.plot_complexity, cbrtext.plot_orders, cbrtext.plot_classes, cbrtext.plot_overlap]


@pytest.fixture
def chain():
    """0 <-> 1 <- 2 <-> 3 <- 4, of the classes a, a, b, b, c; with one neighbour, only 2 and 4 have an enemy."""
    return CaseGraph.from_neighbours([[1], [0], [1], [2], [3]], [[0.5]] * 5, list("aabbc"))


def legend(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


def rows(figure):
    return [text.get_text() for text in figure.axes[0].get_yticklabels()]


def test_the_complexity_profile(chain):
    figure = cbrtext.plot_complexity(chain)
    assert legend(figure) == ["redundant: 60%", "noisy: 40%", "mean: 0.40"]
    levels, steps, _ = figure.axes[0].patches[-1].get_data()
    assert (levels.tolist(), steps.tolist()) == ([0, 1], [0, 60, 100])


def test_alignment_by_order(chain):
    # Local alignment is 1, 1, 0, 1, 0; each order takes the neighbour's, so case 2's 0 moves to 3, to 4, and out.
    curve, chance = cbrtext.plot_orders(chain).axes[0].lines
    assert curve.get_ydata() == pytest.approx([0.6, 0.8, 0.8, 1, 1, 1])
    assert chance.get_ydata()[0] == pytest.approx(4 / 20)


def test_the_worst_classes_come_first_with_their_own_chance(chain):
    figure = cbrtext.plot_classes(chain, most=2)
    (axes,) = figure.axes
    assert rows(figure) == ["c", "b"]
    assert [bar.get_width() for bar in axes.patches] == [0, 0.5]
    assert axes.lines[0].get_xdata().tolist() == [0, 1 / 4]
    assert "worst 2 of 3" in axes.get_xlabel()


def test_overlap_is_the_share_of_two_classes_neighbours_that_cross(chain):
    figure = cbrtext.plot_overlap(chain)
    names = rows(figure)
    shares = {
        "".join(sorted(names[int(text.get_position()[1] + side)] for side in (-0.5, 0.5))): text.get_text()
        for text in figure.axes[0].texts
    }
    assert shares == {"bc": "33.3%", "ab": "25.0%"}
    assert sorted(rows(cbrtext.plot_overlap(chain, most=1))) == ["b", "c"]


@pytest.mark.parametrize("splits", [None, ["train", "train", "test"] * 50])
def test_sizes_show_the_curve_and_the_choice(splits):
    result = cbrtext.maintain(CaseBase(*topic_texts(150), splits=splits), tolerance=0.1)
    curve, _, choice = cbrtext.plot_sizes(result).axes[0].lines
    assert curve.get_ydata() == pytest.approx([100 * value for value in result.table("curve").columns["accuracy"]])
    assert len(result.removed) > 0
    assert choice.get_xdata()[0] == pytest.approx(100 - 100 * len(result.removed) / (100 if splits else 150), abs=1)


def test_the_map_colours_by_alignment_and_leaves_unlabelled_cases_grey():
    cases = CaseBase([[0], [1], [2.5], [9], [10]], ["a", "a", "b", None, "b"])
    grey, coloured = cbrtext.plot_map(cases, "alignment", k=1).axes[0].collections
    assert len(grey.get_offsets()) == 1
    assert coloured.get_array().compressed().tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize("classes", [2, 20, 77])
@pytest.mark.parametrize(
    "name", ["{} is a class with a very long name, far too long for any figure", "类别{}很长的名字" * 3]
)
def test_names_neither_collide_nor_leave_the_figure(classes, name):
    random, codes = np.random.default_rng(0), np.arange(400) % classes
    points = random.normal(size=(classes, 3))[codes] + random.normal(size=(400, 3))
    graph = cbrtext.build_graph(CaseBase(points, [name.replace("{}", str(code)) for code in codes]))
    for plot in (cbrtext.plot_classes, cbrtext.plot_overlap, cbrtext.plot_map):
        figure = plot(graph)
        (axes,) = figure.axes
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure.draw_without_rendering()
            texts = [*axes.texts, *axes.get_yticklabels(), *(axes.get_legend().texts if axes.get_legend() else ())]
            boxes = [text.get_window_extent() for text in texts]
        assert len(boxes) >= 2
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
        assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 for box in boxes)


def test_a_long_name_keeps_both_ends():
    assert (label("abcdefghij", 6), label("一二三四五六", 8)) == ("ab…hij", "一…五六")


@pytest.mark.parametrize("plot", [*OF_LABELS, cbrtext.plot_map])
def test_it_draws_into_given_axes(plot, chain):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert plot(chain, axes=right) is figure
    assert (left.has_data(), right.has_data()) == (False, True)
    assert as_svg(plot(chain)) == as_svg(plot(chain))


def test_what_does_not_apply_is_undefined(chain):
    texts = ["red fox", "red hen", "blue sea", "blue sky"]
    for plot in [*OF_LABELS, lambda cases: cbrtext.plot_map(cases, "alignment")]:
        with pytest.raises(Undefined, match="no labels"):
            plot(texts)
    assert len(cbrtext.plot_map(texts).axes[0].collections[0].get_offsets()) == 4
    with pytest.raises(Undefined, match="another class"):
        cbrtext.plot_overlap(CaseBase(texts, list("aabb")))
    with pytest.raises(Undefined, match="auto"):
        cbrtext.plot_sizes(cbrtext.maintain(chain, "enn", evaluate=False))
    with pytest.raises(SettingError, match="'label' or 'alignment'"):
        cbrtext.plot_map(chain, "red")


def test_sets_of_labels_have_orders_and_a_map():
    cases = CaseBase(["red fox", "red hen", "blue sea", "blue sky"], [{"a", "b"}, {"a"}, {"c"}, {"c"}])
    assert cbrtext.plot_orders(cases).axes[0].lines[0].get_ydata()[0] == 0.75
    assert sorted(legend(cbrtext.plot_map(cases))) == ["a", "a|b", "c"]
    with pytest.raises(Undefined, match="single label"):
        cbrtext.plot_classes(cases)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("suffix", "notes"), [("png", 1), ("pdf", 1), ("svg", 0)])
def test_characters_that_no_font_has_get_one_note(suffix, notes, tmp_path, caplog):
    cases = CaseBase([[0], [1], [5], [6]], ["\U000f0001\U000f0002"] * 2 + ["\U000f0003"] * 2)
    cbrtext.save_figure(cbrtext.plot_classes(cases), tmp_path / f"classes.{suffix}")
    assert caplog.text.count("has no font") == notes
