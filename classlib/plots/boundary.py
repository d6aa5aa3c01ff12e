"""A classifier's decision regions over two predictors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike, NDArray

from classlib.inputs import (
    Floats,
    Labels,
    check_rows,
    listing,
    match_classes,
    read_labels,
    read_two_columns,
)
from classlib.palette import CLASS_COLOURS, INK
from classlib.plots.drawing import MOST_POINTS, add_legend, axes_for, draw_classes
from classlib.plots.models import as_fitted, check_estimator
from classlib.plots.regions import outlines, trace_regions
from classlib.sampling import rows_to_draw, spread_out


def plot_boundary(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    legend: bool = True,
) -> Axes:
    """Shade the plane by the class that a model predicts, and plot the data on top.

    Beyond 2,000 rows a sample is drawn, and the plot says so. A predictor with five values or
    fewer is jittered.

    Parameters
    ----------
    model : scikit-learn classifier or pipeline
        Fitted on two predictors, with two to seven classes.
    X : array-like of shape (n, 2)
        The points to draw. The first column goes along the bottom.
    y : array-like of labels
        Their true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.
    title, xlabel, ylabel : str, optional
        The labels default to the column names of `X`.
    legend : bool, default True
        Pass False in all but one of several panels.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from classlib import load_heart
    >>> heart = load_heart()
    >>> X, y = heart[["Age", "MaxHR"]], heart["AHD"]
    >>> plot_boundary(LogisticRegression().fit(X, y), X, y).get_ylabel()
    'MaxHR'
    """
    points, names = read_two_columns(X)
    labels = read_labels(y, "y")
    check_rows({"X": X, "y": y})
    check_estimator(model, columns=2)
    labels, code_of = _join_classes(model, labels)

    def classify(where: Floats) -> NDArray[np.intp]:
        return code_of(model.predict(as_fitted(model, where, names)))

    rows = rows_to_draw(labels.codes, MOST_POINTS)
    drawn = np.column_stack([spread_out(points[rows, i], seed=2 + i) for i in range(2)])
    low = np.minimum(points.min(axis=0), drawn.min(axis=0))
    high = np.maximum(points.max(axis=0), drawn.max(axis=0))
    margin = np.where(high > low, 0.05 * (high - low), 0.5)
    low, high = low - margin, high + margin
    regions = trace_regions(classify, low, high, near=points[rows])

    own_figure = ax is None
    ax = axes_for(ax, title, size=(7.8, 4.2))
    for code, outline in outlines(regions, low, high):
        tint = 1 - 0.16 * (1 - np.array(to_rgb(CLASS_COLOURS[code])))
        outline.set(facecolor=tint, edgecolor=INK, linewidth=1.5, joinstyle="round", zorder=1)
        ax.add_artist(outline)
    draw_classes(ax, drawn[:, 0], drawn[:, 1], labels, rows, in_legend=True)
    across, up = names or ("$x_1$", "$x_2$")
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.set(xlabel=across if xlabel is None else xlabel, ylabel=up if ylabel is None else ylabel)
    ax.locator_params(nbins=5)
    if legend:
        add_legend(ax, beside=own_figure, title=labels.name, markerscale=1.4)
    return ax


def _join_classes(model: Any, labels: Labels) -> tuple[Labels, Callable[[Any], NDArray[np.intp]]]:
    """`labels` over the classes of both y and the model, and a coder for the model's answers."""
    if not hasattr(model, "classes_"):
        raise TypeError(f"This {type(model).__name__} is not a classifier, so has no boundary.")
    known = np.asarray(model.classes_).tolist()
    places = match_classes(known, labels.classes)
    if places is None:
        # A test set may lack a class, which keeps its colour all the same.
        widened = labels.among(known)
        if widened is None:
            raise ValueError(
                f"The model's classes are {listing(known)}, but y holds "
                f"{listing(labels.classes)}. Pass y as the model was given it."
            )
        labels, places = widened, list(range(len(known)))
    if len(labels.classes) > len(CLASS_COLOURS):
        raise ValueError(
            f"There are {len(labels.classes)} classes, and only {len(CLASS_COLOURS)} can be told "
            "apart by colour. Merge the rare ones, or leave them out."
        )
    index, codes = pd.Index(model.classes_), np.array(places)
    return labels, lambda predicted: codes[index.get_indexer(np.ravel(predicted))]
