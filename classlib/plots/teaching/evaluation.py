"""Pictures of how well a test or a classifier does."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from classlib.inputs import Floats
from classlib.palette import CLASS_COLOURS, FAINT, INK, MUTED
from classlib.plots.drawing import axes_for
from classlib.plots.teaching.charts import curves


def frequency_tree(
    *, true_positive: int, false_negative: int, false_positive: int, true_negative: int, title: str
) -> Axes:
    """A screened group, split by condition and then by result. Positive results stand out."""
    ax = axes_for(None, title)
    ax.set(xlim=(0, 8), ylim=(-0.45, 2.35))
    ax.set_axis_off()
    ill, well = true_positive + false_negative, false_positive + true_negative
    _box(ax, (4, 2), f"{ill + well:,} men", MUTED)
    branches = [
        (2, "with cancer", CLASS_COLOURS[1], true_positive, false_negative, ("true", "false")),
        (6, "without", CLASS_COLOURS[0], false_positive, true_negative, ("false", "true")),
    ]
    for x, condition, colour, positive, negative, truth in branches:
        total = positive + negative
        _branch(ax, (4, 2), (x, 1), total / (ill + well))
        _box(ax, (x, 1), f"{total:,} {condition}", colour)
        # The two positive results sit side by side in the middle, to be compared.
        inward = 1 if x < 4 else -1
        _branch(ax, (x, 1), (x + inward, 0), positive / total)
        _box(ax, (x + inward, 0), f"{positive:,}\n{truth[0]} positives", colour, stressed=True)
        _branch(ax, (x, 1), (x - inward, 0), negative / total)
        _box(ax, (x - inward, 0), f"{negative:,}\n{truth[1]} negatives", colour)
    return ax


def _box(ax: Axes, at: tuple[int, int], text: str, colour: str, *, stressed: bool = False) -> None:
    fill = [1 - 0.2 * (1 - channel) for channel in to_rgba(colour)] if stressed else "white"
    frame = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": colour, "linewidth": 2}
    ax.text(*at, text, ha="center", va="center", weight="bold" if stressed else None, bbox=frame)


def _branch(ax: Axes, start: tuple[int, int], end: tuple[int, int], share: float) -> None:
    ax.plot(*zip(start, end, strict=True), color=MUTED, linewidth=1.5)
    ax.text(
        (start[0] + end[0]) / 2,
        (start[1] + end[1]) / 2 + 0.04,
        f"{100 * share:.3g}%",
        ha="center",
        va="center",
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 2},
    )


def roc_steps(fpr: Floats, tpr: Floats, thresholds: Floats, *, title: str) -> Axes:
    """The output of ``roc_curve`` for a few observations, with each point's threshold."""
    ax = axes_for(None, title, size=(6, 4))
    ax.plot(fpr, tpr, "o-", color=INK)
    ax.fill_between(fpr, tpr, color=FAINT, alpha=0.5, linewidth=0)
    for x, y, threshold in zip(fpr[1:], tpr[1:], thresholds[1:], strict=True):
        ax.annotate(f"t = {threshold:g}", (x, y), xytext=(5, -17), textcoords="offset points")
    ax.set(xticks=sorted(set(fpr)), yticks=sorted(set(tpr)), xlim=(-0.04, 1.22))
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.grid(color=FAINT)
    return ax


def calibration(shares: Mapping[str, pd.Series], *, title: str) -> Axes:
    """Each model's observed shares against its predicted ones, which are the index."""
    ax = axes_for(None, title, size=(7, 4.2))
    curves(shares, xlabel="predicted probability", ylabel="share with disease", points=True, ax=ax)
    ax.axline((0, 0), (1, 1), color=MUTED, linewidth=1, zorder=1)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return ax
