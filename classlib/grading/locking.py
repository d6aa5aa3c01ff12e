"""One process at a time works on an assignment."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from classlib.assignment.course import Course
from classlib.errors import CourseError

_SECONDS_TO_WAIT = 5  # the marking page takes the lock for a moment at each save


@contextmanager
def locked(course: Course, name: str, wait: bool = True) -> Iterator[None]:
    """Hold the assignment's lock. A process may take it more than once."""
    course.require(name)
    path = course.state(name) / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, timeout=0, is_singleton=True)
    try:
        held = lock.acquire(_SECONDS_TO_WAIT * wait)
    except Timeout:
        raise CourseError(
            f"Another classlib command is already running on {name}. Wait for it, then run again."
        ) from None
    try:
        with held:
            yield
    finally:
        _leave_no_trace(path, lock)


def _leave_no_trace(path: Path, lock: BaseFileLock) -> None:
    """Remove the lock's folders, if a command was refused before it had written anything."""
    grades = path.parent.parent
    with suppress(OSError):
        if not lock.is_locked and {*grades.iterdir(), *path.parent.iterdir()} <= {
            path,
            path.parent,
        }:
            path.unlink(missing_ok=True)
            for folder in path.parents[:3]:
                folder.rmdir()
