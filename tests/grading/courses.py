"""Small nbgrader courses, and the things that students do to their notebooks."""

import copy
import csv
import io
import json
import sqlite3
import zipfile
from contextlib import chdir, closing
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment

from classlib.assignment.course import Course
from classlib.checks.source import read_questions
from classlib.reports.update import grade_class


def cell(kind, source, grade_id=None, **flags):
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if grade_id:
        plain = {"grade": False, "solution": False, "locked": False, "task": False}
        fields = {**plain, "grade_id": grade_id, "schema_version": 3, **flags}
        made["metadata"]["nbgrader"] = fields
    return made


def code(source):
    return cell("code", source)


def prose(source):
    return cell("markdown", source)


def locked(grade_id, source):
    return cell("code", source, grade_id, locked=True)


def answer(grade_id, source):
    return cell("code", source, grade_id, solution=True)


def autotest(grade_id, points, source, hidden=""):
    if hidden:
        source += f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return cell("code", source, grade_id, grade=True, locked=True, points=points)


def written(grade_id, points, source):
    return cell("markdown", source, grade_id, grade=True, solution=True, points=points)


def solution(signature, body):
    return f"def {signature}:\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


# The points are 1, 2 and 4, so that a total says which questions were right.
PS = [
    prose("# Problem set\n\nThree short questions on arithmetic, and one in words."),
    locked("setup", 'import math\n\nDATA = [int(n) for n in open("data.txt").read().split()]'),
    prose("## Doubling\n\nWrite a function that doubles its argument."),
    answer("double_answer", solution("double(x)", "return x + x  # the model answer")),
    autotest(
        "double", 1, "assert double(2) == 4\nassert double(0) == 0", "assert double(4321) == 8642"
    ),
    prose("## Adding\n\nSet `total` to the sum of the squares of the data."),
    answer("total_answer", "### BEGIN SOLUTION\ntotal = sum(n**2 for n in DATA)\n### END SOLUTION"),
    autotest("total", 2, "assert isinstance(\n    total, int\n)", "assert total == 9 + 16 + 144"),
    prose("## Roots\n\nWrite a function that gives the square root."),
    answer("root_answer", solution("root(x)", "return math.sqrt(x)")),
    autotest("root", 4, "assert root(9) == 3\nassert root(DATA[1]) == 2"),
    prose("## In words\n\nWhy can a square never be negative?"),
    written("why", 3, "Like signs multiply to a plus."),
]
RIGHT = {
    "double_answer": "def double(x):\n    twice = 2 * x\n    return twice",
    "total_answer": "squares = [n * n for n in DATA]\ntotal = sum(squares)",
    "root_answer": "def root(x):\n    power = 0.5\n    return math.pow(x, power)",
}
WRONG = {
    "double_answer": "def double(x):\n    twice = x * x\n    return twice",
    "total_answer": "squares = [n + n for n in DATA]\ntotal = sum(squares)",
    "root_answer": "def root(x):\n    power = 2\n    return math.pow(x, power)",
}


class Notebook:
    """A student's copy. A cell is named by its grade id or its position; each edit returns self."""

    def __init__(self, document):
        self.document = copy.deepcopy(document)
        self.cells = self.document["cells"]
        self._made = 0

    def index(self, which):
        if isinstance(which, int):
            return which
        ids = [c["metadata"].get("nbgrader", {}).get("grade_id") for c in self.cells]
        return ids.index(which)

    def __getitem__(self, which):
        return self.cells[self.index(which)]

    def write(self, **sources):
        for grade_id, source in sources.items():
            self[grade_id]["source"] = source
        return self

    def append_to(self, which, text):
        self[which]["source"] += f"\n{text}"
        return self

    def add(self, *new, above=None, below=None):
        position = len(self.cells) if below is None else self.index(below) + 1
        position = position if above is None else self.index(above)
        for offset, one in enumerate(new):
            self._made += 1
            self.cells.insert(position + offset, copy.deepcopy(one) | {"id": f"new-{self._made}"})
        return self

    def paste(self, which, below=None):
        return self.add(self[which], below=which if below is None else below)

    def delete(self, *names):
        for which in names:
            del self.cells[self.index(which)]
        return self

    def move(self, which, above):
        moved, target = self[which], self[above]
        self.cells.remove(moved)
        self.cells.insert(next(n for n, c in enumerate(self.cells) if c is target), moved)
        return self

    def split(self, which, line):
        """As JupyterLab does: both halves keep the metadata, and the second keeps the id."""
        whole = self[which]
        lines = whole["source"].split("\n")
        first = whole | {"source": "\n".join(lines[:line]).strip("\n")}
        self.add(first, above=self.index(which))
        whole["source"] = "\n".join(lines[line:]).strip("\n")
        return self

    def merge(self, upper, keep_lower=False):
        """With the cell below. The active one of the two gives the type and the metadata."""
        position = self.index(upper)
        pair = self.cells[position : position + 2]
        merged = pair[keep_lower] | {"source": "\n\n".join(c["source"] for c in pair)}
        self.cells[position : position + 2] = [merged]
        return self

    def retype(self, which, kind):
        old = self[which]
        kept = {key: old[key] for key in ("id", "metadata")}
        self.cells[self.index(which)] = cell(kind, old["source"]) | kept
        return self

    def strip(self, metadata=True, ids=True):
        for one in self.cells:
            if metadata:
                one["metadata"] = {}
            if ids:
                one.pop("id", None)
        return self

    def update(self, which, **fields):
        self[which].update(fields)
        return self

    def raised(self, which, name, message=""):
        """Give the cell the error that the student saw when they ran it."""
        error = {"output_type": "error", "ename": name, "evalue": message, "traceback": []}
        return self.update(which, outputs=[error], execution_count=1)

    def tag(self, which, tag):
        self[which]["metadata"]["tags"] = [tag]
        return self

    def __bytes__(self):
        return json.dumps(self.document, indent=1).encode()


class Classroom:
    def __init__(self, root, config="", name="ps"):
        self.root, self.name = Path(root), name
        self.root.mkdir(parents=True, exist_ok=True)
        self.configure(config)

    @classmethod
    def with_problem_set(cls, root, config=""):
        room = cls(root, config)
        room.author(PS)
        (room.root / "source/ps/data.txt").write_text("3 4 12")
        return room

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a") as file:
            file.write(f"{line}\n")

    @property
    def course(self):
        return Course.load(self.root)

    def author(self, cells, notebook=None, assignment=None, language="python"):
        assignment = assignment or self.name
        kernel = {"name": "python3", "display_name": "Python 3", "language": language}
        numbered = [c | {"id": f"{assignment}-{n}"} for n, c in enumerate(cells)]
        document = {"cells": numbered, "nbformat": 4, "nbformat_minor": 5}
        path = self.course.source(assignment) / f"{notebook or assignment}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(document | {"metadata": {"kernelspec": kernel}}))

    def release(self, assignment=None):
        course = self.course
        course.directory.assignment_id = assignment or self.name
        course.config.SaveCells.enabled = False
        with chdir(self.root):
            step = GenerateAssignment(coursedir=course.directory, config=course.config)
            step.no_database = step.force = True
            step.start()

    def blank(self, notebook=None, assignment=None):
        """A fresh copy of what nbgrader releases."""
        assignment = assignment or self.name
        path = self.course.release(assignment) / f"{notebook or assignment}.ipynb"
        if not path.exists():
            self.release(assignment)
        return Notebook(json.loads(json.dumps(nbformat.read(path, 4))))

    def questions(self, assignment=None):
        name = assignment or self.name
        return read_questions(nbformat.read(self.course.source(name) / f"{name}.ipynb", 4).cells)

    def solved(self, **others):
        return self.blank().write(**RIGHT | others)

    def submit(self, student, work):
        """`work` is a notebook, or a dict of them and of bytes by file name."""
        files = work if isinstance(work, dict) else {f"{self.name}.ipynb": work}
        folder = self.root / "submitted" / student / self.name
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(bytes(content))

    def grade(self, **options):
        return grade_class(self.course, self.name, **{"jobs": 2} | options)

    def rows(self):
        with (self.root / "grades" / self.name / "grades.csv").open(encoding="utf-8") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def page(self, student, notebook=None):
        path = self.root / "feedback" / student / self.name / f"{notebook or self.name}.html"
        return path.read_text(encoding="utf-8")

    def autograded(self, student):
        return nbformat.read(
            self.root / "autograded" / student / self.name / f"{self.name}.ipynb", 4
        )

    def override(self, *rows):
        text = "\n".join(["student_id,file,score,reason", *rows])
        (self.root / "grades" / self.name / "overrides.csv").write_text(text)

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def mark(self, student, question, points, comment=None, extra=None):
        """What Formgrader does when a mark is entered, or Resolve is pressed."""
        with self.gradebook() as book:
            grade = book.find_grade(question, self.name, self.name, student)
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
            if comment:
                book.find_comment(question, self.name, self.name, student).manual_comment = comment
            book.db.commit()


def dump(root):
    """Every grade and comment in a gradebook, by names and not by its random ids."""
    joins = """
        JOIN base_cell cell ON cell.id = it.cell_id
        JOIN submitted_notebook opened ON opened.id = it.notebook_id
        JOIN notebook ON notebook.id = opened.notebook_id
        JOIN submitted_assignment handed ON handed.id = opened.assignment_id
        JOIN assignment ON assignment.id = handed.assignment_id"""
    key = "assignment.name, student_id, notebook.name, cell.name"
    columns = {
        "grade": "auto_score, manual_score, needs_manual_grade, late_submission_penalty",
        "comment": "auto_comment, manual_comment",
    }
    with closing(sqlite3.connect(Path(root) / "gradebook.db")) as database:
        return {
            (table, *row[:4]): row[4:]
            for table, wanted in columns.items()
            for row in database.execute(f"SELECT {key}, {wanted} FROM {table} it {joins}")
        }


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return data.getvalue()
