"""The sparse format of SVMlight and LIBSVM."""

import io
import re
from itertools import islice

import numpy as np
import polars as pl
import scipy

from cbrtext.arrays import Sparse
from cbrtext.cases.files.columnar import column_of
from cbrtext.cases.files.content import Content
from cbrtext.cases.files.records import Options, Records, SparseColumns, Verbatim
from cbrtext.errors import DataError

__all__ = ["is_svmlight", "read_svmlight"]

_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_LINE = re.compile(
    rf"(?P<labels>{_NUMBER}(?:,{_NUMBER})*+(?!\S))?+\s*+(?:qid:(?P<qid>\S++)\s*+)?+"
    rf"(?P<pairs>(?:[0-9]{{1,15}}+:{_NUMBER}(?!\S)\s*+)*+)"
)
_WIDEST = 2**21  # indices beyond this are hashes, and only those that occur become columns
_FEWEST_TERMS, _DENSEST_COUNTS = 500, 0.2


def is_svmlight(text: str) -> bool:
    """Tell whether the first lines are labels followed by index:value pairs."""
    bodies = filter(None, (line.partition("#")[0].strip() for line in io.StringIO(text, newline="")))
    matches = [_LINE.fullmatch(body) for body in islice(bodies, 5)]
    return all(matches) and any(match and match["labels"] and match["pairs"] for match in matches)


def read_svmlight(content: Content, options: Options) -> Records:
    """Return a record for each line, with its label, qid and comment as columns beside the matrix."""
    text, notes = content.decode(options.encoding)
    source = io.StringIO(text, newline="").readlines()
    lines, labels, qids, comments, pairs = [], [], [], [], []
    for number, line in enumerate(source, start=1):
        body, _, comment = line.partition("#")
        if body := body.strip():
            match = _LINE.match(body)
            if match is None or match.end() < len(body):
                fault = body[match.end() if match else 0 :].split()[0]
                raise DataError(f"Line {number:,} has {fault!r:.40} where svmlight has index:value. Mend it.")
            lines.append(number)
            labels.append([_label(label) for label in (match["labels"] or "").split(",") if label])
            qids.append(match["qid"])
            comments.append(comment.strip() or None)
            pairs.append(match["pairs"])
    if not any(pairs):
        raise DataError("The file is empty of index:value pairs.")
    are_sets = max(map(len, labels)) > 1
    columns = {"label": column_of(labels if are_sets else [label[0] if label else None for label in labels])}
    columns |= {name: column_of(values) for name, values in {"qid": qids, "info": comments}.items() if any(values)}
    names, matrix = _matrix(pairs, lines)
    counts = _are_term_counts(matrix)
    if counts:
        notes.append("The values were taken for word counts; --representation changes their weighting.")
    verbatim = Verbatim("".join(source[: lines[0] - 1]), [source[line - 1] for line in lines])
    sparse = SparseColumns(names, matrix, counts)
    return Records(content.path.stem, pl.DataFrame(columns), notes, lines, sparse=sparse, verbatim=verbatim)


def _label(written: str) -> int | float:
    """Labels are numbers in this format, so +1, 1 and 1.0 are one class."""
    number = float(written)
    return int(number) if number.is_integer() else number


def _matrix(pairs: list[str], lines: list[int]) -> tuple[list[str], Sparse]:
    numbers = np.concatenate([np.array(row.replace(":", " ").split(), dtype=float) for row in pairs])
    indices, values = numbers[::2].astype(np.int64), numbers[1::2]
    sizes = [row.count(":") for row in pairs]
    first, last = min(1, int(indices.min())), int(indices.max())
    kept = np.unique(indices) if last > _WIDEST else np.arange(first, last + 1)
    places = np.repeat(np.arange(len(pairs)), sizes), np.searchsorted(kept, indices)
    matrix = scipy.sparse.coo_array((values, places), shape=(len(pairs), len(kept))).tocsr()
    if len(repeats := np.flatnonzero(np.diff(matrix.indptr) < sizes)):
        raise DataError(f"Line {lines[repeats[0]]:,} gives an index twice. Keep one of its values.")
    return list(map(str, kept.tolist())), matrix


def _are_term_counts(matrix: Sparse) -> bool:
    """Tell counts from the pixels, ratings and one-hot codes that are whole numbers too."""
    values, n_terms = matrix.data[matrix.data != 0], len(np.unique(matrix.indices))
    if n_terms < _FEWEST_TERMS or len(values) > _DENSEST_COUNTS * matrix.shape[0] * n_terms:
        return False
    return bool((values == np.abs(values).round()).all() and len(values) < 3 * (values == 1).sum() < 3 * len(values))
