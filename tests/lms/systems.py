"""Each LMS in miniature: the files that it gives out, and what it does with an upload.

Canvas and Moodle follow their source code. Blackboard and Brightspace follow their help pages and
the files that public parsers of their downloads read. None of this uses classlib.
"""

import csv
import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class User:
    number: int
    last: str
    login: str
    first: str = "Simulated"

    @property
    def name(self):
        return f"{self.first} {self.last}"


ALPHA, BETA, GAMMA, DELTA = USERS = (
    User(1, "Alpha", "sim_a"),
    User(2, "Bêta", "simb"),
    User(3, "de la Gamma", "simc"),
    User(4, "Delta", "simd"),
)
ON_TIME, LATE = datetime(2027, 3, 5, 21, 5, 7), datetime(2027, 3, 7, 9, 0, 0)


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


class System:
    """An assignment out of 20. `groups` has the members of each, if it is group work."""

    def __init__(self, groups=None):
        self.groups = groups or {}
        self.attempts = []
        self.marks, self.feedback = {}, defaultdict(list)

    def submit(self, user, content, time=ON_TIME, file="hw1.ipynb"):
        self.attempts.append((user, content, time, file))

    def group_of(self, user):
        return next((name for name, members in self.groups.items() if user in members), None)

    def team(self, user):
        return self.groups.get(self.group_of(user), [user])

    def last_attempts(self):
        return {self.group_of(a[0]) or a[0]: a for a in self.attempts}.values()

    def shown(self, user):
        return f"{self.marks[user]:.2f}" if user in self.marks else ""

    def groups_csv(self):
        rows = ([name, user.login] for name, members in self.groups.items() for user in members)
        return as_csv([["Group", "Username"], *rows])

    def upload(self, sheet, feedback):
        self.take_marks(list(csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8")))))
        if feedback.exists():
            with zipfile.ZipFile(feedback) as archive:
                for name in archive.namelist():
                    for user in self.recipients(name):
                        self.feedback[user].append(archive.read(name).decode())


class Canvas(System):
    def id_of(self, user):
        return str(100 + user.number)

    def download(self):
        files = {}
        for attempt in self.last_attempts():
            user, content, time, file = attempt
            name = self.group_of(user) or f"{user.last}, {user.first}"
            name = re.sub(r"\W", "", re.sub(r"_(\d+)_", r"\1", name).lower())
            parts = [name, *["LATE"] * (time == LATE), self.id_of(user)]
            files["_".join([*parts, str(500 + self.attempts.index(attempt)), file])] = content
        return files

    def roster(self):
        rows = [["Student", "ID", "SIS Login ID", "Section", "Homework 1 (71)"]]
        rows.append(["    Points Possible", "", "", "", "20.00"])
        rows += [
            [f"{u.last}, {u.first}", self.id_of(u), u.login, "A", self.shown(u)] for u in USERS
        ]
        return as_csv(rows).encode("utf-8-sig")

    def groups_csv(self):
        rows = [["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]]
        for u in USERS:
            rows.append([f"{u.last}, {u.first}", self.id_of(u), "", u.login, "A", self.group_of(u)])
        return as_csv(rows)

    def take_marks(self, rows):
        assert list(rows[0])[:3] == ["Student", "ID", "Section"]
        for row in rows[1:]:
            self.marks[USERS[int(row["ID"]) - 101]] = float(row["Homework 1 (71)"])

    def recipients(self, name):
        user, attachment = [int(part) for part in name.split("_") if part.isdigit()][:2]
        attempt = self.attempts[attachment - 500] if attachment >= 500 else [None]
        return self.team(attempt[0]) if attempt[0] and int(self.id_of(attempt[0])) == user else []


class Moodle(System):
    def id_of(self, user):
        return str(30 + user.number)

    def prefix(self, user):
        if group := self.group_of(user):  # its number is also some participant's
            return f"{group.replace('_', ' ')}_{34 - list(self.groups).index(group)}"
        return f"{user.name}_{self.id_of(user)}"

    def download(self):
        return {
            f"{self.prefix(user)}_assignsubmission_file/{file}": content
            for user, content, _, file in self.last_attempts()
        }

    def roster(self):
        rows = [
            ["Identifier", "Full name", "Email address", "Status", *["Group"] * bool(self.groups)]
        ]
        rows[0] += ["Grade", "Maximum Grade", "Grade can be changed", "Last modified (submission)"]
        rows[0] += ["Last modified (grade)", "Feedback comments"]
        for user in USERS:
            times = [time for one, _, time, _ in self.attempts if one in self.team(user)]
            row = [f"Participant {self.id_of(user)}", user.name, f"{user.login}@example.org"]
            row.append("Submitted for grading" if times else "No submission")
            row += [self.group_of(user) or "Default group"] * bool(self.groups)
            time = f"{times[-1]:%A, %-d %B %Y, %-I:%M %p}" if times else "-"
            rows.append([*row, self.shown(user), "20.00", "Yes", time, "-", ""])
        return as_csv(rows).encode("utf-8-sig")

    def groups_csv(self):
        return None

    def take_marks(self, rows):
        for row in (row for row in rows if row["Grade"] and "Last modified (grade)" in row):
            self.marks[USERS[int(row["Identifier"].split()[1]) - 31]] = float(row["Grade"])

    def recipients(self, name):
        _, number, plugin, _ = name.split("/")[0].split("_")[:4]
        assert plugin == "assignsubmission"
        users = (u for u in USERS if self.group_of(u) or not self.groups)
        return [user for user in users if self.prefix(user).endswith(f"_{number}")]


class Blackboard(System):
    COLUMN = "HW_1 [Total Pts: 20 Score] |1344236"

    def id_of(self, user):
        return user.login

    def download(self):
        files = {}
        for number, (user, content, time, file) in enumerate(self.attempts):
            group = self.group_of(user)
            stem = f"HW_1_{group or user.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            inside = f"{stem}_{file}" if file.isascii() else f"HW_1_{number:x}e3a9.ipynb"
            files[inside] = content
            files[f"{stem}.txt"] = (
                f"Name: {group or f'{user.name} ({user.login})'}\nAssignment: HW_1\n"
                f"Date Submitted: {time:%A, %B %-d, %Y %-I:%M:%S %p} EST\n"
                f"Current Grade: {self.shown(user) or 'Needs Grading'}\n\nSubmission Field:\n"
                "There is no student submission text data for this assignment.\n\nComments:\n"
                "There are no student comments for this assignment.\n\nFiles:\n"
                f"\tOriginal filename: {file}\n\tFilename: {inside}\n\n"
            )
        return files

    def roster(self):
        rows = [
            ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        ]
        rows[0] += ["Total [Total Pts: up to 1,020 Score] |1344200", self.COLUMN]
        for u in USERS:
            waits = "Needs Grading" * any(one in self.team(u) for one, *_ in self.attempts)
            rows.append([u.last, u.first, u.login, u.number, "", "Yes", "", self.shown(u) or waits])
        return as_csv(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16")

    def take_marks(self, rows):
        for row in rows:
            [user] = (user for user in USERS if user.login == row["Username"])
            self.marks[user] = float(row[self.COLUMN])
            assert row["Feedback Format"] in ("HTML", "SMART_TEXT")
            self.feedback[user] = [row["Feedback to Learner"]]


class Brightspace(System):
    COLUMN = "Homework 1 Points Grade <Numeric MaxPoints:20 Weight:5 Category:Homework>"

    def id_of(self, user):
        return f"000{user.number}"

    def folder(self, user, time):
        group = self.group_of(user)
        number = 9000 + list(self.groups).index(group) if group else 152710 + user.number
        names = " - ".join(filter(None, [group, user.name]))
        return f"{number}-351765 - {names} - {time:%b %-d, %Y %-I%M %p}"

    def download(self):
        files = {f"{self.folder(u, time)}/{file}": text for u, text, time, file in self.attempts}
        return files | {"index.html": "<html></html>"}

    def roster(self):
        rows = [["OrgDefinedId", "Username", "Last Name", "First Name", self.COLUMN]]
        rows[0] += ["Calculated Final Grade Numerator", "End-of-Line Indicator"]
        for u in USERS:
            rows.append(
                [f"#{self.id_of(u)}", f"#{u.login}", u.last, u.first, self.shown(u), "", "#"]
            )
        return as_csv(rows).encode("utf-8-sig")

    def take_marks(self, rows):
        for row in rows:
            assert list(row.items())[-1] == ("End-of-Line Indicator", "#")
            [user] = (u for u in USERS if self.id_of(u) == row["OrgDefinedId"].lstrip("#"))
            self.marks[user] = min(float(row[self.COLUMN]), 20)

    def recipients(self, name):
        folders = {self.folder(user, time): user for user, _, time, _ in self.attempts}
        return self.team(folders[name.split("/")[0]])


SYSTEMS = {"canvas": Canvas, "moodle": Moodle, "blackboard": Blackboard, "brightspace": Brightspace}
