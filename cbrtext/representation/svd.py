"""The truncated singular value decomposition."""

from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats
from cbrtext.parallel import single_threaded_blas

__all__ = ["leading_directions"]

_MOST_FOR_DENSE = 600  # up to this many rows or columns, the whole Gram matrix is quicker than iterating


def leading_directions(matrix: Any, rank: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Return the largest singular values, at most ``rank`` and none that is 0, and the right vectors as columns."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    is_tall = matrix.shape[0] >= matrix.shape[1]
    tall, wide = (matrix, matrix.T) if is_tall else (matrix.T, matrix)
    side = tall.shape[1]
    with single_threaded_blas():
        if side > max(_MOST_FOR_DENSE, rank + 1) and abs(matrix).sum() > 0:
            gram = LinearOperator((side, side), lambda vector: wide @ (tall @ vector), dtype=np.float64)
            squares, vectors = eigsh(gram, rank, tol=1e-6, rng=seed)
        else:
            gram = wide @ tall
            squares, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
        values = np.sqrt(squares.clip(min=0))
        kept = [at for at in np.argsort(-values, kind="stable")[:rank] if values[at] > 1e-6 * values.max()]
        vectors = vectors[:, kept] if is_tall else tall @ (vectors[:, kept] / values[kept])
    return values[kept], np.ascontiguousarray(vectors)
