"""Texts as sentence embeddings."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from cbrtext.arrays import Array, spans
from cbrtext.parallel import in_threads
from cbrtext.representation.encoder import Pooling, load_encoder
from cbrtext.representation.transformer import Transformer, checked_texts
from cbrtext.representation.vectorcache import VectorCache

__all__ = ["Embeddings"]

_TEXTS_IN_TASK = 16


@dataclass(kw_only=True, eq=False)
class Embeddings(Transformer):
    """Turn texts into sentence embeddings of unit length. Long texts are cut, and an empty one gets zeros.

    Parameters
    ----------
    model : str
        A folder, or a Hugging Face name, with ``tokenizer.json`` and ``onnx/model.onnx`` or ``model.onnx``.
    pooling : {"mean", "cls", "max", "last"}, optional
        By default what the model states, or else the mean.
    max_tokens : int, optional
        Where texts are cut. By default what the model states, or else 512.
    """

    model: str = "Xenova/all-MiniLM-L6-v2"
    pooling: Pooling | None = None
    max_tokens: Annotated[int, Meta(ge=3)] | None = None

    def prepare(self, texts: Sequence[str]) -> Array:
        """Embed the texts that the cache lacks. Nothing is learned, so this serves every fold."""
        encoder = load_encoder(self.model, self.pooling, self.max_tokens)
        cache = VectorCache(encoder.identity)
        keys = [hashlib.sha256(text.encode()).digest() for text in texts]
        distinct = dict(zip(keys, texts, strict=True))
        vectors = cache.read(distinct)
        missing = [key for key in distinct if key not in vectors]

        def embed(span: slice) -> dict[bytes, Array]:
            return {key: encoder.encode(distinct[key]) for key in missing[span]}

        for new in in_threads(embed, spans(len(missing), _TEXTS_IN_TASK), "Embedding texts"):
            cache.write(new)
            vectors |= new
        return np.array([vectors[key] for key in keys], np.float32).reshape(len(keys), encoder.width)

    def fit_transform(self, data: Any, y: Any = None) -> Array:
        """Return the vectors; there is nothing to learn."""
        return self.transform(data)

    def transform(self, data: Any) -> Array:
        """Return the vectors of texts; prepared ones pass as they are."""
        return data if isinstance(data, np.ndarray) and data.dtype.kind == "f" else self.prepare(checked_texts(data))
