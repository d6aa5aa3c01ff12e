"""Put the findings on the page. It has no script and loads nothing."""

from pathlib import Path

from classlib.assignment.course import Course
from classlib.checks.show import with_code
from classlib.files import digest, package_digest, write_whole
from classlib.grading.results import ClassResults, Status
from classlib.lms.intake import unplaced
from classlib.lms.intake.ledger import read_ledger
from classlib.pages.templates import environment
from classlib.reports.class_report import findings, similarity
from classlib.reports.feedback import wording

MOST_PAIRS = 10
_KINDS = ("right", "partly right", "known mistake", "wrong", "error", "not attempted", "unmarked")
_STATUSES = {
    Status.GRADED: "graded",
    Status.NEEDS_MARKING: "waiting to be marked",
    Status.NEEDS_ATTENTION: "needing attention",
    Status.MISSING: "missing",
}


def write_report(course: Course, results: ClassResults) -> Path:
    """The page ends with a hash of all that went into it, and is left alone while that holds."""
    name = results.assignment
    grades = course.grades(name)
    path = grades / "report.html"
    strays = unplaced.describe(name, unplaced.waiting(grades, read_ledger(grades)))
    stamp = f"\n<!-- {digest(package_digest(), results, strays)} -->\n"
    if not (path.exists() and path.read_bytes().endswith(stamp.encode())):
        write_whole(path, render_report(results, strays) + stamp)
    return path


def render_report(results: ClassResults, strays: tuple[str, ...] = ()) -> str:
    outcomes, groups = findings.outcomes(results), findings.unnamed_groups(results)
    imperfect = [row for row in outcomes if row.mean_share is not None and row.mean_share < 1]
    pairs, pair_count = similarity.similar_pairs(results, MOST_PAIRS)
    pages = environment("classlib.reports", ".")
    pages.filters |= {"points": wording.points, "percent": "{:.0%}".format, "with_code": with_code}
    return pages.get_template("class_report/report.html").render(
        results=results,
        statuses=[(words, results.having(status)) for status, words in _STATUSES.items()],
        attention=results.having(Status.NEEDS_ATTENTION),
        missing=results.having(Status.MISSING),
        unmarked=results.having(Status.NEEDS_MARKING),
        unplaced=strays,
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
