"""Small courses, downloads and rosters, written out as each system's source writes them."""

import json
import zipfile

from classlib.assignment.course import Course
from classlib.grading.class_list import ClassList
from classlib.grading.migrate import open_store

PROMPTS = {
    "hw1": "Write a function that gives the odds of an event from its probability.",
    "hw2": "Write a function that gives the area under a curve through some points.",
}

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Homework 1 (71),Homework 10 (72),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,10.00,(read only)
"Alpha, Simulated",101,0001,sima,Monday,4.00,,,80.00
"Bêta, Simulated",102,0002,simb,Monday,5.00,,,100.00
"de la Gamma, Simulated",103,0003,simc,Tuesday,,,,
"Student, Test",999,,5f2c,Monday,,,,
"""

MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 31","Simulated Alpha",sima@example.org,"Submitted for grading",,100.00,Yes,\
"Friday, 5 March 2027, 11:59 PM",-,
"Participant 32","Simulated Bêta",simb@example.org,"Submitted for grading",,100.00,Yes,\
"Sunday, 7 March 2027, 9:00 AM",-,
"Participant 33","Simulated de la Gamma",simc@example.org,"No submission",,100.00,Yes,-,-,
"""

PLAIN = "id,name\n0001,Simulated Alpha\n0002,Simulated Bêta\n0003,Simulated de la Gamma\n"

DEADLINES = """\
timezone = "America/New_York"
percent_per_day = 10
[hw1]
due = 2027-03-05 23:59:00
"""


def work(answer="", assignment="hw1"):
    cells = [{"cell_type": "markdown", "source": text} for text in (PROMPTS[assignment], answer)]
    return json.dumps({"cells": cells})


def bare_course(folder):
    """Enough for intake: two assignments that are never run."""
    for name in PROMPTS:
        write(folder / "source" / name / f"{name}.ipynb", work(assignment=name))
    return Course.load(folder)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tree(folder):
    """Every file under `folder`, with its text."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text(errors="replace") for path in files}


def class_list(course):
    return ClassList(course, "hw1", open_store(course, "hw1"))
