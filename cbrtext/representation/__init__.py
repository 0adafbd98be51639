"""Representations: from texts or tables to vectors. Each is a scikit-learn transformer."""

from cbrtext.representation.choice import Representation, choose_representation
from cbrtext.representation.terms import TermVectors

__all__ = ["Representation", "TermVectors", "choose_representation"]
