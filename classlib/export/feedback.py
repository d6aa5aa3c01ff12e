"""Write the zip of feedback that an LMS hands back, and the pages that it cannot."""

import shutil
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from classlib.export.upload import Sent
from classlib.files import replacing, write_whole
from classlib.grading.records import Records
from classlib.grading.results import ClassResults, StudentResult
from classlib.intake.recognise import FEEDBACK_COMMENT
from classlib.lms import adapter
from classlib.lms.model import Parcel, Roster
from classlib.reports.feedback import Feedback

BY_HAND = "send_by_hand"


@dataclass(frozen=True)
class Returned:
    zipped: set[str] = field(default_factory=set)
    """The names in the zip."""
    by_hand: dict[str, Path] = field(default_factory=dict)
    """The page of each row whose feedback is not in the zip."""


def write_feedback(
    records: Records, results: ClassResults, roster: Roster, sent: Iterable[Sent], path: Path
) -> Returned:
    lms, people, returned = adapter(roster.kind), records.people, Returned()
    feedback = Feedback(records.course, records.assignment)
    holders = {student.id: student for student in results.students}

    def notebooks(student: StudentResult) -> dict[str, str]:
        return dict(zip(student.files, feedback.notebooks(student), strict=True))

    def files_for(one: Sent) -> dict[str, bytes]:
        student = one.student
        # The LMS shows a file that goes back on a group's upload to each of its members.
        if people.register.group_named(people.hand_in(student.holder).owner):
            student = holders[student.holder]
        hand_in = people.hand_in(student.id)
        parcel = Parcel(
            one.entry.person,
            records.name,
            partial(feedback.html, student),
            partial(notebooks, student),
            hand_in.return_as if hand_in.owner.kind == lms.kind else {},
        )
        return lms.feedback_files(roster, parcel) if student.score == one.student.score else {}

    shutil.rmtree(path.parent / BY_HAND, ignore_errors=True)
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = FEEDBACK_COMMENT
        for one in sent:
            for name, content in (files := files_for(one)).items():
                if name not in returned.zipped:
                    archive.writestr(name, content)
                    returned.zipped.add(name)
            if not files:
                page = path.parent / BY_HAND / f"{one.student.id}.html"
                write_whole(page, feedback.html(one.student))
                returned.by_hand[one.entry.person.id] = page
    if not lms.takes_feedback_files:
        path.unlink()
    return returned
