import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from cbrtext import CaseBase, CaseGraph, SettingError, build_graph
from cbrtext.reporting.layout import map_layout


def blobs(size=400, classes=8):
    random, labels = np.random.default_rng(0), np.arange(size) % classes
    return 3 * random.normal(size=(classes, 20))[labels] + random.normal(size=(size, 20)), labels


@pytest.mark.parametrize("most", [400, 200])
def test_clusters_stay_together_though_no_label_is_given(most):
    points, labels = blobs()
    rows, xy = map_layout(build_graph(points), most)
    assert len(set(rows)) == most
    nearest = KDTree(xy).query(xy, 6)[1]
    assert (labels[rows][nearest] == labels[rows, None]).mean() > 0.98


def test_labels_and_row_order_change_nothing():
    points, labels = blobs(120)
    shuffle = np.random.default_rng(1).permutation(120)
    rows, xy = map_layout(build_graph(points), 80)
    moved, other = map_layout(build_graph(CaseBase(points[shuffle], labels)), 80)
    assert sorted(shuffle[moved]) == rows.tolist()
    assert (other[np.argsort(shuffle[moved])] == xy).all()


def test_isolated_cases_and_small_components_do_not_squeeze_the_rest():
    ring = [[(at + 1) % 200] for at in range(200)]
    neighbours = ring + [[at ^ 1] for at in range(200, 300)] + [[-1]] * 50
    _, xy = map_layout(CaseGraph.from_neighbours(neighbours, np.ones((350, 1))))
    assert np.ptp(xy[:200], axis=0).min() > 0.3
    assert len(np.unique(xy[300:].round(3), axis=0)) == 50


@settings(max_examples=20, deadline=None)
@given(st.lists(st.sampled_from(["red fox", "red hen", "blue sea", "owl", "yak"]), min_size=2), st.integers(1, 9))
def test_any_corpus_fits_the_unit_square(texts, most):
    rows, xy = map_layout(build_graph(texts), most)
    assert xy.shape == (min(most, len(texts)), 2) == (len(rows), 2)
    assert ((xy >= 0) & (xy <= 1)).all()


def test_a_map_of_no_cases_is_refused():
    with pytest.raises(SettingError, match="at least 1"):
        map_layout(build_graph(["red fox", "red hen"]), 0)
