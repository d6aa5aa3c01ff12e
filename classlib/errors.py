"""The one error that commands show as a message, with no traceback."""

from collections.abc import Iterable


class CourseError(Exception):
    """Says what is wrong, in which file, and what to do next."""


def refuse(headline: str, faults: Iterable[str]) -> None:
    """Raise a `CourseError` that lists the faults, if there are any."""
    if listed := "".join(f"\n  - {fault}" for fault in faults):
        raise CourseError(headline + listed)
