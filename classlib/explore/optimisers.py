"""Gradient descent beside Newton's method."""

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from classlib.explore.losses import LossSurface
from classlib.explore.marks import (
    Axis,
    Spec,
    caption,
    headline,
    live,
    mark,
    panel,
    say,
    shape,
    svg_path,
    table,
    text,
)
from classlib.explore.scatter import logistic, read_sample, scatter_panel
from classlib.explore.slider import Slider, assemble, control
from classlib.inputs import Floats
from classlib.palette import INK, MODEL_COLOURS

_STEPS = 30
_RATES = np.arange(0.5, 12.5, 0.5)
_WIDTH, _HEIGHT = 330, 240
# Newton's markers are hollow because the two paths often run on top of each other.
_LOOKS: list[tuple[str, list[int], Spec]] = [
    (MODEL_COLOURS[2], [1, 0], {"shape": "circle"}),
    (INK, [7, 5], {"shape": "square", "filled": False, "strokeWidth": 2}),
]


def descent(
    x: ArrayLike, y: ArrayLike, *, positive: object = None, xlabel: str | None = None
) -> Slider:
    """Step gradient descent and Newton's method down the log-loss of a logistic regression.

    Both start at β0 = β1 = 0 and work on standardised x. Gradient descent moves by the learning
    rate times the gradient of the log-loss, which is the mean over rows. The figure prints that
    log-loss, and the coefficients converted back to the units of x. The sliders are ``step`` and
    ``rate``.

    Parameters
    ----------
    x, y : array-like
        A predictor and a binary response, of at most 2,000 rows.
    positive : label, optional
        Needed unless the labels are 0/1, False/True or No/Yes.
    xlabel : str, optional

    Examples
    --------
    >>> figure = descent([1, 2, 3, 4], [0, 1, 0, 1]).at(step=3)
    """
    sample = read_sample(x, y, positive, xlabel)
    if sample.separated:
        raise ValueError(
            "x separates the two classes, so the log-loss has no lowest point to descend to. "
            "Use data in which the classes overlap."
        )
    surface = LossSurface.of(sample)
    gradient = np.vstack([surface.gradient_path(rate, _STEPS) for rate in _RATES])
    methods = [
        ("Gradient descent", _paths(surface, gradient, _RATES), "datum.rate == rate"),
        ("Newton’s method", _paths(surface, surface.newton_path(_STEPS), [0]), "true"),
    ]
    across, up, contours = _contours(surface)
    left = [*contours, headline(say(f"Log-loss (mean), on standardised {sample.name}"), line=2)]
    right = [headline(say(f"The curves, in the units of {sample.name}"), line=2)]
    for line, (name, rows, chosen) in enumerate(methods):
        colour, dashes, symbol = _LOOKS[line]
        so_far, now = f"{chosen} && datum.step <= step", f"{chosen} && datum.step == step"
        place: Spec = {"x": "datum.a", "y": "datum.b", "color": colour, "clip": True}
        size = live("datum.step == step ? 220 : 70")
        readout: Spec = {"where": now, "line": 1 - line, "color": colour, "fontSize": 17}
        key = mark("point", x=8, y=24 * line - 41, pixels=True, color=colour, **symbol)
        left += [
            mark("line", rows, where=so_far, strokeWidth=2, strokeDash=dashes, **place),
            mark("point", rows, where=so_far, size=size, **symbol, **place),
            key,
            caption(say(name), rows, x=24, **readout),
            caption(say("log-loss ", ("datum.loss", ".4f")), rows, x=180, **readout),
        ]
        along: list[Spec] = [
            {"filter": now},
            {"calculate": "sequence(101)", "as": "i"},
            {"flatten": ["i"]},
        ]
        at = f"({sample.axis.low} + datum.i * {(sample.axis.high - sample.axis.low) / 100})"
        height = logistic(f"datum.b0 + datum.b1 * {at}")
        betas = say("intercept ", ("datum.b0", ".4g"), ", coefficient ", ("datum.b1", ".4g"))
        right += [
            mark("line", rows, steps=along, x=at, y=height, color=colour, strokeDash=dashes),
            key,
            caption(betas, rows, x=24, **readout),
        ]
    return assemble(
        "Contours of the log-loss over the intercept and the coefficient, with the paths of "
        "gradient descent and Newton's method, beside the curve each has reached for "
        f"{sample.y.name} against {sample.name}. Sliders set the number of steps and the "
        "learning rate.",
        [
            control("step", "steps taken", 2, 0, _STEPS, 1),
            control("rate", "learning rate", 1, _RATES[0], _RATES[-1], 0.5),
        ],
        [panel(_WIDTH, _HEIGHT, across, up, left), scatter_panel(sample, 320, _HEIGHT, right)],
        gap=85,
    )


def _paths(surface: LossSurface, betas: Floats, rates: ArrayLike) -> Spec:
    b0, b1 = surface.in_original_units(betas)
    return table(
        rate=np.repeat(rates, _STEPS + 1),
        step=np.arange(len(betas)) % (_STEPS + 1),
        a=betas[:, 0].round(3),
        b=betas[:, 1].round(3),
        b0=b0,
        b1=b1,
        loss=surface.mean_loss(betas).round(7),
    )


def _contours(surface: LossSurface) -> tuple[Axis, Axis, list[Spec]]:
    """Axes that hold the start and the best fit, and the loss drawn on them."""
    best = surface.lowest_point()
    # Equal scales, so that the gradient is seen to cross the contours at right angles.
    reach = 1.2 * max(np.abs(best).max(), 0.2) * np.array([_WIDTH / _HEIGHT, 1])
    across = Axis("intercept (standardised x)", best[0] - reach[0], best[0] + reach[0])
    up = Axis("coefficient (standardised x)", best[1] - reach[1], best[1] + reach[1])
    a, b = np.meshgrid(np.linspace(across.low, across.high, 45), np.linspace(up.low, up.high, 37))
    loss = surface.mean_loss(np.stack([a, b], axis=-1))
    lowest, tracer = surface.mean_loss(best), contour_generator(a, b, loss)
    levels = lowest + (max(np.log(2) - lowest, 0.005)) * (np.arange(1, 12) / 5) ** 2
    lines = [line for level in levels for line in tracer.lines(level)]
    path = svg_path(lines, across, up, _WIDTH, _HEIGHT)
    return (
        across,
        up,
        [
            shape(path, filled=False, color="#AAAAAA", strokeWidth=1),
            mark("point", x=best[0], y=best[1], shape="cross", size=160, color=MODEL_COLOURS[1]),
            text(say("start"), x=0, y=0, dx=14, align="left"),
            text(say("lowest"), x=best[0], y=best[1], dy=20, align="center"),
        ],
    )
