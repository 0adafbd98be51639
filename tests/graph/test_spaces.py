import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import reference
from cbrtext import make_space
from cbrtext.parallel import using_threads
from strategies import counts

forms = pytest.mark.parametrize("form", [sparse.csr_array, np.asarray, np.float32])


def listed(found):
    return [[int(case) for case in row if case >= 0] for row in found.positions]


def shuffled(n):
    return np.random.default_rng(n).permutation(n)


@forms
@given(st.booleans().flatmap(lambda signed: counts(signed=signed)), st.integers(1, 8))
def test_neighbours_equal_brute_force(form, matrix, k):
    order, truth = shuffled(len(matrix)), reference.cosines(matrix)
    found = make_space(form(matrix), "cosine", order).nearest(k)
    assert listed(found) == [reference.nearest(row, order, k, lambda c, q=q: c != q) for q, row in enumerate(truth)]
    expected = np.take_along_axis(truth, found.positions, axis=1) * (found.positions >= 0)
    assert found.similarities == pytest.approx(expected, abs=1e-11)
    assert found.distances == pytest.approx(1 - expected, abs=1e-11)


@forms
@given(counts(least=4))
def test_search_among_a_subset_and_outside_a_group(form, matrix):
    n, order, truth = len(matrix), shuffled(len(matrix)), reference.cosines(matrix)
    space, groups, among, queries = make_space(form(matrix), "cosine", order), np.arange(n) % 3, order[::2], [3, 0, 3]
    assert listed(space.nearest(2, groups=groups)) == [
        reference.nearest(truth[q], order, 2, lambda c, q=q: groups[c] != groups[q]) for q in range(n)
    ]
    assert listed(space.nearest(2, queries, among=among)) == [
        reference.nearest(truth[q], order, 2, lambda c, q=q: c != q and c in among) for q in queries
    ]


@forms
@given(counts(least=4, signed=True))
def test_outside_queries_pairs_and_blocks(form, matrix):
    cases, outside = matrix[2:], matrix[:3]
    space, truth = make_space(form(cases), "cosine"), reference.cosines(outside, cases)
    queries = space.place(form(outside))
    assert listed(space.nearest(3, queries)) == [reference.nearest(row, range(len(cases)), 3) for row in truth]
    assert space.similarity(np.arange(3)[:, None], np.arange(len(cases)), queries) == pytest.approx(truth, abs=1e-11)
    assert np.vstack(list(space.map_blocks(lambda _, block: block, queries))) == pytest.approx(1 - truth, abs=1e-11)
    assert space.nearest(1, queries, dissimilar=True).distances[:, 0] == pytest.approx(1 - truth.max(axis=1), abs=1e-11)


@forms
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_many_tiles_give_the_same_neighbours(form, threads):
    rng = np.random.default_rng(1)
    matrix = rng.integers(1, 3, (1500, 60)) * (rng.random((1500, 60)) < 0.8 / np.arange(1, 61)) * 1.0
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    truth, order = (unit @ unit.T).round(12), shuffled(1500)
    with using_threads(threads):
        space = make_space(form(matrix), "cosine", order)
        found = space.nearest(5)
        assert np.allclose(
            np.vstack(list(space.map_blocks(lambda _, b: b, of="similarity"))), truth, rtol=0, atol=1e-11
        )
        assert np.array_equal(space.nearest(5, np.arange(1500)).positions, found.positions)
    np.fill_diagonal(truth, 0)
    best = order[np.argsort(-truth[:, order], axis=1, kind="stable")[:, :5]]
    assert np.array_equal(found.positions, np.where(np.take_along_axis(truth, best, axis=1) > 0, best, -1))


@forms
@given(counts(least=4, signed=True))
def test_the_mean_similarity_is_that_of_every_pair(form, matrix):
    pairs = reference.cosines(matrix)[~np.eye(len(matrix), dtype=bool)]
    assert make_space(form(matrix), "cosine").mean_similarity() == pytest.approx(pairs.mean(), abs=1e-11)


def test_near_ties_below_single_precision_are_ranked_exactly():
    angles = 0.5 + 1e-9 * np.array([0, 3, 1, 2])
    vectors = np.vstack([[1, 0], np.column_stack([np.cos(angles), np.sin(angles)])])
    assert make_space(vectors, "cosine").nearest(4).positions[0].tolist() == [1, 3, 4, 2]


@pytest.mark.parametrize("k", [1, 7, 8, 9, 16, 17, 70])
@pytest.mark.parametrize("group_size", [1, 3, 200])
def test_lists_of_any_length_on_short_rows_full_of_ties(k, group_size):
    rng = np.random.default_rng(k)
    matrix = rng.integers(1, 3, (600, 40)) * (rng.random((600, 40)) < 0.05) * 1.0
    matrix = matrix[np.argsort(matrix @ rng.random(40))]  # so that a group's rows are alike
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    truth, order, groups = (unit @ unit.T).round(12), shuffled(600), np.arange(600) // group_size
    expected = [reference.nearest(row, order, k, lambda c, q=q: groups[c] != groups[q]) for q, row in enumerate(truth)]
    space = make_space(sparse.csr_array(matrix), "cosine", order)
    assert listed(space.nearest(k, groups=groups)) == listed(space.nearest(k, range(600), groups=groups)) == expected


@pytest.mark.parametrize("form", [sparse.csc_array, sparse.csr_array, np.asfortranarray])
def test_given_similarities_may_lie_in_memory_either_way(form):
    space = make_space(form([[1, 0, 0], [0, 1, 0.5], [0, 0.5, 1]]), "precomputed")
    assert space.nearest(1).positions[:, 0].tolist() == [-1, 2, 1]


def test_groups_may_have_any_numbers():
    assert listed(make_space(sparse.csr_array(np.ones((3, 1)))).nearest(1, groups=[0, 0, 10**12])) == [[2], [2], [0]]


@pytest.mark.parametrize("threads", [1, 3])
def test_thin_signed_rows_list_dissimilar_cases_in_the_tie_order(threads):
    rng = np.random.default_rng(3)
    matrix = rng.choice([1.0, -1.0], (1500, 400)) * (rng.random((1500, 400)) < 0.005)
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    truth, order = (unit @ unit.T).round(12) - 3 * np.eye(1500), shuffled(1500)
    with using_threads(threads):
        found = make_space(sparse.csr_array(matrix), "cosine", order).nearest(3, dissimilar=True)
    assert np.array_equal(found.positions, order[np.argsort(-truth[:, order], kind="stable")[:, :3]])


def test_padding_is_refused_as_a_position():
    with pytest.raises(IndexError, match="pads"):
        make_space(sparse.eye_array(3)).similarity([0], [-1])


@pytest.mark.parametrize("signed", [False, True])
def test_short_rows_without_common_terms(signed):
    rng = np.random.default_rng(2)
    matrix = rng.choice([1.0, 2.0, -1.0 if signed else 1.0], (700, 300)) * (
        rng.random((700, 300)) < [0.3] + [0.01] * 299
    )
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    truth, order = (unit @ unit.T).round(12), shuffled(700)
    space = make_space(sparse.csr_array(matrix), "cosine", order)
    expected = [reference.nearest(row, order, 4, lambda c, q=q: c != q) for q, row in enumerate(truth)]
    assert listed(space.nearest(4)) == listed(space.nearest(4, range(700))) == expected
    np.fill_diagonal(truth, -2)
    assert np.allclose(space.nearest(30, dissimilar=True).distances, 1 + np.sort(-truth)[:, :30])
