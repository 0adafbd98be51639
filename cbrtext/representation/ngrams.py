"""Runs of words and of characters. Only the distinct ones are ever spelled out."""

import numpy as np
import polars as pl
from scipy import sparse

from cbrtext.arrays import Array, Ints, Sparse

__all__ = ["character_ngrams", "count_word_ngrams"]


def character_ngrams(words: pl.DataFrame, shortest: int, longest: int) -> pl.DataFrame:
    """Replace each word, with a space on either side, by its runs of characters; one too short for any stays whole."""
    word = pl.col("word")
    padded = words.with_columns(word=" " + word + " ")
    length = word.str.len_chars().cast(pl.Int64)
    runs = [padded.filter(length < shortest)]
    for size in range(shortest, min(longest, padded.select(length.max()).item() or 0) + 1):
        starts = padded.filter(length >= size).with_columns(at=pl.int_ranges(length - size + 1)).explode("at")
        runs.append(starts.select("piece", word.str.slice(pl.col("at"), size)))
    return pl.concat(runs).sort("piece")


def count_word_ngrams(sequence: Array, lengths: Ints, words: pl.Series, longest: int) -> tuple[Sparse, pl.Series]:
    """Count the runs of 1 to ``longest`` words, given all the texts' word numbers end to end. The terms are sorted."""
    text_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def counted(texts: Array, numbers: Array, n_terms: int) -> Sparse:
        entries = (np.ones(len(texts), dtype=np.int32), (texts, numbers.astype(np.int32)))
        return sparse.csc_array(entries, shape=(len(lengths), n_terms))

    blocks, names = [counted(text_of, sequence, len(words))], [words]
    last, numbers = np.arange(len(sequence)), sequence  # where each run ends, and which run it is
    continues = np.append(text_of[1:] == text_of[:-1], False)
    for _ in range(1, min(longest, int(lengths.max(initial=0)))):
        longer = continues[last]
        last = last[longer] + 1
        codes, numbers = np.unique(numbers[longer].astype(np.int64) * len(words) + sequence[last], return_inverse=True)
        names.append(names[-1].gather(codes // len(words)) + " " + words.gather(codes % len(words)))
        blocks.append(counted(text_of[last], numbers, len(codes)))
    terms = pl.concat(names)
    order = terms.arg_sort()
    return sparse.hstack(blocks, format="csc")[:, order.to_numpy()].tocsr(), terms.gather(order)
