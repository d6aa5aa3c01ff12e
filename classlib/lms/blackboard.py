"""Blackboard Learn: its zip of attempts, and its Grade Center with feedback as text.

Each attempt has a receipt, a ``.txt`` that names the student and their files. It is trusted over
the files' own names, where title and username run together and some names come out mangled.
"""

import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from classlib.files.sheets import Row, Sheet, as_text
from classlib.lms.interface import Adapter, bare_id
from classlib.lms.model import Column, Entry, Files, Label, Owner, Roster, Withheld, points

# The word is "attempt" only in English.
_ATTEMPT = re.compile(
    r"(?P<stem>(?P<owner>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>[0-9]{4}(?:-[0-9]{2}){5}))"
    r"(?:_(?P<file>.+)|\.txt)",
    re.DOTALL,
)
# A receipt's labels are in the site's language, but its name, title and date keep their order.
_TOP = re.compile(
    r"[^:\n]+: *(.+?)(?: \((\S+)\))? *\n.+\n.+?(?: GMT([+-][0-9:]+)| ([A-Z]{3,5}))? *\n"
)
_COLUMN = re.compile(
    r"(?P<title>.*?)\s*\[Total Pts: (?P<points>[0-9.,]+)(?P<display>[^\]]*)\]\s*\|(?P<id>[0-9]+)",
    re.DOTALL | re.IGNORECASE,
)
_UNMARKED = re.compile(r"(?:needs grading|in progress)\s*(?:\((.*)\))?", re.IGNORECASE)
_OUR_FEEDBACK = re.compile(r"<p>Marks by question: .*<p>End of the marks\.</p>", re.DOTALL)
_LONGEST_RECEIPT = 2**20


@dataclass(frozen=True)
class _Receipt:
    name: str = ""
    username: str = ""
    """Empty for a group."""
    zone: str = ""
    typed: str = ""
    """What the student wrote in the box for a text submission."""
    files: tuple[tuple[str, str], ...] = ()
    """The name that each was uploaded under, and its name in the zip."""


class Blackboard(Adapter):
    roster_name, roster_menu = "Grade Center", "Work Offline, Download"
    takes_feedback_files = False

    def labels(self, files: Files, roster: Roster | None) -> dict[PurePosixPath, Label]:
        named = {path: found for path in files if (found := _ATTEMPT.fullmatch(path.name))}
        receipts = {m["stem"]: _read(files[path]) for path, m in named.items() if not m["file"]}
        usernames = [person.id for person in roster.people] if roster else []
        title = os.path.commonprefix([found["owner"] for found in named.values()])  # noqa: RUF071
        labels, mangled = {}, {}
        for path, found in named.items():
            receipt = receipts.get(found["stem"], _Receipt())
            if not (receipt.name or found["word"] == "attempt"):
                continue
            key = receipt.username or receipt.name or _username(found["owner"], title, usernames)
            order = found["time"].replace("-", "")
            time = "{}-{}-{} {}:{}:{} {}".format(*found["time"].split("-"), receipt.zone).strip()
            owner = Owner(self.kind, key, receipt.name)
            label = Label(owner, "", attachment=int(order), time=time, attempt=int(order))
            if found["file"]:
                uploaded = {inside: original for original, inside in receipt.files}
                labels[path] = replace(label, file=uploaded.get(path.name, found["file"]))
            else:
                typed = replace(label, file="submission.txt", text=receipt.typed)
                labels[path] = typed if receipt.typed else label
                for original, inside in receipt.files:
                    mangled[path.parent / inside] = replace(label, file=original)
        return {path: label for path, label in mangled.items() if path in files} | labels

    def is_roster(self, header: Sheet) -> bool:
        has_marks = any(map(_COLUMN.fullmatch, header.header))
        return header.has("Username") and (has_marks or header.has("Last Access", "Availability"))

    def student_id(self, sheet: Sheet, row: Row) -> str:
        return bare_id(sheet.cell(row, "Username"))

    def columns(self, roster: Roster) -> list[Column]:
        return [
            Column(place, found["title"], found["id"], re.sub(r",(?=\d{3})", "", found["points"]))
            for place, title in enumerate(roster.sheet.header)
            if (found := _COLUMN.fullmatch(title))
        ]

    def mark(self, cell: str) -> str:
        """The mark. While a later attempt waits, it is in brackets."""
        found = _UNMARKED.fullmatch(cell.strip())
        return super().mark(found[1] or "" if found else cell)

    def fault(self, roster: Roster, column: Column) -> str:
        found = _COLUMN.fullmatch(roster.sheet.header[column.place])
        if found and (display := found["display"].strip()).lower() not in ("", "score"):
            return f"shows {display}, so points could be misread. Set its primary display to Score"
        return ""

    def objection(self, roster: Roster, column: Column, entry: Entry) -> Withheld | None:
        is_exempt = entry.person.row.cells[column.place].strip().lower() == "exempt"
        return Withheld.EXCUSED if is_exempt else None

    def rows(self, roster: Roster, column: Column, entries: list[Entry]) -> list[list[str]]:
        sheet = roster.sheet
        names = [title for title in ("Last Name", "First Name") if sheet.has(title)]
        title = sheet.header[column.place]
        table = [[*names, "Username", title, "Feedback to Learner", "Feedback Format"]]
        for entry in entries:
            row, texts = entry.person.row, [entry.summary, *entry.details, "End of the marks."]
            theirs = _OUR_FEEDBACK.sub("", sheet.cell(row, "Feedback to Learner"))
            ours = "".join(f"<p>{_html(text)}</p>" for text in texts if entry.summary)
            name = (as_text(sheet.cell(row, title)) for title in names)
            table.append(
                [*name, entry.person.id, points(entry.mark), as_text(theirs + ours), "HTML"]
            )
        return table

    def steps(self, sheet: str, feedback: str, entries: list[Entry]) -> Iterator[str]:
        yield f"Upload {sheet} in Blackboard: Work Offline, Upload. It has the feedback as text."


def _read(path: Path) -> _Receipt:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_LONGEST_RECEIPT)
    if not (top := _TOP.match(text)):
        return _Receipt()
    # What a student types comes above the list of files, and could imitate it.
    listed = re.search(r"^\S.*+\n((?:\t.*+\n?|\n)*+)\Z", text, re.MULTILINE)
    names = re.findall(r"^\t[^:\n]+: *(.+)", listed[1] if listed else "", re.MULTILINE)
    typed = text.partition("\nSubmission Field:\n")[2].rpartition("\nComments:\n")[0].strip()
    return _Receipt(
        top[1],
        top[2] or "",
        top[3] or top[4] or "",
        "" if typed.startswith("There is no student submission text") else typed,
        tuple(zip(names[::2], names[1::2], strict=False)),
    )


def _username(owner: str, title: str, usernames: list[str]) -> str:
    """The username in ``title_username``, for an attempt that has lost its receipt."""
    known = (name for name in usernames if owner.casefold().endswith(f"_{name.casefold()}"))
    return max(known, key=len, default="") or owner[title.rfind("_") + 1 :]


def _html(text: str) -> str:
    escaped = html.escape(text, quote=False).encode("ascii", "xmlcharrefreplace").decode()
    return escaped.replace("\n", "<br>")
