"""Which sections fill each teaching day, and when each begins."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from classlib.site.outline import Lecture, Section

LECTURES_A_DAY = 4
MINUTES_A_DAY = 75


@dataclass(frozen=True)
class Slot:
    """A section and the minute at which it starts. Reading has no start."""

    lecture: Lecture
    section: Section
    start: float | None


@dataclass(frozen=True)
class Day:
    number: int
    lectures: list[Lecture]
    slots: list[Slot]
    minutes: float


def timetable(lectures: Sequence[Lecture]) -> list[Day]:
    days = groupby(lectures, lambda lecture: max(lecture.number - 1, 0) // LECTURES_A_DAY + 1)
    return [_day(number, list(group)) for number, group in days]


def _day(number: int, lectures: list[Lecture]) -> Day:
    slots, clock = [], 0.0
    for lecture in lectures:
        for section in lecture.sections:
            slots.append(Slot(lecture, section, None if section.reading else clock))
            clock += 0 if section.reading else section.minutes
    return Day(number, lectures, slots, clock)
