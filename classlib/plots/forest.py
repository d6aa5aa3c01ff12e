"""Odds ratios and their intervals."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from classlib.palette import FAINT, INK, MUTED
from classlib.plots.drawing import axes_for


def plot_forest(table: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot each odds ratio with its interval, on a log scale, against a line at 1.

    Parameters
    ----------
    table : DataFrame
        From `odds_ratio_table`. To compare models, stack their tables with
        ``pd.concat({"alone": first, "adjusted": second})``.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure.
    title : str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> table = pd.DataFrame({"odds ratio": [2.0], "lower 95%": [1.0], "upper 95%": [4.0]})
    >>> plot_forest(table).get_xlabel()
    'Odds ratio with 95% interval (log scale)'
    """
    ratio, lower, upper, level = _read_table(table)
    places = np.arange(len(table))
    ax = axes_for(ax, title, size=(8.8, min(1.6 + 0.5 * len(table), max(4.2, 0.3 * len(table)))))
    ax.axvline(1, color=MUTED, linewidth=1.2, linestyle="--")
    ax.hlines(places, lower, upper, color=INK, linewidth=2.5)
    ax.plot(ratio, places, "s", color=INK, markersize=8)

    names = [": ".join(map(str, row)) if isinstance(row, tuple) else row for row in table.index]
    ax.set_yticks(places, names)
    ax.set_ylim(len(table) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="y", color=FAINT)
    ax.set_axisbelow(True)
    for place, *row in zip(places, ratio, lower, upper, strict=True):
        decimals = _decimals(*row)
        ax.annotate(
            "{} [{}, {}]".format(*(f"{value:,.{decimals}f}" for value in row)),
            (1, place),
            xycoords=ax.get_yaxis_transform(),
            xytext=(8, 0),
            textcoords="offset points",
            va="center",
            fontsize="small",
        )
    _log_axis(ax)
    ax.set_xlabel(f"Odds ratio with{level} interval (log scale)")
    return ax


def _read_table(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray, str]:
    columns = [str(column) for column in table] if isinstance(table, pd.DataFrame) else []
    levels = [column.removeprefix("lower") for column in columns if column.startswith("lower")]
    wanted = ["odds ratio", *(end + level for level in levels for end in ("lower", "upper"))]
    if len(levels) != 1 or not set(wanted) <= set(columns) or table.empty:
        raise ValueError(
            "table needs rows with an 'odds ratio' and one interval, such as 'lower 95%' and "
            "'upper 95%'. Make it with odds_ratio_table(result)."
        )
    values = table[wanted].to_numpy(dtype=float)
    if not (drawable := (np.isfinite(values) & (values > 0)).all(axis=1)).all():
        raise ValueError(
            f"The row {table.index[~drawable][0]!r} has a value that is missing, infinite or not "
            "above 0, which a log scale cannot show. Drop that row."
        )
    return values[:, 0], values[:, 1], values[:, 2], levels[0]


def _decimals(ratio: float, lower: float, upper: float) -> int:
    """Enough decimals to tell the ends of an interval from each other, and from 0 and 1."""
    gaps = np.abs([(upper - lower) / 10, lower / 10, lower - 1, upper - 1, ratio - 1])
    return int(np.clip(np.ceil(-np.log10(gaps[gaps > 0].min())), 2, 6))


def _log_axis(ax: Axes) -> None:
    """Plain numbers as ticks, whether the ratios span a few per cent or several powers of ten."""
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    if high / low < 4:
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    else:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter("{x:g}")
