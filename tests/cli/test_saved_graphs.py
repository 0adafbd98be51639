"""Every command takes a saved graph in place of its data."""

import json
from pathlib import Path

import pytest

import cbrtext

OPTIONS = ["--min-df", 2, "--seed", 3]


@pytest.fixture
def saved(run, corpus):
    run("graph", corpus, *OPTIONS, "-o", "corpus.cbrgraph")
    return "corpus.cbrgraph"


@pytest.mark.parametrize("command", ["profile", "estimate", "compare --metrics cosine", "audit", "maintain", "graph"])
def test_a_command_answers_as_it_does_from_the_data(run, corpus, saved, command):
    arguments = [*command.split(), "--format", "csv"]
    assert run(*arguments, saved).stdout == run(*arguments, corpus, *OPTIONS).stdout != ""


def test_no_search_is_repeated(run, saved, monkeypatch):
    monkeypatch.delattr(cbrtext.Space, "nearest")
    run("profile", saved, "--measures", "alignment.prop", "--label", "label", *OPTIONS)
    run("graph", saved, "-k", 3, "-o", "edges.graphml")


def test_maintain_writes_the_survivors(run, corpus, saved):
    run("maintain", saved, "--algorithm", "enn", "--no-evaluate", "-o", "a.jsonl")
    run("maintain", corpus, *OPTIONS, "--algorithm", "enn", "--no-evaluate", "-o", "b.jsonl")
    kept, expected = (list(map(json.loads, Path(name).read_text().splitlines())) for name in ("a.jsonl", "b.jsonl"))
    assert kept == expected
    assert 0 < len(kept) < 150


def test_contradicting_options_rebuild_or_are_refused(run, corpus, saved):
    other = run("graph", saved, "--min-df", 1, "--format", "csv")
    assert "searching again" in other.stderr
    assert other.stdout == run("graph", corpus, "--seed", 3, "--format", "csv").stdout
    assert "'label' cannot be set" in run("profile", saved, "--label", "id", status=1).stderr
    assert "would change the input" in run("graph", saved, "-o", saved, status=1).stderr


def test_options_that_hold_already_can_be_repeated(run):
    Path("t.csv").write_text("a,b,c,label\n1,5,7,x|y\n2,6,7,x\n4,5,9,y\n")
    options = ["--ignore", "b", "--nominal", "c", "--label-separator", "|"]
    run("graph", "t.csv", *options, "-o", "t.cbrgraph")
    assert run("graph", "t.cbrgraph", *options).stdout == run("graph", "t.csv", *options).stdout
    for option, value in [("ignore", "a"), ("nominal", "a"), ("label-separator", ";"), ("encoding", "latin-1")]:
        assert "cannot be set" in run("graph", "t.cbrgraph", f"--{option}", value, status=1).stderr


@pytest.mark.parametrize("name", ["p.cbrgraph", "p.graphml", "p.arff"])
def test_a_table_is_not_written_under_the_name_of_another_format(run, corpus, name):
    assert "end its name in" in run("profile", corpus, "-o", name, status=1).stderr
    assert not Path(name).exists()
