"""How badly a hyperplane separates each pair of classes: in [0, 1], and higher where it does worse."""

import numpy as np

from cbrtext import CaseGraph, Form, Measurement, pairwise_svms


def l1(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the mean over pairs of ``S / (1 + S)``, where ``S`` is the SVM's mean slack, ``max(0, 1 - margin)``."""
    view, planes = pairwise_svms(graph, form)
    slacks = np.array([(1 - plane.margins(view.dense(plane.rows))).clip(min=0).mean() for plane in planes])
    return Measurement(float(np.mean(slacks / (1 + slacks))), notes=view.pairs_note)


def l2(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the mean over pairs of the SVM's training error.

    >>> from cbrtext import CaseBase, build_graph
    >>> l2(build_graph(CaseBase([[0], [1], [10], [11]], list("aabb")))).value
    0.0
    """
    view, planes = pairwise_svms(graph, form)
    return Measurement(float(np.mean([plane.error(view.dense(plane.rows)) for plane in planes])), notes=view.pairs_note)
