"""The report: one HTML page that works offline."""

from cbrtext.reporting.page.rendering import Report, report

__all__ = ["Report", "report"]
