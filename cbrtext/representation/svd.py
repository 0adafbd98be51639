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
    from scipy.sparse.linalg import svds

    with single_threaded_blas():
        if min(matrix.shape) > max(_MOST_FOR_DENSE, rank + 1) and abs(matrix).sum() > 0:
            _, values, transposed = svds(matrix, rank, tol=1e-3, rng=seed, return_singular_vectors="vh")
            vectors = transposed.T
        else:
            tall = matrix.shape[0] >= matrix.shape[1]
            gram = matrix.T @ matrix if tall else matrix @ matrix.T
            squares, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
            values, vectors = np.sqrt(squares[-rank:].clip(min=0)), vectors[:, -rank:]
            vectors = vectors if tall else matrix.T @ vectors / values.clip(min=1e-300)
    kept = [at for at in np.argsort(-values, kind="stable") if values[at] > 1e-6 * values.max()]
    return values[kept], np.ascontiguousarray(vectors[:, kept])
