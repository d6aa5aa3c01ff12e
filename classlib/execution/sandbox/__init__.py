"""Confinement on Linux, in layers that need no privilege.

``landlock`` limits files, ``seccomp`` the network, and ``namespaces`` (where the host allows
them) hide other processes. ``sandbox`` puts them together.
"""

import sys

from classlib.errors import CourseError


def can_confine() -> bool:
    """Whether this system can keep a submission away from your files."""
    if sys.platform != "linux":
        return False
    from classlib.execution.sandbox import landlock

    return landlock.version() > 0


def require_confinement() -> None:
    if not can_confine():
        raise CourseError(
            "This system cannot keep students' code away from your files: that needs Linux 5.13 "
            "or later with Landlock. Grade on such a machine, or pass --unconfined to run their "
            "code with your own permissions."
        )
