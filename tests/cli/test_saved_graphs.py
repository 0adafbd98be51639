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
