"""The compiled loops behind the spaces."""
