import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import load, pairs

from cbrtext.cases import CaseBase, read
from cbrtext.errors import CbrtextError, DataError, SettingError

TEXTS = [
    "Cheap pills, today only; £5 a box",
    "Shall we meet at the café at one?",
    'She said "see you there" and left',
    "Win a prize – call now\nor never",
    "The minutes are attached, as promised",
]
LABELS = ["spam", "NA", "NA", "spam", "007"]
ROWS = list(zip(TEXTS, LABELS, strict=True))


def sheet(rows=ROWS, header=("text", "label"), **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows([header, *rows] if header else rows)
    return file.getvalue()


def lines(*objects):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in objects)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


CSV = sheet()
JSONL = lines(*({"text": text, "label": label} for text, label in ROWS))
SAVED = {
    "clean.csv": CSV,
    "clean.tsv": sheet(delimiter="\t"),
    "clean.jsonl": JSONL,
    "packed.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "packed.csv.bz2": bz2.compress(CSV.encode()),
    "packed.JSONL.XZ": lzma.compress(JSONL.encode()),
    "packed.zip": zipped({"packed.csv": CSV, "__MACOSX/._packed.csv": "x", "README.md": "x"}),
    "bom.csv": CSV.encode("utf-8-sig"),
    "bom.jsonl": JSONL.encode("utf-8-sig"),
    "utf16.txt": sheet(delimiter="\t").encode("utf-16"),
    "utf16.jsonl": JSONL.encode("utf-16"),
    "windows.csv": CSV.encode("cp1252"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "crlf.jsonl": JSONL.replace("\n", "\r\n\r\n"),
    "semicolons.csv": sheet(delimiter=";"),
    "commas.tsv": CSV,
    "sep.csv": "sep=;\n" + sheet(delimiter=";"),
    "quoted.csv": sheet(quoting=csv.QUOTE_ALL, delimiter=";"),
    "title.csv": "Mail, sorted by hand\n\n" + sheet(delimiter=";"),
    "padded-title.csv": "Messages,\n,\n" + CSV,
    "wide-title.csv": "Exported,Monday\n" + CSV,
    "empty-rows.csv": "\n" + CSV.replace("NA\n", "NA\n,\n\n"),
    "no-header.csv": sheet(header=None),
    "no-header-semicolons.csv": sheet(header=None, delimiter=";"),
    "no-header-or-suffix": sheet([row[::-1] for row in ROWS], header=None, delimiter="\t"),
    "spaces.csv": sheet([(text, f" {label} ") for text, label in ROWS], header=(" Text", "CLASS ")),
    "trailing-delimiters.csv": sheet(lineterminator="\v\n").replace("\v\n", ",,\n"),
    "concatenated.csv": sheet(ROWS[:2]) + sheet(ROWS[2:]),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms_give_the_same_cases(name):
    cases = load(name, SAVED[name])
    assert pairs(cases) == ROWS
    assert cases.source.name == name.split(".")[0]


@pytest.mark.parametrize("header", ["", "label\ttext\n"])
def test_unbalanced_quotes_in_tsv_swallow_no_rows(header):
    texts = [
        '"Keep calm and carry on',
        "plain words go here",
        'a screen that is 15"',
        '"Hi" she said to me',
        '"Wholly in quotes"',
        '"the end',
    ]
    rows = list(zip(texts, ["ham", "spam"] * 3, strict=False))
    assert pairs(load("sms.tsv", header + "".join(f"{label}\t{text}\n" for text, label in rows))) == rows


def test_stray_quotes_in_csv_are_text():
    cases = load("a.csv", 'label,text\na,"Hi" she said\nb,"open\na,5" nail\nb,"x, y"\n')
    assert cases.data == ('"Hi" she said', '"open', '5" nail', "x, y")


@pytest.mark.parametrize(
    "text", ["one\u2028two\x85three", "long " * 100_000, "It\x92s \x91ok\x92", "padded\0"], ids=len
)
def test_unusual_text_is_kept(text):
    assert load("a.jsonl", lines({"text": text})).data == (text,)
    assert load("a.csv", sheet([(text, "a")])).data == (text,)


def test_a_label_that_is_a_usual_column_name_makes_no_header():
    cases = load("a.csv", "question,how do I get home\nreview,a very fine film\nquestion,what time is it\n")
    assert cases.classes == {"question": 2, "review": 1}


def test_an_unnamed_index_column_leaves_the_header_a_header():
    assert load("a.csv", ",text\n0,hi\n1,ho\n").data == ("hi", "ho")


def test_a_column_name_is_never_a_pattern():
    assert pairs(load("a.csv", "^a$,*\nhi,x\n", text="^a$", label="*")) == [("hi", "x")]


def test_named_columns_are_joined_and_recorded():
    cases = load(
        "a.csv", "Key,Title,Body,Team\nk1,Hi,there,a\nk2,,alone,b\n", text=["title", "Body"], label="team", id="key"
    )
    assert pairs(cases) == [("Hi\nthere", "a"), ("alone", "b")]
    assert cases.ids.tolist() == ["k1", "k2"]
    assert cases.source.columns == {"text": ["Title", "Body"], "label": "Team", "id": "Key"}


def test_json_labels_keep_their_type_and_may_appear_late():
    cases = load("a.jsonl", lines(*[{"text": "a", "extra": 1}] * 2000, {"text": 7, "label": 3, "extra": [2**70]}))
    assert pairs(cases)[-2:] == [("a", None), ("7", 3)]
    assert "2,000 of 2,001" in cases.source.notes[0]


def test_an_encoding_can_be_named():
    content = "text\nПривет как твои дела сегодня\n".encode("cp1251")
    assert load("a.csv", content, encoding="cp1251").data == ("Привет как твои дела сегодня",)
    with pytest.raises(DataError, match="--encoding"):
        load("a.csv", content)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("text,team\nhi,a\n", "If one of 'team' is the label, name it with --label"),
        ("text,label\nhi,Spam\nho,spam\n", "letter case are kept as separate classes: 'Spam', 'spam'"),
        ("text,label\nhi,a\nho, \n", "without a label: 1 of 2"),
        ("id,text\n1,hi\n1,ho\n", "repeats '1' on line 3"),
        ("id,text\n1,hi\n,ho\n", "has a gap on line 3"),
        ("My corpus\ntext,label\nhi,a\n", "title: 'My corpus'"),
        ("text,label\nhi,a\n,\n", "Empty rows were skipped: 1"),
    ],
)
def test_notes_say_what_was_done(content, note):
    cases = load("a.csv", content)
    assert note in " ".join(cases.source.notes)
    assert cases.ids.tolist() == list(range(len(cases)))


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "empty"),
        ("a.jsonl", "\n", {}, "empty"),
        ("a.csv", "text,label\n", {}, "header but no cases"),
        ("a.csv", CSV, {"label": "lable"}, "no column 'lable'.*Did you mean 'label'"),
        ("a.csv", CSV, {"text": "label", "label": "label"}, "both the label and"),
        ("a.csv", CSV, {"id": "label"}, "repeats 'NA' on line 4"),
        ("a.csv", "v1,v2\nham,see you at one\n", {}, "'v1', 'v2'.*--text"),
        ("a.csv", "body,content\nhi,ho\n", {}, "'body', 'content'.*--text"),
        ("a.csv", "text,class,topic\nhi,a,b\n", {}, "'class', 'topic'.*--label"),
        ("a.csv", "text,text\nhi,ho\n", {}, "more than once"),
        ("a.csv", "text,label\nhi,a\nwell, no,b\nho,a\n", {}, "Line 3 has 3"),
        ("a.csv", "text,label\nhi,a\nho\nha,b\n", {}, "Line 3 has 1"),
        ("a.csv", 'label,text\na,hi\nb,"cut sho', {}, "Line 3 has a quotation mark"),
        ("a.csv", 'label,text\na,"open\nb,lost\na,15"\nb,hi\n', {}, "Line 2 has a quotation mark"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n', {}, "Line 3"),
        ("a.tsv", 'text\tlabel\n"x\ty\nz"\ta\n', {}, "Line 2 .* one case or several"),
        ("a.csv", "text\nwell, that is all for now\nso, here is some more\n", {}, "Line 2 has 2"),
        ("a.tsv", 'label\ttext\n"a"\t"say \\"hi\\""\n', {}, "Line 2 has a quotation mark"),
        ("a.jsonl", '["a"]\n', {}, "Line 1"),
        ("a.jsonl", lines({"text": "a", "label": [["x"]]}), {}, "line 1 .* a text or a number"),
        ("a.jsonl", lines({"text": "a", "label": 1}, {"text": "b", "label": "1"}), {}, "1 on line 1 but '1' on line 2"),
        ("a.csv", bytes(range(256)), {}, "binary"),
        ("a.csv", "café".encode("cp1252"), {"encoding": "utf-8"}, "not utf-8"),
        ("a.docx", "text", {}, "does not read .docx"),
        ("a.zip", zipped({"a.csv": CSV, "b.csv": CSV}), {}, "holds 2 files"),
        *[(name, content[:-20], {}, "cut short") for name, content in SAVED.items() if name.startswith("packed")],
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_names_the_file_and_the_cause(name, content, options, message):
    with pytest.raises(DataError, match=f"{name}: .*{message}"):
        load(name, content, **options)


def test_a_missing_file_is_named_with_its_near_miss(tmp_path):
    (tmp_path / "tickets.csv").touch()
    with pytest.raises(DataError, match=r"no such file.*'tickets.csv'"):
        read(tmp_path / "ticket.csv")


@pytest.mark.parametrize("options", [{"text": []}, {"label": 0}, {"encoding": "klingon"}, {"encoding": "hex"}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(SettingError):
        load("a.csv", CSV, **options)


@pytest.mark.parametrize(
    ("name", "pack"), [("a.csv", bytes), ("a.csv.gz", gzip.compress), ("a.zip", lambda data: zipped({"a.csv": data}))]
)
def test_the_size_limit_applies_to_unpacked_content(monkeypatch, name, pack):
    content = pack(b"text\n" + b"a" * 2**20)
    monkeypatch.setattr("cbrtext.cases.files.content._HELD_UNMEASURED", 1000)
    monkeypatch.setenv("CBRTEXT_MAX_MIB", "2")
    assert load(name, content).data == ("a" * 2**20,)
    monkeypatch.setenv("CBRTEXT_MAX_MIB", "1")
    with pytest.raises(DataError, match="limit of 1 MiB"):
        load(name, content)


PIECES = st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\t", b";", b"\n", b"\r", b"text", b"{}", b"1", b"id"])


@settings(max_examples=600)
@given(st.sampled_from(list(SAVED)), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 400), PIECES), max_size=6))
def test_mutated_bytes_give_cases_or_our_error(name, edits):
    content = bytearray(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
    for start, length, piece in edits:
        content[start : start + length] = piece
    try:
        assert isinstance(load(name, content), CaseBase)
    except CbrtextError:
        return


@settings(max_examples=150)
@given(st.lists(st.text('ab ,;\t"\né', min_size=1), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(texts, delimiter):
    rows = [(text.replace("\t", " ") if delimiter == "\t" else text, f"class {row}") for row, text in enumerate(texts)]
    assert pairs(load("a.csv", sheet(rows, delimiter=delimiter))) == rows


@pytest.mark.parametrize(
    ("name", "n_cases", "n_classes"),
    [
        ("20newsgroups", 18_846, 20),
        ("ag_news_test", 7_600, 4),
        ("banking77", 13_083, 77),
        ("de_10kgnad_test", 1_028, 9),
        ("imdb_50k", 50_000, 2),
        ("lingspam", 2_893, 2),
        ("movie_reviews", 2_000, 2),
        ("ohsumed", 7_400, 23),
        ("reuters_aptemod_multilabel", 10_788, 90),
        ("reuters_r52", 9_100, 52),
        ("reuters_r8", 7_674, 8),
        ("sms_spam", 5_574, 2),
        ("trec_questions", 5_952, 6),
        ("tweeteval_emoji_100k", 100_000, 20),
        ("webkb", 4_199, 4),
        ("zh_online_shopping", 62_774, 10),
    ],
)
def test_public_corpora_have_their_published_sizes(data, name, n_cases, n_classes):
    cases = read(data / "text" / f"{name}.jsonl.xz")
    assert (len(cases), len(cases.classes), cases.source.name) == (n_cases, n_classes, name)
