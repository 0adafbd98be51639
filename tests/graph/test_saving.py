"""A reopened graph is the one that was saved, and a file that is not whole is refused."""

import datetime
import io
import json
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, CaseGraph, DataError, SettingError, Space, build_graph, read_graph
from cbrtext.cases import Source
from cbrtext.graph import as_graph
from strategies import topic_texts

TEXTS, LABELS = topic_texts(60)
POINTS = np.random.default_rng(0).normal(size=(60, 4)).round(1)
ROWS = [[a, None if b > 1 else b, "xyz"[int(c * 10) % 3]] for a, b, c, _ in POINTS.tolist()]
COUNTS = sparse.csr_array(np.abs(POINTS).round())
GRAPHS = {
    "texts": lambda: build_graph(CaseBase(TEXTS, LABELS), seed=4, representation="tfidf(min_df=2)", language="german"),
    "supervised": lambda: build_graph(CaseBase(TEXTS, LABELS), representation="chi2"),
    "solutions": lambda: build_graph(CaseBase(TEXTS, solutions=TEXTS[::-1])),
    "term counts": lambda: build_graph(CaseBase(COUNTS, LABELS, source=Source(term_counts=True))),
    "embeddings": lambda: build_graph(CaseBase(POINTS.astype(np.float32), LABELS), metric="cosine"),
    "table": lambda: build_graph(CaseBase(ROWS, LABELS), weights={0: 2, "2": np.float64(0.5)}),
    "euclidean": lambda: build_graph(CaseBase(POINTS[:6], LABELS[:6]), metric="euclidean"),
    "precomputed": lambda: build_graph(CaseBase(np.corrcoef(POINTS), LABELS), metric="precomputed"),
    "given": lambda: CaseGraph.from_neighbours([[1], [0], [0]], [[0.9], [0.9], [0.2]], list("aab")),
    "one case": lambda: build_graph(["red fox"]),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.cbrgraph"


@pytest.fixture
def searches(monkeypatch):
    """The k of each search."""
    made, nearest = [], Space.nearest
    monkeypatch.setattr(Space, "nearest", lambda self, k, *a, **o: made.append(k) or nearest(self, k, *a, **o))
    return made


def edges(graph):
    arrays = (graph.neighbours, graph.similarities, graph.distances, graph.tied, graph.order, graph.codes)
    return [array.tolist() for array in arrays]


def reopened(graph, path):
    graph.save(path)
    return read_graph(path)


def rewritten(path, name, change):
    """Change one part, and keep the checksums right."""
    with zipfile.ZipFile(path) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    parts[name] = change(parts[name])
    with zipfile.ZipFile(path, "w") as archive:
        for part, data in parts.items():
            archive.writestr(part, data)


@pytest.mark.parametrize("kind", GRAPHS)
def test_a_reopened_graph_is_the_same_and_costs_no_search(kind, path, searches, caplog):
    graph = GRAPHS[kind]()
    graph.save(path)
    searches.clear()
    again = read_graph(path)
    assert again.k == graph.k
    assert all(edges(again.with_k(k)) == edges(graph.with_k(k)) for k in range(1, max(graph.k, 1) + 1))
    assert searches == []
    assert (again.cases.kind, again.cases.content.tolist()) == (graph.cases.kind, graph.cases.content.tolist())
    assert cbrtext.profile(path).to_dict() == cbrtext.profile(graph).to_dict()
    assert edges(again.with_k(25)) == edges(graph.with_k(25))
    assert "given neighbours" not in caplog.text


def test_the_widest_search_is_kept_and_a_wider_one_is_made(path, searches):
    again = reopened(build_graph(TEXTS, 20).with_k(2), path)
    assert (again.k, again.with_k(20).neighbours.shape, searches) == (2, (60, 20), [21])
    assert (again.with_k(21).neighbours.shape, searches) == ((60, 21), [21, 22])


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2, 1],
        [True, False, True],
        [1, "1", None],
        [0.5, float("inf"), 2**70],
        [{"a", 1}, {"b"}, None],
        [datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3), Decimal("1.10")],
    ],
)
def test_the_cases_come_back_with_their_types(labels, path):
    source = Source("mail", {"text": ["subject", "body"], "label": "team"}, ("Two rows were skipped.",))
    texts, ids = ["red \ud800 fox\0", "", "赤 red\r\nhen"], [("a", 1), 2, "2"]
    cases = CaseBase(texts, labels, ids, splits=["train", "test", None], groups=[7, 7, 8], source=source)
    again = reopened(build_graph(cases), path).cases
    assert (again.data, again.source, again.label_kind) == (tuple(texts), source, cases.label_kind)
    for name in ("labels", "ids", "splits", "groups"):
        before, after = getattr(cases, name), getattr(again, name)
        assert (after.dtype, [(v, type(v)) for v in after]) == (before.dtype, [(v, type(v)) for v in before])
    assert cbrtext.read(path).data == again.data


def near(case, query):
    return 1 / (1 + abs(case["x"] - query["x"]))


def with_a_transformer():
    from sklearn.feature_extraction.text import CountVectorizer

    return build_graph(CaseBase(TEXTS, LABELS), representation=CountVectorizer(), seed=2)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: build_graph(CaseBase([{"x": x} for x in POINTS[:, 0]], LABELS), metric=near), "Python function"),
        (with_a_transformer, "Python object"),
        (lambda: GRAPHS["texts"]().subset(range(30)), "cut from a larger graph"),
    ],
)
def test_a_comparison_that_cannot_be_stored_opens_as_given_neighbours(make, reason, path, caplog):
    graph = make()
    graph.save(path)
    caplog.clear()
    again = read_graph(path)
    assert reason in caplog.text
    assert (edges(again), again.seed) == (edges(graph), graph.seed)
    assert cbrtext.measure(again, "alignment.prop").value == cbrtext.measure(graph, "alignment.prop").value
    with pytest.raises(cbrtext.Undefined):
        again.space.nearest(1)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [(b'"tfidf"', b'"gone.step"', "gone.step"), (b'"tfidf", 1]', b'"tfidf", 99]', "version 99")],
)
def test_a_missing_plugin_or_another_version_opens_as_given_neighbours(old, new, reason, path, caplog):
    graph = build_graph(CaseBase(TEXTS, LABELS), representation="tfidf")
    graph.save(path)
    rewritten(path, "graph.json", lambda data: data.replace(old, new))
    again = read_graph(path)
    assert reason in caplog.text
    assert (edges(again), again.cases.data) == (edges(graph), tuple(TEXTS))
    with pytest.raises(SettingError, match="name a representation"):
        as_graph(again, seed=5)
    assert edges(build_graph(again, representation="tfidf")) == edges(graph)


def test_other_settings_search_again_but_naming_the_defaults_does_not(path, searches, caplog):
    build_graph(TEXTS).save(path)
    build_graph(path, metric="cosine", representation="tfidf", seed=0)
    assert searches == [11]
    assert edges(build_graph(path, metric="jaccard")) == edges(build_graph(TEXTS, metric="jaccard"))
    assert "differ from those saved" in caplog.text


def test_saving_spares_the_input_and_leaves_nothing_half_written(path):
    again = reopened(build_graph(TEXTS), path)
    before = path.read_bytes()
    with pytest.raises(SettingError, match="would change the input"):
        again.save(path)
    with pytest.raises(SettingError, match=r"end the name .* \.cbrgraph"):
        again.save(path.with_suffix(".csv"))
    with pytest.raises(DataError, match="cannot hold the complex"):
        build_graph(CaseBase(["a", "b"], [1j, "x"])).save(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_later_version_a_large_file_and_a_missing_one_are_refused(path, monkeypatch, caplog):
    with pytest.raises(DataError, match=r"saved\.cbrgraph: It cannot be read"):
        read_graph(path)
    monkeypatch.setenv("CBRTEXT_MAX_MIB", "1")
    build_graph(["red " * 300_000, "red"]).save(path)
    assert "set CBRTEXT_MAX_MIB to 2" in caplog.text
    with pytest.raises(DataError, match="limit of 1 MiB"):
        read_graph(path)
    rewritten(path, "version.json", lambda _: b"2")
    for opener in (read_graph, cbrtext.read):
        with pytest.raises(DataError, match=r"format 2.*Upgrade"):
            opener(path)


@pytest.mark.parametrize("kind", ["texts", "term counts", "table"])
def test_a_damaged_file_is_refused_or_opens_unchanged(kind, path):
    graph, rng, refused = GRAPHS[kind](), np.random.default_rng(0), 0
    graph.save(path)
    whole = path.read_bytes()
    for trial in range(120):
        data = bytearray(whole)
        # Every other change falls in the zip's directory, which has no checksum.
        at = rng.integers(len(data) - 900 if trial % 2 else 0, len(data))
        data[at] ^= int(rng.integers(1, 256))
        path.write_bytes(data[:at] if trial % 10 == 0 else data)
        try:
            again = read_graph(path)
        except DataError as error:
            refused += str(error).startswith(str(path))
        else:
            assert (edges(again), again.index.settings) == (edges(graph), graph.index.settings)
    assert refused > 60


@pytest.mark.parametrize(
    ("kind", "part", "value"),
    [
        *[("texts", "positions", value) for value in (60, -2, -1)],
        ("texts", "order", 60),
        ("texts", "similarities", np.nan),
        ("texts", "text_starts", 10**9),
        ("texts", "texts", 255),
        ("term counts", "indices", 4),
        ("term counts", "indices", -1),
        ("term counts", "indptr", 10**6),
        ("term counts", "values", np.inf),
        ("table", "values", 3),
        ("precomputed", "rows", 60),
        ("texts", "order", None),
    ],
)
def test_values_that_the_kernels_could_not_survive_are_refused(kind, part, value, path):
    def change(data):
        array, out = np.load(io.BytesIO(data)), io.BytesIO()
        array = array.astype(object) if value is None else array
        array.flat[2] = value
        np.save(out, array)  # objects are pickled
        return out.getvalue()

    GRAPHS[kind]().save(path)
    rewritten(path, f"{part}.npy", change)
    with pytest.raises(DataError, match="damaged"):
        read_graph(path)


def test_a_file_of_format_1_opens():
    """Never write this file again: it stands for those that users hold."""
    graph = read_graph(Path(__file__).with_name("format-1.cbrgraph"))
    assert graph.cases.data == ("red fox", "red hen", "red red hen", "blue sky")
    assert (graph.ids.tolist(), graph.labels.tolist()) == (list("abcd"), ["wild", "farm", "farm", None])
    assert (graph.k, graph.seed, graph.cases.source.name) == (2, 5, "animals")
    # The counts are (1, 1, 0), (1, 0, 1) and (2, 0, 1), so the cosines are 1/2, 2/sqrt(10) and 3/sqrt(10).
    assert graph.neighbours.tolist() == [[2, 1], [2, 0], [1, 0], [-1, -1]]
    assert graph.similarities[:3].ravel() ** 2 == pytest.approx([0.4, 0.25, 0.9, 0.25, 0.9, 0.4])


def test_the_parts_open_without_cbrtext(path):
    graph = GRAPHS["texts"]()
    graph.save(path)
    with np.load(path, allow_pickle=False) as parts:
        assert parts["positions"][:, :10].tolist() == graph.neighbours.tolist()
        assert json.loads(parts["labels.json"]) == LABELS
