"""`profile`, and the core's own measures: alignment, tightness and vocabulary."""

from cbrtext.measures.measuring import Measurement, measure
from cbrtext.measures.profiling import profile
from cbrtext.measures.result import Profile

__all__ = ["Measurement", "Profile", "measure", "profile"]
