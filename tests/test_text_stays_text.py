"""Awkward documents, labels, ids and column names stay text in every output."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import cbrtext
from cbrtext.cli import cli
from cbrtext.display import FORMATS
from cbrtext.reporting.plots import as_svg
from strategies import topic_texts

AWKWARD = ["</script><img src=x onerror=f()>", "=1+1", "50% & $x_1$", "[bold]", "\x1b[31mred\x07", '_"a"|*b*--\\c']
SHOWN = [text.replace("\x1b", r"\x1b").replace("\x07", r"\x07") for text in AWKWARD]
TEXT, LABEL = "=" + " ".join(AWKWARD), "@" + " ".join(AWKWARD)
FILE = "=[bold] 50% <b>&\x1b[31m.jsonl"
DATA = [FILE, "--text", TEXT, "--label", LABEL]
SPEC = {"schema_version": 1, "split": 2, "trials": 1, "measures": ["local"], "classifiers": ["knn"]}
# Each command, and whether its result names every label, id or case base.
COMMANDS = [
    (["profile", *DATA], False),
    (["profile", *DATA, "--show", "classes"], True),
    (["profile", *DATA, "--show", "cases"], True),
    (["graph", *DATA, "-k", "1"], True),
    (["estimate", *DATA], False),
    (["compare", *DATA, "--representations", "tfidf", "--metrics", "cosine", "-k", "1"], False),
    (["audit", *DATA], False),
    (["audit", *DATA, "--show", "duplicates"], False),
    (["audit", *DATA, "--show", "confusions"], True),
    (["maintain", *DATA, "--algorithm", "enn"], False),
    (["maintain", *DATA, "--algorithm", "enn", "--show", "classes"], True),
    (["maintain", *DATA, "--algorithm", "enn", "--show", "removed"], True),
    (["experiment", "study.yaml", "--jobs", "1"], True),
]


def records():
    texts = topic_texts(60)[0]
    texts[1] = texts[0]
    return [
        {"id": f"{AWKWARD[at % 6]}{at}", TEXT: f"{AWKWARD[at // 2 % 6]} {text}", LABEL: AWKWARD[at % 6]}
        for at, text in enumerate(texts)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    (folder / FILE).write_text("".join(json.dumps(record) + "\n" for record in records()))
    casebases = [{"name": name, "source": FILE, "read": {"text": TEXT, "label": LABEL}} for name in AWKWARD]
    (folder / "study.yaml").write_text(json.dumps(SPEC | {"casebases": casebases}))
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def run(*arguments, status=0):
        # Without color, click would hide an escape that a terminal gets.
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False, color=True)
        assert result.exit_code == status, result.output
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", result.stdout + result.stderr)
        return result

    return run


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def from_html(markup):
    page = Page(markup)
    assert page.tags <= {"div", "p", "small", "table", "caption", "thead", "tbody", "tr", "th", "td"}
    return page.text


def from_csv(text):
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*([=@]|[-+][^\d.])", cell)]
    return " ".join(cells)


def from_json(text):
    def strings(value):
        value = [*value, *value.values()] if isinstance(value, dict) else value
        return " ".join(map(strings, value)) if isinstance(value, list) else str(value)

    return strings([json.loads(line) for line in text.splitlines()]).replace(AWKWARD[4], SHOWN[4])


def from_latex(text):
    """Read the few commands that a table may hold, and refuse any other special character."""
    words = {"backslash": "\\", "less": "<", "greater": ">", "bar": "|", "asciitilde": "~", "asciicircum": "^"}
    meanings = {rf"\text{word}{{}}": meaning for word, meaning in words.items()} | {"{}": "", " & ": " ", r" \\": ""}
    meanings |= {f"\\{c}": c for c in "&%$#_{}"} | {f"{{{c}}}": c for c in "[]*"} | {r"\texttt{\char34}": '"'}
    text = re.sub(r"(?m)^(% .*|\\(begin|end)\{tabular\}.*|\\(top|mid|bottom)rule)$", "", text)
    text = re.sub(r"(?m)^\\par\{\\footnotesize (.*)\\par\}$", r"\1", text)
    known = re.compile("|".join(map(re.escape, meanings)))
    assert not re.search(r'[\\&%$#_{}^~<>|"\[]|--', known.sub(" ", text))
    return known.sub(lambda match: meanings[match[0]], text)


READERS = {
    "table": str,
    "json": from_json,
    "csv": from_csv,
    "markdown": lambda text: from_html(MarkdownIt().enable("table").render(text)),
    "latex": from_latex,
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("command", "names_all"), COMMANDS, ids=[f"{c[0]}-{at}" for at, (c, _) in enumerate(COMMANDS)])
def test_every_command_in_every_format(run, command, names_all, format):
    text = READERS[format](run(*command, "--format", format).stdout)
    assert text.strip()
    assert not names_all or [name for name in SHOWN if name not in text] == []


@pytest.mark.parametrize("command", ["profile", "graph", "estimate", "compare", "audit", "maintain"])
def test_messages_that_quote_columns(run, command):
    message = run(command, FILE, "--text", TEXT, "--label", "absent", status=1).stderr
    assert all(name in message for name in SHOWN[:5])


@pytest.mark.parametrize("arguments", [["profile"], ["experiment"], ["graph", *DATA, "-o"], ["audit", *DATA, "-k"]])
def test_messages_that_quote_arguments(run, arguments):
    status = 2 if arguments[-1] == "-k" else 1
    assert SHOWN[4] in run(*arguments, f"absent/{AWKWARD[4]}.csv", status=status).stderr


def test_notes_and_the_files_that_are_written_beside_a_result(run):
    assert SHOWN[4] in run("graph", *DATA, "-o", f"{AWKWARD[4]}.graphml").stderr
    assert set(SHOWN) <= set(ElementTree.parse(f"{AWKWARD[4]}.graphml").getroot().itertext())
    run("maintain", *DATA, "--algorithm", "enn", "-o", "kept.jsonl", "--removed", "removed.csv")
    assert all(name in from_csv(Path("removed.csv").read_text()) for name in SHOWN)
    assert all(json.loads(line) in records() for line in Path("kept.jsonl").read_text().splitlines())


def test_notebooks(folder):
    cases = cbrtext.read(folder / FILE, text=TEXT, label=LABEL)
    results = [cbrtext.profile(cases), cbrtext.estimate(cases), cbrtext.audit(cases), cbrtext.maintain(cases, "enn")]
    results += [cbrtext.compare(cases, "tfidf", "cosine", 1), cbrtext.experiment(folder / "study.yaml", jobs=1)]
    shown = [*results, *(result.table(name) for result in results for name in result._tables)]
    text = " ".join(from_html(each._repr_html_()) for each in shown)
    assert all(name in text for name in SHOWN)
    assert "\x1b" not in text + "".join(map(repr, [cases, *shown]))


@pytest.mark.parametrize("own_axes", [False, True])
@pytest.mark.parametrize("plot", [cbrtext.plot_classes, cbrtext.plot_overlap, cbrtext.plot_map])
def test_figures(folder, plot, own_axes):
    cases = cbrtext.read(folder / FILE, text=TEXT, label=LABEL)
    svg = as_svg(plot(cases, axes=Figure().subplots() if own_axes else None))
    assert set(SHOWN) <= set(ElementTree.fromstring(svg).itertext())
    assert not Page(svg).tags & {"img", "script"}
