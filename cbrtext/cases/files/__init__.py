"""Reading case bases from files: each format gives `Records`, and `roles` makes cases of them."""

from cbrtext.cases.files.reader import read

__all__ = ["read"]
