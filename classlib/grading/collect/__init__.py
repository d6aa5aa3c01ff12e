"""Find each of the assignment's notebooks among a student's files, and read it."""


class Unmarkable(Exception):
    """No mark can be given. The message names the cause and the next step."""
