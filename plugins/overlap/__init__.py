"""The overlap plugin."""
