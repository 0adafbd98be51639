import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import cbrtext

NAMES = ["_first", r"$\frac{ & <b>", "=1+1"]


@pytest.fixture
def spec(corpus):
    casebases = [{"name": name, "source": corpus.name, "noise": {"share": at / 5}} for at, name in enumerate(NAMES)]
    spec = {"casebases": casebases, "measures": ["local", "wt2"], "plot": "wt2", "classifiers": ["knn"], "trials": 2}
    corpus.with_name("study.yaml").write_text(json.dumps({"schema_version": 1, "split": 2} | spec))
    return "study.yaml"


def test_it_writes_tables_and_figures_in_which_names_stay_text(run, spec):
    printed, folder = run("experiment", spec, "--jobs", 1), Path("study-results")
    result = cbrtext.read_experiment(folder)
    assert result.rows == cbrtext.experiment(spec, jobs=1).rows
    assert printed.stdout.strip() == repr(result)
    rows = list(csv.DictReader((folder / "results.csv").read_text().splitlines()))
    assert [float(row["value"]) for row in rows] == [row.value for row in result.rows]
    assert rows[-1]["casebase"] == "'=1+1"
    assert r"\toprule" in (folder / "correlations.tex").read_text()
    assert len((folder / "correlations.csv").read_text().splitlines()) == 3
    for name in ("trials", "accuracy"):
        assert {*NAMES, "alignment.wt2"} <= set(ElementTree.parse(folder / f"{name}.svg").getroot().itertext())
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (folder / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    local = [row.value for row in result.rows if row.name == "alignment.local"]
    figure = cbrtext.plot_trials(result, "alignment.local")
    assert [y for line in figure.axes[0].lines for y in line.get_ydata()] == local
    assert figure.canvas.manager is None  # pyplot would have given it one
    points = [line.get_xydata()[0].tolist() for line in cbrtext.plot_accuracy(result).axes[0].lines]
    means = result.table("means").columns
    assert points == [list(pair) for pair in zip(means["alignment.wt2"], means["knn"], strict=True)]
    with pytest.raises(cbrtext.SettingError, match=r"\.pdf, \.svg, \.png"):
        cbrtext.save_figure(figure, "figure.doc")


def test_it_prints_the_json_that_it_saves_with_a_version(run, spec):
    printed = run("experiment", spec, "--jobs", 1, "-o", "a/b", "--format", "json")
    saved = Path("a/b/results.json")
    assert json.loads(printed.stdout) == json.loads(saved.read_text())
    saved.write_text(json.dumps(json.loads(printed.stdout) | {"schema_version": 2}))
    with pytest.raises(cbrtext.DataError, match="later cbrtext"):
        cbrtext.read_experiment(saved)


def test_mistakes_get_a_message(run, spec):
    assert "paper" in run("experiment", "papre", status=1).stderr
    assert "jobs must be" in run("experiment", spec, "--jobs", 0, status=1).stderr
    assert "Cannot keep results" in run("experiment", spec, "-o", spec, status=1).stderr


@pytest.mark.parametrize(("source", "folder"), [("results.csv", "."), ("texts", "texts/out")])
def test_it_never_writes_over_or_into_an_input(run, source, folder):
    Path("texts").mkdir()
    Path("results.csv").write_text("text,label\n")
    Path("s.yaml").write_text(f"schema_version: 1\ncasebases: [{source}]\nmeasures: [local]\n")
    assert "would change the input" in run("experiment", "s.yaml", "-o", folder, status=1).stderr
    assert not list(Path("texts").iterdir())
