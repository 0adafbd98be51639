"""Features and principal components against the number of cases. None needs labels."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh_tridiagonal

from cbrtext import CaseGraph, Measurement, Undefined, feature_view
from cbrtext.arrays import Floats

KEPT_VARIANCE = 0.95
MOST_EXACT = 2000  # cases or features; the whole spectrum takes time that grows with their cube
_PROBES, _STEPS = 4, 80


def t2(graph: CaseGraph) -> float:
    """Return the number of features over the number of cases; a nominal feature counts once."""
    return int((graph.cases.data if graph.cases.kind == "table" else graph.features).shape[1]) / len(graph)


def t3(graph: CaseGraph) -> Measurement:
    """Return the number of principal components that keep 95% of the unscaled variance, over that of cases."""
    count, note = graph.cached(_components)
    return Measurement(count / len(graph), notes=note)


def t4(graph: CaseGraph) -> Measurement:
    """Return the same number of components as a share of the columns."""
    count, note = graph.cached(_components)
    return Measurement(count / graph.features.shape[1], notes=note)


def _components(graph: CaseGraph) -> tuple[int, str]:
    vectors = feature_view(graph, "raw").vectors
    if not (vectors.max(axis=0) - vectors.min(axis=0)).sum():
        raise Undefined("no feature varies")
    exact = min(vectors.shape) <= MOST_EXACT
    variances, counts = _spectrum(vectors) if exact else _estimated_spectrum(vectors, graph.seed)
    descending = np.argsort(-variances)
    kept = np.append(0, np.cumsum((variances.clip(min=0) * counts)[descending]))
    count = np.interp(KEPT_VARIANCE * kept[-1], kept, np.append(0, np.cumsum(counts[descending])))
    return int(np.ceil(count - 1e-9)), "" if exact else "from an estimate of the spectrum"


def _spectrum(vectors: Any) -> tuple[Floats, Floats]:
    """Return the eigenvalues of the centred Gram matrix, each with a count of 1."""
    n_cases, n_features = vectors.shape
    if not sparse.issparse(vectors):
        vectors = vectors - vectors.mean(axis=0)
    gram = vectors.T @ vectors if n_features < n_cases else vectors @ vectors.T
    gram = gram.toarray() if sparse.issparse(gram) else gram
    if n_features < n_cases:
        gram -= n_cases * np.outer(vectors.mean(axis=0), vectors.mean(axis=0))
    else:
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
    return np.linalg.eigvalsh(gram).astype(np.float64), np.ones(len(gram))


def _estimated_spectrum(vectors: Any, seed: int) -> tuple[Floats, Floats]:
    """Return points of the same spectrum, and how many eigenvalues each stands for, by Lanczos quadrature."""
    n_cases = vectors.shape[0]
    current = np.random.default_rng(seed).choice([-1.0, 1.0], (n_cases, _PROBES)) / np.sqrt(n_cases)
    previous, diagonal, beside = np.zeros_like(current), [], [np.zeros(_PROBES)]
    for _ in range(_STEPS):
        following = vectors @ (vectors.T @ (current - current.mean(axis=0)))
        following -= following.mean(axis=0) + beside[-1] * previous
        diagonal.append((following * current).sum(axis=0))
        following -= diagonal[-1] * current
        beside.append(np.linalg.norm(following, axis=0))
        previous, current = current, following / beside[-1].clip(min=1e-300)
    spectra = [
        eigh_tridiagonal(*bands) for bands in zip(np.transpose(diagonal), np.transpose(beside[1:-1]), strict=True)
    ]
    counts = np.concatenate([axes[0] ** 2 for _, axes in spectra]) * n_cases / _PROBES
    return np.concatenate([values for values, _ in spectra]), counts
