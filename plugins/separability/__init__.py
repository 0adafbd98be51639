"""The separability plugin."""
