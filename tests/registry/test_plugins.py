import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import metadata

import pytest
import yaml
from click.testing import CliRunner

import cbrtext
from cbrtext.checks import write_plugin
from cbrtext.cli import cli

TEXTS, LABELS = ["red fox", "red hen", "red sky"], ["a", "a", "b"]
CASES = cbrtext.CaseBase(TEXTS, LABELS)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases.csv").write_text("text,label\nred fox,a\nred hen,a\nred sky,b\n")


@pytest.fixture
def plugin(tmp_path):
    def plugin(name, code="def m(graph): return len(graph)", folder=None, **declared):
        measure = {"id": "m", "version": 1, "function": "measures:m", "summary": "", "needs": ["graph"]}
        measure |= {"range": [0, None], "higher_is": "neither", **declared}
        path = tmp_path / (folder or name)
        path.mkdir(exist_ok=True)
        (path / "plugin.yaml").write_text(yaml.safe_dump({"schema_version": 1, "name": name, "measures": [measure]}))
        (path / "measures.py").write_text(code)
        return path

    return plugin


def run(*arguments, status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_a_folder_is_loaded_in_three_ways(plugin, monkeypatch):
    folder = plugin("mine")
    assert cbrtext.profile(CASES, plugins=[folder])["mine.m"] == 3
    assert "mine.m" not in run("measures").stdout
    assert "mine.m" in run("measures", "--plugin", folder).stdout
    assert "mine.m,3.0" in run("profile", "cases.csv", "--plugin", folder, "--format", "csv").stdout
    monkeypatch.setenv("CBRTEXT_PLUGINS", os.pathsep.join([str(folder), str(plugin("yours"))]))
    assert "yours.m" in run("measures").stdout
    assert dict(cbrtext.profile(CASES, "mine,yours")) == {"mine.m": 3, "yours.m": 3}


def test_an_installed_plugin_is_listed_and_runs(tmp_path):
    versions = {
        d.name: int(d.version.split(".")[0]) for d in metadata.distributions() if d.name in ("pip", "setuptools")
    }
    if "pip" not in versions or versions.get("setuptools", 0) < 77:
        pytest.skip("building offline needs pip and setuptools 77")
    write_plugin("border")
    offline = ["--no-index", "--no-build-isolation", "--no-deps", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./border"], check=True)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    def rows(*arguments):
        command = [sys.executable, "-m", "cbrtext", *arguments, "--format", "json"]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.splitlines()

    assert "border.enemy_share" in [json.loads(row)["measure"] for row in rows("measures")]
    assert "0.66666" in rows("profile", "cases.csv", "--measures", "border")[0]  # (1/2 + 1/2 + 1) / 3


def test_two_plugins_may_each_have_a_measures_module(plugin):
    folders = [plugin(name, f"def m(graph): return {value}") for name, value in (("one", 1), ("two", 2))]
    assert dict(cbrtext.profile(CASES, "one,two", plugins=folders)) == {"one.m": 1, "two.m": 2}


def test_the_current_folder_is_not_searched(plugin, monkeypatch):
    plugin("here", folder=".")
    plugin("below")
    monkeypatch.setenv("CBRTEXT_PLUGINS", os.pathsep)
    listed = run("measures").stdout
    assert "here.m" not in listed
    assert "below.m" not in listed


def test_code_is_imported_only_to_be_run(plugin, tmp_path):
    folder = plugin("mine", "open('imported', 'w').close()\ndef m(graph): return 1")
    assert "mine.m" in run("measures", "--plugin", folder).stdout
    cbrtext.profile(CASES, "tightness", plugins=folder)
    assert not (tmp_path / "imported").exists()
    cbrtext.profile(CASES, "mine", plugins=folder)
    assert (tmp_path / "imported").exists()


@pytest.mark.parametrize(
    ("fault", "place"),
    [
        ({"needs": ["lables"]}, "plugin.yaml, measures[0].needs"),
        ({"options": {"power": 2}}, "plugin.yaml, measures[0].options"),
        ({"code": "import not_installed"}, "plugin.yaml, measures[0].function"),
        ({"code": "raise SystemExit(3)"}, "plugin.yaml, measures[0].function"),
        ({"code": "def m(graph):\n    return 1 / 0"}, "measures.py, line 2"),
    ],
)
def test_a_broken_plugin_is_reported_and_spares_the_rest(plugin, caplog, fault, place):
    broken, sound = plugin("broken", **fault), plugin("sound")
    assert cbrtext.profile(CASES, plugins=[broken, sound])["sound.m"] == 3
    assert str(broken / place) in caplog.text
    with pytest.raises(cbrtext.CbrtextError) as raised:
        cbrtext.profile(CASES, "broken.m", plugins=broken)
    assert place in str(raised.value)
    result = run("profile", "cases.csv", "--plugin", sound, "--plugin", broken, "--format", "csv")
    assert "sound.m,3.0" in result.stdout
    assert place in result.stderr


def test_duplicate_ids_are_an_error(plugin):
    with pytest.raises(cbrtext.ManifestError, match=r"second.*duplicate id 'mine.m'.*first"):
        cbrtext.profile(CASES, plugins=[plugin("mine", folder="first"), plugin("mine", folder="second")])


def test_an_ambiguous_published_name_is_refused():
    assert all(
        group in run("profile", "cases.csv", "--measures", "C1", status=1).stderr
        for group in ("balance.", "separability.")
    )


def test_options_come_from_the_manifest_and_the_call(plugin):
    folder = plugin("mine", "def m(graph, *, a: int = 1, b: int = 2): return 10 * a + b", options={"a": 3})
    assert list(cbrtext.profile(CASES, "mine.m,mine.m(b=5),mine.m(a=7)", plugins=folder).values()) == [32, 35, 72]
    with pytest.raises(cbrtext.SettingError, match="cannot take a='x'"):
        cbrtext.profile(CASES, "mine.m(a=x)", plugins=folder)


def test_a_measure_cannot_change_its_manifest_s_options(plugin):
    folder = plugin("mine", "def m(graph, *, sizes): return sizes.pop()", options={"sizes": [1, 2]})
    assert [cbrtext.profile(CASES, "mine", plugins=folder)["mine.m"] for _ in range(2)] == [2, 2]


def test_one_plugin_reuses_another_s_result(plugin):
    counts = plugin("counts", "calls = []\ndef m(graph):\n    calls.append(1)\n    return len(calls)")
    reuses = plugin("reuses", "import cbrtext\ndef m(graph): return 10 * cbrtext.measure(graph, 'counts.m').value")
    assert dict(cbrtext.profile(CASES, "counts,reuses", plugins=[counts, reuses])) == {"counts.m": 1, "reuses.m": 10}


def test_a_spawned_worker_gives_the_same_answer(tmp_path):
    write_plugin("border")
    task = f"dict(__import__('cbrtext').profile('cases.csv', 'border', plugins={str(tmp_path / 'border')!r}))"
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(eval, task, {}).result() == eval(task) == {"border.enemy_share": 2 / 3}
