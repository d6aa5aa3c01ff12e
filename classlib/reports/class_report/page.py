"""Put the findings on the page. It has no script and loads nothing."""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from classlib.assignment.guide import guides
from classlib.checks.show import with_code
from classlib.files import digest, package_digest, write_whole
from classlib.grading.records import Records
from classlib.grading.results import ClassResults, Status, StudentResult
from classlib.pages.templates import environment
from classlib.reports import wording
from classlib.reports.cells_html import line_html
from classlib.reports.class_report import findings, markers, similarity
from classlib.reports.summary import unplaced_files

MOST_PAIRS = 10
_KINDS = ("right", "partly right", "known mistake", "wrong", "error", "not attempted", "unmarked")
_STATUSES = {
    Status.GRADED: "graded",
    Status.NEEDS_MARKING: "waiting to be marked",
    Status.NEEDS_ATTENTION: "needing attention",
    Status.MISSING: "missing",
}


def write_report(records: Records, results: ClassResults) -> Path:
    """Write report.html, unless the hash at its end says that nothing in it would change."""
    path = records.course.grades(records.name) / "report.html"
    unplaced = tuple(unplaced_files(records.people))
    titles = {name: guide.title for name, guide in guides(records.assignment).items()}
    stamp = f"\n<!-- {digest(package_digest(), results, unplaced, titles)} -->\n"
    if not (path.exists() and path.read_bytes().endswith(stamp.encode())):
        links = {s.id: _link(records, s) for s in results.students if s.id in records.work}
        write_whole(path, render_report(results, unplaced, titles, links) + stamp)
    return path


def _link(records: Records, student: StudentResult) -> str:
    """From the report to a student's feedback page or, if they have none, to their files."""
    course, name = records.course, records.name
    target = course.submitted(name, student.id)
    if student.status in (Status.GRADED, Status.NEEDS_MARKING):
        target = course.feedback(name, student.id) / f"{records.assignment.sources[0].name}.html"
    return quote(os.fsencode(Path(os.path.relpath(target, course.grades(name))).as_posix()))


def render_report(
    results: ClassResults,
    unplaced: tuple[str, ...] = (),
    titles: Mapping[str, str] | None = None,
    links: Mapping[str, str] | None = None,
) -> str:
    outcomes, unnamed = findings.outcomes(results), findings.unnamed_answers(results)
    imperfect = [row for row in outcomes if row.mean_share is not None and row.mean_share < 1]
    pairs, pair_count = similarity.similar_pairs(results, MOST_PAIRS)
    pages = environment("classlib.reports", ".")
    pages.filters |= {"points": wording.points, "percent": "{:.0%}".format, "with_code": with_code}
    pages.filters |= {"line": line_html, "signed": wording.signed}
    pages.filters["titled"] = lambda name: line_html((titles or {}).get(name, name))
    return pages.get_template("class_report/report.html").render(
        results=results,
        links=links or {},
        marking=markers.rubric_use(results),
        for_staff=wording.for_staff,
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
        unnamed=unnamed,
        doubted=len({answer.question for answer in unnamed if answer.rivals_key}),
        pairs=pairs,
        pair_count=pair_count,
        few=similarity.few(sum(bool(student.marks) for student in results.students)),
        longest=similarity.LONGEST_ANSWER,
    )
