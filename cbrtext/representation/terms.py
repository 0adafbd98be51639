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
from cbrtext.errors import DataError
from cbrtext.representation.languages import language_name, stemmer_of, stop_words_of
from cbrtext.representation.tokens import Counts, count_terms
from cbrtext.representation.transformer import Transformer

__all__ = ["TermVectors"]


@dataclass(kw_only=True, eq=False)
class TermVectors(Transformer):
    """Turn texts, or a sparse matrix of term counts, into tf-idf vectors of unit length.

    A term that occurs ``tf`` times in a text, and in ``df`` of the ``n`` fitted texts, weighs
    ``(1 + ln tf) * (1 + ln((1 + n) / (1 + df)))``.

    Parameters
    ----------
    language : str
        The language of the stop words and the stemmer, by English name or two-letter code.
    stop_words : bool or list of str
        Whether to drop the language's stop words; or the words to drop.
    stem : bool
        Whether to reduce words to their Snowball stems.
    min_df : int
        Keep the terms that occur in at least this many texts.
    sublinear : bool
        If false, ``tf`` stands in place of ``1 + ln tf``.

    Examples
    --------
    >>> vectors = TermVectors().fit(["red foxes", "red hen"])
    >>> vectors.get_feature_names_out().tolist()
    ['fox', 'hen', 'red']
    >>> vectors.transform(["a red fox"]).toarray().round(2).tolist()
    [[0.81, 0.0, 0.58]]
    """

    language: str = "english"
    stop_words: bool | list[str] = False
    stem: bool = True
    min_df: Annotated[int, Meta(ge=1)] = 1
    sublinear: bool = True

    def prepare(self, texts: Sequence[str]) -> Counts:
        """Count the terms. This learns nothing, so one count serves every fold of a cross-validation."""
        language = language_name(self.language)
        dropped = stop_words_of(language) if self.stop_words is True else self.stop_words or ()
        return count_terms(texts, stop_words=dropped, stem=stemmer_of(language) if self.stem else None)

    def fit_transform(self, data: Any, y: Any = None) -> Sparse:
        """Choose the vocabulary, learn its weights and return the vectors."""
        matrix, terms = self._counted(data)
        frequencies = np.bincount(matrix.indices, minlength=matrix.shape[1])
        self.columns_: Ints = np.flatnonzero(frequencies >= self.min_df)
        self.n_counted_ = matrix.shape[1]
        self.terms_ = None if terms is None else terms.gather(self.columns_)
        self.idf_ = 1 + np.log((1 + matrix.shape[0]) / (1 + frequencies[self.columns_]))
        return self._weigh(matrix if len(self.columns_) == matrix.shape[1] else matrix[:, self.columns_])

    def transform(self, data: Any) -> Sparse:
        """Return the vectors of other texts; terms outside the vocabulary are left out."""
        matrix, terms = self._counted(data)
        if terms is None or self.terms_ is None:
            if terms is not None or matrix.shape[1] != self.n_counted_:
                raise DataError(f"The queries must be counts of the same {self.n_counted_:,} terms as the cases.")
            return self._weigh(matrix[:, self.columns_])
        known = terms.is_in(self.terms_.implode())
        kept = matrix[:, known.arg_true().to_numpy()]
        columns = self.terms_.search_sorted(terms.filter(known)).to_numpy().astype(np.int32)[kept.indices]
        return self._weigh(sparse.csr_array((kept.data, columns, kept.indptr), (kept.shape[0], len(self.terms_))))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the terms; for a matrix of counts, the numbers of the columns that were kept."""
        return self.columns_.astype(str) if self.terms_ is None else self.terms_.to_numpy()

    def _counted(self, data: Any) -> tuple[Sparse, pl.Series | None]:
        if sparse.issparse(data):
            return sparse.csr_array(data, dtype=np.float64), None
        counts = data if isinstance(data, Counts) else self.prepare(list(data))
        return counts.matrix, counts.terms

    def _weigh(self, counts: Sparse) -> Sparse:
        vectors = sparse.csr_array((counts.data.copy(), counts.indices, counts.indptr), counts.shape)
        _weigh_rows(vectors.indptr, vectors.indices, vectors.data, self.idf_, self.sublinear)
        return vectors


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
