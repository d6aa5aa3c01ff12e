"""The class as the page sees it: plain values, in which every ``html`` is safe to insert."""

from collections import Counter
from functools import lru_cache
from typing import Any

from classlib.assignment.guide import guides
from classlib.assignment.model import GradedQuestion
from classlib.checks.show import with_code
from classlib.files import digest
from classlib.grading.events import (
    Comment,
    Event,
    GroupChoice,
    ManualMark,
    Ruling,
    Run,
    Undo,
    of_kind,
)
from classlib.grading.final_grade import standing_ruling
from classlib.grading.manual_marks import current_points, standing_marks
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Mark, StudentResult, Work
from classlib.grading.rubrics import Item
from classlib.marking.actions import paragraphs
from classlib.marking.likeness import like_order
from classlib.marking.session import MarkingSession
from classlib.reports import wording
from classlib.reports.cells_html import comment_html, line_html, text_html
from classlib.reports.pictures import picture_uris

Json = dict[str, Any]

_MOST_COMMENTS = 200
_CAUSES = {
    Cause.NOT_RUN: "Not graded yet",
    Cause.NO_NOTEBOOK: "No notebook that can be read",
    Cause.WHICH_FILE: "More than one notebook",
    Cause.FAILS_HERE: "Fails here, but did not for the student",
    Cause.STOPPED_HERE: "Stopped by a limit",
    Cause.PASSED_FOR_STUDENT: "Wrong here, but passed for the student",
    Cause.OTHER_FILE: "The answer may be in another file",
    Cause.OTHER_READING: "Earns more if it is read another way",
    Cause.ANSWER_CHANGED: "Changed since it was marked",
    Cause.POINTS_CHANGED: "The question’s points have changed",
    Cause.NOW_EARNS_MORE: "The test now gives more than the mark",
    Cause.ODD_MARK: "A mark out of range",
    Cause.TWO_MARKS: "Markers disagree",
    Cause.RUBRIC_IN_DOUBT: "A rubric item is in doubt",
    Cause.RULING_OUTDATED: "Changed since its score was set",
    Cause.GROUP_DIFFERS: "A group has more than one piece of work",
    Cause.NOT_DEFINED: "The work is under another name",
    Cause.UNRUNNABLE: "The notebook cannot be run",
    Cause.WORKSHEET_OLDER: "Moodle’s worksheet is older than the files",
    Cause.WORKSHEET_NEWER: "Moodle’s worksheet is newer than the files",
    Cause.EXTENSION_IN_MOODLE: "An extension in Moodle",
}


def class_state(session: MarkingSession, snapshot: str = "", seen: int = 0) -> Json:
    """All of it, or for a page that has `seen` so many changes to this `snapshot`, what is new."""
    state: Json = {"snapshot": session.snapshot, "seen": len(session.changes)}
    is_whole = snapshot != session.snapshot
    changed = session.results if is_whole else dict.fromkeys(session.changes[seen:])
    questions = session.records.assignment.questions
    if is_whole:
        state["questions"] = [_question(session, question) for question in questions]
    if changed:
        state["students"] = {student: _student(session, student) for student in changed}
        state["rubrics"] = {
            cell: [_item(item) for item in rubric if _is_shown(item, session)]
            for cell, rubric in session.records.rubrics.items()
        }
        state["comments"] = _reusable_comments(session)
    return state


def twin_key(run: Run, question: str) -> str:
    """The same for answers that are identical, with all that they rest on."""
    found = run.outcome.scores[question]
    version, why = run.outcome.versions.get(question), found.doubt or found.remark
    # For any other doubt, a marker has to look beyond the answer.
    is_alone = not version or (why and why.cause not in (Cause.FAILS_HERE, Cause.STOPPED_HERE))
    return digest(run.student * bool(is_alone), version, found.points, why)[:12]


def _question(session: MarkingSession, question: GradedQuestion) -> Json:
    assignment = session.records.assignment
    guide, (source, _) = guides(assignment)[question.name], assignment.graded[question.name]
    attachments = {name: file for cell in source.cells for name, file in cell.attachments.items()}
    texts = guide.prompt + guide.model + guide.note
    pictures = picture_uris({n: path for n, path in assignment.data.items() if n.name in texts})
    answers = {
        student.id: mark
        for student in session.results.values()
        for mark in student.marks
        if question.manual and mark.question == question.name and not student.shares_with
    }
    # Not by id, which could tell a marker whose answer it is.
    written = sorted((s for s in answers if answers[s].kind == "written"), key=digest)
    order = _like_order(tuple(answers[student].answer for student in written))
    return {
        "cell": question.cell,
        "title": str(line_html(guide.title).striptags()),
        "most": question.max_points,
        "manual": question.manual,
        "html": {
            part: text_html(getattr(guide, part), attachments, pictures)
            for part in ("prompt", "model", "note")
        },
        "order": [written[place] for place in order] + sorted(answers.keys() - {*written}),
    }


_like_order = lru_cache(maxsize=32)(like_order)


def _is_shown(item: Item, session: MarkingSession) -> bool:
    """An item that the source has dropped stays only while a mark has it."""
    if item.removed or not item.dropped:
        return not item.removed
    standing = (standing_marks(session.records.store.about(s)) for s in session.results)
    marks = (mark for own in standing for cell in own for mark in own[cell])
    return any(item.id in (mark.items or ()) for mark in marks)


def _item(item: Item) -> Json:
    doubt = "The source notebook no longer has this item." * item.dropped
    if rival := item.rival:
        wishes = [f"word it “{rival.text}”"] * (rival.text is not None)
        wishes += [f"make it {wording.points(rival.points or 0)}"] * (rival.points is not None)
        wishes += ["remove it"] * bool(rival.removed)
        doubt = f"{rival.by} wanted to {' and '.join(wishes)}, without seeing another change."
    fields = {"id": item.id, "text": item.text, "points": item.points}
    return fields | {"html": line_html(item.text), "doubt": doubt}


def _student(session: MarkingSession, id_: str) -> Json:
    records, result = session.records, session.results[id_]
    events, run = records.store.about(id_), records.run_of(id_)
    marks = {mark.question: mark for mark in result.marks}
    shared = session.results[result.holder].holds if result.shares_with else ()
    holds = [_hold(r, session.name) for r in result.holds if not r.question and r not in shared]
    counting = records.work.get(result.holder, Work())
    rulings = of_kind(Ruling, events)
    return {
        "name": result.name,
        "status": result.status.value,
        "score": result.score,
        "content": counting.content,
        "holder": result.holder,
        "group": _group(session, result),
        "work": run and run.subject,
        "holds": holds,
        "rulings": list(map(_ruling, rulings)),
        "ruling": _ruling(standing_ruling(events)) if rulings else None,
        "marks": {
            question.cell: _entry(session, question, marks[question.name], events, run)
            for question in records.assignment.questions
            if run and question.name in marks
        },
    }


def _group(session: MarkingSession, result: StudentResult) -> Json | None:
    """Who hands in with a student, and whether their own work could be made the one to count."""
    records, work = session.records, session.records.handed_in
    if len(members := records.people.members(result.id)) < 2:
        return None
    is_rival = result.id in work and (
        work[result.id].content != work[result.holder].content
        or any(hold.cause is Cause.GROUP_DIFFERS for hold in result.holds)
    )
    choices = of_kind(GroupChoice, records.store.about())
    return {
        "members": members,
        "is_rival": is_rival,
        "choices": [{"member": c.member, **_signed(c)} for c in choices if c.member in members],
    }


def _entry(
    session: MarkingSession, question: GradedQuestion, mark: Mark, events: list[Event], run: Run
) -> Json:
    """One student's mark for one question. Empty fields are left out."""
    rubric = session.records.rubrics.get(question.cell, ())
    given = [m for m in of_kind(ManualMark, events) if m.cell == question.cell]
    standing = standing_marks(events).get(question.cell, []) if given else []
    undone = {undo.mark for undo in of_kind(Undo, events)} if given else set()
    holds = (r for r in session.results[run.student].holds if r.question == question.name)
    hold = next((_hold(r, session.name) for r in holds if r.cause != Cause.UNMARKED), None)
    fields = {
        "history": [_given(current_points(m, rubric, question), m.id in undone) for m in given],
        "standing": [next(n for n, m in enumerate(given) if m is one) for one in standing],
        "comment": _comments(events).get(question.cell),
        "hold": hold and hold | {"file": run.outcome.files.get(question.notebook, "")},
        "excused": mark.points is None and session.results[run.student].overridden,
    }
    always = {"points": mark.points, "twin": twin_key(run, question.name)}
    return always | {name: value for name, value in fields.items() if value}


def _given(mark: ManualMark, is_undone: bool) -> Json:
    names = ("id", "points", "extra", "items", "adjustment", "why")
    fields = {name: getattr(mark, name) for name in names}
    return fields | _signed(mark) | {"undone": is_undone}


def _ruling(ruling: Ruling) -> Json:
    return {"score": ruling.score, "files": ruling.files, "why": ruling.why, **_signed(ruling)}


def _signed(event: Event) -> Json:
    return {"by": event.by, "at": event.at and event.at.isoformat()}


def _hold(reason: Reason, assignment: str) -> Json:
    """Holds with one `title` are settled together."""
    title = _CAUSES.get(reason.cause) or reason.cause.replace("_", " ").capitalize()
    if reason.cause in (Cause.FAILS_HERE, Cause.STOPPED_HERE):
        title += f": {reason.detail[:120]}"
    html = with_code(wording.for_marker(reason, assignment))
    return {"cause": reason.cause.value, "title": title, "html": html}


def _comments(events: list[Event]) -> dict[str, str]:
    return {comment.cell: comment.text for comment in of_kind(Comment, events)}


def _reusable_comments(session: MarkingSession) -> dict[str, list[Json]]:
    """By cell, the paragraphs of the comments that stand, most used first."""
    counts: dict[str, Counter[str]] = {}
    for student in session.results:
        for cell, text in _comments(session.records.store.about(student)).items():
            counts.setdefault(cell, Counter()).update(paragraphs(text))
    return {
        cell: [{"text": t, "html": comment_html(t)} for t, _ in used.most_common(_MOST_COMMENTS)]
        for cell, used in counts.items()
    }
