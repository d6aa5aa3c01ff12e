"""Pictures of fitted models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit, logit

from classlib.palette import CLASS_COLOURS, CLASS_MARKERS, FAINT, INK, MUTED
from classlib.plots.drawing import add_legend
from classlib.plots.teaching.charts import curves
from classlib.plots.teaching.layout import panels
from classlib.sampling import spread_out


def fits_side_by_side(
    x: pd.Series, y: pd.Series, fits: pd.DataFrame, *, title: str, xlabel: str, ylabel: str
) -> list[Axes]:
    """A panel for each column of `fits`, drawn against its index over the same points."""
    axes = panels(fits.shape[1], title=title, sharey=True)
    for ax, (name, fit) in zip(axes, fits.items(), strict=True):
        ax.plot(spread_out(x.to_numpy(float), seed=2), y, ".", color=MUTED, alpha=0.4)
        ax.plot(fit, color=INK)
        ax.set(title=name, xlabel=xlabel)
    axes[0].set_ylabel(ylabel)
    return axes


def probability_and_class(
    models: Mapping[str, Any], grid: pd.DataFrame, *, title: str, xlabel: str
) -> list[Axes]:
    """A panel for each classifier: its probability of class 1, over a tint of its prediction."""
    axes = panels(len(models), title=title, sharey=True)
    x = grid.iloc[:, 0]
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        predicted = model.predict(grid)
        for code, word in enumerate(["No", "Yes"]):
            ax.fill_between(
                x,
                0,
                (predicted == code).astype(float),
                step="mid",
                color=CLASS_COLOURS[code],
                alpha=0.25,
                linewidth=0,
                label=word,
            )
        ax.axhline(0.5, color=MUTED, linewidth=1)
        ax.plot(x, model.predict_proba(grid)[:, 1], color=INK, linewidth=1.8)
        ax.set(title=name, yticks=[0, 0.5, 1], xlim=(x.min(), x.max()))
    axes[0].set_ylabel("probability of disease")
    axes[0].figure.supxlabel(xlabel, fontsize="medium")
    add_legend(axes[-1], beside=True, title="predicted")
    return axes


def codings(
    x: pd.Series,
    labels: pd.Series,
    codes: Mapping[str, Mapping[str, int]],
    *,
    title: str,
    xlabel: str,
) -> list[Axes]:
    """A panel for each way of numbering the classes, with its least-squares line."""
    axes = panels(len(codes), title=title)
    for ax, (name, code_of) in zip(axes, codes.items(), strict=True):
        heights = labels.map(code_of)
        for position, label in enumerate(labels.unique()):
            rows = labels == label
            marker, colour = CLASS_MARKERS[position], CLASS_COLOURS[position]
            ax.plot(x[rows], heights[rows], marker, color=colour, markersize=10)
        ax.plot(x, np.polyval(np.polyfit(x, heights, 1), x), color=INK)
        ax.set_yticks(list(code_of.values()), [f"{key}: {code}" for key, code in code_of.items()])
        ax.set(title=name, xlabel=xlabel)
    return axes


def binned_shares(
    x: pd.Series, share: pd.Series, size: pd.Series, *, title: str, xlabel: str
) -> list[Axes]:
    """Shares and their log-odds, with bars of two standard errors and a weighted line."""
    log_odds = logit(share.to_numpy())
    error = 1 / np.sqrt((size * share * (1 - share)).to_numpy())
    grid = np.linspace(x.min() - 10, x.max() + 10)
    line = np.polyval(np.polyfit(x, log_odds, 1, w=1 / error), grid)
    axes = panels(2, title=title)
    scales = {"share with disease": expit, "log-odds of that share": np.asarray}
    for ax, (name, scale) in zip(axes, scales.items(), strict=True):
        ax.vlines(x, scale(log_odds - 2 * error), scale(log_odds + 2 * error), color=MUTED, lw=1.5)
        ax.plot(x, scale(log_odds), "s", color=MUTED, markersize=8)
        ax.plot(grid, scale(line), color=INK)
        ax.set(xlabel=xlabel, ylabel=name)
    axes[0].set_ylim(0, 1)
    return axes


def coefficient_paths(path: pd.DataFrame, *, named: Sequence[str], title: str) -> Axes:
    """Each column against C, which is the index. Columns that are not `named` are grey."""
    ax = curves(
        path[list(named)],
        title=title,
        xlabel="C (strong penalty on the left)",
        ylabel="log-odds per SD",
        logx=True,
    )
    ax.plot(path.drop(columns=list(named)), color=FAINT, linewidth=1.5, zorder=1)
    ax.grid(visible=False)
    return ax
