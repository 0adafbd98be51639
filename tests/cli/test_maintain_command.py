import csv
import json
from pathlib import Path

import pytest


def test_survivors_and_removed_cases_make_up_the_input(run, corpus):
    result = json.loads(run("maintain", corpus, "--size", "40%", "-o", "kept.jsonl", "--format", "json").stdout)
    lines = corpus.read_text().splitlines()
    assert Path("kept.jsonl").read_text().splitlines() == [lines[row] for row in result["kept"]]
    removed = list(csv.DictReader(Path("kept.removed.csv").read_text().splitlines()))
    assert (result["n_kept"], len(removed)) == (60, 90)
    assert sorted([int(row["row"]) for row in removed if row["reason"]] + result["kept"]) == list(range(150))


def test_tolerance_as_a_percentage(run, corpus):
    result = run("maintain", corpus, "--tolerance", "2%", "--format", "json")
    assert json.loads(result.stdout)["settings"]["tolerance"] == 0.02
    assert "add -o FILE" in result.stderr


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "latex"])
def test_a_costly_edit_says_so(run, corpus, format):
    assert "This edit costs" in run("maintain", corpus, "--size", 4, "--format", format).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "kept.xlsx"], "end its name"),
        (["-o", "cases.removed.csv"], "would change the input"),
        (["-o", "cases.csv"], "would change the input"),
        (["-o", "kept.csv", "--removed", "kept.csv"], "of its own"),
        (["-o", "absent/kept.csv"], "no folder"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(run, options, message, monkeypatch):
    Path("cases.removed.csv").write_text("text,label\nx,a\ny,b\n")
    Path("recipe.yaml").write_text("schema_version: 1\nsource: cases.removed.csv\n")
    monkeypatch.setattr("cbrtext.maintain", None)
    assert message in run("maintain", "recipe.yaml", *options, status=1).stderr
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(("kind", "name"), [("editors", "worth"), ("representations", "bm25")])
def test_other_kinds_are_listed(run, kind, name):
    assert name in run("measures", "--kind", kind).stdout
