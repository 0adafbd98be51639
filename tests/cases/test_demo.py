import re

import pytest

from cbrtext.cases import read


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CBRTEXT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_docstrings_are_labelled_by_a_sub_package_that_they_do_not_name():
    cases = read("demo")
    assert cases.labels[cases.ids.tolist().index("linalg.solve")] == "linalg"
    assert not set(cases.classes) & set(re.findall("[a-z]+", " ".join(cases.data).lower()))


def test_the_second_read_comes_from_the_cache(cache, monkeypatch):
    built = read("demo")
    monkeypatch.delattr("cbrtext.cases.demo._documents")
    assert read("demo").data == built.data


def test_a_damaged_cache_is_rebuilt(cache):
    built = read("demo")
    (file,) = cache.iterdir()
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: size // 2])
    assert read("demo").data == built.data
    assert file.stat().st_size == size


def test_an_unwritable_cache_does_no_harm(cache):
    cache.write_text("a file in the folder's place")
    assert "linalg" in read("demo").classes


def test_a_file_called_demo_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "demo").write_text("text,label\nmine,a\n")
    assert read("demo").data == ("mine",)
