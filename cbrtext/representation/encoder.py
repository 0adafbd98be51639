"""Running a sentence model in ONNX form. Only weights and JSON are read; no code of the model's is run."""

import hashlib
import json
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from cbrtext.arrays import Array
from cbrtext.errors import SettingError

__all__ = ["Encoder", "Pooling", "load_encoder"]

type Pooling = Literal["mean", "cls", "max", "last"]

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_SETTINGS = ("tokenizer_config.json", "sentence_bert_config.json", "modules.json", "1_Pooling/config.json")
_FILES = ("tokenizer.json", *_SETTINGS, *_NETWORKS, *(f"{network}_data" for network in _NETWORKS))
_USUAL_MAX_TOKENS = 512
_NO_STATED_LIMIT = 10**6  # tokenizers without a limit state an enormous one
_POOLS = {
    "mean": lambda states: states.mean(axis=0, dtype=np.float64),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "last": lambda states: states[-1],
}
_POOL_NAMES = {
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls_token": "cls",
    "max_tokens": "max",
    "lasttoken": "last",
}


class Encoder:
    """A model in a folder, which turns a text into a vector of unit length."""

    def __init__(self, folder: Path, pooling: Pooling | None, max_tokens: int | None) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
        if network is None or not (folder / "tokenizer.json").is_file():
            raise ValueError("it needs tokenizer.json, and onnx/model.onnx or model.onnx")
        self._folder = folder
        tokens, sentences, modules, pools = (self._setting(name) for name in _SETTINGS)
        kinds = {module["type"].rpartition(".")[2] for module in modules}
        if others := kinds - {"Transformer", "Pooling", "Normalize"}:
            raise ValueError(f"it has layers that are not run here ({', '.join(sorted(others))})")
        self._pooling = pooling or _stated_pooling(pools)
        self._lower_case = bool(sentences.get("do_lower_case"))
        limit = tokens.get("model_max_length") or _NO_STATED_LIMIT
        if max_tokens and max_tokens > limit:
            raise ValueError(f"it reads at most {limit} tokens, and max_tokens is {max_tokens}")
        stated = sentences.get("max_seq_length") or (limit if limit < _NO_STATED_LIMIT else _USUAL_MAX_TOKENS)
        self._max_tokens = max_tokens or stated
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(self._max_tokens)
        self._tokenizer = tokenizer.compile()
        self._n_markers = len(self._tokenizer.encode(""))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._runtime = onnxruntime.__version__
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width = len(self._run(self._tokenizer.encode("a")))

    @cached_property
    def identity(self) -> str:
        """A digest of all that the vectors depend on, apart from the text."""
        digest = hashlib.sha256(f"{self._pooling} {self._max_tokens} {self._runtime}".encode())
        for path in _present(self._folder):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:32]

    def encode(self, text: str) -> Array:
        """Return a text's vector. It runs alone, unpadded and on one thread, so nothing else can change a bit of it."""
        tokens = self._tokenizer.encode(text.lower() if self._lower_case else text)
        if not text.strip() or len(tokens) == self._n_markers:
            return np.zeros(self.width, np.float32)
        vector = self._run(tokens)
        unit: Array = vector / (np.sqrt(np.square(vector).sum()) or 1)
        return unit.astype(np.float32)

    def _run(self, tokens: Any) -> Array:
        known = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        feed = {name: np.array([known[name]], np.int64) for name in self._inputs if name in known}
        states = self._session.run(None, feed)[0][0]
        if states.ndim != 2:
            raise ValueError("its first output is not a vector for each token")
        return np.asarray(_POOLS[self._pooling](states), np.float64)

    def _setting(self, name: str) -> Any:
        path = self._folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}


def load_encoder(model: str, pooling: Pooling | None = None, max_tokens: int | None = None) -> Encoder:
    """Return the model in a folder, or else that of this name at Hugging Face."""
    try:
        local = Path(model).expanduser()
        folder = local.resolve() if local.is_dir() else _download(model)
        stamps = tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in _present(folder))
        return _loaded(folder, pooling, max_tokens, stamps)
    except ImportError as cause:
        raise SettingError(f'Embeddings need {cause.name}. Install it with: pip install ".[embeddings]"') from None
    except Exception as cause:  # tokenizers and onnxruntime raise nothing narrower
        raise SettingError(
            f"Cannot load the model {model!r}: {str(cause).strip().rstrip('.')}. "
            "Give a folder or a Hugging Face name of a sentence model in ONNX form."
        ) from cause


@lru_cache(maxsize=1)
def _loaded(folder: Path, pooling: Pooling | None, max_tokens: int | None, _stamps: object) -> Encoder:
    """Load a model again only after its files have changed."""
    return Encoder(folder, pooling, max_tokens)


@lru_cache
def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import tqdm

    class NoBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

    cached = any(isinstance(try_to_load_from_cache(name, network), str) for network in _NETWORKS)
    return Path(snapshot_download(name, allow_patterns=list(_FILES), tqdm_class=NoBar if cached else None))


def _present(folder: Path) -> list[Path]:
    return [folder / name for name in _FILES if (folder / name).is_file()]


def _stated_pooling(config: dict[str, Any]) -> str:
    modes = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = str(config.get("pooling_mode") or "+".join(modes) or "mean")
    if _POOL_NAMES.get(mode, mode) not in _POOLS:
        raise ValueError(f"its pooling, {mode}, is none of {', '.join(_POOLS)}; choose one with pooling=")
    return _POOL_NAMES.get(mode, mode)
