"""Reading case bases from files: each format gives `Records`, and `roles` makes cases of them."""

from cbrtext.cases.files.reader import as_cases, read

__all__ = ["as_cases", "read"]
