import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = """
import cbrtext
from cbrtext import Editor, measure_scorer

cases = cbrtext.CaseBase(["red fox", "red hen"], ["a", "b"])
value: float | None = cbrtext.profile(cases)["alignment.prop"]
share: float = cbrtext.maintain(cases, "enn").deleted
rows, labels = Editor("enn", k=3).fit_resample([[0], [1]], ["a", "b"])
score: float = measure_scorer("alignment.prop")(cbrtext.make_representation("bm25"), ["fox"], ["a"])
cbrtext.GraphTransformer(mode="distances")
wrong: str = cbrtext.build_graph(cases).k
"""


def test_a_script_is_checked_against_the_wheel(tmp_path):
    pytest.importorskip("mypy")
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("cbrtext", "casebases", "plugins"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert "cbrtext/py.typed" in wheel.namelist()
        wheel.extractall(site)
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", "--strict", "script.py"]
    report = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": str(site)}, capture_output=True, text=True).stdout
    # Only the two mistakes at the end are found, so the names have their types.
    assert [line.split(":")[1] for line in report.splitlines() if ": error" in line] == ["10", "11"], report
