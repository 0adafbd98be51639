from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbrtext
from cbrtext import CaseBase, FeatureTable, profile
from cbrtext.reporting.catalogue import catalogue_page

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(path.parent.name for path in ROOT.glob("plugins/*/__init__.py"))


@pytest.mark.parametrize("name", ["alignment", "tightness", "vocabulary", *BUNDLED])
def test_passes_the_public_checks(name):
    assert cbrtext.check_plugin(name).verdicts


def test_the_catalogue_is_current():
    written = (ROOT / "docs/catalogue.md").read_text(encoding="utf-8")
    assert written == catalogue_page(ROOT / "docs"), "Run: make catalogue"


@pytest.mark.parametrize("plugin", ["balance", "network", "statistics", "tree"])
@given(st.integers(0, 1000), st.booleans())
def test_row_order_and_label_names_change_nothing(plugin, seed, as_text):
    rng = np.random.default_rng(seed)
    codes, rows = rng.integers(3, size=30), rng.permutation(30)
    words = rng.choice(["fox", "hen", "owl", "elk", "yak", "eel", None], (30, 3))
    sizes = rng.choice([1, 2, 3, np.nan], 30)

    def data(rows):
        if as_text:
            return [" ".join(filter(None, row)) for row in words[rows]]
        return FeatureTable.from_columns({"a": words[rows, 0], "b": words[rows, 1], "size": sizes[rows]})

    moved = CaseBase(data(rows), np.array(list("zxy"))[codes[rows]])
    assert dict(profile(moved, plugin)) == dict(profile(CaseBase(data(np.arange(30)), codes), plugin))
