import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

import cbrtext
from cbrtext.checks.measures import MEASURE_CHECKS
from cbrtext.cli import cli

CODE = """
import numpy as np
from scipy import sparse
from cbrtext import Measurement, Undefined

def m(graph):
    good = 1 - graph.agreement.sum(axis=1) / np.maximum(graph.valid.sum(axis=1), 1) if graph.cases.classes else None
    {}
"""
BALANCE = "return float(np.bincount(graph.codes).max() / len(graph))"
# The check that must fail, the measure's body, and what its manifest says.
FAULTS = [
    ("loads", "return (", {}),
    ("loads", "return good", {"options": {"power": 2}}),
    ("loads", "return good", {"chance": "measures:absent"}),
    ("runs", "raise Undefined('never')", {}),
    ("runs", "return good[1:]", {}),
    ("no_nan", "return good if len(graph) > 2 else float('nan')", {}),
    ("no_nan", "return good if len(graph) > 2 else Measurement(np.nan)", {}),
    ("range", "return good.mean() + 1", {}),
    ("range", "return Measurement(good.mean(), good * 2)", {}),
    ("direction", "return good", {"higher_is": "easier"}),
    ("direction", "return 1 - good if graph.cases.kind == 'text' else good", {}),
    ("direction", BALANCE, {"higher_is": "easier"}),
    ("aggregate", "return Measurement(good.mean(), good)", {"aggregate": "max"}),
    ("repeatable", "return good * np.random.default_rng().uniform(0.9, 1)", {}),
    ("row_order", "return good[:30].mean()", {}),
    ("row_order", "return good[graph.order]", {}),
    ("label_names", "return good[graph.labels == min(graph.labels)].mean()", {}),
    ("sparse_input", "np.linalg.norm(graph.features, axis=1); return good", {}),
    ("nominal_and_missing", "graph.cases.kind == 'table' and graph.cases.data.sum(); return good", {}),
    ("no_neighbour", "return 1 - graph.agreement.sum(axis=1) / graph.valid.sum(axis=1)", {}),
    ("degenerate_input", "graph.neighbours[:, 2]; return good", {}),
    ("needs", "return good", {"needs": ["graph"]}),
    ("needs", "return 0.0 if good is None else good", {"needs": ["graph"]}),
    ("unchanged_arguments", "(s := graph.similarities).setflags(write=True); s /= 2; return good", {}),
]


def write(folder, body, **declared):
    measure = {"id": "m", "version": 1, "function": "measures:m", "summary": "", "needs": ["graph", "labels"]}
    measure |= {"range": [0, 1], "higher_is": "harder", **declared}
    (folder / "plugin.yaml").write_text(yaml.safe_dump({"schema_version": 1, "name": "mine", "measures": [measure]}))
    (folder / "measures.py").write_text(CODE.format(body))
    return folder


def run(*arguments):
    return CliRunner().invoke(cli, ["plugin", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(("check", "body", "declared"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_fault_is_found(tmp_path, check, body, declared):
    report = cbrtext.check_plugin(write(tmp_path, body, **declared), strict=False)
    assert check in [verdict.check for verdict in report.failures]


def test_every_check_has_a_fault():
    assert {check.__name__.removeprefix("check_") for check in MEASURE_CHECKS} <= {fault[0] for fault in FAULTS}


@pytest.mark.parametrize(
    ("body", "status"), [("return good", "passed"), (BALANCE, "passed"), ("return 0.5", "not applicable")]
)
def test_sound_measures_pass(tmp_path, body, status):
    report = cbrtext.check_plugin(write(tmp_path, body))
    assert [verdict.status for verdict in report.verdicts if verdict.check == "direction"] == [status]
    assert "0 of 15 checks failed" in repr(report)


def test_a_failure_is_an_assertion_error_and_an_exit_status(tmp_path):
    write(tmp_path, "return good", higher_is="easier")
    with pytest.raises(AssertionError, match=r"mine\.m, direction: higher is declared easier"):
        cbrtext.check_plugin(tmp_path)
    result = run("check", tmp_path, "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["passed"]) == (1, False)


def test_a_bad_manifest_and_an_unknown_name(tmp_path):
    with pytest.raises(cbrtext.CbrtextError, match=r"plugin.yaml, measures\[0\].needs.*Did you mean 'labels'"):
        cbrtext.check_plugin(write(tmp_path, "return good", needs=["lables"]))
    assert "Did you mean 'alignment'" in run("check", "alignmnet").output


def test_a_new_plugin_passes_its_own_tests(tmp_path):
    assert run("new", tmp_path / "my-idea").exit_code == 0
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path / "my-idea", capture_output=True)
    assert b"2 passed" in done.stdout, done.stdout


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "measures.py").write_text("mine")
    assert "already has 'measures.py'" in run("new", tmp_path).output
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"measures.py": "mine"}


@pytest.mark.parametrize("name", ["3d", "alignment", "all", "größe"])
def test_new_refuses_a_name_that_would_not_work(tmp_path, name):
    assert run("new", tmp_path / name).exit_code == 1
    assert not list(tmp_path.iterdir())
