"""Recognise a known mistake, and weigh whether the evidence singles it out."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from classlib.checks.compare import pairs
from classlib.checks.explain import Attempt
from classlib.checks.key import Key, KnownMistake, Observation
from classlib.checks.values import Among, Items, Value, parse, spell

_ENOUGH = 3
"""Of evidence. Each simple value, such as 0, 7 or 2/3, counts 1; another number is enough."""


@dataclass(frozen=True)
class Match:
    mistake: KnownMistake
    is_whole: bool
    """Every result is the mistake's, and not only the part that identifies it."""
    is_certain: bool
    """Another slip is unlikely to give the same results."""


def recognise(key: Key, marked: Sequence[Attempt], examples: Sequence[Attempt]) -> list[Match]:
    """The simplest mistakes that agree with every attempt. The examples may not have been run."""
    with_part = [mistake for mistake in key.mistakes if mistake.part]
    for mistakes, whole in ((key.mistakes, True), (key.derived, True), (with_part, False)):
        found = (_match(key, mistake, whole, marked, examples) for mistake in mistakes)
        if matches := [match for match in found if match]:
            return matches
    return []


def _match(
    key: Key,
    mistake: KnownMistake,
    whole: bool,
    marked: Sequence[Attempt],
    examples: Sequence[Attempt],
) -> Match | None:
    telling: set[tuple[str, int]] = set()
    raises = False
    attempts = [
        *zip(marked, mistake.observations, strict=False),
        # An example that fails for a reason of its own says nothing either way.
        *(it for it in zip(examples, mistake.on_examples, strict=False) if "value" in it[0].seen),
    ]
    for attempt, known in attempts:
        if "value" in known and "value" in attempt.seen:
            got, right = attempt.values
            values = [got, parse(known["value"]), right]
            got, typical, right = values if whole else (_part(key, mistake, it) for it in values)
            if (got is None) != (typical is None):
                return None
            if not all(pair.agrees for pair in pairs(got, typical, key.tolerance)):
                return None
            odd = [pair for pair in pairs(typical, right, key.tolerance) if not pair.agrees]
            # A plot may have extras, so it holds all of a mistake that only leaves something out.
            lacks = {pair.problem for pair in odd if isinstance(pair.got, Among)}
            if not lacks.issubset(pair.problem for pair in attempt.wrong):
                return None
            telling.update(clue for pair in odd for clue in _clues(pair.got))
        elif "error" in known and "error" in attempt.seen:
            # A later probe's message may name its own inputs.
            if _pattern(known)[: 2 - raises] != _pattern(attempt.seen)[: 2 - raises]:
                return None
            raises = True
        elif whole:
            return None
    if not (telling or raises and whole):
        return None
    weight = sum(weight for _, weight in telling)
    is_certain = not raises and (weight >= _ENOUGH or not key.parameters)
    # Thin evidence does not outweigh a line of the answer's that fails where the mistake runs.
    tried = zip(examples, mistake.on_examples, strict=False)
    if not is_certain and any(it.seen.get("line") and "value" in known for it, known in tried):
        return None
    return Match(mistake, whole, is_certain)


def _part(key: Key, mistake: KnownMistake, value: Value) -> Value:
    if not isinstance(value, Items):
        return None
    labels = map(key.tolerance.fold, value.labels or key.terms.parts)
    return dict(zip(labels, value.values, strict=False)).get(key.tolerance.fold(mistake.part))


def _clues(value: Value) -> Iterator[tuple[str, int]]:
    """Each single value, with its weight."""
    if isinstance(value, Items):
        yield f"{len(value.values)} items", 1
        for item in value.values[:20]:
            yield from _clues(item)
    elif isinstance(value, float) and math.isfinite(value):
        is_simple = abs(Fraction(value).limit_denominator(20) - value) < 1e-9
        yield spell(value), 1 if is_simple else _ENOUGH
    else:
        yield spell(value), _ENOUGH if isinstance(value, Among) else 1


def _pattern(seen: Observation) -> tuple[object, str]:
    return seen.get("error"), re.sub(r"\d+", "0", str(seen.get("message")))
