"""One step in a predictor, on the log-odds, odds and probability scales."""

import numpy as np
from numpy.typing import ArrayLike

from classlib.explore.marks import (
    DASHED,
    Axis,
    Spec,
    caption,
    headline,
    mark,
    panel,
    round_grid,
    round_step,
    say,
    table,
)
from classlib.explore.scatter import check_varies, logistic
from classlib.explore.slider import Slider, assemble, control, derived
from classlib.inputs import name_of, read_numbers
from classlib.palette import MODEL_COLOURS, MUTED


def three_scales(
    intercept: float, slope: float, x: ArrayLike, *, xlabel: str | None = None
) -> Slider:
    """Take one step in x, and see it add to the log-odds and multiply the odds.

    The sliders are ``start`` and ``step``.

    Parameters
    ----------
    intercept, slope : float
        The coefficients of a logistic regression on x.
    x : array-like of numbers
        The predictor. The figure covers the middle 96% of its values, since the odds at the
        extremes would dwarf the rest.
    xlabel : str, optional

    Examples
    --------
    >>> figure = three_scales(6.325, -0.0434, range(70, 201)).at(start=150)
    """
    intercept, slope = read_numbers([intercept, slope], "[intercept, slope]")
    values = read_numbers(x, "x")
    check_varies(values, "x")
    low, high = np.quantile(values, [0.02, 0.98])
    grid, unit = round_grid(*((low, high) if low < high else (values.min(), values.max())), 50)
    stride = round_step((grid[-1] - grid[0]) / 6)
    last_start = grid[-1 - round(stride / unit)]
    first_start = stride * np.ceil(grid[len(grid) // 5] / stride)
    name = name_of(x, "x")
    across = Axis(xlabel or name, grid[0], last_start + 2 * stride, {"tickCount": 4})
    ends = intercept + slope * np.array([across.low, across.high])
    if np.abs(ends).max() > 30:
        raise ValueError(
            f"These coefficients give log-odds from {ends[0]:.0f} to {ends[1]:.0f} over x, too "
            "extreme to draw. Check their order, and that x is in the units of the fit."
        )

    def log_odds(at: str) -> str:
        return f"({intercept} + ({slope}) * ({at}))"

    scales = [
        ("Log-odds", "{}", "adds ", "{1} - {0}", "+.3f", ends.min() - 0.2, ends.max() + 0.2),
        ("Odds", "exp({})", "times ", "{1} / {0}", ".3f", 0, 1.03 * np.exp(ends.max())),
        ("Probability", logistic("{}"), "adds ", "{1} - {0}", "+.3f", 0, 1),
    ]
    curve = table(x=np.linspace(across.low, across.high, 60))
    purple = MODEL_COLOURS[2]
    move = say(
        f"{name} rises by ", ("step", "~g"), ", from ", ("start", ".9~g"), " to ", ("end", ".9~g")
    )
    panels: list[Spec] = []
    for title, scale, verb, change, style, bottom, top in scales:
        before, after = (f"({scale.format(log_odds(at))})" for at in ("start", "end"))
        layers = [
            mark("line", curve, x="datum.x", y=scale.format(log_odds("datum.x")), color=MUTED),
            mark("rule", x="start", x2="end", y=before, strokeDash=DASHED, strokeWidth=1.5),
            mark("rule", x="end", y=before, y2=after, color=purple, strokeWidth=5),
            mark("point", x="start", y=before, size=90),
            mark("point", x="end", y=after, size=90, color=purple),
            caption(say(f"{title} ", (before, ".3f"), " → ", (after, ".3f")), line=1, fontSize=17),
            headline(say(verb, (change.format(before, after), style)), line=0, color=purple),
        ]
        if not panels:
            layers.append(headline(move, line=2))
        up = Axis("", bottom, top, {"format": "~s"} if top >= 2000 else {})
        panels.append(panel(212, 230, across, up, layers))
    return assemble(
        f"Log-odds, odds and probability against {name}, with one step marked on each. Wherever "
        "the step starts, it adds the same amount to the log-odds and multiplies the odds by the "
        "same factor, while the change in probability varies.",
        [
            control("start", f"{name} before", first_start, grid[0], last_start, unit),
            control("step", f"rise in {name}", stride, unit, 2 * stride, unit),
            *derived(end="start + step"),
        ],
        panels,
        gap=58,
    )
