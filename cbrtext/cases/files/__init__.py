"""Reading and writing case bases: each format gives `Records`, and `roles` makes cases of them."""

from cbrtext.cases.files.reader import as_cases, read
from cbrtext.cases.files.writer import write

__all__ = ["as_cases", "read", "write"]
