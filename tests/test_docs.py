"""Every example in the manual runs: the Python blocks of a page in order, and its cbrtext commands."""

import csv
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from cbrtext.cli import cli
from strategies import topic_texts

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A block is an example unless a comment before it says what else it needs.
BLOCK = re.compile(r"^(<!-- [^\n]* -->\n)?```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    return [block[1:] for block in BLOCK.findall(page.read_text(encoding="utf-8")) if not block[0]]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("tickets.csv").open("w", newline="") as file:
        rows = [
            (f"t{at}", text[:9], text, label, label)
            for at, (text, label) in enumerate(zip(*topic_texts(240), strict=True))
        ]
        csv.writer(file).writerows([("id", "subject", "body", "team", "label"), *rows])


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page):
    names = {}
    exec("import cbrtext", names)
    for language, title, code in examples(page):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for command in re.findall(r"^cbrtext (.*)", code.replace("\\\n", " "), re.MULTILINE):
                result = CliRunner().invoke(cli, shlex.split(command, comments=True), catch_exceptions=False)
                assert result.exit_code == 0, f"{command}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
