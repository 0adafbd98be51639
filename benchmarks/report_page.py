"""The report: its size, its time to open, and its cost beyond the analyses."""

import sys
import tempfile
import time
from pathlib import Path

import cbrtext
from benchmarks.browser import CHROMIUM, chromium
from benchmarks.corpora import corpus_path
from benchmarks.timing import show
from cbrtext.graph import as_graph
from cbrtext.reporting.page.analyses import analyse
from cbrtext.reporting.page.rendering import render

_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"


def run():
    if not CHROMIUM:
        sys.exit("This benchmark needs chromium on the PATH.")
    analyse(as_graph("demo"))  # so that compiling the kernels does not flatter the share
    graph, started = as_graph(cbrtext.read(corpus_path("20newsgroups"))), time.process_time()
    found = analyse(graph)
    analysed = time.process_time()
    html = render(found).encode()
    analyses, writing = analysed - started, time.process_time() - analysed
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (path := Path(folder, "report.html")).write_bytes(html)
        opening = sorted(_seconds_to_open(browser, path) for _ in range(3))[1]
    costs = {"analyses, CPU s": analyses, "page, CPU s": writing, "share": writing / analyses}
    show([{"corpus": "20newsgroups", "MB": len(html) / 1e6, "s to open": opening, **costs}])


def _seconds_to_open(browser, path):
    with browser.new_page() as page:
        page.goto(path.as_uri())
        return page.evaluate(_PAINTED) / 1000
