"""Panels, legends and reference marks."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from classlib.palette import FAINT, MUTED
from classlib.plots.drawing import add_legend


def panels(columns: int, *, title: str | None = None, **sharing: Any) -> list[Axes]:
    """The Axes of a new figure, side by side under one title."""
    figure, grid = plt.subplots(
        1, columns, figsize=(10, 4.2), layout="constrained", squeeze=False, **sharing
    )
    if title is not None:
        figure.suptitle(title, x=0.01, ha="left")
    return list(grid.flat)


def share_labels(axes: list[Axes]) -> None:
    """Keep the first panel's y axis only, and give the panels one legend of classes."""
    for ax in axes:
        ax.label_outer()
    add_legend(axes[-1], beside=True, title="class", markerscale=1.4)


def label_curves(ax: Axes) -> None:
    """A legend of whatever is labelled: beside a lone panel, inside one of several."""
    if ax.get_legend_handles_labels()[0]:
        add_legend(ax, beside=len(ax.figure.axes) == 1)


def mark(ax: Axes, *, x: ArrayLike = (), y: ArrayLike = (), label: str) -> None:
    """Thin reference lines at each `x` and `y`, with one entry in the legend."""
    style: dict[str, Any] = {"color": MUTED, "linewidth": 1.5, "linestyle": "--"}
    lines = [ax.axvline(at, **style) for at in np.ravel(x)]
    lines += [ax.axhline(at, **style) for at in np.ravel(y)]
    lines[0].set_label(label)
    label_curves(ax)


def band(ax: Axes, low: float, high: float, *, label: str) -> None:
    """Shade the values of x from `low` to `high`."""
    ax.axvspan(low, high, color=FAINT, zorder=0, label=label)
    add_legend(ax, beside=False, inside="center")
