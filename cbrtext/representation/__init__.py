"""Representations: from texts or tables to vectors. Each is a scikit-learn transformer."""

from cbrtext.representation.choice import Fitted, Representation, choose_representation
from cbrtext.representation.terms import TermVectors

__all__ = ["Fitted", "Representation", "TermVectors", "choose_representation"]
