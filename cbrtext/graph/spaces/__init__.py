"""Similarity spaces: one small set of bulk operations, and a fast form of them for each kind of data."""

from cbrtext.graph.spaces.base import Neighbours, Space
from cbrtext.graph.spaces.choice import make_space

__all__ = ["Neighbours", "Space", "make_space"]
