"""Measurements behind the figures in the manual. Run ``python -m benchmarks --help``."""
