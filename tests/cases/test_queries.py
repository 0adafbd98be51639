"""A file of queries is read from the columns that its case base was."""

import pytest

from cbrtext import build_graph, read, read_graph


@pytest.fixture(params=["from the data", "saved"])
def queries_of(request, tmp_path):
    """Return the function that reads queries against cases, each given as the text of a CSV file."""

    def queries_of(cases, queries, **options):
        (tmp_path / "cases.csv").write_text(cases)
        (tmp_path / "queries.csv").write_text(queries)
        graph = build_graph(read(tmp_path / "cases.csv", **options), k=1)
        if request.param == "saved":
            graph.save(tmp_path / "cases.cbrgraph")
            graph = read_graph(tmp_path / "cases.cbrgraph")
        return graph.query(tmp_path / "queries.csv").cases

    return queries_of


TICKETS = "key,title,body,team\nk1,red,fox,a|b\nk2,blue,sea,b\n"
OPTIONS = {"text": ["title", "body"], "label": "team", "id": "key", "label_separator": "|"}


def test_the_same_columns_serve(queries_of):
    queries = queries_of(TICKETS, "Body,Team,Title,Key\nhen,a|b,red,q1\n", **OPTIONS)
    assert (queries.data, queries.labels.tolist(), queries.ids.tolist()) == (("red\nhen",), [{"a", "b"}], ["q1"])


def test_queries_may_lack_the_label_and_the_id(queries_of):
    queries = queries_of(TICKETS, "title,body\nred,hen\n", **OPTIONS)
    assert (queries.data, queries.labels, queries.ids.tolist()) == (("red\nhen",), None, [0])


def test_a_usual_name_serves_where_the_cases_own_is_missing(queries_of):
    queries = queries_of(TICKETS, "text,team\nred hen,b\n", **OPTIONS)
    assert (queries.data, queries.labels.tolist()) == (("red hen",), [{"b"}])


def test_nominal_features_stay_nominal_however_they_look(queries_of):
    cases = "zip,size,label\n007,1.5,x\n010,2.5,y\n"
    queries = queries_of(cases, "zip,size\n007,1.5\n010,2.5\n011,1.5\n012,2.5\n013,1.5\n", nominal="zip")
    assert queries.data.column(0) == ["007", "010", "011", "012", "013"]


def test_columns_without_names_are_not_matched_by_number_once_one_is_missing(queries_of):
    cases = "ham,see you at lunch today\nspam,win a big prize now\nham,call me when you land\n"
    queries = queries_of(cases, "win a free prize today\nsee you when you land\n")
    assert (queries.data, queries.labels) == (("win a free prize today", "see you when you land"), None)


def test_an_unnamed_index_does_not_hide_the_queries_header(queries_of):
    queries = queries_of(",a,b,label\n0,1.5,2,x\n1,2.5,3,y\n", ",a,b\n7,0.5,4\n8,1.5,5\n")
    assert (queries.data.values.tolist(), queries.ids.tolist()) == ([[0.5, 4], [1.5, 5]], ["7", "8"])


def test_sparse_queries_of_another_width_meet_the_cases_columns(tmp_path):
    (tmp_path / "cases.svm").write_text("1 1:0.6 2:0.8\n2 3:1.5\n")
    (tmp_path / "queries.svm").write_text("1 2:0.5\n")
    found = build_graph(tmp_path / "cases.svm", k=1).query(tmp_path / "queries.svm")
    assert (found.neighbours.tolist(), found.similarities.tolist()) == ([[0]], [[0.8]])
