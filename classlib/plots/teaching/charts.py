"""Line charts and histograms."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import ArrayLike

from classlib.palette import CLASS_COLOURS, FAINT
from classlib.plots.drawing import axes_for, curve_style
from classlib.plots.teaching.layout import label_curves


def curves(
    values: pd.Series | pd.DataFrame | Mapping[str, pd.Series],
    *,
    xlabel: str,
    ylabel: str,
    title: str | None = None,
    logx: bool = False,
    points: bool = False,
    steps: bool = False,
    classes: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw each Series or column against its index.

    `points` marks the values, `steps` holds each until the next, and `classes` colours the
    curves as classes 0, 1, ... instead of as models.
    """
    ax = axes_for(ax, title)
    named = {"": values} if isinstance(values, pd.Series) else values
    for position, (name, series) in enumerate(named.items()):
        style = curve_style(position)
        if classes:
            style["color"] = CLASS_COLOURS[position]
        ax.plot(
            series.index,
            series,
            label=name,
            marker="o" if points else None,
            drawstyle="steps-post" if steps else "default",
            **style,
        )
    if logx:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid(axis="y", color=FAINT)
    label_curves(ax)
    return ax


def histogram(values: ArrayLike, *, width: float, title: str, xlabel: str, ylabel: str) -> Axes:
    """Count `values` in bars of the given width."""
    numbers = np.asarray(values, dtype=float)
    # Edges start a little early, so that values on a lattice never fall on one.
    edges = np.arange(numbers.min() - width / 4, numbers.max() + width, width)
    ax = axes_for(None, title)
    ax.hist(numbers, bins=edges.tolist(), color="#AAAAAA", edgecolor="white")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax
