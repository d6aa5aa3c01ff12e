"""A binary response against one predictor."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from classlib.inputs import check_rows, name_of, read_binary, read_numbers
from classlib.palette import FAINT
from classlib.plots.drawing import (
    MOST_POINTS,
    add_legend,
    as_text,
    axes_for,
    curve_style,
    draw_classes,
)
from classlib.plots.models import probabilities
from classlib.sampling import jitter, rows_to_draw, spread_out


def plot_binary(
    x: ArrayLike,
    y: ArrayLike,
    model: Any = None,
    *,
    positive: object = None,
    ax: Axes | None = None,
    title: str | None = None,
    xlabel: str | None = None,
) -> Axes:
    """Plot a binary response against one predictor, with fitted probabilities as a curve.

    Points are jittered about 0 and 1. Beyond 2,000 rows a sample is drawn, and the plot says so.

    Parameters
    ----------
    x : array-like of numbers
        The predictor.
    y : array-like of labels
        The response, with two classes.
    model : optional
        A scikit-learn estimator or statsmodels result fitted on `x` alone, a function from an
        array of x to probabilities, or a dict from legend label to any of these.
    positive : label, optional
        The class drawn at 1. Needed unless the labels are 0/1, False/True or No/Yes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.
    title, xlabel : str, optional
        `xlabel` defaults to the name of `x`.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from classlib import load_heart
    >>> heart = load_heart()
    >>> model = LogisticRegression().fit(heart[["MaxHR"]], heart["AHD"])
    >>> plot_binary(heart["MaxHR"], heart["AHD"], model).get_ylabel()
    'P(AHD = Yes)'
    """
    values, labels = read_numbers(x, "x"), read_binary(y, "y", positive)
    check_rows({"x": x, "y": y})
    levels = np.unique(values)
    # Between the two values of a binary predictor there is nothing to predict.
    grid = levels if len(levels) <= 2 else np.linspace(levels[0], levels[-1], 400)
    named = isinstance(model, Mapping)
    models = model if named else {} if model is None else {None: model}
    curves = {key: probabilities(each, grid, name_of(x), labels) for key, each in models.items()}

    own_figure = ax is None
    ax = axes_for(ax, title)
    rows = rows_to_draw(labels.codes, MOST_POINTS)
    heights = labels.is_positive[rows] + jitter(len(rows), 0.06)
    draw_classes(ax, spread_out(values[rows], seed=2), heights, labels, rows, in_legend=False)
    two_points: dict[str, Any] = (
        {"marker": "D", "markersize": 9, "linestyle": "none"} if len(grid) <= 2 else {}
    )
    for position, (key, curve) in enumerate(curves.items()):
        ax.plot(
            grid, curve, label=str(key) if named else None, **curve_style(position) | two_points
        )
    if two_points:
        ax.set_xticks(levels)

    low, high = labels.classes[1 - labels.positive], labels.classes[labels.positive]
    ticks = {0.0: _tick(0, low), 1.0: _tick(1, high)} | ({0.5: "0.5"} if curves else {})
    ax.set_yticks(sorted(ticks), [ticks[height] for height in sorted(ticks)])
    ax.grid(axis="y", color=FAINT)
    ax.set_axisbelow(True)
    ax.set_xlabel(name_of(x, "x") if xlabel is None else xlabel)
    ax.set_ylabel(as_text(f"P({labels.event})" if curves else labels.name))
    if named and curves:
        add_legend(ax, beside=own_figure)
    return ax


def _tick(height: int, label: object) -> str:
    return str(height) if str(label) == str(height) else f"{as_text(label)}: {height}"
