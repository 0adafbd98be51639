"""Writing a first plugin, for its author to change."""

import os
import re
from pathlib import Path

from cbrtext.errors import SettingError, listing
from cbrtext.registry import current_registry

__all__ = ["write_plugin"]

_FILES = {
    "plugin.yaml": """\
schema_version: 1
name: "{name}"
summary: How often cases lie beside cases of another class.
measures:
  - id: enemy_share
    version: 1
    function: measures:enemy_share
    summary: Share of a case's neighbours that have another label.
    needs: [graph, labels]
    k: 5
    range: [0, 1]
    higher_is: harder
""",
    "measures.py": '''\
"""The measures that plugin.yaml declares."""

import numpy as np

from cbrtext import CaseGraph


def enemy_share(graph: CaseGraph) -> np.ndarray:
    """Return the share of each case's neighbours that have another label; NaN for a case with none."""
    enemies = graph.valid & (graph.codes[graph.neighbours] != graph.codes[:, None])
    counts = graph.valid.sum(axis=1)
    return np.divide(enemies.sum(axis=1), counts, out=np.full(len(graph), np.nan), where=counts > 0)
''',
    "test_{name}.py": """\
from pathlib import Path

import cbrtext

PLUGIN = Path(__file__).parent


def test_passes_the_public_checks():
    cbrtext.check_plugin(PLUGIN)


def test_a_value_worked_by_hand():
    # Each case's neighbours are the other two: each "a" has one enemy of two, and "b" has two of two.
    cases = cbrtext.CaseBase(["red fox", "red hen", "red sky"], ["a", "a", "b"])
    result = cbrtext.profile(cases, "{name}.enemy_share", plugins=PLUGIN)
    assert result.per_case["{name}.enemy_share"].tolist() == [0.5, 0.5, 1.0]
""",
    "__init__.py": '"""A plugin for cbrtext."""\n',
    "pyproject.toml": """\
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

[project]
name = "cbrtext-{name}"
version = "0.1.0"
dependencies = ["cbrtext"]

[project.entry-points."cbrtext.plugins"]
{name} = "cbrtext_{name}"

[tool.setuptools]
packages = ["cbrtext_{name}"]
package-dir.cbrtext_{name} = "."
package-data.cbrtext_{name} = ["plugin.yaml"]
""",
}


def write_plugin(folder: str | os.PathLike[str]) -> list[Path]:
    """Write a working plugin, named after the folder, and return its files. Nothing is overwritten."""
    folder = Path(folder).expanduser()
    name = re.sub(r"[-_. ]+", "_", folder.resolve().name).strip("_")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise SettingError(f"A plugin takes its folder's name, and {name!r} is not a letter followed by a-z, 0-9 or _.")
    files = {folder / file.format(name=name): text.format(name=name) for file, text in _FILES.items()}
    if present := [path.name for path in files if os.path.lexists(path)]:
        raise SettingError(f"{folder} already has {listing(present)}, so nothing was written. Choose another folder.")
    if name in {"all", "default", *(manifest.name for manifest in current_registry().manifests.values())}:
        raise SettingError(f"The name {name!r} is taken. Choose another name for the folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as cause:
        raise SettingError(f"Cannot write {folder}: {cause.strerror}.") from None
    return list(files)
