import csv
import json
import os
import subprocess
import sys

import networkx as nx
import pytest

import cbrtext


def test_json_is_one_object_for_each_case_base_and_equals_python(run, corpus):
    result = run("profile", corpus, corpus, "--format", "json", "-k", 4, "--no-stem", "--min-df", 2)
    first, second = map(json.loads, result.stdout.splitlines())
    assert first == second
    assert first["measures"] == dict(cbrtext.profile(corpus, k=4, representation="tfidf(min_df=2, stem=false)"))
    assert (first["n_cases"], sum(first["classes"].values()), first["undefined"]) == (150, 150, {})
    assert "label 'label'" in result.stderr


def test_the_table_says_what_numbers_mean(run, corpus):
    printed = " ".join(run("profile", corpus).stdout.split())
    for part in ("chance", "higher is easier", "with no neighbour", "tied at rank k"):
        assert part in printed


def test_side_by_side(run, corpus, tmp_path):
    (tmp_path / "tiny.csv").write_text("text,label\nred fox,a\nred hen,a\nblue sky,b\nblue sea,b\n")
    rows = list(
        csv.DictReader(run("profile", corpus, "tiny.csv", "--measures", "prop", "--format", "csv").stdout.splitlines())
    )
    assert [(row["measure"], float(row["tiny"])) for row in rows] == [
        ("alignment by chance", 1 / 3),
        ("alignment.prop", 1),
    ]


def test_unlabelled_queries_per_case(run, tmp_path):
    (tmp_path / "base.csv").write_text("text,team\nred fox,a\nred hen,a\nblue sky,a\nblue sea,b\n")
    (tmp_path / "new.csv").write_text("id,text\nq1,red\nq2,blue\nq3,green\n")
    run(
        "profile",
        "base.csv",
        "--label",
        "team",
        "--queries",
        "new.csv",
        "--measures",
        "wt1",
        "--show",
        "cases",
        "-o",
        "o.csv",
    )
    assert (tmp_path / "o.csv").read_text() == "id,alignment.wt1\nq1,1.0\nq2,0.0\nq3,\n"


def test_graph_files(run, corpus):
    run("graph", corpus, "-k", 2, "-o", "g.graphml")
    edges = csv.DictReader(run("graph", corpus, "-k", 2, "--format", "csv").stdout.splitlines())
    expected = list(cbrtext.build_graph(corpus, k=2).to_networkx().edges(data="similarity"))
    assert list(nx.read_graphml("g.graphml").edges(data="similarity")) == expected
    assert [(edge["source"], edge["target"], float(edge["similarity"])) for edge in edges] == expected
    assert "The first 20 of 1,500 rows" in run("graph", corpus).stdout


def test_measures_lists_the_manifests(run):
    rows = [json.loads(line) for line in run("measures", "tightness", "--format", "json").stdout.splitlines()]
    assert [(row["aliases"], row["k"]) for row in rows] == [(a, 10) for a in ("NNSim", "AveNSim", "MinNSim", "MaxNSim")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "no such file"),
        (["empty.csv"], "empty"),
        (["broken.jsonl"], "Line 2"),
        (["corpus.jsonl", "--label", "team"], "no column 'team'"),
        (["corpus.jsonl", "-k", 0], "k must be"),
        (["corpus.jsonl", "--min-df", 0], "min_df=0"),
        (["corpus.jsonl", "--measures", "tight"], "no measure 'tight'"),
        (["corpus.jsonl", "-o", "./corpus.jsonl"], "would change the input"),
        (["corpus.jsonl", "-o", "nowhere/out.csv"], "no folder"),
    ],
)
def test_mistakes_get_a_message_and_lose_nothing(run, corpus, tmp_path, arguments, message):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.jsonl").write_text('{"text": "a"}\n{"text": \n')
    before = corpus.read_bytes()
    result = run("profile", *arguments, status=1)
    assert message in result.stderr
    assert (result.stdout, corpus.read_bytes()) == ("", before)


def test_fresh_processes_agree_and_import_nothing_slow(corpus):
    def start(hash_seed):
        command = [sys.executable, "-X", "importtime", "-m", "cbrtext", "profile", corpus, "--format", "json"]
        return subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, capture_output=True, check=True)

    first, second = start("1"), start("2")
    assert first.stdout == second.stdout
    imported = {line.rpartition("|")[2].strip() for line in second.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"sklearn", "networkx", "matplotlib", "pandas"}


def test_demo(run):
    assert json.loads(run("profile", "demo", "--format", "json").stdout)["undefined"] == {}


def test_a_real_corpus_aligns_far_above_chance(run, data):
    result = json.loads(run("profile", data / "text/reuters_r8.jsonl.xz", "--format", "json").stdout)
    assert result["measures"]["alignment.prop"] > 2 * result["chance"]["alignment.prop"]


@pytest.mark.parametrize("query", ["1 1:3", "1 0:0 1:3", "1 1:3 9:0"])
def test_an_svmlight_file_of_queries_may_have_another_width(run, tmp_path, query):
    (tmp_path / "base.svm").write_text("1 1:3 2:4\n2 2:1 3:1\n")
    (tmp_path / "new.svm").write_text(query)
    found = run("profile", "base.svm", "--queries", "new.svm", "--measures", "nn_sim", "-k", 1, "--format", "json")
    assert json.loads(found.stdout)["measures"]["tightness.nn_sim"] == pytest.approx(3 / 5)


def test_a_query_s_further_feature_is_never_dropped(run, tmp_path):
    (tmp_path / "base.svm").write_text("1 1:3 2:4\n2 2:1 3:1\n")
    (tmp_path / "new.svm").write_text("1 1:3 9:4\n")
    command = ["profile", "base.svm", "--queries", "new.svm", "--measures", "nn_sim", "-k", 1, "--format", "json"]
    assert "add 9:0 to a line" in run(*command, status=1).stderr
    (tmp_path / "base.svm").write_text("1 1:3 2:4\n2 2:1 3:1 9:0\n")
    assert json.loads(run(*command).stdout)["measures"]["tightness.nn_sim"] == pytest.approx(9 / 25)


@pytest.mark.parametrize(("command", "name"), [("profile", "out.xlsx"), ("profile", "out.tsv"), ("report", "out.pdf")])
def test_no_file_gets_the_name_of_another_format(run, corpus, tmp_path, command, name):
    assert "Cannot write" in run(command, corpus, "-o", name, status=1).stderr
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("command", ["profile", "estimate", "compare", "audit", "advise", "measures"])
def test_such_a_name_is_refused_before_the_data_is_read(run, command):
    assert "Cannot write out.xlsx" in run(command, "missing.csv", "-o", "out.xlsx", status=1).stderr


def test_an_unknown_measure_recalls_the_plugin_option(run, corpus):
    assert "--plugin" in run("profile", corpus, "--measures", "mine", status=1).stderr


def test_the_help_gives_each_command_s_summary_whole(run):
    summaries = run("--help").stdout.partition("Commands:")[2].splitlines()
    assert [line for line in summaries if line.endswith("...") or len(line) > 78] == []  # click's share of 80 columns
