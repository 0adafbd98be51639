"""Real processes: joblib's workers, a Dask cluster on loopback, and runs that are killed."""

import json
import os
import signal

import pytest

import cbrtext
from processes import starting, wait_for
from strategies import topic_texts

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs process groups")

MANIFEST = """
schema_version: 1
name: mine
measures:
  - {id: enemies, version: 1, function: 'code:enemies', summary: Enemies., needs: [graph, labels], k: 3,
     range: [0, 1], higher_is: harder}
representations:
  - {id: same, version: 1, function: 'code:Same', summary: The vectors as they are., takes: vectors}
"""
CODE = """
import os, pathlib, time

HOME = pathlib.Path(__file__).parents[1]

def enemies(graph):
    with (HOME / "calls").open("a") as log:
        print(os.getpid(), file=log)
    while (HOME / "stall").exists() and len((HOME / "calls").read_text().split()) > 4:
        time.sleep(0.05)
    return 1 - graph.agreement.mean(axis=1)

class Same:
    def fit_transform(self, vectors):
        return vectors
    transform = fit_transform
"""
SPEC = """
schema_version: 1
tasks: [{sources: [corpus.jsonl], count: 6, size: [60, 120], classes: [2, 3]}]
representations: [tfidf>mine.same]
measures: [alignment.prop, mine.enemies]
classifiers: [knn, svm]
editors: [enn]
split: {train: 0.5, test: 0.5}
trials: 2
plugins: [mine]
"""
CELLS = 12


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("experiment")
    (home / "mine").mkdir()
    for name, text in {"mine/plugin.yaml": MANIFEST, "mine/code.py": CODE, "spec.yaml": SPEC}.items():
        (home / name).write_text(text)
    rows = [json.dumps({"text": text, "label": label}) for text, label in zip(*topic_texts(300), strict=True)]
    (home / "corpus.jsonl").write_text("\n".join(rows))
    return home


@pytest.fixture(scope="module")
def alone(home):
    return cbrtext.experiment(home / "spec.yaml", home / "alone", jobs=1).rows


@pytest.fixture
def callers(home, alone):
    """Return the id of the process behind each call of the plugin's measure."""
    (home / "calls").write_text("")
    yield lambda: list(map(int, (home / "calls").read_text().split()))
    (home / "stall").unlink(missing_ok=True)


@pytest.fixture
def start(tmp_path):
    # A shell's background job ignores Ctrl-C, and would pass that on.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with starting(tmp_path) as start:
        yield start
    signal.signal(signal.SIGINT, handler)


def test_two_workers_give_the_same_table_after_ctrl_c(home, alone, callers, start, tmp_path):
    (home / "stall").touch()
    process = start("cbrtext", "experiment", home / "spec.yaml", "--jobs", 2)
    saved = tmp_path / "spec-results" / "cells"
    wait_for(lambda: len(callers()) == 6 and len(list(saved.glob("[!.]*"))) >= 3)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert process.wait(10) == 130
    log = (tmp_path / "log").read_text()
    assert "the same command resumes" in log
    assert "Traceback" not in log
    assert "Warning" not in log
    (home / "stall").unlink()
    kept, before = len(list(saved.glob("[!.]*"))), len(callers())
    assert cbrtext.experiment(home / "spec.yaml", saved.parent, jobs=2).rows == alone
    assert len(callers()) == before + CELLS - kept
    assert not {os.getpid(), process.pid} & set(callers())


def test_a_killed_run_resumes_without_redoing_finished_cells(home, alone, callers, start, tmp_path):
    (home / "stall").touch()
    process = start("cbrtext", "experiment", home / "spec.yaml", "--jobs", 1, "-o", "out")
    wait_for(lambda: len(callers()) == 5)
    process.kill()
    process.wait()
    (home / "stall").unlink()
    assert cbrtext.experiment(home / "spec.yaml", tmp_path / "out", jobs=1).rows == alone
    assert callers().count(os.getpid()) == CELLS - 4


def test_a_dask_cluster_gives_the_same_table(home, alone, callers, cluster):
    assert cbrtext.experiment(home / "spec.yaml", scheduler=cluster.address).rows == alone
    assert set(callers()) <= {worker.pid for worker in cluster.workers}
    assert len(callers()) >= CELLS


def test_a_scheduler_that_does_not_answer_is_named(home, silent_address):
    with pytest.raises(cbrtext.SettingError, match=f"No Dask scheduler answers at {silent_address}"):
        cbrtext.experiment(home / "spec.yaml", scheduler=silent_address)


def test_an_edited_plugin_is_run_again_though_its_version_is_the_same(home, callers):
    cbrtext.experiment(home / "spec.yaml", home / "alone", jobs=1)
    assert callers() == []
    (home / "mine/code.py").write_text(CODE + "# edited\n")
    cbrtext.experiment(home / "spec.yaml", home / "alone", jobs=1)
    assert len(callers()) == CELLS
