"""Case bases, and reading them from files."""

from cbrtext.cases.casebase import CaseBase, Source
from cbrtext.cases.files import as_cases, read, write
from cbrtext.cases.table import FeatureTable

__all__ = ["CaseBase", "FeatureTable", "Source", "as_cases", "read", "write"]
