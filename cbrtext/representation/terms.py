"""Texts as weighted terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import polars as pl
from msgspec import Meta
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Sparse
from cbrtext.compiling import kernel
from cbrtext.errors import DataError, SettingError
from cbrtext.representation.languages import language_name, stemmer_of, stop_words_of, with_own_capitals
from cbrtext.representation.mail import USUAL_PARTS, Part, strip_mail
from cbrtext.representation.selection import best_columns, checked_counts
from cbrtext.representation.tokens import Counts, count_terms
from cbrtext.representation.transformer import Transformer, checked_texts

__all__ = ["BM25", "TermCounts", "TermPresence", "TermVectors"]

type Positive = Annotated[int, Meta(ge=1)]


@dataclass(kw_only=True, eq=False)
class TermCounts(Transformer):
    """Count the terms of texts, or choose columns of a sparse matrix of counts. Subclasses weigh the counts.

    Parameters
    ----------
    language : str
        The language of the stop words and the stemmer, by English name or two-letter code.
    stop_words : bool or list of str
        Whether to drop the language's stop words; or the words to drop.
    stem : bool
        Whether to reduce words to their Snowball stems.
    strip : bool or list of str
        Whether to take headers, quotes and signatures out of mail and news; or which of those and "subjects".
    ngrams : int
        Count the runs of up to this many words.
    characters : pair of int, optional
        In place of words, count the runs of characters within them, from the first length to the second.
    pairs : bool
        Whether Chinese gives pairs of characters as well as single ones, as other scripts without spaces always do.
    min_df : int
        Keep the terms that occur in at least this many texts.
    max_terms : int, optional
        Keep this many terms: those in the most texts and, of equals, the first in alphabetical order.
    """

    language: str = "english"
    stop_words: bool | list[str] = False
    stem: bool = True
    strip: bool | Part | list[Part] = False
    ngrams: Positive = 1
    characters: tuple[Positive, Positive] | None = None
    pairs: bool = False
    min_df: Positive = 1
    max_terms: Positive | None = None

    def prepare(self, texts: Sequence[str]) -> Counts:
        """Count the terms. This learns nothing, so one count serves every fold of a cross-validation."""
        self.check_options()
        if self.characters and (self.ngrams > 1 or self.characters[0] > self.characters[1]):
            raise SettingError("Write characters=[shortest, longest], and leave out ngrams, which is for words.")
        language = language_name(self.language)
        if self.strip:
            parts = USUAL_PARTS if self.strip is True else [self.strip] if isinstance(self.strip, str) else self.strip
            texts = [strip_mail(text, parts) for text in texts]
        dropped = stop_words_of(language) if self.stop_words is True else list(self.stop_words or ())
        return count_terms(
            with_own_capitals(texts, language),
            stop_words=with_own_capitals(dropped, language),
            stem=stemmer_of(language) if self.stem and not self.characters else None,
            ngrams=self.ngrams,
            characters=self.characters,
            pairs=self.pairs,
        )

    def fit_transform(self, data: Any, y: Any = None) -> Sparse:
        """Choose the vocabulary, learn its weights and return the vectors."""
        self.check_options()
        matrix, terms = self._counted(data)
        frequencies = np.zeros(matrix.shape[1], dtype=np.int64)
        _tally(matrix.indices, frequencies)
        columns = np.flatnonzero(frequencies >= self.min_df)
        self.columns_: Ints = columns[best_columns(frequencies[columns], self.max_terms)] if self.max_terms else columns
        self.n_counted_ = matrix.shape[1]
        self.counted_terms_ = terms
        self.terms_ = None if terms is None else terms.gather(self.columns_)
        self._learn(matrix, frequencies[self.columns_])
        return self._vectors(matrix if len(self.columns_) == matrix.shape[1] else matrix[:, self.columns_], matrix)

    def transform(self, data: Any) -> Sparse:
        """Return the vectors of other texts; terms outside the vocabulary are left out."""
        self.check_fitted()
        matrix, terms = self._counted(data)
        if terms is None or self.terms_ is None or terms is self.counted_terms_:  # the last: rows of the same count
            if (terms is not None and self.terms_ is None) or matrix.shape[1] != self.n_counted_:
                raise DataError(f"The queries must be counts of the same {self.n_counted_:,} terms as the cases.")
            return self._vectors(matrix[:, self.columns_], matrix)
        known = terms.is_in(self.terms_.implode())
        kept = matrix[:, known.arg_true().to_numpy()]
        columns = self.terms_.search_sorted(terms.filter(known)).to_numpy().astype(np.int32)[kept.indices]
        kept = sparse.csr_array((kept.data, columns, kept.indptr), (kept.shape[0], len(self.terms_)))
        return self._vectors(kept, matrix)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the terms; for a matrix of counts, the numbers of the columns that were kept."""
        self.check_fitted()
        return self.columns_.astype(str) if self.terms_ is None else self.terms_.to_numpy()

    def _counted(self, data: Any) -> tuple[Sparse, pl.Series | None]:
        if sparse.issparse(data):
            for name in ("stop_words", "strip", "ngrams", "characters"):
                if getattr(self, name) != getattr(TermCounts, name):
                    raise SettingError(f"{name} needs texts, and these cases are counts already.")
            return checked_counts(data), None
        if not isinstance(data, Counts):
            data = self.prepare(checked_texts(data))
        return data.matrix, data.terms

    def _vectors(self, kept: Sparse, counted: Sparse) -> Sparse:
        return sparse.csr_array((self._weights(kept, counted), kept.indices, kept.indptr), kept.shape)

    def _learn(self, counted: Sparse, frequencies: Ints) -> None:
        """Learn from the counts of all terms, and the document frequencies of those kept."""

    def _weights(self, kept: Sparse, counted: Sparse) -> Floats:
        """Return a weight for each count that ``kept`` stores; ``counted`` has the dropped terms too."""
        return np.array(kept.data, dtype=np.float64)


@dataclass(kw_only=True, eq=False)
class TermPresence(TermCounts):
    """Give 1 for each term that a text has. The parameters are those of `TermCounts`."""

    def _weights(self, kept: Sparse, counted: Sparse) -> Floats:
        return np.ones(kept.nnz)


@dataclass(kw_only=True, eq=False)
class TermVectors(TermCounts):
    """Give tf-idf vectors of unit length. The other parameters are those of `TermCounts`.

    A term that occurs ``tf`` times in a text, and in ``df`` of the ``n`` fitted texts, weighs
    ``(1 + ln tf) * (1 + ln((1 + n) / (1 + df)))``. If ``sublinear`` is false, ``tf`` replaces ``1 + ln tf``.

    >>> vectors = TermVectors().fit(["red foxes", "red hen"])
    >>> vectors.get_feature_names_out().tolist()
    ['fox', 'hen', 'red']
    >>> vectors.transform(["a red fox"]).toarray().round(2).tolist()
    [[0.81, 0.0, 0.58]]
    """

    sublinear: bool = True

    def _learn(self, counted: Sparse, frequencies: Ints) -> None:
        self.idf_ = 1 + np.log((1 + counted.shape[0]) / (1 + frequencies))

    def _weights(self, kept: Sparse, counted: Sparse) -> Floats:
        weights = super()._weights(kept, counted)
        _weigh_rows(kept.indptr, kept.indices, weights, self.idf_, self.sublinear)
        return weights


@dataclass(kw_only=True, eq=False)
class BM25(TermCounts):
    """Give Okapi BM25 weights. The other parameters are those of `TermCounts`.

    A term weighs ``ln(1 + (n - df + 0.5) / (df + 0.5)) * tf * (k1 + 1) / (tf + k1 * (1 - b + b * length / mean))``,
    where a text's length counts all its terms, kept or not, and the mean is that of the fitted texts.
    """

    k1: Annotated[float, Meta(ge=0)] = 1.2
    b: Annotated[float, Meta(ge=0, le=1)] = 0.75

    def _learn(self, counted: Sparse, frequencies: Ints) -> None:
        self.idf_ = np.log1p((counted.shape[0] - frequencies + 0.5) / (frequencies + 0.5))
        self.mean_length_ = counted.sum() / counted.shape[0] or 1.0

    def _weights(self, kept: Sparse, counted: Sparse) -> Floats:
        damping = self.k1 * (1 - self.b + self.b * counted.sum(axis=1) / self.mean_length_)
        weights: Floats = (self.k1 + 1) * kept.data / (kept.data + np.repeat(damping, np.diff(kept.indptr)))
        weights *= self.idf_[kept.indices]
        return weights


@kernel()
def _tally(terms: Array, frequencies: Ints) -> None:
    # np.bincount would first copy every entry to 64 bits.
    for term in terms:
        frequencies[term] += 1


@kernel()
def _weigh_rows(starts: Array, terms: Array, values: Floats, idf: Floats, sublinear: bool) -> None:
    for row in range(len(starts) - 1):
        squares = 0.0
        for entry in range(starts[row], starts[row + 1]):
            count = values[entry]
            # Below 1, which only a file of weights has, the logarithm would turn negative.
            values[entry] = (1 + np.log(count) if sublinear and count > 1 else count) * idf[terms[entry]]
            squares += values[entry] ** 2
        scale = 1 / np.sqrt(squares) if squares else 0.0
        for entry in range(starts[row], starts[row + 1]):
            values[entry] *= scale
