import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cbrtext
from cbrtext.parallel import using_threads
from cbrtext.representation import Embeddings
from cbrtext.representation.encoder import Encoder
from cbrtext.representation.vectorcache import VectorCache

PETS = ["The cat sleeps.", "A puppy barks.", "My kitten purrs.", "Dogs chase rabbits.", "Hamsters nibble seeds."]
MONEY = ["Shares fell sharply.", "The bank raised rates.", "Inflation is rising.", "Investors sold bonds.", "Stocks up"]
KEY = b"key"


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CBRTEXT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def published():
    hub = pytest.importorskip("huggingface_hub")
    pytest.importorskip("onnxruntime")
    try:
        return Path(hub.snapshot_download(Embeddings.model, allow_patterns=["tokenizer*.json", "onnx/model.onnx"]))
    except OSError as cause:
        pytest.skip(f"the model cannot be fetched: {cause}")


@pytest.fixture
def folder(published, tmp_path):
    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    for name in ("tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"):
        (folder / Path(name).name).symlink_to(published / name)
    return folder


def token_states(published, ids):
    import onnxruntime

    ids = np.array([ids])
    feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return onnxruntime.InferenceSession(published / "onnx/model.onnx").run(None, feed)[0][0]


def test_by_name_it_is_the_mean_of_the_tokens(published):
    mean = token_states(published, [101, 7592, 2088, 102]).mean(axis=0)  # [CLS] hello world [SEP]
    vectors = Embeddings().fit_transform(["Hello world", "", " \n"])
    assert vectors[0] == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)
    assert not vectors[1:].any()


def test_a_folder_is_read_with_the_pooling_and_length_that_it_states(published, folder):
    model = Embeddings(model=str(folder))
    assert np.array_equal(model.transform(["hello world"]), Embeddings().transform(["hello world"]))
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 3}))
    first = token_states(published, [101, 7592, 102])[0]
    assert model.transform(["hello world"])[0] == pytest.approx(first / np.linalg.norm(first), abs=1e-5)


@pytest.mark.usefixtures("published")
def test_long_texts_are_cut_at_the_limit():
    whole, longer, shorter = Embeddings().transform(["cat " * 510, "cat " * 510 + "bank", "cat " * 509 + "bank"])
    assert np.array_equal(whole, longer)
    assert not np.array_equal(whole, shorter)


@pytest.mark.usefixtures("published")
def test_no_bit_depends_on_company_threads_or_the_cache(tmp_path, monkeypatch):
    texts = [*PETS, *MONEY, *(text * 3 for text in PETS + MONEY)]
    with using_threads(2):
        together = Embeddings().transform(texts)
    monkeypatch.setenv("CBRTEXT_CACHE", str(tmp_path / "other"))
    assert np.array_equal([Embeddings().transform([text])[0] for text in texts[::-1]], together[::-1])
    monkeypatch.delattr(Encoder, "encode")
    assert np.array_equal(Embeddings().transform(texts), together)


@pytest.mark.usefixtures("published")
def test_profile_with_queries_and_shuffled_labels():
    def aligned(labels, **more):
        cases = cbrtext.CaseBase(PETS + MONEY, labels)
        return cbrtext.profile(cases, "alignment.local", representation="embeddings", **more)["alignment.local"]

    labels, rng = ["pets"] * 5 + ["money"] * 5, np.random.default_rng(0)
    assert aligned(labels, queries=cbrtext.CaseBase(["feline", "equity market"], ["pets", "money"])) > 0.9
    assert np.mean([aligned(rng.permutation(labels).tolist()) for _ in range(60)]) == pytest.approx(4 / 9, abs=0.06)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "Dense"),
        ("1_Pooling/config.json", '{"pooling_mode_weightedmean_tokens": true}', "pooling="),
        ("sentence_bert_config.json", "{", "Cannot load"),
    ],
)
def test_a_model_that_would_be_misread_is_refused(folder, name, content, message):
    (folder / name).write_text(content)
    with pytest.raises(cbrtext.SettingError, match=message):
        Embeddings(model=str(folder)).transform(["a"])


def test_a_missing_extra_or_model_is_named(tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime")
    with pytest.raises(cbrtext.SettingError, match=r"needs tokenizer\.json"):
        Embeddings(model=str(tmp_path)).transform(["a"])
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(cbrtext.SettingError, match=r'pip install "\.\[embeddings\]"'):
        Embeddings(model=str(tmp_path)).transform(["a"])


def test_a_damaged_cache_is_ignored_and_mended():
    cache = VectorCache("model")
    cache.write({KEY: np.ones(2)})
    with closing(sqlite3.connect(cache.path)) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(8)")
    assert cache.read([KEY]) == {}
    cache.path.write_bytes(b"damage" * 999)
    assert cache.read([KEY]) == {}
    cache.write({KEY: np.ones(2)})
    assert cache.read([KEY])[KEY].tolist() == [1, 1]


def test_a_cache_that_cannot_be_written_is_empty(tmp_path):
    (tmp_path / "cache").touch()
    VectorCache("model").write({KEY: np.ones(2)})
    assert VectorCache("model").read([KEY]) == {}


def test_two_processes_share_the_cache():
    script = (
        "import sys, numpy; from cbrtext.representation.vectorcache import VectorCache\n"
        "for at in range(int(sys.argv[1]), 60, 2): VectorCache('model').write({bytes([at]): numpy.full(2, at)})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, first]) for first in "01"]
    assert [writer.wait() for writer in writers] == [0, 0]
    found = VectorCache("model").read(bytes([at]) for at in range(60))
    assert [vector[0] for vector in found.values()] == list(range(60))


@pytest.mark.parametrize("data", [pl.DataFrame({"text": PETS}), "one text", ["a text", None]])
def test_only_a_column_of_texts_is_embedded(data):
    with pytest.raises(cbrtext.DataError, match="pass one column"):
        Embeddings().transform(data)


@pytest.mark.usefixtures("published")
def test_a_cached_model_loads_in_silence():
    script = "from cbrtext.representation import Embeddings; Embeddings().transform(['hello'])"
    errors = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    assert "Fetching" not in errors
    assert "B/s" not in errors
