"""Fisher's discriminant ratios, as ``1 / (1 + ratio)``: in [0, 1], and higher where classes overlap more."""

import numpy as np
from scipy import sparse

from cbrtext import CaseGraph, Form, Measurement, feature_view
from cbrtext.arrays import Floats, membership


def f1(graph: CaseGraph, *, form: Form = "raw") -> Measurement:
    """Return ``1 / (1 + r)`` for the feature with the highest ratio ``r`` of between-class to within-class variance.

    >>> from cbrtext import CaseBase, build_graph
    >>> f1(build_graph(CaseBase([[0], [2], [4], [6]], list("aabb")))).value  # r = 16 / 4
    0.2
    """
    view = feature_view(graph, form)
    # Shifting a dense column changes no ratio, and spares its squares the loss of digits.
    vectors = view.vectors if sparse.issparse(view.vectors) else sparse.csr_array(view.vectors - view.vectors[0])
    sizes = np.bincount(view.codes)
    sums = membership(view.codes) @ vectors
    squares = (vectors**2).sum(axis=0)
    within = squares - (sums**2).T @ (1 / sizes)
    total = squares - sums.sum(axis=0) ** 2 / len(graph)
    varies = total > 1e-12 * squares
    return Measurement(float((within[varies] / total[varies]).clip(min=0).min(initial=1)), notes=view.note)


def f1v(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the mean over pairs of classes of ``1 / (1 + r)``, with ``r`` the ratio along the best direction.

    ``r = d' W+ d``, where ``d`` joins the class means, ``W`` is the mean of their covariances, weighted by size, and
    ``+`` the pseudo-inverse.
    """
    view = feature_view(graph, form)
    values = [1 / (1 + _ratio(view.dense(view.members[a]), view.dense(view.members[b]))) for a, b in view.pairs]
    return Measurement(float(np.mean(values)), notes=view.pairs_note)


def _ratio(first: Floats, second: Floats) -> float:
    spread = np.ptp(np.vstack([first, second]), axis=0)
    first, second = (rows[:, spread > 0] / spread[spread > 0] for rows in (first, second))
    shares = [len(rows) / (len(first) + len(second)) / max(1, len(rows) - 1) for rows in (first, second)]
    deviations = np.vstack(
        [(rows - rows.mean(axis=0)) * share**0.5 for rows, share in zip((first, second), shares, strict=True)]
    )
    tall = len(deviations) >= deviations.shape[1]
    variances, axes = np.linalg.eigh(deviations.T @ deviations if tall else deviations @ deviations.T)
    variances, axes = variances[variances > 1e-12], axes[:, variances > 1e-12]
    axes = axes if tall else deviations.T @ axes / np.sqrt(variances)
    between = first.mean(axis=0) - second.mean(axis=0)
    along = between @ axes
    # Where the means differ in a direction without variance, the pseudo-inverse would miss a perfect separation.
    if between @ between - along @ along > 1e-9:
        return np.inf
    return float((along**2 / variances).sum())
