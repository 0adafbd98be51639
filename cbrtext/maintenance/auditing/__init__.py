"""Finding the bad cases: wrong labels, duplicates and outliers."""

from cbrtext.maintenance.auditing.auditor import audit
from cbrtext.maintenance.auditing.result import Audit

__all__ = ["Audit", "audit"]
