"""Say how wrong numbers are related to the right ones, where one simple rule fits them all."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from classlib.checks.tolerance import Tolerance
from classlib.checks.values import count

Numbers = Sequence[tuple[float, float]]
"""(the answer's, the right one)"""

_RULES: dict[str, Callable[[float], float]] = {
    "100 times the right one, as a percentage would be": lambda x: 100 * x,
    "a hundredth of the right one, as a proportion is of a percentage": lambda x: x / 100,
    "1 minus the right one": lambda x: 1 - x,
    "the right one with the opposite sign": lambda x: -x,
    "1 divided by the right one": lambda x: 1 / x,
    "the exponential of the right one": math.exp,
    "the logarithm of the right one": math.log,
    "the square of the right one": lambda x: x * x,
    "the square root of the right one": math.sqrt,
    "the odds, where the probability is asked for": lambda x: (
        x / (1 - x) if 0 <= x < 1 else math.nan
    ),
    "the log-odds, where the probability is asked for": lambda x: math.log(x / (1 - x)),
    "the probability, where the log-odds are asked for": lambda x: 1 / (1 + math.exp(-x)),
    "the probability, where the odds are asked for": lambda x: x / (1 + x) if x >= 0 else math.nan,
}
_CLOSE = 2e-3


def relation(numbers: Numbers, tolerance: Tolerance, is_function: bool) -> str:
    """Completes "your value is ...". Empty if no rule fits, or more than one.

    A factor or a gap is given only for a function, since it would give a lone value away.
    """
    if not numbers or not all(math.isfinite(x) for pair in numbers for x in pair):
        return ""
    # A value that is rounded to so few places could be near by chance, unless there are several.
    is_near = all(math.isclose(got, right, rel_tol=0.01) for got, right in numbers)
    given, wanted = map(set, zip(*numbers, strict=True))
    fewest = 0 if is_near or len(wanted) > 2 and len(given) > 1 else 2
    for places in range(fewest, 5):
        if all(_is_rounded(got, right, places) for got, right in numbers):
            kept = count(places, "decimal") if places else "a whole number"
            return f"the right one rounded too far, to {kept}"
    fitting = [name for name, rule in _RULES.items() if _fits(rule, numbers, tolerance)]
    if len(fitting) == 1:
        return fitting[0]
    got, right = max(numbers, key=lambda pair: abs(pair[1]))
    if fitting or not is_function or len({f"{right:.3g}" for _, right in numbers if right}) < 2:
        return ""
    factor, gap = got / right, got - right
    is_scaled = all(math.isclose(ours, factor * theirs, rel_tol=_CLOSE) for ours, theirs in numbers)
    if is_scaled and factor and abs(factor - 1) > 10 * _CLOSE:
        times = f"{factor:.4g} times the right one"
        return times if abs(factor) > 0.5 else f"the right one divided by {1 / factor:.4g}"
    if all(math.isclose(ours - theirs, gap, rel_tol=_CLOSE) for ours, theirs in numbers):
        return f"{abs(gap):.4g} {'more' if gap > 0 else 'less'} than the right one"
    if all(math.isclose(ours, abs(theirs), rel_tol=_CLOSE) for ours, theirs in numbers):
        return "the right one without its sign"
    return ""


def _is_rounded(got: float, right: float, places: int) -> bool:
    return got == round(got, places) and abs(got - right) <= 0.5001 / 10**places


def _fits(rule: Callable[[float], float], numbers: Numbers, tolerance: Tolerance) -> bool:
    with suppress(ArithmeticError, ValueError):
        return all(
            math.isclose(got, rule(right), rel_tol=_CLOSE, abs_tol=min(tolerance.atol, 1e-4))
            for got, right in numbers
        )
    return False
