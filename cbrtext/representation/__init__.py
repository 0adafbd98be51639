"""Representations: from texts or tables to vectors. Each is a scikit-learn transformer."""

from cbrtext.representation.choice import Fitted, Representation, choose_representation
from cbrtext.representation.embeddings import Embeddings
from cbrtext.representation.scaling import MinMaxScaling, StandardScaling
from cbrtext.representation.selection import ChiSquared
from cbrtext.representation.semantic import Cooccurrence, LatentProjection, LatentRelatedness, Npmi
from cbrtext.representation.terms import BM25, TermCounts, TermPresence, TermVectors

__all__ = [
    "BM25",
    "ChiSquared",
    "Cooccurrence",
    "Embeddings",
    "Fitted",
    "LatentProjection",
    "LatentRelatedness",
    "MinMaxScaling",
    "Npmi",
    "Representation",
    "StandardScaling",
    "TermCounts",
    "TermPresence",
    "TermVectors",
    "choose_representation",
]
