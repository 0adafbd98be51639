import contextlib
import json
import math

import numpy as np
import pytest
import yaml
from scipy import stats

import cbrtext
from cbrtext import CaseBase, CbrtextError, DataError
from cbrtext.evaluation.experiments import cells, load_spec, running
from cbrtext.evaluation.experiments.store import Store
from cbrtext.evaluation.experiments.tasks import tasks_of
from cbrtext.evaluation.intervals import correlation
from cbrtext.progress import listening
from strategies import topic_texts


def write_corpus(path, texts, labels, **columns):
    columns = {"text": texts, "label": labels, **columns}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


@pytest.fixture
def spec(tmp_path):
    corpora = [write_corpus(tmp_path / f"c{at}.jsonl", *topic_texts(80, at, noise=0.6 + at / 11)) for at in range(4)]
    return {
        "casebases": corpora,
        "measures": ["alignment.prop"],
        "classifiers": ["knn"],
        "split": {"train": 0.5, "test": 0.5},
        "trials": 2,
    }


@pytest.fixture
def computed(monkeypatch):
    """The items that have been computed, as (case base, trial, name)."""
    done = []

    def run_cell(cell):
        done.extend((cell.cases.source.name, cell.trial, item.name) for item in cell.items)
        return cells.run_cell(cell)

    monkeypatch.setattr(running, "run_cell", run_cell)
    return done


def run(spec, folder=None, **changes):
    return cbrtext.experiment(spec | changes, folder, jobs=1)


def test_only_what_has_changed_is_computed_again(spec, tmp_path, computed):
    folder = tmp_path / "out"

    def work(**changes):
        computed.clear()
        rows = run(spec, folder, **changes).rows
        done = list(computed)
        assert rows == run(spec, **changes).rows
        return done

    assert len(work()) == 4 * 2 * 2
    assert work() == []
    assert [name for *_, name in work(measures=["prop", "alignment.wt2"])] == ["alignment.wt2"] * 8
    assert [trial for _, trial, _ in work(trials=3)] == [2] * 8
    assert [name for *_, name in work(measured_on="queries")] == ["alignment.prop"] * 8
    assert len(work(split=2)) == 16
    texts, labels = topic_texts(80, 0, noise=0.6)
    write_corpus(tmp_path / "c0.jsonl", texts[::-1], [label.upper() for label in labels[::-1]])
    assert work() == []
    for changed in ([["other words", *texts[1:]], labels], [texts, ["c1" if labels[0] == "c0" else "c0", *labels[1:]]]):
        write_corpus(tmp_path / "c0.jsonl", *changed)
        assert [name.partition(".")[0] for name, *_ in work()] == ["c0"] * 4


def test_progress_counts_cells_and_nothing_inside_them(spec):
    steps = []
    with listening(lambda *job: contextlib.nullcontext(lambda: steps.append(job))):
        run(spec)
    assert steps == [("Running cells", 8)] * 8


def test_two_runs_that_share_a_cell_keep_each_others_figures(tmp_path):
    Store(tmp_path).save("cell", {"a": {"measure": 1.0}})
    Store(tmp_path).save("cell", {"b": {"measure": "no neighbour"}})
    assert Store(tmp_path).load("cell") == {"a": {"measure": 1.0}, "b": {"measure": "no neighbour"}}
    next(tmp_path.glob("cells/*")).write_text("{")
    with pytest.raises(DataError, match="damaged"):
        Store(tmp_path).load("cell")


def test_figures_on_a_given_split_are_those_worked_by_hand(tmp_path):
    texts = ["red fox", "red hen", "blue sea", "blue sky", "red cow", "blue car", "red sun", "fox cub"]
    path = write_corpus(tmp_path / "t.jsonl", texts, list("aabbabba"), part=["train"] * 4 + ["test"] * 4)
    spec = {"casebases": [{"source": path, "read": {"split": "part"}}], "measures": ["local"], "classifiers": ["knn"]}
    # Only "red sun" goes wrong: a has F1 = 4/5, and b has 2/3.
    assert [row.value for row in run(spec, measured_on="queries").rows] == pytest.approx([0.75, 0.75, 11 / 15])
    assert run(spec, measured_on="training").rows[0].value == 1


def test_shares_are_disjoint_keep_duplicates_together_and_differ_by_trial():
    texts, labels = topic_texts(100)
    cases = CaseBase(texts * 2, labels * 2)
    spec, _ = load_spec({"casebases": ["x"], "classifiers": ["knn"], "split": {"train": 0.2, "test": 0.3}})
    first, second = (cells._Work(cells.Cell(spec, cases, "default", trial, (), 1)).splits[0] for trial in (0, 1))
    assert (len(first.train), len(first.test)) == (40, 60)
    assert not set(first.train % 100) & set(first.test % 100)
    assert set(first.train) != set(second.train)


def test_editors_edit_the_training_cases_alone(tmp_path):
    texts, labels = topic_texts(120, noise=0.85)
    path = write_corpus(tmp_path / "t.jsonl", texts, labels, part=["train"] * 80 + ["test"] * 40)
    (tmp_path / "mine.yaml").write_text("schema_version: 1\nsequence: [enn, cnn]\n")
    spec = {"schema_version": 1, "casebases": [{"source": path, "read": {"split": "part"}}]}
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec | {"editors": ["enn", "mine.yaml", "enn"]}))
    (found,) = cbrtext.experiment(tmp_path / "spec.yaml", jobs=1).means().values()
    training = CaseBase(texts[:80], labels[:80])
    for editor in ("enn", "enn>cnn"):
        kept = training.subset(cbrtext.maintain(training, editor, evaluate=False).kept)
        votes = cbrtext.vote(cbrtext.build_graph(kept, 3).query(texts[80:]))
        assert 0 < found["knn", editor, "deleted"] == pytest.approx(1 - len(kept) / 80)
        assert found["knn", editor, "accuracy"] == np.mean(np.array(kept.class_names)[votes] == labels[80:])


def test_an_undefined_measure_keeps_its_reason(tmp_path):
    path = write_corpus(tmp_path / "t.jsonl", [f"w{at}" for at in range(10)], list("ab" * 5))
    result = run({"casebases": [path], "measures": ["local"]})
    assert [(row.value, row.undefined) for row in result.rows] == [(None, "no case has a neighbour")]
    assert "no case has a neighbour" in repr(result)


def test_the_task_rule(tmp_path):
    texts, labels = topic_texts(1500, classes=5)
    sources = [write_corpus(tmp_path / "a.jsonl", texts, labels), write_corpus(tmp_path / "b.jsonl", texts, labels)]
    rule = {"sources": sources, "count": 7, "size": [100, 200], "classes": [2, 3], "imbalance": [4], "noise": [0]}

    def cut(**changes):
        spec, start = load_spec({"tasks": [rule | changes], "measures": ["local"]})
        return {task.name: task.cut() for task in tasks_of(spec, start)}

    def contents(tasks):
        return {name: sorted(zip(cases.data, cases.labels, strict=True)) for name, cases in tasks.items()}

    tasks, truth = cut(), dict(zip(texts, labels, strict=True))
    assert sorted(tasks) == [f"task-00{number}-{'ab'[number % 2]}" for number in range(7)]
    assert {len(cases.classes) for cases in tasks.values()} == {2, 3}
    for cases in tasks.values():
        assert 99 <= len(cases) <= 201
        assert max(cases.classes.values()) / min(cases.classes.values()) == pytest.approx(4, rel=0.05)
        assert [truth[text] for text in cases.data] == cases.labels.tolist()
    for cases in cut(noise=[0.1]).values():
        wrong = sum(truth[text] != label for text, label in zip(cases.data, cases.labels, strict=True))
        assert wrong == round(len(cases) / 10)
    write_corpus(tmp_path / "a.jsonl", texts[::-1], labels[::-1])
    assert contents(tasks).items() <= contents(cut(count=9)).items()
    assert contents(tasks) != contents(cut(seed=1))
    assert {len(cases) for cases in cut(size=[90_000, 90_000], classes=[9]).values()} == {1500}


@pytest.mark.parametrize("n", [4, 6, 50])
def test_correlations_agree_with_scipy(n):
    rng = np.random.default_rng(n)
    x = rng.integers(0, 5, n) * 1.0
    y = x + rng.normal(0, 2, n)
    pearson, rho = stats.pearsonr(x, y), stats.spearmanr(x, y).statistic
    assert correlation(x, y) == pytest.approx([pearson.statistic, *pearson.confidence_interval()], abs=1e-6)
    ends = np.tanh(stats.norm.interval(0.95, math.atanh(rho), math.sqrt((1 + rho**2 / 2) / (n - 3))))
    assert correlation(x, y, ranks=True) == pytest.approx([rho, *ends], abs=1e-6)


def test_a_correlation_needs_three_points_that_vary():
    assert correlation([1, 2], [1, 2]) == correlation([1, 1, 1], [1, 2, 3]) == (None, None, None)


def test_points_that_rank_alike_get_no_interval_of_zero_width():
    assert correlation([1, 2, 3, 4, 5], [1, 4, 9, 16, 25], ranks=True) == (pytest.approx(1), None, None)


def test_correlations_are_over_the_means_and_stand_beside_published_ones(spec):
    result = run(spec, published={"source": "Someone (2001)", "correlations": {"prop": {"knn": 0.125}}})
    x, y = (np.reshape([r.value for r in result.rows if r.quantity == q], (4, 2)) for q in ("measure", "accuracy"))
    (row,) = result.correlations()
    assert row["pearson"] == pytest.approx(stats.pearsonr(x.mean(axis=1), y.mean(axis=1)).statistic)
    assert row["by_trial"] == pytest.approx(stats.pearsonr(x, y, axis=0).statistic.mean())
    assert result.table().columns == {"measure": ["alignment.prop"], "knn": [row["pearson"]], "(knn)": [0.125]}
    assert "Someone (2001)" in repr(result)


def test_a_task_that_is_drawn_again_counts_once(spec):
    whole = {"sources": spec["casebases"][:1], "count": 3, "size": [9000, 9000], "classes": [3]}
    result = run(spec, tasks=[whole])
    assert (len(result.means()), len(result.repeats())) == (7, 3)
    assert result.correlations() == run(spec).correlations()
    assert "over 4 case bases" in repr(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"schema_version": 2}, "schema_version"),
        ({"trails": 3}, "Did you mean 'trials'"),
        ({"trials": 0}, "trials"),
        ({"casebases": []}, "needs casebases or tasks"),
        ({"casebases": ["nowhere.csv"]}, "no such file"),
        ({"casebases": ["demo", "demo"]}, "Two case bases are called 'demo'"),
        ({"measures": ["alignment.porp"]}, "Did you mean 'alignment.prop'"),
        ({"classifiers": ["svn"]}, "Did you mean 'svm'"),
        ({"classifiers": ["knn(k=0)"]}, "cannot take k=0"),
        ({"editors": ["ennn"]}, "no editor 'ennn'"),
        ({"representations": ["tfdif"]}, "no representation 'tfdif'"),
        ({"split": {"train": 0.8, "test": 0.3}}, "together at most 1"),
        ({"plugins": ["nowhere"]}, "no plugin at"),
        ({"plot": "wt2"}, "plot names 'alignment.wt2', which the experiment does not run"),
        ({"published": {"source": "x", "correlations": {"prop": {"svm": 0.5}}}}, "published names 'svm'"),
        ({"published": {"source": "x", "correlations": {"prop": {"knn": 95}}}}, "published.correlations"),
    ],
)
def test_a_bad_spec_is_refused_before_any_work(spec, tmp_path, computed, change, message):
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump({"schema_version": 1} | spec | change))
    with pytest.raises(CbrtextError, match=message):
        cbrtext.experiment(tmp_path / "spec.yaml", jobs=1)
    assert computed == []


@pytest.mark.parametrize("name", ["paper", "wide"])
def test_a_shipped_spec_runs_on_other_data(name, spec):
    shipped = yaml.safe_load((load_spec(name)[1] / f"{name}.yaml").read_text())
    result = run(shipped, casebases=spec["casebases"][:1], tasks=[], trials=1)
    assert {"textual.game", "alignment.wt2", "aligned_knn"} <= {r.name for r in result.rows if r.value is not None}
