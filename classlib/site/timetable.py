"""Pack the lectures' sections, in order, into classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from classlib.site.outline import Lecture, Section

CLASS_MINUTES = 75
MOST_MINUTES = 70  # the rest of a class is slack


@dataclass(frozen=True)
class ScheduledSection:
    """A section in a timetable. `slide` is its first slide's place in the deck, counted from 0."""

    lecture: Lecture
    section: Section
    slide: int


@dataclass(frozen=True)
class Meeting:
    """One class."""

    entries: Sequence[ScheduledSection]

    @property
    def minutes(self) -> float:
        return sum(entry.section.minutes for entry in self.entries)

    @property
    def by_lecture(self) -> list["Meeting"]:
        """The same class, cut where one lecture gives way to the next."""
        groups = groupby(self.entries, lambda entry: entry.lecture.name)
        return [Meeting(list(group)) for _, group in groups]


# The costs to keep low, in order of importance, and the classes.
_Plan = tuple[tuple[int, int, float], list[Meeting]]


def timetable(lectures: Sequence[Lecture], *, core: bool = False) -> list[Meeting]:
    """The fewest classes; then the fewest breaks inside a lecture; then the most even lengths.

    A section that is longer than a class gets one to itself. `core` gives the short timetable.
    """
    blocks = _blocks([entry for lecture in lectures for entry in _entries(lecture, core)])
    # The best way to teach the first n blocks, for each n.
    best: list[_Plan] = [((0, 0, 0), [])]
    for end in range(1, len(blocks) + 1):
        options: list[_Plan] = []
        for start in reversed(range(end)):
            last = Meeting([entry for block in blocks[start:end] for entry in block])
            if options and last.minutes > MOST_MINUTES:
                break
            (count, breaks, squares), earlier = best[start]
            breaks += _break_cost(blocks[start - 1][0], blocks[start][0]) if start else 0
            options.append(((count + 1, breaks, squares + last.minutes**2), [*earlier, last]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _entries(lecture: Lecture, core: bool) -> Iterator[ScheduledSection]:
    slide = 0
    for section in lecture.core_sections if core else lecture.sections:
        yield ScheduledSection(lecture, section, slide)
        slide += len(section.slides)


def _blocks(entries: Sequence[ScheduledSection]) -> list[list[ScheduledSection]]:
    """Each taught section with the reading that follows it, which a break never parts from it."""
    blocks: list[list[ScheduledSection]] = []
    for entry in entries:
        if entry.section.minutes or not blocks:
            blocks.append([])
        blocks[-1].append(entry)
    return blocks


def _break_cost(before: ScheduledSection, after: ScheduledSection) -> int:
    """A break between lectures is free. One straight after a lecture's opening counts twice."""
    if before.lecture is not after.lecture:
        return 0
    return 1 if before.section.title else 2
