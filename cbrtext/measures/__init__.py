"""`profile`, and the core's own measures: alignment, tightness and vocabulary."""

from cbrtext.measures.case_scores import case_complexity, friends_and_enemies
from cbrtext.measures.features import FeatureView, Form, feature_view
from cbrtext.measures.hyperplanes import pairwise_svms
from cbrtext.measures.measuring import Measurement, measure
from cbrtext.measures.profiling import profile
from cbrtext.measures.result import Profile

__all__ = [
    "FeatureView",
    "Form",
    "Measurement",
    "Profile",
    "case_complexity",
    "feature_view",
    "friends_and_enemies",
    "measure",
    "pairwise_svms",
    "profile",
]
