"""What goes back to a student. It holds no hidden test, key, mark scheme or solution.

``secrets`` decides what may be shown, ``page`` and ``notebook`` render it, and ``stock`` gives
nbgrader's own feedback the same protection.
"""

from classlib.grading.feedback.publish import Feedback

__all__ = ["Feedback"]
