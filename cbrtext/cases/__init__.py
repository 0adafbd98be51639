"""Case bases, and reading them from files."""

from cbrtext.cases.casebase import CaseBase, Source

__all__ = ["CaseBase", "Source"]
