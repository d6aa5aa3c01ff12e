"""What goes back to a student. It holds no hidden test, key, mark scheme or solution."""

from classlib.reports.feedback.publish import Feedback

__all__ = ["Feedback"]
