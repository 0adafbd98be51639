"""The geometry plugin."""
