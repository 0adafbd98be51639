import pytest

from cbrtext.cases import read
from cbrtext.errors import DataError


def fill(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"words of {name}")
    return root


def test_class_folders_give_labels_and_clutter_is_noted(tmp_path):
    cases = read(fill(tmp_path, "ham/1.txt", "ham/.DS_Store", "spam/1.txt", "spam/README.md", "notes.txt", ".git/x"))
    assert cases.ids.tolist() == ["ham/1.txt", "spam/1.txt"]
    assert cases.data == ("words of ham/1.txt", "words of spam/1.txt")
    assert cases.labels.tolist() == ["ham", "spam"]
    assert "'.git', 'ham/.DS_Store', 'notes.txt', 'spam/README.md'" in cases.source.notes[0]


def test_each_document_has_its_own_encoding_and_line_ends(tmp_path):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        (tmp_path / encoding).write_bytes("Lunch at the café\r\nat one".encode(encoding))
    (tmp_path / "void").touch()
    cases = read(tmp_path)
    assert cases.data == ("Lunch at the café\nat one",) * 4 + ("",)
    assert cases.labels is None


def test_train_and_test_are_splits_not_classes(tmp_path):
    assert read(fill(tmp_path / "a", "train/x/1", "train/y/1", "test/x/1")).classes == {"x": 2, "y": 1}
    assert read(fill(tmp_path / "b", "train/1", "test/1")).labels is None


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["README"], "no documents"),
        (["2023/ham/1", "2024/ham/1"], "further folders"),
        (["ham/1", "ham/old/2"], "further folders"),
        (["1", "2", "old/3"], "outside class folders"),
        (["train.csv", "test.csv"], "data files"),
    ],
)
def test_unclear_layouts_are_refused(tmp_path, names, message):
    with pytest.raises(DataError, match=message):
        read(fill(tmp_path, *names))


def test_a_binary_document_is_named(tmp_path):
    (fill(tmp_path, "ham/1") / "ham/photo.png").write_bytes(b"\x89PNG\0\0\0")
    with pytest.raises(DataError, match=r"ham/photo.png: It is binary"):
        read(tmp_path)
