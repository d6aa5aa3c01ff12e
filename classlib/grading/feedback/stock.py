"""The path by which an nbgrader_config.py from version 0.2.0 names the plugin."""

from classlib.reports.nbgrader_plugin import HideTests

__all__ = ["HideTests"]
