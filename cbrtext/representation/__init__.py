"""Representations: from texts or tables to vectors. Each is a scikit-learn transformer."""

from cbrtext.representation.choice import Fitted, Representation, choose_representation
from cbrtext.representation.selection import ChiSquared
from cbrtext.representation.terms import BM25, TermCounts, TermPresence, TermVectors

__all__ = [
    "BM25",
    "ChiSquared",
    "Fitted",
    "Representation",
    "TermCounts",
    "TermPresence",
    "TermVectors",
    "choose_representation",
]
