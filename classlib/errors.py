"""The one error that commands show as a message, with no traceback."""


class CourseError(Exception):
    """Says what is wrong, in which file, and what to do next."""
