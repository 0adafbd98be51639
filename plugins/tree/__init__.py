"""The tree plugin."""
