"""A question's rubric, as the changes in the store have left it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import token_sort_ratio

from classlib.assignment.guide import Criterion
from classlib.files import digest
from classlib.grading.events import Event, RubricChange, of_kind

SOURCE = "the source notebook"
_LEAST_LIKENESS = 60


@dataclass(frozen=True)
class Item:
    id: str
    text: str = ""
    points: float = 0
    place: int | None = None
    """In the source's list. Items that markers added come after those."""
    removed: bool = False
    dropped: bool = False
    """The source no longer has it, and no person has yet said what becomes of it."""
    rival: RubricChange | None = None
    """A change that was made without sight of another. It waits for a person."""

    @property
    def is_in_doubt(self) -> bool:
        return self.dropped or self.rival is not None


Rubric = tuple[Item, ...]


def rubrics(events: Iterable[Event]) -> dict[str, Rubric]:
    """Each cell's items in order, from the class's events. Removed ones are still there."""
    found: dict[str, dict[str, Item]] = {}
    for change in of_kind(RubricChange, events):
        items = found.setdefault(change.cell, {})
        items[change.item] = _changed(items.get(change.item, Item(change.item)), change)
    return {
        cell: tuple(sorted(items.values(), key=lambda item: (item.place is None, item.place)))
        for cell, items in found.items()
    }


def rubric_points(rubric: Rubric, ticked: Sequence[str], adjustment: float, most: float) -> float:
    """The points for these items, from 0 to the `most` that the question has."""
    items = [item for item in rubric if not item.removed]
    start = most if counts_down([item.points for item in items], most) else 0
    earned = min(max(start + sum(item.points for item in items if item.id in ticked), 0), most)
    return round(min(max(earned + adjustment, 0), most), 9)


def counts_down(weights: Sequence[float], most: float) -> bool:
    """Whether a rubric deducts from full points. Adding a small bonus does not turn it round."""
    return next(filter(None, weights), 0) < 0 and sum(max(w, 0) for w in weights) < most


def source_changes(
    cell: str, listed: Sequence[Criterion], events: Iterable[Event]
) -> Iterator[RubricChange]:
    """What the author has changed in the source's list since the store last saw it."""
    seen = rubrics(event for event in events if event.by == SOURCE).get(cell, ())
    same = _paired(listed, seen)
    for place, new in enumerate(listed):
        old = same.get(place)
        id_ = old.id if old else digest(new, place, len(seen))[:12]
        fields = {"text": new.text, "points": new.points, "place": place, "dropped": False}
        if changed := {k: v for k, v in fields.items() if not old or getattr(old, k) != v}:
            yield RubricChange(cell, id_, **changed, by=SOURCE)  # type: ignore[arg-type]
    for old in seen:
        if not old.dropped and old not in same.values():
            yield RubricChange(cell, old.id, dropped=True, by=SOURCE)


def _changed(item: Item, change: RubricChange) -> Item:
    names = ("text", "points", "removed", "place", "dropped")
    fields = {name: value for name in names if (value := getattr(change, name)) is not None}
    if any(getattr(item, name) not in (was, fields.get(name)) for name, was in change.was.items()):
        return replace(item, rival=change)
    return replace(replace(item, dropped=False, rival=None) if change.settles else item, **fields)


def _paired(listed: Sequence[Criterion], seen: Rubric) -> dict[int, Item]:
    """By place in the list, the item that each line was: the most alike, or the one it replaced."""
    pairs = [
        (token_sort_ratio(new.text, old.text), place, old)
        for place, new in enumerate(listed)
        for old in seen
    ]
    same: dict[int, Item] = {}
    for likeness, place, old in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _LEAST_LIKENESS and place not in same and old not in same.values():
            same[place] = old
    for old in seen:
        is_free = old.place in range(len(listed)) and old.place not in same
        if is_free and old.place is not None and not old.dropped and old not in same.values():
            same[old.place] = old
    return same
