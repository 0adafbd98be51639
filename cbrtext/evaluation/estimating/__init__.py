"""The accuracy to expect of each classifier."""

from cbrtext.evaluation.estimating.estimator import estimate
from cbrtext.evaluation.estimating.result import Estimate, Estimates

__all__ = ["Estimate", "Estimates", "estimate"]
