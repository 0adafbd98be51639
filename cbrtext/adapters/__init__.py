"""cbrtext's parts in the forms that scikit-learn and imbalanced-learn expect. Importing this imports scikit-learn."""

from cbrtext.adapters.editor import Editor
from cbrtext.adapters.graph_transformer import GraphTransformer
from cbrtext.adapters.representations import make_representation
from cbrtext.adapters.scorer import measure_scorer
from cbrtext.classification.neighbours import CaseRetrievalNet, NearestNeighbours
from cbrtext.classification.predicting import make_classifier

__all__ = [
    "CaseRetrievalNet",
    "Editor",
    "GraphTransformer",
    "NearestNeighbours",
    "make_classifier",
    "make_representation",
    "measure_scorer",
]
