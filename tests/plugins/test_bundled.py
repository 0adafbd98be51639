from pathlib import Path

import pytest

import cbrtext
from cbrtext.reporting.catalogue import catalogue_page

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(path.parent.name for path in ROOT.glob("plugins/*/__init__.py"))


@pytest.mark.parametrize("name", ["alignment", "tightness", "vocabulary", *BUNDLED])
def test_passes_the_public_checks(name):
    assert cbrtext.check_plugin(name).verdicts


def test_the_catalogue_is_current():
    written = (ROOT / "docs/catalogue.md").read_text(encoding="utf-8")
    assert written == catalogue_page(ROOT / "docs"), "Run: make catalogue"
