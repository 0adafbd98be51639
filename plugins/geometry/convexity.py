"""Errors on points interpolated within each class: in [0, 1], and higher where classes are less convex."""

import numpy as np

from cbrtext import CaseGraph, Form, Measurement, feature_view, pairwise_svms

from .latent import RANK, latent_graph, latent_note


def l3(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the mean over pairs of classes of a linear SVM's error on the interpolated points."""
    view, planes = pairwise_svms(graph, form)
    errors = [plane.error(view.interpolated[plane.rows]) for plane in planes]
    return Measurement(float(np.mean(errors)), notes=view.pairs_note)


def n4(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the error of the nearest real case on the interpolated points; a point with no neighbour is an error."""
    view = feature_view(graph, form)
    if view.latent:
        space, note = latent_graph(graph, view).space, latent_note(view)
        points = view.interpolated[:, :RANK]
    else:
        space, points, note = graph.space.subset(graph.order), view.interpolated, ""
    nearest = space.nearest(1, space.place(points), dissimilar=True).positions[:, 0]
    return Measurement(float(np.mean((nearest < 0) | (view.codes[nearest] != view.codes))), notes=note)
