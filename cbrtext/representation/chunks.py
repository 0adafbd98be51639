"""The fast first step of tokenising: cut texts at ASCII punctuation and space, and number the pieces.

A corpus has thirty times as many pieces as distinct ones, so all that needs Unicode or a language is done afterwards,
once for each distinct piece.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Array, Ints, spans
from cbrtext.compiling import kernel
from cbrtext.parallel import in_threads, thread_count

__all__ = ["Chunks", "cut_into_chunks"]

_BATCH_CHARACTERS = 2**25
_SPACE = 32
# Each byte in lower case, or 0 if it separates. Bytes of longer UTF-8 characters never separate.
_FOLDED = np.array([b if b > 127 else ord(chr(b).lower()) * chr(b).isalnum() for b in range(256)], dtype=np.uint8)


class Chunks(NamedTuple):
    """Batches of texts as numbers, and what the numbers stand for."""

    batches: list[tuple[Array, Ints, Array]]  # the batch's own numbers; where each text starts; own -> shared number
    distinct: str  # the pieces in the order of their shared numbers, each followed by a space


def cut_into_chunks(texts: Sequence[str]) -> Chunks:
    """Cut and number the texts, in threads."""
    characters = sum(map(len, texts))
    n_batches = max(1 + characters // _BATCH_CHARACTERS, thread_count() if characters > 2**18 else 1)

    def cut(rows: slice) -> tuple[Array, Ints, Array]:
        return _cut([text.encode(errors="replace") for text in texts[rows]])

    parts = list(in_threads(cut, spans(len(texts), max(1, -(-len(texts) // n_batches))), "Reading words"))
    shared, starts, distinct = _cut([pieces.tobytes() for _, _, pieces in parts])
    batches = [(part[0], part[1], shared[starts[at] : starts[at + 1]]) for at, part in enumerate(parts)]
    return Chunks(batches, distinct.tobytes().decode())


def _cut(texts: list[bytes]) -> tuple[Array, Ints, Array]:
    joined = np.frombuffer(b" ".join([*texts, b""]), dtype=np.uint8)
    ends = np.cumsum([len(text) + 1 for text in texts], dtype=np.int64)
    # Pages that are never written cost nothing, so the outputs can be sized for the worst case.
    numbers, starts = np.empty(len(joined) // 2, dtype=np.int32), np.zeros(len(texts) + 1, dtype=np.int64)
    pieces, piece_starts = np.empty(len(joined), dtype=np.uint8), np.zeros(len(numbers) + 2, dtype=np.int64)
    n_pieces = _number_pieces(joined, ends, _FOLDED, numbers, starts, pieces, piece_starts)
    return numbers[: starts[-1]], starts, pieces[: piece_starts[n_pieces]]


@kernel()
def _home(key: np.uint64, table: Array) -> np.uint64:
    return ((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & np.uint64(len(table) - 1)


@kernel(allocates=True)
def _doubled(table: Array) -> Array:
    larger = np.zeros((2 * len(table), 2), dtype=np.uint64)
    for old in range(len(table)):
        if table[old, 1]:
            slot = _home(table[old, 0], larger)
            while larger[slot, 1]:
                slot = (slot + np.uint64(1)) & np.uint64(len(larger) - 1)
            larger[slot, 0], larger[slot, 1] = table[old, 0], table[old, 1]
    return larger


@kernel(allocates=True)
def _number_pieces(
    text: Array, ends: Ints, folded: Array, numbers: Array, starts: Ints, pieces: Array, piece_starts: Ints
) -> int:
    """Look each piece up in an open hash table of (key, number + 1), and return how many are distinct."""
    table = np.zeros((2**14, 2), dtype=np.uint64)
    one, long_flag = np.uint64(1), np.uint64(2**63)
    at, count, n_pieces = np.uint64(0), 0, 0
    for row in range(len(ends)):
        while at < ends[row]:
            first, key = at, np.uint64(0)
            while folded[text[at]]:
                key = key * np.uint64(257) + folded[text[at]]
                at += one
            begin, length = np.int64(first), np.int64(at - first)
            at += one
            if length == 0:
                continue
            key |= long_flag if length > 7 else np.uint64(0)  # up to seven bytes, the key is the piece itself
            slot = _home(key, table)
            while table[slot, 1]:
                if table[slot, 0] == key and (
                    length <= 7 or _equal(text, begin, length, folded, pieces, piece_starts, table[slot, 1])
                ):
                    break
                slot = (slot + one) & np.uint64(len(table) - 1)
            if not table[slot, 1]:
                start = piece_starts[n_pieces]
                for offset in range(length):
                    pieces[start + offset] = folded[text[begin + offset]]
                pieces[start + length] = _SPACE
                n_pieces += 1
                piece_starts[n_pieces] = start + length + 1
                table[slot, 0], table[slot, 1] = key, n_pieces
            numbers[count] = table[slot, 1] - one
            count += 1
            if 2 * n_pieces > len(table):
                table = _doubled(table)
        starts[row + 1] = count
    return n_pieces


@kernel()
def _equal(
    text: Array, first: np.int64, length: np.int64, folded: Array, pieces: Array, piece_starts: Ints, entry: int
) -> bool:
    start = piece_starts[np.int64(entry) - 1]
    if piece_starts[entry] - start != length + 1:
        return False
    differences = 0
    for offset in range(length):
        differences |= pieces[start + offset] ^ folded[text[first + offset]]
    return differences == 0
