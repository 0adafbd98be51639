import html
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

import cbrtext
from cbrtext.advice import MetaCaseBase
from cbrtext.cli import cli
from cbrtext.graph import as_graph
from cbrtext.reporting.page import browsing, charts
from cbrtext.reporting.page.analyses import LeftOut, analyse
from cbrtext.reporting.page.answers import replies
from cbrtext.reporting.page.placing import place
from cbrtext.reporting.page.rendering import render
from strategies import topic_texts

TEXTS, LABELS = topic_texts(60)
LINE = cbrtext.CaseBase([[x] for x in (0, 1, 2, 3, 4, 20, 21, 22, 23, 24)], list("aabaabbbbb"))


@pytest.fixture
def no_charts(monkeypatch):
    monkeypatch.setattr(charts, "_drawn", lambda name, plot: LeftOut("not drawn"))


@pytest.fixture(scope="module")
def texts():
    return analyse(as_graph(cbrtext.CaseBase(TEXTS, LABELS)))


def carried(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_the_answers_state_what_was_worked_by_hand():
    # One b lies among the a's: 3-NN gets the other nine right, and the larger class holds six.
    said = replies(analyse(as_graph(LINE)), LeftOut("not placed"))
    assert said["What accuracy can I expect?"].headline == "About 90%"
    assert "largest class gives 60.0%" in said["What accuracy can I expect?"].sentences[1]
    assert said["Which classes collide?"][:2] == ("b and a", ["They have 1 case that looks like the other class."])


@pytest.mark.parametrize(
    ("cases", "reason"),
    [
        (cbrtext.CaseBase(TEXTS), "the cases have no labels"),
        (cbrtext.CaseBase(TEXTS, ["a"] * 60), "there is only one class"),
        (cbrtext.CaseBase(TEXTS, [{label, at % 2} for at, label in enumerate(LABELS)]), "these have sets of labels"),
        (cbrtext.CaseBase(TEXTS, solutions=TEXTS[::-1]), "these have text solutions"),
        (cbrtext.CaseBase(["red fox", "blue sea"], ["a", "b"]), "Left out"),
        (cbrtext.CaseBase(["red fox"], ["a"]), "there is only one class"),
        (cbrtext.CaseGraph.from_neighbours([[1], [0], [3], [2]], [[1]] * 4, list("aabb")), "Nothing could be scored"),
    ],
    ids=["unlabelled", "one class", "sets", "solutions", "two cases", "one case", "given graph"],
)
def test_a_part_that_does_not_apply_is_left_out_with_its_reason(cases, reason):
    page = cbrtext.report(cases).html
    assert reason in "".join(re.findall(r'<article class="absent">.*?</article>', page))
    assert len(carried(page)["mapped"]) == len(cases)


@pytest.mark.usefixtures("no_charts")
@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (cbrtext.FeatureTable.from_columns({"age": [None, 2, 3], "hue": list("rgb")}), "age: missing\nhue: r"),
        (np.array([[1234567.5, 2], [3, 4], [5, 6]]), "0: 1234567.5\n1: 2"),
        (sparse.csr_array([[0, 2.5], [1, 1], [1, 0]]), "1: 2.5"),
        (np.arange(309).reshape(3, 103), "99: 99\n… and 3 more features"),
    ],
)
def test_a_case_without_text_shows_its_features(data, shown):
    assert carried(cbrtext.report(cbrtext.CaseBase(data)).html)["texts"][0].endswith(shown)


@pytest.mark.usefixtures("no_charts")
def test_a_sampled_map_says_so_and_keeps_the_true_neighbours(texts, monkeypatch):
    monkeypatch.setattr(browsing, "MOST_MAPPED", 5)
    monkeypatch.setattr(browsing, "MOST_LINKED", 20)
    page = render(texts)
    data = carried(page)
    assert "a sample of 5 of the 60 cases" in page
    assert None in data["neighbours"]
    for at in data["mapped"]:
        row = int(data["ids"][at])
        near = texts.graph.neighbours[row][texts.graph.valid[row]]
        assert [int(data["ids"][other]) for other in data["neighbours"][at]] == near.tolist()
        assert (data["texts"][at], data["classes"][data["labels"][at]]) == (TEXTS[row], str(LABELS[row]))


def test_texts_are_cut_to_fit_and_the_loss_is_counted(monkeypatch):
    monkeypatch.setattr(browsing, "TEXT_BYTES", 10_000)
    whole = ["short 文", "文 " * 9000, "<文> " * 9000]
    data = browsing.browsable(analyse(as_graph(whole)))
    assert [len(text) + cut for text, cut in zip(data["texts"], data["cut"], strict=True)] == list(map(len, whole))
    assert data["cut"][0] == 0
    assert 1000 < len("".join(data["texts"]).replace("<", "\\u003c").encode()) < 10_000


def test_measures_are_placed_among_their_own_family(texts):
    value = texts.profile["alignment.local"]
    peers = [c for c in MetaCaseBase.shipped("maintenance").cases if c.family == "text"]
    known = [peer.attributes["alignment.local"].value for peer in peers]
    lower = sum(other < value for other in known) + known.count(value) / 2
    assert place(texts.graph).places["alignment.local"].above == pytest.approx(lower / len(known))


@pytest.mark.usefixtures("no_charts")
def test_a_notebook_gets_the_page_in_a_sandbox(tmp_path):
    page = cbrtext.report(["red fox", "red 文"], tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == page.html
    assert html.unescape(re.search(r'sandbox="allow-scripts".* srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html


@pytest.fixture
def tickets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "my tickets.csv"
    path.write_text("body,team\n" + "".join(f"{text},{label}\n" for text, label in zip(TEXTS, LABELS, strict=True)))
    return path


@pytest.mark.usefixtures("no_charts")
def test_the_command_names_the_page_and_suggests_commands_that_run(tickets):
    options = ["--text", "body", "--label", "team", "--no-stem"]
    assert CliRunner().invoke(cli, ["report", tickets.name, *options]).exit_code == 0
    page = tickets.with_name("my_tickets.report.html").read_text(encoding="utf-8")
    commands = re.findall(r"<code>cbrtext (\w+ .*?)</code>", html.unescape(re.sub("</?span>", "", page)))
    assert len(commands) == 6
    for command in commands:
        assert "'my tickets.csv' --text body --label team --no-stem" in command
        assert CliRunner().invoke(cli, command).exit_code == 0, command


@pytest.mark.usefixtures("no_charts")
def test_the_page_never_replaces_the_data(tickets):
    before = tickets.read_bytes()
    refused = CliRunner().invoke(cli, ["report", tickets.name, "-o", str(tickets)])
    assert (refused.exit_code, "would change the input" in refused.output) == (1, True)
    cases = cbrtext.read(tickets, text="body", ignore="team")
    for write in (lambda: cbrtext.report(cases, tickets), lambda: cbrtext.report(cases).save(tickets)):
        with pytest.raises(cbrtext.SettingError, match="would change the input"):
            write()
    assert tickets.read_bytes() == before
