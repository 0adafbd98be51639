"""From texts to a matrix of term counts. Nothing is learned here, so counting before a split leaks nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from cbrtext.arrays import Array, Ints, Sparse
from cbrtext.parallel import in_threads
from cbrtext.representation.chunks import Chunks, cut_into_chunks
from cbrtext.representation.ngrams import character_ngrams, count_word_ngrams

__all__ = ["Counts", "count_terms"]

_UNSEGMENTED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# A run of a script that puts no spaces between words; a word, with its combining marks; or an emoji.
_TOKEN = (
    rf"{_UNSEGMENTED}+|[\p{{L}}\p{{N}}--{_UNSEGMENTED}][\p{{L}}\p{{M}}\p{{N}}--{_UNSEGMENTED}]*"
    r"|\p{Extended_Pictographic}"
)
_INVISIBLE = r"[\u00ad\u200c\u200d\u2060\ufeff]"  # soft hyphens and joiners, which lie inside words


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each term occurs in each text."""

    matrix: Sparse
    terms: pl.Series  # sorted, so that no sum over terms depends on the order of the texts

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of texts and terms."""
        return self.matrix.shape[0], self.matrix.shape[1]

    def __getitem__(self, rows: Ints) -> Counts:
        return Counts(self.matrix[rows], self.terms)


def count_terms(
    texts: Sequence[str],
    *,
    stop_words: Sequence[str] = (),
    stem: Callable[[list[str]], list[str]] | None = None,
    ngrams: int = 1,
    characters: tuple[int, int] | None = None,
    pairs: bool = False,
) -> Counts:
    """Count lower-case words; scripts without spaces give their characters and, but for Chinese, their pairs.

    >>> counts = count_terms(["Café, CAFÉ and tea", "绿茶"], stop_words=["and"], pairs=True)
    >>> counts.terms.to_list(), counts.matrix.toarray().tolist()
    (['café', 'tea', '绿', '绿茶', '茶'], [[2.0, 1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0, 1.0]])
    """
    chunks = cut_into_chunks(texts)
    pieces = pl.Series([chunks.distinct]).str.split(" ")[0][:-1]
    words = _words(pieces)
    if not characters:
        # A Chinese character has a meaning, where kana or Thai letters have only a sound. Word n-grams pair them all.
        paired = pl.lit(pairs) | pl.col("word").str.contains(r"\P{Han}")
        words = _split_runs(words, paired & (ngrams == 1))
    if len(stop_words):
        dropped = _normal(pl.Series(stop_words)).str.extract_all(r"[^'\u2019]+").explode()  # texts are cut there too
        words = words.filter(~pl.col("word").is_in(dropped.implode()))
    if characters:
        words = character_ngrams(words, *characters)
    numbers, terms = _number_terms(words.select("word"), stem)
    starts = np.append(0, np.cumsum(np.bincount(words["piece"].to_numpy(), minlength=len(pieces))))
    terms_of_pieces = _occurrences(numbers, starts, len(terms))
    if ngrams > 1:
        matrix, terms = count_word_ngrams(*_in_sequence(chunks, terms_of_pieces), terms, ngrams)
        return Counts(_as_floats(matrix), terms)

    def count(batch: tuple[Array, Ints, Array]) -> Sparse:
        own_numbers, text_starts, shared = batch
        # The detour through columns sorts each row's terms in linear time.
        return (_occurrences(own_numbers, text_starts, len(shared)) @ terms_of_pieces[shared]).tocsc().tocsr()

    matrix = sparse.vstack(list(in_threads(count, chunks.batches, "Counting words")), format="csr")
    return Counts(_as_floats(matrix), terms)


def _in_sequence(chunks: Chunks, terms_of_pieces: Sparse) -> tuple[Array, Ints]:
    """Return the numbers of all the texts' terms as they come, and how many each text has."""
    numbers, lengths = [], []
    for own_numbers, text_starts, shared in chunks.batches:
        pieces = terms_of_pieces[shared[own_numbers]]
        numbers.append(pieces.indices)
        lengths.append(np.diff(pieces.indptr[text_starts]))
    return np.concatenate(numbers), np.concatenate(lengths)


def _normal(texts: pl.Series) -> pl.Series:
    lower = texts.str.normalize("NFKC").str.to_lowercase().str.replace_all(_INVISIBLE, "")
    return lower.str.replace_all("i\u0307", "i", literal=True)  # a dotted capital I lowers to an i with two dots


def _words(pieces: pl.Series) -> pl.DataFrame:
    """Return the words of the pieces, in order. A piece of ASCII is a word already."""
    frame = pl.DataFrame({"word": pieces}).with_row_index("piece")
    plain = pieces.str.len_bytes() == pieces.str.len_chars()
    others = frame.filter(~plain)
    split = others.with_columns(_normal(others["word"]).str.extract_all(_TOKEN)).explode("word").drop_nulls()
    return pl.concat([frame.filter(plain), split]).sort("piece", maintain_order=True)


def _split_runs(words: pl.DataFrame, paired: pl.Expr) -> pl.DataFrame:
    """Replace each run of an unsegmented script by its characters, and by their pairs too if it is ``paired``."""
    word, at = pl.col("word"), pl.col("at")
    run = word.str.contains(f"^{_UNSEGMENTED}")
    if not words.select(run.any()).item():
        return words
    # Even steps are the characters, and odd ones the pairs between them.
    steps = pl.int_ranges(
        0, pl.when("run").then(2 * word.str.len_chars() - 1).otherwise(1), pl.when(paired).then(1).otherwise(2)
    )
    parts = words.lazy().with_columns(run=run).with_columns(at=steps).explode("at")
    part = pl.when("run").then(word.str.slice(at // 2, 1 + at % 2)).otherwise(word)
    return parts.select("piece", part).collect(engine="streaming")


def _number_terms(words: pl.DataFrame, stem: Callable[[list[str]], list[str]] | None) -> tuple[Array, pl.Series]:
    """Return each word's term number, and the sorted terms."""
    distinct = words.unique()
    stems = pl.Series(stem(distinct["word"].to_list()), dtype=pl.String) if stem else distinct["word"]
    numbers = stems.rank("dense").cast(pl.Int32) - 1
    example = np.empty(numbers.to_numpy().max(initial=-1) + 1, dtype=np.int64)
    example[numbers.to_numpy()] = np.arange(len(numbers))
    numbered = words.join(distinct.with_columns(number=numbers), on="word", maintain_order="left")
    return numbered["number"].to_numpy(writable=True), stems.gather(example)


def _occurrences(numbers: Array, starts: Ints, n_columns: int) -> Sparse:
    shape = (len(starts) - 1, n_columns)
    return sparse.csr_array((np.ones(len(numbers), dtype=np.int32), numbers, starts.astype(np.int32)), shape=shape)


def _as_floats(matrix: Sparse) -> Sparse:
    return sparse.csr_array((matrix.data.astype(np.float64), matrix.indices, matrix.indptr), shape=matrix.shape)
