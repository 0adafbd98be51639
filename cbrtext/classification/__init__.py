"""Classifying cases by their neighbours."""

from cbrtext.classification.voting import largest_class, vote

__all__ = ["largest_class", "vote"]
