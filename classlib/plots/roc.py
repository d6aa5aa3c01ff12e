"""ROC curves, side by side."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import auc, roc_curve

from classlib.inputs import check_rows, read_binary, read_numbers
from classlib.palette import MUTED
from classlib.plots.drawing import add_legend, axes_for, curve_style


def plot_roc(
    y_true: ArrayLike,
    scores: ArrayLike | Mapping[Any, ArrayLike],
    *,
    positive: object = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot one ROC curve or several, with the area under each in the legend.

    Parameters
    ----------
    y_true : array-like of labels
        The true classes, of which there are two.
    scores : array-like of numbers, or dict of them
        Higher means more likely positive, as in ``model.predict_proba(X)[:, 1]``.
        A dict from name to scores, or a DataFrame with named columns, gives one curve each.
    positive : label, optional
        Needed unless the labels are 0/1, False/True or No/Yes.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.
    title : str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = plot_roc(["No", "No", "Yes", "Yes"], {"mine": [0.1, 0.6, 0.4, 0.9]})
    >>> ax.get_legend().get_texts()[0].get_text()
    'mine (AUC 0.750)'
    """
    is_positive = read_binary(y_true, "y_true", positive).is_positive
    if isinstance(scores, pd.DataFrame) and all(isinstance(name, str) for name in scores):
        scores = dict(scores.items())
    curves = []
    for name, values in scores.items() if isinstance(scores, Mapping) else [(None, scores)]:
        what = "scores" if name is None else f"scores[{name!r}]"
        numbers = read_numbers(values, what)
        check_rows({"y_true": y_true, what: values})
        false_rate, true_rate, _ = roc_curve(is_positive, numbers)
        area = f"AUC {auc(false_rate, true_rate):.3f}"
        curves.append((false_rate, true_rate, area if name is None else f"{name} ({area})"))
    if not curves:
        raise ValueError("scores is empty. Pass one score per row, or a dict of such vectors.")

    own_figure = ax is None
    ax = axes_for(ax, title, size=(8.8, 4.2))
    for position, (false_rate, true_rate, label) in enumerate(curves):
        ax.plot(false_rate, true_rate, label=label, **curve_style(position))
    ax.plot([0, 1], [0, 1], color=MUTED, linewidth=1, zorder=1, label="coin flip (AUC 0.5)")
    ax.set(
        xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal", anchor="W" if own_figure else "C"
    )
    ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    ax.set(
        xlabel="False positive rate (1 − specificity)", ylabel="True positive rate (sensitivity)"
    )
    add_legend(ax, beside=own_figure, inside="lower right")
    return ax
