"""Hashes of what cases contain. They order the cases, so that ties follow content and not position."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import scipy  # loads scipy.sparse on first use, so that reading a file need not wait for it
from numpy.typing import NDArray

from cbrtext.arrays import Array, Sparse, spans

__all__ = ["Hashes", "hash_dense", "hash_objects", "hash_sparse", "hash_texts", "hash_unordered", "mix"]

type Hashes = NDArray[np.uint64]


def mix(values: Hashes) -> Hashes:
    """Scramble 64-bit integers one to one, with the constants of SplitMix64."""
    mixed: Hashes = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def hash_texts(texts: Iterable[str]) -> Hashes:
    """Return one hash for each text, the same in every process and on every machine."""
    digests = (hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8] for text in texts)
    return np.frombuffer(b"".join(digests), dtype="<u8").astype(np.uint64)


def hash_sparse(matrix: Sparse) -> Hashes:
    """Return one hash for each row, equal to that of the row's dense form."""
    bits = scipy.sparse.csr_array((_bits(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
    return mix(bits @ _column_keys(matrix.shape[1]))


def hash_dense(matrix: Array) -> Hashes:
    """Return one hash for each row."""
    keys = _column_keys(matrix.shape[1])
    return mix(np.concatenate([_bits(_plain(matrix[rows])) @ keys for rows in spans(len(matrix), 1024)]))


def hash_unordered(matrix: Any) -> Hashes:
    """Return one hash for each row of an array or a sparse matrix, whatever the order of its columns."""
    parts = (scipy.sparse.csr_array(matrix[rows]) for rows in spans(matrix.shape[0], 256))
    ones = np.ones(matrix.shape[1], dtype=np.uint64)
    return mix(
        np.concatenate(
            [scipy.sparse.csr_array((mix(_bits(p.data)), p.indices, p.indptr), p.shape) @ ones for p in parts]
        )
    )


def hash_objects(objects: Iterable[object]) -> Hashes:
    """Return one hash for each Python object, from its values and not its address."""
    return hash_texts(map(_spelt, objects))


def _spelt(value: object, depth: int = 8) -> str:
    if isinstance(value, str | bytes | int | float | None) or depth == 0:
        return repr(value) if depth else ""
    if isinstance(value, Mapping | Set):
        return repr(
            sorted(_spelt(part, depth - 1) for part in (value.items() if isinstance(value, Mapping) else value))
        )
    if isinstance(value, list | tuple | np.ndarray):
        return repr([_spelt(part, depth - 1) for part in value])
    return _spelt(vars(value), depth - 1) if hasattr(value, "__dict__") else re.sub(r" at 0x\w+", "", repr(value))


def _plain(values: Array) -> Array:
    """Give -0.0 and the many NaNs one bit pattern each."""
    return np.where(np.isnan(values), np.nan, values + 0.0)


def _bits(values: Array) -> Hashes:
    # Round numbers end in zero bits, which a product would keep: swap the bytes in from the other end.
    bits = values.astype(np.float64, copy=False).view(np.uint64)
    folded: Hashes = bits.byteswap()
    folded += bits
    return folded


def _column_keys(n_columns: int) -> Hashes:
    return mix(np.arange(n_columns, dtype=np.uint64)) | np.uint64(1)
