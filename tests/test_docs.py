"""Every example in the manual runs: the Python blocks of a page in order, and its cbrtext commands."""

import csv
import re
import shlex
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import cbrtext
from cbrtext.cli import cli
from strategies import topic_texts

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# A block is an example unless a comment before it says what else it needs.
BLOCK = re.compile(r"^(<!-- [^\n]* -->\n)?```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return [block[1:] for block in BLOCK.findall(text_of(page)) if not block[0]]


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
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    listed = re.findall(r"\((docs/\S+?\.md)\)", text_of("README.md").partition("## The manual")[2])
    assert sorted(ROOT / name for name in listed) == PAGES[1:]


def test_the_readme_repeats_its_figures_from_the_pages():
    claims = text_of("README.md").partition("## Figures")[2].partition("\n## ")[0].split("\n- ")[1:]
    assert claims
    for claim in claims:
        page = text_of(re.search(r"docs/\S+?\.md", claim)[0])
        assert set(re.findall(r"\d+\.\d+", claim)) <= set(re.findall(r"\d+\.\d+", page)), claim


def test_the_api_page_lists_each_public_name_once():
    assert sorted(re.findall(r"^\| `(\w+)` \|", text_of("docs/api.md"), re.MULTILINE)) == sorted(cbrtext.__all__)


def test_the_architecture_page_gives_every_layer_and_dependency():
    settings, page = tomllib.loads(text_of("pyproject.toml")), text_of("docs/architecture.md")
    layers = [layer.split(" | ") for layer in settings["tool"]["importlinter"]["contracts"][0]["layers"]]
    assert [re.findall(r"\w+", cell) for cell in re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)] == layers[::-1]
    extras = settings["project"]["optional-dependencies"]
    needed = [*settings["project"]["dependencies"], *extras["embeddings"], *extras["cluster"]]
    assert [name for name in needed if re.match(r"[\w-]+", name)[0] not in page.partition("## Dependencies")[2]] == []
