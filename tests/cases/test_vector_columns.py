"""A column with a vector in each cell gives what a column for each position would."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cbrtext
from cbrtext import read, write
from cbrtext.errors import DataError

VECTORS = [[1.0, 0.0], [0.75, 0.25], [0.0, 2.0], [-0.5, 3.0], [4.0, -1.5]]
LABELS = ["a", "a", "b", "b", "a"]
NAMES = ("v[0]", "v[1]")


def json_lines(folder, **columns):
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    (path := folder / "cases.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def parquet(folder, dtype):
    pl.DataFrame({"v": pl.Series(VECTORS, dtype=dtype), "label": LABELS}).write_parquet(folder / "cases.parquet")
    return folder / "cases.parquet"


SOURCES = {
    "JSON Lines": lambda folder: json_lines(folder, v=VECTORS, label=LABELS),
    "JSON without decimal points": lambda folder: json_lines(folder, v=[[1, 0], *VECTORS[1:]], label=LABELS),
    "Parquet lists": lambda folder: parquet(folder, pl.List(pl.Float32)),
    "Parquet arrays": lambda folder: parquet(folder, pl.Array(pl.Float64, 2)),
    "pandas arrays": lambda _: pd.DataFrame({"v": list(np.float32(VECTORS)), "label": LABELS}),
    "pandas lists": lambda _: pd.DataFrame({"v": VECTORS, "label": LABELS}),
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_position_is_a_feature(source, tmp_path):
    cases = read(SOURCES[source](tmp_path))
    assert (cases.data.names, cases.data.values.tolist(), cases.labels.tolist()) == (NAMES, VECTORS, LABELS)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "arff"])
@pytest.mark.parametrize("source", ["JSON Lines", "Parquet lists", "pandas arrays"])
def test_written_vectors_read_back_as_the_same_features(source, suffix, tmp_path):
    write(read(SOURCES[source](tmp_path)).subset([0, 2, 3]), tmp_path / f"kept.{suffix}")
    kept = read(tmp_path / f"kept.{suffix}")
    assert (kept.data.names, kept.data.values.tolist()) == (NAMES, [[1, 0], [0, 2], [-0.5, 3]])
    assert kept.labels.tolist() == ["a", "b", "b"]


def test_a_text_outranks_its_vectors_until_it_is_ignored(tmp_path):
    path = json_lines(tmp_path, text=["red fox"] * 5, v=VECTORS, label=LABELS)
    assert read(path).kind == "text"
    graph = cbrtext.build_graph(read(path, ignore="text"), k=1, metric="cosine")
    # The angles are 0, 18, 90, 99 and -21 degrees.
    assert graph.neighbours.ravel().tolist() == [1, 0, 3, 2, 0]


def test_vectors_keep_their_place_and_their_gaps_and_are_never_identifiers():
    frame = pl.DataFrame({"a": ["x"] * 5, "v": [[float(row), None] for row in range(5)], "b": [0.5] * 5})
    table = read(frame).data
    assert table.names == ("a", *NAMES, "b")
    assert (table.column(1), table.column(2)) == ([0, 1, 2, 3, 4], [None] * 5)


@pytest.mark.parametrize("as_frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "cells", [[[0.5], [0.5, 1.5]], [[0.5], None], [[1, 2], [3, 4]], [["a"], ["b"]], [[], []], [[[0.5]], [[1.5]]]]
)
def test_other_lists_are_refused(cells, as_frame):
    with pytest.raises(DataError, match=r"The column 'v' holds \[.* on record 1, .* equally many decimal numbers"):
        read(as_frame({"v": cells, "label": ["a", "b"]}))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"v": [[0.5], [np.inf]]}, {}, r"'v\[0\]' is infinite on record 2"),
        ({"v": [[0.5], [1.5]], "v[0]": [1, 2]}, {}, r"'v\[0\]' has the name of a position"),
        ({"v": [[0.5], [1.5]]}, {"nominal": "v"}, "a feature is a single value"),
        ({"v": [[0.5], [1.5]]}, {"text": "v"}, "a case takes a single text"),
        ({"v": [[0.0, 1.0], [1.0, 0.0]], "text": ["a", "b"]}, {"label": "v"}, "one 0 or 1 for each class"),
    ],
)
def test_vectors_that_cannot_serve_are_named(columns, options, message):
    with pytest.raises(DataError, match=message):
        read(pl.DataFrame(columns), **options)
