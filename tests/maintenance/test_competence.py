import itertools

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maintenance.redundancy_reference import Slow
from scipy import sparse

import reference
from cbrtext import CaseBase, CbrtextError, build_graph, competence_model
from strategies import labelled_counts, labelled_rows


def sets(matrix):
    return {case: set(row.nonzero()[0].tolist()) for case, row in enumerate(matrix.toarray())}


def check(model, similarities, labels, k):
    order, ids = model.graph.order.tolist(), model.graph.ids.tolist()
    reach, cover, liability = Slow(similarities, labels, order, k).model()
    assert (sets(model.reachability), sets(model.coverage), sets(model.liability)) == (reach, cover, liability)
    shares = [sum(1 / len(reach[q]) for q in cover[c]) for c in range(len(labels))]
    assert model.relative_coverage == pytest.approx(shares)

    pairs = itertools.product(order, repeat=2)
    related = nx.Graph((a, b) for a, b in pairs if (reach[a] | cover[a]) & (reach[b] | cover[b]))
    components = sorted(nx.connected_components(related), key=lambda group: min(map(order.index, group)))
    groups = {case: number for number, group in enumerate(components) for case in group}
    assert dict(enumerate(model.groups.tolist())) == groups

    view = model.to_networkx()
    assert set(view.edges(data="relation")) == {
        (ids[c], ids[q], relation)
        for relation, held in (("solves", cover), ("misleads", liability))
        for c in order
        for q in held[c] - {c}
    }
    for case in order:
        wanted = {"label": labels[case], "group": groups[case], "relative_coverage": pytest.approx(shares[case])}
        assert view.nodes[ids[case]] == wanted


@given(labelled_counts(), st.integers(1, 5))
def test_the_model_equals_the_reference_on_vectors(drawn, k):
    matrix, labels = drawn
    check(competence_model(CaseBase(sparse.csr_array(matrix), labels), k), reference.cosines(matrix), labels, k)


@given(labelled_rows())
def test_three_neighbours_vote_whatever_the_k_of_a_given_graph(drawn):
    rows, labels = drawn
    check(competence_model(build_graph(CaseBase(rows, labels), k=7)), (1 - reference.gower(rows)).round(12), labels, 3)


@pytest.mark.parametrize(
    ("labels", "message"),
    [(None, "single label"), (["a", None, "b"], "1 of 3 have none"), ([{"a"}, {"a", "b"}, {"b"}], "single label")],
)
def test_cases_without_one_label_each_are_refused(labels, message):
    with pytest.raises(CbrtextError, match=message):
        competence_model(CaseBase(["red fox", "red hen", "blue hen"], labels))
