"""Put the findings on the page. It has no script and loads nothing."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from classlib.grading.course import Course
from classlib.grading.feedback import wording
from classlib.grading.feedback.page import _with_code
from classlib.grading.files import write_whole
from classlib.grading.lms.classlist import class_list
from classlib.grading.report import findings, similarity
from classlib.grading.results import ClassResults, Status

MOST_PAIRS = 10
_KINDS = ("right", "partly right", "known mistake", "wrong", "error", "not attempted", "unmarked")
_STATUSES = {
    Status.GRADED: "graded",
    Status.NEEDS_MARKING: "waiting to be marked",
    Status.NEEDS_ATTENTION: "needing attention",
    Status.MISSING: "missing",
}


def write_report(course: Course, results: ClassResults) -> Path:
    path = course.grades(results.assignment) / "report.html"
    write_whole(path, render_report(results, class_list(course, results.assignment).unplaced))
    return path


def render_report(results: ClassResults, unplaced: tuple[str, ...] = ()) -> str:
    outcomes, groups = findings.outcomes(results), findings.unnamed_groups(results)
    imperfect = [row for row in outcomes if row.mean_share is not None and row.mean_share < 1]
    pairs, pair_count = similarity.similar_pairs(results, MOST_PAIRS)
    pages = Environment(
        loader=PackageLoader("classlib.grading", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"points": wording.points, "percent": "{:.0%}".format, "with_code": _with_code}
    return pages.get_template("report/report.html").render(
        results=results,
        statuses=[(words, results.having(status)) for status, words in _STATUSES.items()],
        attention=results.having(Status.NEEDS_ATTENTION),
        missing=results.having(Status.MISSING),
        unmarked=results.having(Status.NEEDS_MARKING),
        unplaced=unplaced,
        scores=findings.scores(results),
        outcomes=outcomes,
        kinds=[kind for kind in _KINDS if any(row.counts[kind] for row in outcomes)],
        hardest=min(imperfect, key=lambda row: row.mean_share or 0, default=None),
        sections=findings.sections(results),
        groups=groups,
        doubted=len({group.question for group in groups if group.rivals_key}),
        pairs=pairs,
        pair_count=pair_count,
        few=similarity.few(sum(bool(student.marks) for student in results.students)),
        longest=similarity.LONGEST_ANSWER,
    )
