import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from threadpoolctl import threadpool_limits

import cbrtext
from cbrtext.cases.casebase import Source
from cbrtext.representation import Cooccurrence, LatentProjection, LatentRelatedness, Npmi
from cbrtext.representation.svd import leading_directions
from strategies import topic_texts

KINDS = [Cooccurrence, Npmi, LatentRelatedness, LatentProjection]
NAMES = ["cooccurrence", "npmi", "lsi", "lsa", "standard", "minmax"]


def weights(seed, n, n_terms, density=0.3):
    rng = np.random.default_rng(seed)
    matrix = rng.random((n, n_terms)) * (rng.random((n, n_terms)) < density)
    matrix[0, 0] = 1
    return matrix


def relatedness(kind, matrix, rank):
    n, n_terms = matrix.shape
    holders = [set(np.flatnonzero(column)) for column in matrix.T]
    _, values, transposed = np.linalg.svd(matrix, full_matrices=False)
    points = (transposed.T * values)[:, :rank]
    lengths = np.linalg.norm(points, axis=1)

    def pair(i, j):
        both, first, second = len(holders[i] & holders[j]) / n, len(holders[i]) / n, len(holders[j]) / n
        if i == j:
            return 1
        if kind is LatentRelatedness:
            return max(0, points[i] @ points[j] / lengths[i] / lengths[j]) if min(lengths[[i, j]]) > 1e-9 else 0
        if both in (0, 1):
            return both
        if kind is Cooccurrence:
            return both / math.sqrt(first * second)
        return max(0, math.log(both / first / second) / -math.log(both))

    return np.array([[pair(i, j) for j in range(n_terms)] for i in range(n_terms)])


@pytest.mark.parametrize("kind", KINDS[:3])
@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 25), st.sampled_from([1, 4, 1000]))
def test_generalising_is_the_dense_product(kind, seed, n, n_terms, terms):
    matrix, queries = weights(seed, n, n_terms, [0.3, 0.9][seed % 2]), weights(seed + 1, 3, n_terms)
    counts = (matrix > 0).sum(axis=0)
    kept = sorted(sorted(np.flatnonzero(counts), key=lambda term: -counts[term])[:terms])
    expected = relatedness(kind, matrix, 3)[:, kept]
    model = kind(terms=terms, **({"rank": 3} if kind is LatentRelatedness else {}))
    assert model.fit_transform(sparse.csr_array(matrix)) == pytest.approx(matrix @ expected, abs=1e-7)
    assert model.transform(queries) == pytest.approx(queries @ expected, abs=1e-7)


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_vocabulary_of_several_blocks_at_the_default_rank(kind):
    matrix = weights(0, 40, 300, 0.5)
    assert kind().fit_transform(matrix) == pytest.approx(matrix @ relatedness(kind, matrix, 30), abs=1e-7)


def test_npmi_by_hand():
    # p_a = 1/2, p_b = p_ab = 1/4, so T = ln 2 / ln 4; c is in every case and says nothing about either.
    model = Npmi().fit([[1, 1, 1], [1, 0, 1], [0, 0, 1], [0, 0, 1]])
    assert model.transform(np.eye(3)) == pytest.approx(np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]))


@pytest.mark.parametrize("shape", [(30, 50), (50, 30), (610, 700), (700, 610)])
def test_projection_agrees_with_the_full_decomposition(shape):
    matrix = weights(0, *shape, 0.1)
    expected = matrix @ np.linalg.svd(matrix, full_matrices=False)[2][:5].T
    found = LatentProjection(rank=5).fit_transform(matrix)
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-3)


def test_a_rank_beyond_the_data_gives_the_same_directions_each_time():
    matrix = sparse.csr_array(np.tile(weights(0, 4, 700), (160, 1)))
    first, second = (leading_directions(matrix, 20)[1] for _ in range(2))
    assert first.shape == (700, 4)
    assert np.array_equal(first, second)


def test_a_term_outside_the_latent_space_relates_only_to_itself():
    matrix = [[2, 2, 0], [2, 1, 0], [0, 0, 1]]
    assert LatentRelatedness(rank=1).fit_transform(matrix) == pytest.approx(np.array([[4, 4, 0], [3, 3, 0], [0, 0, 1]]))
    assert LatentProjection(rank=1).fit_transform(matrix)[2] == 0


@pytest.mark.parametrize("kind", KINDS)
def test_no_bit_depends_on_threads_or_other_queries(kind):
    matrix = sparse.csr_array(weights(0, 650, 700, 0.02))
    with threadpool_limits(1):
        vectors = kind().fit_transform(matrix)
    with threadpool_limits(2):
        model = kind().fit(matrix)
        assert np.array_equal(model.transform(matrix), vectors)
        assert np.array_equal(model.transform(matrix[[7]]), vectors[[7]])


@pytest.mark.parametrize("kind", KINDS)
def test_degenerate_input(kind):
    assert kind().fit_transform([[1.0, 2.0]]).any()
    with pytest.raises(cbrtext.DataError, match="have none"):
        kind().fit(sparse.csr_array((3, 0)))
    with pytest.raises(cbrtext.DataError, match="3 columns"):
        kind().fit([[1.0, 2.0]]).transform([[1, 2, 3]])


@pytest.mark.parametrize("name", NAMES)
def test_shuffled_labels_align_at_chance(name):
    texts, labels = topic_texts(600)
    shuffled = cbrtext.CaseBase(texts, np.random.default_rng(0).permutation(labels).tolist())
    assert cbrtext.profile(shuffled, "alignment.prop", representation=name)["alignment.prop"] == pytest.approx(
        1 / 3, abs=0.05
    )


@pytest.mark.parametrize("name", NAMES)
def test_outside_queries_find_their_topic(name):
    cases, queries = (cbrtext.CaseBase(*topic_texts(300, seed, noise=0.4)) for seed in (0, 1))
    assert cbrtext.profile(cases, "alignment.local", queries=queries, representation=name)["alignment.local"] > 0.7


@pytest.mark.parametrize("name", NAMES[:4])
def test_row_order_changes_nothing(name):
    texts, labels = topic_texts(90)
    forwards, backwards = (
        cbrtext.build_graph(cbrtext.CaseBase(texts[::step], labels[::step]), representation=name) for step in (1, -1)
    )
    assert np.array_equal(forwards.similarities, backwards.similarities[::-1])


@pytest.mark.parametrize("name", [None, "default"])
def test_the_default_of_counts_that_a_recipe_keeps_as_given_is_not_weighted(name):
    counts, source = sparse.csr_array([[3.0, 4], [1, 0]]), Source(term_counts=True, representation="as given")
    graph = cbrtext.build_graph(cbrtext.CaseBase(counts, source=source), representation=name)
    assert graph.similarities[:, 0] == pytest.approx([0.6, 0.6])  # 3 x 1 over lengths of 5 and 1


def test_a_step_after_as_given_meets_the_counts_unweighted():
    counts = cbrtext.CaseBase(sparse.csr_array([[3.0, 4], [1, 0]]), source=Source(term_counts=True))
    graph = cbrtext.build_graph(counts, representation="as given>minmax")
    assert graph.features.toarray().tolist() == [[1.5, 1], [0.5, 0]]  # over ranges of 2 and 4
