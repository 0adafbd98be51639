import csv
import json
import tempfile
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, read, write

FORMATS = ["csv", "tsv", "jsonl", "parquet", "arff"]
AWKWARD = st.lists(st.sampled_from([*"\"',;\t\n\r?%\\{} é語=a", "007", "\r\n"]), max_size=6).map("".join)


def same(first, second):
    assert (first.kind, first.content.tolist()) == (second.kind, second.content.tolist())
    assert list(map(str, first.labels)) == list(map(str, second.labels))


# Reading Parquet starts a process, so it gets fewer examples.
@pytest.mark.parametrize(("formats", "examples"), [(["csv", "tsv", "jsonl", "arff"], 40), (FORMATS, 1)])
def test_every_pair_of_formats_gives_the_same_cases(formats, examples):
    @settings(max_examples=examples, deadline=None)
    @example([' "a",\r\nb', "?", "", "5% é\\"], [3, 1, 0, 2])
    @given(st.lists(AWKWARD, min_size=4, max_size=4), st.lists(st.integers(0, 3), min_size=1, unique=True))
    def check(texts, kept):
        cases = CaseBase(texts, ["a b", "007", "?", "a b"], ["p", "q", "r", "s"])
        with tempfile.TemporaryDirectory() as folder:
            for first in formats:
                write(cases, source := Path(folder, f"in.{first}"))
                part = read(source).subset(kept)
                for second in formats:
                    write(part, output := Path(folder, f"out.{second}"))
                    same(found := read(output), cases.subset(kept))
                    assert list(found.data) == [texts[row] for row in kept]
                    assert found.ids.tolist() == ["pqrs"[row] for row in kept]

    check()


@pytest.mark.parametrize("suffix", [*FORMATS, "csv.gz", "arff.xz"])
def test_a_table_keeps_its_values_and_ignored_columns(tmp_path, suffix):
    (source := tmp_path / "in.csv").write_text("size;label;colour;memo\n1,50;a;red;=1+1\n2;b;;x\n;b;sky blue;007")
    part = read(source, ignore="memo").subset([2, 0])
    write(part, output := tmp_path / f"out.{suffix}")
    same(found := read(output, ignore="memo"), part)
    assert found.source.records().column("memo").to_list() == ["007", "=1+1"]
    if suffix == "csv":
        assert output.read_text() == "size;label;colour;memo\n;b;sky blue;007\n1,50;a;red;=1+1\n"


def test_nested_values_stay_or_become_json(tmp_path):
    rows = [{"text": "x", "label": "a", "tags": [1], "any": {"a": 1}}, {"text": "y", "label": "b", "tags": [2, 3]}]
    rows[1]["any"] = {"b": "c"}
    (source := tmp_path / "in.json").write_text(json.dumps(rows))
    for suffix in ("jsonl", "parquet", "csv"):
        write(read(source), tmp_path / f"out.{suffix}")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == rows
    assert pl.read_parquet(tmp_path / "out.parquet").row(1) == ("y", "b", [2, 3], '{"b":"c"}')
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[2] == ["y", "b", "[2,3]", '{"b":"c"}']


def test_arff_numbers_and_dates_keep_their_spelling(tmp_path):
    head = "@relation r\n@attribute x real\n@attribute day date yyyy-MM-dd\n@attribute class {a,b}\n@data\n"
    (source := tmp_path / "in.arff").write_text(f"{head}1.50,'2020-01-02',a\n?,?,b\n")
    write(read(source), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "x,day,class\n1.50,2020-01-02,a\n,,b\n"


def test_changed_labels_and_a_pandas_index_are_written(tmp_path):
    cases = read(pd.DataFrame({"text": ["x", "y"], "label": ["a", "b"]}, index=["p", "q"]))
    write(cases, output := tmp_path / "out.csv")
    assert output.read_text() == "id,text,label\np,x,a\nq,y,b\n"
    write(cases.with_labels(["c", "d"]), output)
    assert output.read_text() == "id,text,label\np,x,c\nq,y,d\n"


def test_sparse_stays_sparse(tmp_path):
    (source := tmp_path / "in.svm").write_text("1 1:0.5 3:2\n-1 2:1\n1 3:4\n")
    for cases in (read(source), CaseBase(sparse.csr_array([[0, 0.5], [0, 0], [2, 0]]), list("aba"))):
        write(cases.subset([0, 1]), tmp_path / "out.arff")
        same(read(tmp_path / "out.arff"), cases.subset([0, 1]))
        with pytest.raises(cbrtext.SettingError, match="dense"):
            write(cases, tmp_path / "out.csv")


@pytest.mark.parametrize("name", ["mine", "recipe.yaml"])
def test_the_source_is_safe_however_it_was_named(tmp_path, monkeypatch, name):
    (tmp_path / "data").mkdir()
    (source := tmp_path / "data/mine.csv").write_text(before := "text,label\nx,a\ny,b\n")
    (tmp_path / "recipe.yaml").write_text("schema_version: 1\nsource: mine\nclasses: {c: a}\n")
    monkeypatch.setenv("CBRTEXT_DATA", str(source.parent))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cbrtext.SettingError, match="would change the input"):
        write(read(name).subset([0]), source)
    assert source.read_text() == before


@pytest.mark.parametrize("name", ["tabular/colic.arff", "tabular/autos.arff", "text/sms_spam.jsonl.xz"])
def test_real_files(data, tmp_path, name):
    cases = read(data / name)
    part = cases.subset(range(0, len(cases), 2))
    options = {"label": cases.source.columns["label"]}
    if cases.kind != "text":
        options["nominal"] = [n for n, nominal in zip(cases.data.names, cases.data.nominal, strict=True) if nominal]
    for suffix in FORMATS:
        write(part, tmp_path / f"out.{suffix}")
        same(read(tmp_path / f"out.{suffix}", **options), part)


@pytest.mark.parametrize(
    ("saved", "written"), [("utf-8", "utf-8"), *((name, "utf-8-sig") for name in ("utf-8-sig", "utf-16", "cp1252"))]
)
def test_a_spreadsheet_s_export_opens_in_it_again(tmp_path, saved, written):
    text = "text;label\r\nun café noir;thé\r\nune crème brûlée;dessert\r\n"
    (tmp_path / "in.csv").write_bytes(text.encode(saved))
    cbrtext.write(cbrtext.read(tmp_path / "in.csv"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == text.encode(written)
