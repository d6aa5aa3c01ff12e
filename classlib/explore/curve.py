"""Fit the logistic curve by eye."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from classlib.explore.losses import LossSurface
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
    text,
)
from classlib.explore.scatter import Sample, logistic, read_sample, scatter_panel
from classlib.explore.slider import Slider, assemble, control, derived
from classlib.palette import MODEL_COLOURS, MUTED

_WIDTH, _HEIGHT = 500, 260
_TOP_LOSS = 1.2


def logistic_curve(
    x: ArrayLike,
    y: ArrayLike,
    parameters: Literal["coefficients", "midpoint"] = "coefficients",
    *,
    positive: object = None,
    xlabel: str | None = None,
) -> Slider:
    """Move a logistic curve over the data, and watch its log-loss.

    Parameters
    ----------
    x, y : array-like
        A predictor and a binary response, of at most 2,000 rows.
    parameters : "coefficients" or "midpoint"
        The sliders are ``b0`` and ``b1``, or ``midpoint`` (−β0/β1) and ``steepness`` (β1).
    positive : label, optional
        Needed unless the labels are 0/1, False/True or No/Yes.
    xlabel : str, optional

    Examples
    --------
    >>> figure = logistic_curve([1, 2, 3, 4], [0, 1, 0, 1]).at(b0=-2, b1=1)
    """
    if parameters not in ("coefficients", "midpoint"):
        raise ValueError(f"parameters must be 'coefficients' or 'midpoint', not {parameters!r}.")
    sample = read_sample(x, y, positive, xlabel)
    surface = LossSurface.of(sample)
    best = surface.lowest_point()
    intercept, coefficient = surface.in_original_units(best)
    sliders = _coefficients if parameters == "coefficients" else _midpoint
    lowest = None if sample.separated else float(surface.mean_loss(best))
    equation = say("log-odds = ", ("b0", ".5~g")) + " + (b1 < 0 ? ' − ' : ' + ') + "
    on_axis = f"b1 != 0 && inrange(-b0 / b1, [{sample.axis.low}, {sample.axis.high}])"
    midpoint = say("Midpoint ", ("-b0 / b1 + 0", ".4~g"))
    squares = say(". Squares: proportion in each bin")
    layers = [
        mark("point", _binned(sample), x="datum.x", y="datum.y", shape="square", color=MUTED),
        mark("rule", where=on_axis, x="-b0 / b1", y=-0.08, y2=0.5, strokeDash=DASHED),
        mark("line", sample.curve_grid, x="datum.x", y=logistic("b0 + b1 * datum.x")),
        headline(equation + say(("abs(b1)", ".5~g"), f" × {sample.name}")),
        caption(f"(b1 == 0 ? 'No midpoint' : {midpoint}) + {squares}", color=MUTED),
    ]
    return assemble(
        f"A logistic curve over {sample.y.name} against {sample.name}. Two sliders move the "
        "curve, and a bar shows its log-loss, which falls as the curve fits better.",
        sliders(sample, intercept, coefficient),
        [scatter_panel(sample, _WIDTH, _HEIGHT, layers), _loss_gauge(sample, lowest)],
        gap=70,
    )


def _symmetric(name: str, label: str, start: float, reach: float, coarsest: float) -> Spec:
    """A slider centred on 0 with a round limit, so that its range gives no answer away."""
    unit = round_step(reach / 2)
    limit = unit * math.ceil(reach / unit)
    step = 10.0 ** math.floor(math.log10(min(limit / 50, coarsest)))
    return control(name, label, step * round(start * limit / step), -limit, limit, step)


def _b1(name: str, label: str, start: float, sample: Sample, coefficient: float) -> Spec:
    spread = float(sample.x.std())
    return _symmetric(name, label, start, max(2 * abs(coefficient), 2 / spread), 0.1 / spread)


def _coefficients(sample: Sample, intercept: float, coefficient: float) -> list[Spec]:
    return [
        _symmetric("b0", "intercept β₀", 0, max(2 * abs(intercept), 5), 0.1),
        _b1("b1", "coefficient β₁", 0, sample, coefficient),
    ]


def _midpoint(sample: Sample, intercept: float, coefficient: float) -> list[Spec]:
    low, high = sample.x.min(), sample.x.max()
    if coefficient:
        # With a rare class, the best curve may cross one half outside the data.
        span = high - low
        best = np.clip(-intercept / coefficient, low - 5 * span, high + 5 * span)
        low, high = min(low, best - span / 5), max(high, best + span / 5)
    grid, step = round_grid(low, high, 100)
    start = grid[np.abs(grid - np.quantile(sample.x, 0.1)).argmin()]
    return [
        control("midpoint", "midpoint", start, grid[0], grid[-1], step),
        _b1("steepness", "steepness β₁", 0.5, sample, coefficient),
        *derived(b0="-steepness * midpoint", b1="steepness"),
    ]


def _binned(sample: Sample) -> Spec:
    """The proportion of positives in up to eight bins of about equal count."""
    edges = np.quantile(sample.x, np.linspace(0, 1, np.clip(len(sample.x) // 15, 2, 8) + 1)[1:-1])
    few_values = len(np.unique(sample.x)) <= 8
    bins = sample.x if few_values else np.searchsorted(edges, sample.x)
    means = pd.DataFrame({"x": sample.x, "y": sample.ones}).groupby(bins).mean()
    return table(**means)


def _loss_gauge(sample: Sample, lowest: float | None) -> Spec:
    against = "(1 - 2 * datum.y) * (b0 + b1 * datum.x)"
    steps: list[Spec] = [
        # log(1 + exp(z)), in a form that cannot overflow.
        {"calculate": f"max({against}, 0) + log(1 + exp(-abs({against})))", "as": "each"},
        {"aggregate": [{"op": "mean", "field": "each", "as": "loss"}]},
    ]
    rows, top = sample.rows, f"min(datum.loss, {_TOP_LOSS})"
    total = (f"datum.loss * {len(sample.x)}", ",.1f")
    layers = [
        mark("rect", rows, steps=steps, x=0.04, x2=0.3, y=0, y2=top, color="#999999"),
        headline(say("log-loss ", ("datum.loss", ".3f")), rows, steps=steps, x=-35),
        caption(say("sum over rows ", total), rows, steps=steps, x=-35, color=MUTED),
        text(
            say("▲ off the scale"),
            rows,
            steps=steps,
            where=f"datum.loss > {_TOP_LOSS}",
            x=0.33,
            y=_TOP_LOSS - 0.05,
            align="left",
        ),
    ]
    if lowest is not None:
        green = MODEL_COLOURS[1]
        layers += [
            mark("rule", x=0, x2=0.34, y=lowest, color=green, strokeWidth=3),
            text(say(f"best {lowest:.3f}"), x=0.37, y=lowest, align="left"),
        ]
    up = Axis("", 0, _TOP_LOSS, {"values": [0, 0.5, 1]})
    return panel(165, _HEIGHT, Axis(None, 0, 1), up, layers)
