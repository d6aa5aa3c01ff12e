"""How each marker has used each rubric item, so that drift between them can be seen."""

from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from classlib.grading.results import ClassResults, Mark

# A report makes dozens of comparisons, so the usual two standard errors would cry wolf.
STANDARD_ERRORS = 3
FEWEST_MARKS = 10


@dataclass(frozen=True)
class Marker:
    name: str
    count: int
    mean: float


@dataclass(frozen=True)
class Rate:
    proportion: float
    stands_out: bool


@dataclass(frozen=True)
class ItemUse:
    text: str
    points: float
    rates: tuple[Rate | None, ...]
    """For each marker. None for one who has given only plain points."""


@dataclass(frozen=True)
class RubricUse:
    question: str
    markers: tuple[Marker, ...]
    items: tuple[ItemUse, ...]

    @property
    def drifts(self) -> int:
        return sum(any(rate and rate.stands_out for rate in item.rates) for item in self.items)


def rubric_use(results: ClassResults) -> list[RubricUse]:
    """For each question that has been marked by its rubric."""
    given: dict[str, dict[str, list[Mark]]] = defaultdict(lambda: defaultdict(list))
    for mark in (mark for student in results.students for mark in student.marks):
        if mark.by_hand and mark.points is not None:
            given[mark.question][mark.marker].append(mark)
    uses = (_use(q.name, dict(sorted(given[q.name].items()))) for q in results.questions)
    return [use for use in uses if use.items]


def _use(question: str, given: dict[str, list[Mark]]) -> RubricUse:
    ticks: dict[tuple[str, float], dict[str, list[bool]]] = {}
    for name, marks in given.items():
        for tick in (tick for mark in marks for tick in mark.ticks):
            ticks.setdefault((tick.text, tick.points), defaultdict(list))[name].append(tick.applies)
    return RubricUse(
        question,
        tuple(Marker(n, len(own), fmean(m.points or 0 for m in own)) for n, own in given.items()),
        tuple(ItemUse(*item, tuple(_rate(n, by) for n in given)) for item, by in ticks.items()),
    )


def _rate(marker: str, ticks: dict[str, list[bool]]) -> Rate | None:
    """How often they gave an item, beside the others by the test of two proportions."""
    if not (own := ticks.get(marker)):
        return None
    rest = [applies for name, theirs in ticks.items() if name != marker for applies in theirs]
    if min(len(own), len(rest)) < FEWEST_MARKS:
        return Rate(fmean(own), False)
    pooled = fmean(own + rest)
    error = sqrt(pooled * (1 - pooled) * (1 / len(own) + 1 / len(rest)))
    return Rate(fmean(own), abs(fmean(own) - fmean(rest)) > STANDARD_ERRORS * error)
