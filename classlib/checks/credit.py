"""What an answer earns when it is not simply right: by part, or by band."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from classlib.checks.compare import agrees
from classlib.checks.explain import Attempt
from classlib.checks.key import Bands, Key
from classlib.checks.values import Items, Value, count, describe, is_missing, squeeze


class Unscorable(Exception):
    """Says why, in words that hold none of the answer's values."""


def credit_by_part(key: Key, attempts: Sequence[Attempt]) -> float:
    """The parts that are right in every attempt. It is for an answer that is wrong somewhere."""
    shares = key.terms.parts
    earned = [
        share
        for position, (name, share) in enumerate(shares.items())
        if all(_has_right(attempt, {name, position}) for attempt in attempts)
    ]
    # With every part right, something else is there too, which costs the smallest part.
    return sum(earned) - (min(earned) if earned and len(earned) == len(shares) else 0)


def _has_right(attempt: Attempt, names: set[str | int]) -> bool:
    verdicts = [pair.agrees for pair in attempt.pairs if pair.part and pair.part[0] in names]
    return bool(verdicts) and all(verdicts)


def is_near(key: Key, attempts: Sequence[Attempt]) -> bool:
    """Whether each attempt is right, or within the wider tolerance that earns half."""
    wider = replace(key.tolerance, rtol=key.half_credit_rtol)
    return bool(key.half_credit_rtol) and all(
        it.is_right or "value" in it.seen and agrees(it.seen["value"], it.expected["value"], wider)
        for it in attempts
    )


def score_of(bands: Bands, attempt: Attempt) -> float:
    got, truth = attempt.values
    if bands.is_metric:
        score: Value = _metric(bands.name, truth, got)
    elif isinstance(got, Items) and bands.name in (got.labels or ()):
        score = squeeze(got.values[(got.labels or []).index(bands.name)])
    else:
        score = squeeze(got)
    if not (isinstance(score, float) and math.isfinite(score)):
        raise Unscorable("it does not give one finite number")
    return score


def _metric(name: str, truth: Value, got: Value) -> float:
    from sklearn import metrics  # only a question with a metric waits for this

    wanted, given = _as_lists(truth), _as_lists(got)
    if not isinstance(given, list) or len(given) != len(wanted):
        raise Unscorable("it does not give one prediction for each row")
    if any(isinstance(it, float) and math.isnan(it) for it in given):
        raise Unscorable("some of its predictions are missing")
    try:
        with warnings.catch_warnings(action="ignore"):
            return float(getattr(metrics, name)(wanted, given))
    except (TypeError, ValueError, IndexError, OverflowError):
        if any(isinstance(it, list) for it in given):
            advice = "It gives several values for each row. Take one column, as with `[:, 1]`"
        else:
            like = describe(truth.values[0]) if isinstance(truth, Items) else ""
            advice = f"Each true value is {like}. Look for probabilities in place of classes"
        raise Unscorable(f"`{name}` cannot take its predictions. {advice}") from None


def _as_lists(value: Value) -> Any:
    value = squeeze(value)
    if isinstance(value, Items):
        return [_as_lists(item) for item in value.values]
    return math.nan if is_missing(value) else value


def credit_for(bands: Bands, score: float) -> float:
    sign = 1 if bands.higher_is_better else -1
    reached = (credit for limit, credit in bands.credits if sign * (score - limit) >= -1e-12)
    return max(reached, default=0.0)


def score_sentence(key: Key, bands: Bands, score: float, where: str) -> str:
    """The score, what it earns, and what the next band needs."""
    name = bands.name.removesuffix("_score").replace("_", " ").removeprefix("the ")
    credit, points = credit_for(bands, score), key.terms.points
    digits = next(n for n in range(4, 18) if credit_for(bands, float(f"{score:.{n}g}")) == credit)
    verb = "would earn" if key.partial else "earns"
    text = f"Your {name}{where} is {score:.{digits}g}, which {verb} {credit * points:g} of "
    text += f"{count(points, 'point')}."
    for limit, more in [band for band in bands.credits if band[1] > credit][-1:]:
        side = "at least" if bands.higher_is_better else "at most"
        text += f" For {more * points:g} it must be {side} {limit:g}."
    return text
