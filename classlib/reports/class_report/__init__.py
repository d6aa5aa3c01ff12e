"""report.html: how the class did, on one offline page."""

from classlib.reports.class_report.page import write_report

__all__ = ["write_report"]
