import csv
import json
from pathlib import Path


def test_a_planted_conflict_is_reported_in_every_form(run, corpus):
    first = json.loads(corpus.read_text().splitlines()[0])
    planted = first | {"id": "planted", "label": "c0" if first["label"] != "c0" else "c1"}
    corpus.write_text(corpus.read_text() + json.dumps(planted) + "\n")

    overview = run("audit", corpus).stdout
    assert "wrong labels, estimated" in overview
    assert "planted" in overview

    run("audit", corpus, "--top", 1, "-o", "suspects.csv")
    (row,) = csv.DictReader(Path("suspects.csv").read_text().splitlines())
    assert (row["id"], row["suggested"], row["text"]) == ("planted", first["label"], first["text"])

    lines = run("audit", corpus, "--show", "duplicates", "--format", "json").stdout.splitlines()
    assert {(row["id"], row["labels"]) for row in map(json.loads, lines)} == {
        ("d0", "conflict"),
        ("planted", "conflict"),
    }
    assert len(json.loads(run("audit", corpus, "--format", "json", "--top", 1).stdout)["duplicates"]) == 1


def test_bad_settings_are_refused_and_the_input_is_spared(run, corpus):
    before = corpus.read_bytes()
    assert "k must be" in run("audit", corpus, "-k", 0, status=1).stderr
    run("audit", corpus, "--top", 0, status=2)
    run("audit", corpus, "-o", corpus, status=1)
    assert corpus.read_bytes() == before
