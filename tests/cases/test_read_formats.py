import gzip
import io
import json
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import load, pairs
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import cbrtext
from cbrtext.cases import CaseBase, read
from cbrtext.errors import CbrtextError, DataError

TEXTS = ["Cheap pills, £5 a box", "Meet at the café?", 'She said "no"\nand left', "Win a prize now"]
LABELS = ["007", "1.0", "NA", "007"]
ROWS = list(zip(TEXTS, LABELS, strict=True))
COLUMNS = {"Text": TEXTS, "label": LABELS}
OBJECTS = [{"text": text, "label": label} for text, label in ROWS]
DOCUMENTS = {f"{label}/{row}.txt": text for row, (text, label) in enumerate(ROWS)}
SVM = "# made by hand\n+1 qid:1 1:0.5 3:2 # first\n\n-1 qid:1 2:1e-1\r\n1.0 qid:2\n"


def parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def packed(files, mode, prefix=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") if mode == "zip" else tarfile.open(fileobj=file, mode=f"w:{mode}") as archive:
        for name, text in files.items():
            if mode == "zip":
                archive.writestr(zipfile.ZipInfo(prefix + name), text, zipfile.ZIP_DEFLATED)
            else:
                member = tarfile.TarInfo(prefix + name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
    return file.getvalue()


SHEET = [("text", "label"), *ROWS]
NUMBERED = [SHEET[0], *zip(TEXTS, [7, 1, "NA", 7], strict=True)]
SAVED = {
    "array.json": json.dumps(OBJECTS, indent=1),
    "utf16.json": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)),
    "keyed.json": json.dumps(dict(zip("abcd", OBJECTS, strict=True))),
    "lists.json": json.dumps(COLUMNS),
    "wrapped.json": json.dumps({"version": 1, "cases": OBJECTS}),
    "wrapped-lists.json": json.dumps({"data": COLUMNS}),
    **{f"{o}.json": pd.DataFrame(COLUMNS).to_json(orient=o) for o in ("columns", "index", "split", "table")},
    "clean.parquet": parquet(pl.DataFrame(COLUMNS)),
    "typed.parquet": parquet(pl.DataFrame(COLUMNS).cast({"label": pl.Categorical, "Text": pl.Binary})),
    "clean.xlsx": workbook(mail=SHEET),
    "title.xlsx": workbook(mail=[[None, "Mail by hand"], [], *[r for row in SHEET for r in ([None, *row], [])]]),
    "read-me.xlsx": workbook(about=[["Sorted by hand"]], mail=SHEET),
    "no-header.xlsx": workbook(mail=ROWS),
    "formatted.xlsx": workbook([("B2", "000"), ("B3", "0.0"), ("B5", "000")], mail=NUMBERED),
    "one-file.tgz": packed({"x/one-file.json": json.dumps(OBJECTS), "x/README": "x"}, "gz"),
}
ARCHIVES = {
    "a.zip": packed(DOCUMENTS | {"README": "x", "__MACOSX/007/._0.txt": "x", "NA/.DS_Store": "x"}, "zip"),
    "a.tar": packed(DOCUMENTS, "", "./"),
    "a.tgz": packed(DOCUMENTS, "gz"),
    **{f"a.tar.{mode}": packed(DOCUMENTS, mode, "corpus-1.0/") for mode in ("gz", "xz", "bz2")},
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_cases(name):
    assert pairs(load(name, SAVED[name])) == ROWS


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives_of_class_folders(name):
    cases = load(name, ARCHIVES[name])
    assert sorted(pairs(cases)) == sorted(ROWS)
    assert (cases.ids.tolist(), cases.source.name) == (sorted(DOCUMENTS), "a")


def test_a_split_is_used_only_when_named():
    content = packed({f"20news-bydate-{s}/{c}/1": "hi" for s in ("test", "train") for c in "xy"}, "gz")
    assert load("a.tgz", content).splits is None
    cases = load("a.tgz", content, split="split")
    assert (cases.splits.tolist(), cases.classes) == (["test", "test", "train", "train"], {"x": 2, "y": 2})


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_data_frames_get_roles_as_files_do(make):
    assert pairs(read(make(COLUMNS))) == ROWS
    columns = {"ID": [5, 9], "x": [0.5, float("nan")], "site": [1, 2], "part": ["train", "test"], "class": ["a", None]}
    cases = read(make(columns), group="site", split="part")
    assert cases.source.columns["features"] == ["x"]
    assert (cases.ids.tolist(), cases.groups.tolist(), cases.labels.tolist()) == ([5, 9], [1, 2], ["a", None])


def test_a_pandas_index_and_categories_are_kept():
    cases = read(pd.DataFrame({"code": pd.Categorical([1, 2]), "x": [1, 2]}, index=["p", "q"]))
    assert (cases.ids.tolist(), cases.data.nominal.tolist()) == (["p", "q"], [True, False])


SETS = {"text": ["a", "b", "c"], "label": [["x", " y"], ["x"], []]}


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.json", json.dumps(SETS), {}),
        ("a.parquet", parquet(pl.DataFrame(SETS)), {}),
        ("a.csv", "text,label\na,x| y\nb,x|\nc,\n", {"label_separator": "|"}),
    ],
    ids=["json", "parquet", "csv"],
)
def test_label_sets(name, content, options):
    assert load(name, content, **options).labels.tolist() == [{"x", "y"}, {"x"}, None]


def test_text_solutions():
    cases = load("a.csv", "question,answer,label\nwhy,just so,a\nhow, ,b\n", solution="Answer")
    assert (cases.label_kind, pairs(cases)) == ("text", [("why", "just so"), ("how", None)])


def test_a_sheet_can_be_named():
    assert pairs(load("a.xlsx", workbook(notes=[["hi"]], Mail=SHEET), sheet="mail")) == ROWS


def test_a_number_format_never_rounds():
    cases = load("a.xlsx", workbook([("A2", "0.0")], t=[("x", "class"), (1.234, "a"), (2, "b")]))
    assert cases.data.values.ravel().tolist() == [1.234, 2]


@pytest.mark.parametrize("name", ["a.svm", "a.dat", "a.txt", "a"])
def test_svmlight(name):
    cases = load(name, SVM, group="qid")
    assert cases.data.toarray().tolist() == [[0.5, 0, 2], [0, 0.1, 0], [0, 0, 0]]
    assert (cases.labels.tolist(), cases.groups.tolist()) == ([1, -1, 1], ["1", "1", "2"])


def test_svmlight_with_label_sets_and_hashed_indices():
    cases = load("a.svm", "1,2 0:1\n 4000000000:2\n2 0:3\n")
    assert (cases.labels.tolist(), cases.data.toarray().tolist()) == ([{1, 2}, None, {2}], [[1, 0], [0, 2], [3, 0]])


@pytest.mark.parametrize(
    ("values", "are_counts"), [([1, 1, 2], True), ([1], False), ([1, 2.5], False), (range(1, 256), False)]
)
def test_only_what_looks_like_word_counts_is_weighted(values, are_counts):
    random = np.random.default_rng(0)
    matrix = random.choice(values, (50, 1000)) * (random.random((50, 1000)) < 0.05)
    dump_svmlight_file(matrix, np.arange(50) % 2, file := io.BytesIO())
    assert load("a.svm", file.getvalue()).source.term_counts == are_counts


def test_records_stay_reachable_from_a_subset(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,label,extra\na,x,01\nb,y,02\nc,x,03\n")
    part = read(path).subset([2, 0, 1]).subset([0, 2])
    assert (part.source.path, part.source.records().frame["extra"][part.rows].to_list()) == (path, ["03", "02"])
    path.write_text("text\nother\n")
    with pytest.raises(DataError, match="has changed"):
        part.source.records()


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.json", '[{"text": "a"},\n{', {}, "not valid JSON.*line 2"),
        ("a.json", '[{"text": "\\ud800"}]', {}, "not valid JSON"),
        ("a.json", "[" * 100_000, {}, "not valid JSON"),
        ("a.json", '{"a": {"text": "x"}, "a": {"text": "y"}}', {}, "'a' more than once"),
        ("a.json", json.dumps({"train": OBJECTS, "test": OBJECTS}), {}, "which of 'train', 'test'"),
        ("a.json", '{"text": ["a", "b"], "label": ["x"]}', {}, "which of"),
        ("a.json", '{"a": {"x": 1}, "b": {"x": 2}}', {}, "columns could be"),
        ("a.json", '[{"text": "a", "label": [0, 1, 0]}]', {}, "0 or 1 for each class"),
        ("a.xlsx", workbook(one=SHEET, two=SHEET), {}, "'one', 'two'.*--sheet"),
        ("a.xlsx", SAVED["clean.xlsx"], {"sheet": "post"}, "no sheet 'post'"),
        ("a.xlsx", "text,label\n", {}, "not an xlsx"),
        ("a.csv", "text\nhi\n", {"sheet": "a"}, "not a workbook"),
        ("a.csv", "text\nhi\n", {"label_separator": "|"}, "--label"),
        ("a.parquet", SAVED["clean.parquet"][:-9], {}, "cut short"),
        ("a.tar", ARCHIVES["a.tar"][:2048], {}, "cut short"),
        ("a.svm", "1 1:2\n1 2:x\n", {}, "Line 2 has '2:x'"),
        ("a.svm", "1 1:2\n1 2:1 2:1\n", {}, "Line 2 gives an index twice"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_input_names_the_cause(name, content, options, message):
    with pytest.raises(DataError, match=message):
        load(name, content, **options)


def test_the_size_limit_applies_to_unpacked_content(monkeypatch):
    monkeypatch.setenv("CBRTEXT_MAX_MIB", "1")
    texts = [f"{row}" + "a" * 30_000 for row in range(40)]
    files = {f"{row % 2}/{row}": text for row, text in enumerate(texts)}
    large = {
        "a.zip": packed(files, "zip"),
        "a.tar": packed(files, ""),
        "a.tgz": packed(files, "gz"),
        "a.xlsx": workbook(a=[[text] for text in texts]),
        "a.parquet": parquet(pl.DataFrame({"text": texts})),
        "a.json.gz": gzip.compress(json.dumps(texts).encode()),
    }
    for name, content in large.items():
        with pytest.raises(DataError, match="limit of 1 MiB"):
            load(name, content)


def gives_cases_or_our_error(name, content):
    try:
        assert isinstance(load(name, content), CaseBase)
    except CbrtextError:
        return


SAMPLES = SAVED | ARCHIVES | {"a.svm": SVM, "a.dat": SVM, "sets.svm": "1,2 0:1\n2 5:3\n"}
SAMPLES = {name: content for name, content in SAMPLES.items() if "parquet" not in name}  # each takes a process
PIECES = st.binary(max_size=3) | st.sampled_from([b":", b" ", b",", b"\n", b"e999", b"#", b"[]", b"null", b"9"])


@settings(max_examples=500)
@given(st.sampled_from(list(SAMPLES)), st.lists(st.tuples(st.integers(0, 9999), st.booleans(), PIECES), max_size=3))
def test_mutated_bytes_give_cases_or_our_error(name, edits):
    content = bytearray(SAMPLES[name].encode() if isinstance(SAMPLES[name], str) else SAMPLES[name])
    for start, overwrite, piece in edits:
        start %= len(content)
        content[start : start + overwrite * len(piece)] = piece
    gives_cases_or_our_error(name, content)


@settings(max_examples=10, deadline=None)
@given(st.integers(0, len(SAVED["typed.parquet"]) - 1), st.integers(0, 255))
def test_mutated_parquet_gives_cases_or_our_error(position, byte):
    content = bytearray(SAVED["typed.parquet"])
    content[position] = byte
    gives_cases_or_our_error("a.parquet", content)


def test_polars_aborting_is_our_error(monkeypatch):
    monkeypatch.setattr("cbrtext.cases.files.columnar._TO_ARROW", "import os; os._exit(134)")
    with pytest.raises(DataError, match="damaged"):
        load("a.parquet", SAVED["clean.parquet"])


KEYS = st.sampled_from(["text", "label", "id", "data", "columns", "0", "x", ""])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | KEYS


@settings(max_examples=400)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=12))
def test_any_json_gives_cases_or_our_error(document):
    gives_cases_or_our_error("a.json", json.dumps(document))


def test_public_svmlight(data):
    path = data / "formats" / "svmlight_reuters_acq_test.dat"
    cases = read(path)
    assert (cases.data.shape, cases.classes, cases.source.term_counts) == ((600, 9930), {-1: 300, 1: 300}, False)
    assert (cases.data != load_svmlight_file(path)[0]).nnz == 0
    assert cbrtext.profile(cases).to_dict()


def test_a_query_s_word_that_no_case_has_is_left_out(tmp_path):
    rows = [f"1 {term}:1 {term + 1}:{1 + term % 4 // 3}" for term in range(1, 600, 2)]
    (tmp_path / "base.svm").write_text("\n".join(rows))
    (tmp_path / "new.svm").write_text("1 2:3 700:1\n")
    queries = cbrtext.read(tmp_path / "new.svm").in_columns_of(cbrtext.read(tmp_path / "base.svm"))
    assert queries.data.toarray().tolist() == [[0, 3] + [0] * 598]


def test_numbers_in_an_arrow_dictionary_are_categories():
    zones = pd.array([10, 20, 30, 10], dtype=pd.ArrowDtype(pa.dictionary(pa.int8(), pa.int64())))
    frame = pd.DataFrame({"zone": zones, "x": [1.0, 2, 3, 4], "label": list("abab")})
    assert cbrtext.read(frame).data.categories == (("10", "20", "30"), None)


@pytest.mark.parametrize("name", ["cases.json", "cases.jsonl"])
def test_the_nan_that_python_writes_in_json_is_a_gap(tmp_path, name):
    (tmp_path / name).write_text('{"x": NaN, "y": "NaN", "label": "a"}\n{"x": 1.5, "y": "b", "label": NaN}\n')
    cases = read(tmp_path / name)
    assert (cases.data.column(0), cases.data.column(1)) == ([None, 1.5], ["NaN", "b"])
    assert cases.labels.tolist() == ["a", None]
