"""Case bases, and reading them from files."""

from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files import as_cases, read

__all__ = ["CaseBase", "Source", "as_cases", "read"]
