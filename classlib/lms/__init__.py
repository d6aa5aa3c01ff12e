"""The files of each learning management system, behind one interface: `interface.Adapter`.

Nothing here knows a course or a store. A new LMS is one module, and one line in `ADAPTERS`.
"""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from classlib.lms.interface import Adapter

# A download goes to the first that fits it, so the loosest file names come last.
ADAPTERS = {
    "moodle": "classlib.lms.moodle:Moodle",
    "blackboard": "classlib.lms.blackboard:Blackboard",
    "brightspace": "classlib.lms.brightspace:Brightspace",
    "canvas": "classlib.lms.canvas:Canvas",
}
PLAIN = "plain"
"""The kind of a download or a roster that no LMS made."""


@cache
def adapter(kind: str) -> "Adapter":
    return resolve_name(ADAPTERS.get(kind, "classlib.lms.interface:Adapter"))(kind)
