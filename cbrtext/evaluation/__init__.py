"""From complexity to accuracy: `estimate`, `compare` and experiments."""

from cbrtext.evaluation.comparing import compare
from cbrtext.evaluation.comparison import Candidate, Comparison
from cbrtext.evaluation.estimating import Estimate, Estimates, estimate
from cbrtext.evaluation.experiments import Experiment, experiment, read_experiment

__all__ = [
    "Candidate",
    "Comparison",
    "Estimate",
    "Estimates",
    "Experiment",
    "compare",
    "estimate",
    "experiment",
    "read_experiment",
]
