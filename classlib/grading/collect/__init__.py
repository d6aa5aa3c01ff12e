"""Find each of the assignment's notebooks among a student's files, and read it."""

from classlib.grading.reasons import Cause, Reason


class Unmarkable(Exception):
    """No mark can be given for these files."""

    def __init__(self, cause: Cause, detail: str) -> None:
        self.reason = Reason(cause, detail)
