"""cbrtext."""
