"""Rebuild the calibration of `estimate`, keeping the experiment's cells in FOLDER."""

import argparse

from cbrtext.display import show_progress
from cbrtext.evaluation.estimating.calibrating import rebuild
from cbrtext.evaluation.estimating.calibration import calibration_folder
from cbrtext.evaluation.experiments import experiment

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m cbrtext.evaluation.estimating", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER")
    with show_progress():
        rebuild(experiment("calibration", parser.parse_args().folder), calibration_folder())
