"""One student's feedback, under the file names by which their LMS knows to hand it back."""

import io
import zipfile
from pathlib import Path

from classlib.lms.intake.ledger import Entry
from classlib.lms.upload import Sent
from classlib.reports.feedback import Feedback


def canvas_files(sent: Sent, entry: Entry, folder: Path, feedback: Feedback) -> dict[str, bytes]:
    """Canvas takes back only names that it gave out. Empty if none of them suits."""
    student = sent.student
    if entry.owner.kind != "canvas":
        return {}
    notebooks: dict[str, list[str]] = {}
    for file, notebook in zip(student.files, feedback.notebooks(student), strict=True):
        name = entry.return_as.get(file.relative_to(folder).as_posix()) or _stand_in(entry)
        notebooks.setdefault(name, []).append(notebook)
    files = {}
    for name, texts in notebooks.items():
        if name.lower().endswith(".zip"):
            files[name] = _zipped(texts, feedback.html(student))
        elif name and len(texts) == 1:
            files[name] = texts[0].encode()
        else:
            return {}
    return files


def moodle_files(sent: Sent, entry: Entry, name: str, feedback: Feedback) -> dict[str, bytes]:
    given = list(entry.return_as.values()) if entry.owner.kind == "moodle" else []
    prefix = given[0] if given else f"Participant_{sent.person.id}_assignsubmission_file_/"
    return {f"{prefix}{name}-feedback.html": feedback.html(sent.student).encode()}


def _stand_in(entry: Entry) -> str:
    """For work that came by another way: the name of what the student had uploaded before."""
    names = entry.return_as.values()
    return next((name for name in names if name.lower().endswith((".ipynb", ".zip"))), "")


def _zipped(notebooks: list[str], page: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", page)
        for number, notebook in enumerate(notebooks, 1):
            archive.writestr(f"feedback-{number}.ipynb", notebook)
    return packed.getvalue()
