"""Experiments: case bases x representations x trials, each with measures, classifiers and editors."""

from cbrtext.evaluation.experiments.result import Experiment, read_experiment
from cbrtext.evaluation.experiments.running import experiment
from cbrtext.evaluation.experiments.spec import Spec, load_spec

__all__ = ["Experiment", "Spec", "experiment", "load_spec", "read_experiment"]
