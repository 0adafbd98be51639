"""Recipes for named case bases: each YAML file here is read by its name."""
