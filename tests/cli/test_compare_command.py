import csv
import io
import json

import cbrtext


def test_compare_prints_what_the_library_finds(run, corpus):
    options = ["--representations", "tfidf(min_df=2, stem=false),bm25,tfdif", "-k", "1,3", "--folds", 3]
    result = run("compare", corpus, *options, "--format", "json")
    assert json.loads(result.stdout) == cbrtext.compare(corpus, options[1], k=[1, 3], cv=3).to_dict()
    assert len(json.loads(result.stdout)["ranking"]) == 4
    assert "Skipped tfdif" in result.stderr
    shown = run("compare", corpus, *options, "--show", "representations", "--format", "csv").stdout
    assert len(shown.splitlines()) == 3


def test_mistakes_are_named(run, corpus):
    assert "whole number" in run("compare", corpus, "-k", "1,x", status=2).stderr
    assert "No candidate applies" in run("compare", corpus, "--metrics", "cosin", status=1).stderr
    assert "two or more" in run("profile", corpus, "--match-size", status=2).stderr
    assert "leave out --show" in run("profile", corpus, "--baseline", "--show", "cases", status=2).stderr


def test_a_profiles_uncertainty_reaches_the_table_and_the_json(run, corpus, tmp_path):
    small = tmp_path / "small.jsonl"
    small.write_text("".join(corpus.read_text().splitlines(keepends=True)[:60]))
    arguments = ["profile", corpus, small, "--measures", "local", "-k", "1,3", "--intervals", "--baseline"]
    first, second = map(json.loads, run(*arguments, "--match-size", "--format", "json").stdout.splitlines())
    assert (first["n_cases"], first["settings"]["sampled_from"], second["n_cases"]) == (60, 150, 60)
    table = list(csv.DictReader(io.StringIO(run(*arguments, "--match-size", "--format", "csv").stdout)))
    assert [row["measure"] for row in table] == ["alignment.local(k=1)", "alignment.local(k=3)"]
    for row in table:
        name = row["measure"]
        assert [float(row["corpus low"]), float(row["corpus high"])] == first["intervals"][name]
        assert float(row["small chance"]) == second["chance"][name]
        assert float(row["small chance_sd"]) == second["chance_sd"][name]
    alone = run("profile", small, *arguments[3:], "--format", "csv").stdout
    assert alone.startswith("measure,value,low,high,chance,chance_sd,meaning,notes\n")
