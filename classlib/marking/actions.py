"""What a marker can do in the page, and the events that it comes to."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from classlib.assignment.model import GradedQuestion
from classlib.errors import CourseError
from classlib.grading import overrides
from classlib.grading.events import (
    Basis,
    Comment,
    Event,
    GroupChoice,
    ManualMark,
    RubricChange,
    Ruling,
    Undo,
    of_kind,
)
from classlib.grading.gradebook.sync import FORMGRADER
from classlib.grading.records import Records
from classlib.grading.rubrics import SOURCE, rubric_points, rubrics

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Text = Annotated[str, Meta(max_length=10_000)]
Count = Annotated[int, Meta(ge=0)]
Points = Annotated[float, Meta(ge=-1e6, le=1e6)]  # which NaN is not


class _Action(msgspec.Struct, tag=True, kw_only=True, forbid_unknown_fields=True):
    id: Id
    by: str
    at: Annotated[datetime, Meta(tz=True)]


class GiveMark(_Action):
    """Give a mark, by the rubric's `items` or in plain `points`. With neither, clear the mark."""

    student: str
    cell: str
    basis: Basis
    follows: Count
    revises: tuple[Id, ...] = ()
    items: tuple[Id, ...] | None = None
    adjustment: Points = 0
    points: Points | None = None
    extra: Points | None = None
    why: Text = ""
    comment: Text = ""
    comment_was: Text = ""


class UndoMark(_Action):
    """Undo a mark, and put its comment back as it was."""

    student: str
    cell: str
    mark: Id
    comment: Text = ""
    comment_was: Text = ""


class EditRubric(_Action):
    """Add a rubric item, or change the fields of one that are not None."""

    cell: str
    item: Id
    text: Annotated[str, Meta(min_length=1, max_length=2000)] | None = None
    points: Points | None = None
    removed: bool | None = None
    was: dict[str, str | float | bool] = {}
    settles: bool = False


class GiveRuling(_Action):
    """Set a student's final score or choose their files. With neither, withdraw that."""

    student: str
    content: str
    follows: Count
    score: Points | None = None
    files: tuple[Text, ...] = ()
    why: Text = ""


class ChooseWork(_Action):
    """Make this student's work the one that counts for their group."""

    student: str


Action = GiveMark | UndoMark | EditRubric | GiveRuling | ChooseWork


def require_name(name: str) -> None:
    """Raise a `CourseError` unless a marker can go by this name, and a file be named after them."""
    is_taken = name.casefold() in (FORMGRADER.casefold(), overrides.FILE_NAME, SOURCE)
    if is_taken or not re.fullmatch(
        r"[^\x00-\x1f\x7f/\\:*?\"<>|. ][^\x00-\x1f\x7f/\\:*?\"<>|]{0,39}", name
    ):
        raise CourseError(
            f"{name!r} cannot be a marker's name. Use up to 40 letters, digits and spaces."
        )


def events_of(action: Action, records: Records) -> list[Event]:
    """The events to add for an action. Raises a `CourseError` if it cannot be taken."""
    require_name(action.by)
    stamp = {"id": action.id, "by": action.by, "at": min(action.at, datetime.now(UTC))}
    if isinstance(action, EditRubric):
        return [_rubric_change(action, records, stamp)]
    if action.student not in records.people.names:
        raise CourseError(f"The class has no student {action.student!r}.")
    if isinstance(action, ChooseWork):
        return [_group_choice(action.student, records, stamp)]
    stamp["student"] = action.student
    events = records.store.about(action.student)
    if isinstance(action, GiveRuling):
        return [_ruling(action, records, events, stamp)]
    question = _question(action.cell, records)
    if isinstance(action, GiveMark):
        first: Event = _mark(action, question, records, events, stamp)
    elif any(mark.id == action.mark for mark in of_kind(ManualMark, events)):
        first = Undo(action.mark, **stamp)  # type: ignore[arg-type]
    else:
        raise CourseError("The mark to undo was never saved.")
    return [first, *_comment(action, events, stamp)]


def _question(cell: str, records: Records) -> GradedQuestion:
    for question in records.assignment.questions:
        if question.cell == cell:
            return question
    raise CourseError(f"The source has no question {cell!r}.")


def _mark(
    give: GiveMark, question: GradedQuestion, records: Records, events: list[Event], stamp: dict
) -> ManualMark:
    most, points = give.basis.out_of, give.points
    if most is None or not give.basis.work:
        raise CourseError("The mark does not say which work it is for.")
    for number in filter(None, (points, give.extra, abs(give.adjustment))):
        _require_within(number, most)
    if give.follows > sum(mark.cell == give.cell for mark in of_kind(ManualMark, events)):
        raise CourseError("The store lacks marks that this one replaced. Is it an older copy?")
    if give.items is not None:
        rubric = rubrics(records.store.about()).get(give.cell, ())
        if not {item.id for item in rubric}.issuperset(give.items):
            raise CourseError("The mark has an item that is not in the rubric.")
        points = rubric_points(rubric, give.items, give.adjustment, question.max_points)
    return ManualMark(
        give.cell,
        points,
        give.extra,
        give.basis,
        give.follows,
        why=give.why,
        items=give.items,
        adjustment=give.adjustment,
        revises=give.revises,
        **stamp,
    )


def _comment(action: GiveMark | UndoMark, events: list[Event], stamp: dict) -> Iterator[Comment]:
    """The new comment. Paragraphs that someone else has written meanwhile are kept."""
    earlier = (c.text for c in reversed(of_kind(Comment, events)) if c.cell == action.cell)
    current = next(earlier, "")
    if action.comment != action.comment_was:
        known = {*paragraphs(action.comment), *paragraphs(action.comment_was)}
        theirs = [part for part in paragraphs(current) if part not in known]
        yield Comment(action.cell, "\n\n".join([*theirs, action.comment]).strip(), **stamp)


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


def _rubric_change(edit: EditRubric, records: Records, stamp: dict) -> RubricChange:
    most = _question(edit.cell, records).max_points
    if abs(edit.points or 0) > most:
        raise CourseError(f"An item is worth {edit.points:g}. Give from {-most:g} to {most:g}.")
    known = {item.id for item in rubrics(records.store.about()).get(edit.cell, ())}
    if edit.item not in known and (edit.text is None or edit.points is None):
        raise CourseError("A new rubric item needs its words and its points.")
    if not edit.was.keys() <= {"text", "points", "removed"}:
        raise CourseError("The change is to a field that no rubric item has.")
    fields = edit.cell, edit.item, edit.text, edit.points, edit.removed
    return RubricChange(*fields, was=edit.was, settles=edit.settles, **stamp)


def _ruling(rule: GiveRuling, records: Records, events: list[Event], stamp: dict) -> Ruling:
    _require_within(rule.score or 0, records.assignment.max_score)
    if not rule.why.strip():
        raise CourseError("Give a reason.")
    if rule.files and (holder := records.holder(rule.student)) != rule.student:
        raise CourseError(f"Their group's files are under {holder}. Choose among them there.")
    if rule.follows != len(earlier := of_kind(Ruling, events)):
        who = earlier[-1].by if earlier else "Someone"
        raise CourseError(f"{who} has just decided about this student. Look again.")
    return Ruling(rule.files, rule.score, rule.why, rule.content, **stamp)


def _group_choice(student: str, records: Records, stamp: dict) -> GroupChoice:
    team, work = records.people.teams.get(student), records.handed_in
    if not team or student not in work:
        raise CourseError("This student has handed in nothing for a group.")
    if (named := work.keys() & team.counts) and student not in named:
        raise CourseError(f"groups.csv says that the work of {' or '.join(sorted(named))} counts.")
    seen = tuple(work[member].content for member in team.members if member in work)
    return GroupChoice(student, seen, **stamp)


def _require_within(points: float, most: float) -> None:
    if not 0 <= points <= most:
        raise CourseError(f"{points:g} is not a possible mark. Give a number from 0 to {most:g}.")
