"""Steps that several plots share."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from classlib.inputs import Floats, Labels
from classlib.palette import CLASS_COLOURS, CLASS_MARKERS, MODEL_COLOURS

MOST_POINTS = 2000

_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)))


def axes_for(ax: Axes | None, title: str | None, size: tuple[float, float] | None = None) -> Axes:
    """`ax`, or the Axes of a new figure, with its title set."""
    if ax is None:
        ax = plt.figure(figsize=size).add_subplot()
    if title is not None:
        ax.set_title(title, wrap=True)
    return ax


def as_text(label: object) -> str:
    """A class label for display. Matplotlib would read "$5 to $9" as maths."""
    return str(label).replace("$", r"\$")


def curve_style(position: int) -> dict[str, Any]:
    """Colour and dashes of a model's curve, so that curves differ in greyscale too."""
    return {
        "color": MODEL_COLOURS[position % len(MODEL_COLOURS)],
        "linestyle": _DASHES[position % len(_DASHES)],
    }


def draw_classes(
    ax: Axes, x: Floats, y: Floats, labels: Labels, rows: np.ndarray, *, in_legend: bool
) -> None:
    """Mark the points (x, y), which stand for `rows`, by the class of each."""
    codes = labels.codes[rows]
    size, alpha = (6.5, 0.75) if len(rows) <= 600 else (4, 0.55)
    # The rarest class goes on top, where it cannot be buried.
    layers = np.argsort(np.argsort(-np.bincount(codes, minlength=len(labels.classes))))
    for code, label in enumerate(labels.classes):
        ax.plot(
            x[codes == code],
            y[codes == code],
            linestyle="none",
            marker=CLASS_MARKERS[code],
            markersize=size,
            markeredgewidth=0,
            color=CLASS_COLOURS[code],
            alpha=alpha,
            zorder=1.6 + layers[code] / 100,
            label=as_text(label) if in_legend else None,
        )
    if len(rows) < len(labels.codes):
        ax.annotate(
            f"{len(rows):,} of {len(labels.codes):,} rows drawn",
            (1, 0),
            xycoords="axes fraction",
            xytext=(-2, 2),
            textcoords="offset points",
            ha="right",
            va="bottom",
            fontsize="x-small",
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1},
        )


def add_legend(ax: Axes, *, beside: bool, inside: Any = "best", **options: Any) -> None:
    """A legend beside a figure of our own; inside Axes that share a figure with others."""
    options |= {"handlelength": 1.8, "handletextpad": 0.5}
    if beside:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, **options)
    else:
        ax.legend(loc=inside, frameon=True, edgecolor="none", framealpha=0.85, **options)
