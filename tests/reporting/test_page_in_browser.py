"""The page as a local file, in a real browser."""

import numpy as np
import pytest

import cbrtext
from benchmarks.browser import CHROMIUM, chromium
from cbrtext.cases.casebase import Source
from strategies import topic_texts

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")

MARKUP = "</script><img src=x onerror=alert(1)>"
# Each awkward text, and how it must read on the page.
AWKWARD = {text: text for text in (MARKUP, "=1+1", "50% & $x_1$", "[bold]", "<!--<script>", "{{ 7*7 }}")}
AWKWARD["\x1b[31mred"] = "\\x1b[31mred"
CLASSES = [MARKUP, "50% & $x_1$", "\x1b[31mred"]


@pytest.fixture(scope="module")
def graph():
    texts, topics = topic_texts(120)
    texts, numbers = list(texts), np.unique(topics, return_inverse=True)[1]
    numbers[:10] = (numbers[:10] + 1) % 3  # wrong labels, so that the awkward cases are among the suspects
    texts[: len(AWKWARD)] = [f"{awkward} {text}" for awkward, text in zip(AWKWARD, texts, strict=False)]
    texts[7] = f"{texts[7]} " * 2000
    ids = [*AWKWARD, *(f"case {at}" for at in range(len(AWKWARD), 120))]
    return cbrtext.build_graph(cbrtext.CaseBase(texts, [CLASSES[n % 3] for n in numbers], ids, source=Source(MARKUP)))


@pytest.fixture(scope="module")
def opened(graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    cbrtext.report(graph, path, data_argument=MARKUP)
    with chromium() as browser:
        yield browser, path.as_uri()


@pytest.fixture
def page(opened):
    """Whatever a test does, the page must ask for nothing, log nothing and open no dialogue."""
    browser, address = opened
    requests, complaints = [], []
    with browser.new_page(offline=True) as page:
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.goto(address)
        yield page
    assert (requests, complaints) == ([address], [])


def shown(page, selector):
    return page.locator(selector).all_text_contents()


def ids_of(graph, rows):
    return [AWKWARD.get(name, name) for name in graph.ids[rows]]


def test_clicking_a_case_shows_its_neighbours_which_can_be_clicked(page, graph):
    x, y = page.evaluate("pointOf(50)")
    page.click("#map", position={"x": x, "y": y})
    assert shown(page, "#case h3, #case .text") == ["case 50", graph.cases.data[50]]
    assert shown(page, ".neighbour .id") == ids_of(graph, graph.neighbours[50])
    assert list(map(float, shown(page, ".similarity"))) == pytest.approx(graph.similarities[50], abs=0.0051)
    page.locator(".neighbour").nth(2).click()
    third = graph.neighbours[50, 2]
    assert shown(page, "#case h3, .neighbour .id") == ids_of(graph, [third, *graph.neighbours[third]])


def test_the_map_changes_with_its_colouring(page):
    pictures = [page.evaluate("canvas.toDataURL()")]
    page.locator("#legend button").first.click()
    pictures.append(page.evaluate("canvas.toDataURL()"))
    page.select_option("#colouring", label="alignment")
    assert len({*pictures, page.evaluate("canvas.toDataURL()")}) == 3


def test_suspects_can_be_sorted_and_searched(page, graph):
    listed, expected = "#suspects td:first-child", ids_of(graph, cbrtext.audit(graph).suspects)
    assert shown(page, listed) == expected[:15]
    page.click("[data-key=suspicion]")
    rising = shown(page, "#suspects td:nth-child(4)")
    assert rising == sorted(rising) != sorted(rising, reverse=True)
    page.fill("#search", "CASE ")
    page.click("[data-key=id]")
    numbered = sorted((name for name in expected if name.startswith("case ")), key=lambda name: int(name[5:]))
    assert shown(page, listed) == numbered[:15] != []
    page.fill("#search", "no such words")
    assert shown(page, f"{listed}, #tally") == ["Showing 0 of 0."]


def test_a_long_text_is_cut_visibly(page, graph):
    page.evaluate("select(7)")
    kept = len(page.text_content("#case .text").removesuffix(" …"))
    assert f"{len(graph.cases.data[7]) - kept:,} more characters" in page.text_content("#case .cut")


def test_awkward_text_stays_text(page):
    for row, text in enumerate(AWKWARD.values()):
        page.evaluate("row => select(row)", row)
        assert page.text_content("#case h3") == text
        assert page.text_content("#case .text").startswith(text)
    names = {AWKWARD[name] for name in CLASSES}
    assert set(shown(page, "#legend button")) == names
    assert set(shown(page, "#suspects td:nth-child(2)")) <= names
    assert MARKUP in shown(page, "#suspects td:first-child")
    assert all(name in page.text_content("#classes svg") for name in names)
    assert (page.text_content("h1"), page.title()) == (MARKUP, f"{MARKUP}: cbrtext report")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert "\x1b" not in page.content()


def test_every_chart_is_drawn_and_a_narrow_window_holds_the_page(page):
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.locator(".chart svg").count() == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
