"""From complexity to accuracy: `estimate`, `compare` and experiments."""

from cbrtext.evaluation.experiments import Experiment, experiment

__all__ = ["Experiment", "experiment"]
