"""The textual plugin."""
