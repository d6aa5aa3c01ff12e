"""A plot is judged on the data that it draws, whichever library drew it."""

import json
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from classlib.checks.drawing import drawn
from classlib.checks.judge import judge
from classlib.checks.key import Key
from classlib.checks.observe import observe
from classlib.checks.tolerance import Tolerance

rng = np.random.default_rng(0)
GIVEN = {
    "np": np,
    "pd": pd,
    "sns": sns,
    "s": pd.Series({"b": 5.0, "a": 3.0, "c": 4.0}),
    "years": pd.Series({2020: 1.0, 2021: 3.0}),
    "months": pd.Series([1.0, 4, 2], pd.date_range("2024-01-31", periods=3, freq="ME")),
    "d": pd.DataFrame({"x": rng.normal(size=40), "y": rng.normal(size=40), "g": ["u", "v"] * 20}),
    "x": np.arange(-6.0, 7),
    "f": lambda x, k=1: 1 / (1 + np.exp(-k * x)),
    "m": np.arange(6.0).reshape(2, 3),
}
BAR, HIST, IMAGE = "ax.bar(s.index, s)", "ax.hist(d.x, bins=5)", "ax.imshow(m)"
CURVE, FINE = "ax.plot(x, f(x), 'o-')", "ax.plot(t := np.linspace(-6, 6, 200), f(t))"
GROUPS = "[ax.scatter(p.x, p.y, label=g) for g, p in d.groupby('g')]; ax.legend()"
BOXES = "ax.boxplot([p.x for _, p in d.groupby('g')], tick_labels=['u', 'v'])"


@cache
def seen(code):
    try:
        plot = drawn(lambda ax: exec(code, GIVEN | {"ax": ax}))
    finally:
        plt.close("all")
    return json.loads(json.dumps({"value": observe(plot)}))


def verdict(answer, solution, **tolerance):
    return judge(Key([seen(solution)], tolerance=Tolerance(**tolerance)), [seen(answer)])


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        (BAR, "sns.barplot(y=s.index, x=s, ax=ax)"),
        (BAR, "s.sort_index().plot.bar(ax=ax)"),
        (BAR, "sns.barplot(x=s.index, y=s, hue=s.index, ax=ax)"),
        (BAR, "[ax.bar(k, v) for k, v in s.items()]; ax.axhline(2)"),
        (BAR, "ax.bar(range(3), s); ax.set_xticks(range(3), s.index)"),
        ("ax.bar(years.index, years)", "years.plot.bar(ax=ax)"),
        ("ax.barh(s.index, s)", "sns.barplot(y=s.index, x=s, ax=ax)"),
        (HIST, "sns.histplot(d.x, bins=5, ax=ax)"),
        (HIST, "ax.hist(d.x, bins=5, histtype='step')"),
        (HIST, "ax.stairs(*np.histogram(d.x, 5))"),
        (HIST, "d.x.plot.hist(bins=5, rwidth=0.8, ax=ax)"),
        (IMAGE, "sns.heatmap(m, annot=True, ax=ax)"),
        (BOXES, "sns.boxplot(d, x='g', y='x', ax=ax)"),
        (BOXES, "d.boxplot('x', by='g', ax=ax)"),
        (CURVE, "ax.plot(x[::-1], f(x[::-1]), '--')"),
        (CURVE, FINE),
        (CURVE, "ax.plot(t := np.arange(-6, 6, 0.1), f(t))"),
        (FINE, "ax.plot(t := np.linspace(-6, 6, 50), f(t))"),
        ("ax.plot([0, 0, 0, 1], [0, 0.5, 1, 1])", "ax.plot([0, 0, 1], [0, 1, 1])"),
        ("ax.plot(months)", "months.plot(ax=ax)"),
        ("ax.plot(months)", "months.to_period().plot(ax=ax)"),
        ("ax.axhline(0.5)", "ax.hlines(0.5, 3, 9)"),
        ("ax.plot([0, 1], [0, 1])", "ax.axline((0, 0), slope=1)"),
        (GROUPS, "sns.scatterplot(d, x='x', y='y', hue='g', ax=ax)"),
        ("ax.scatter(d.x, d.y)", GROUPS),
        ("ax.scatter([1, 2], [3, 4])", "ax.plot(2, 4, 'o'); ax.scatter(1, 3)"),
        ("ax.scatter([1, 2], [3, 4])", "ax.plot([1, 2], [3, 4], 'ro--')"),
    ],
)
def test_the_same_picture_by_other_means(solution, answer):
    assert verdict(answer, solution).message == ""


@pytest.mark.parametrize(
    ("solution", "answer", "says"),
    [
        *((shape, "ax.set(xlabel='x')", "nothing is drawn") for shape in (BAR, HIST, IMAGE, BOXES)),
        (BAR, "ax.bar(s.index, 100 * s)", "the heights in the data drawn: each value is 100 times"),
        (BAR, "ax.bar(sorted(s.index), s)", "in another order"),
        (BAR, "ax.bar(range(3), s)", "it lacks `a`, `b` and `c`"),
        ("ax.barh(s.index, s)", BAR, "expected horizontal bars, but got bars"),
        (BAR, "ax.barh(s.index, 1 - s)", "1 minus"),
        (BAR, "ax.bar(['b', 'a', 'C'], s)", "it lacks `c`; it should not have `C`"),
        (HIST, "ax.hist(d.x)", "expected 5 bars"),
        (HIST, "ax.hist(d.x, bins=5, density=True)", "the heights"),
        (IMAGE, "ax.imshow(m.T)", "expected 2 rows, but got 3"),
        (IMAGE, "ax.imshow(m[::-1])", "in another order"),
        (BOXES, "sns.boxplot(d, x='g', y='y', ax=ax)", "whiskers"),
        (CURVE, "ax.plot(x, f(x, 1.01))", "the y-values"),
        (CURVE, FINE.replace("f(t)", "f(t, 1.05)"), "points on a line"),
        (CURVE, FINE.replace("-6, 6", "-3, 6"), "points on a line"),
        (FINE, "ax.plot(x[::3], f(x[::3]))", "points on a line"),
        (CURVE, "ax.plot(np.roll(x, 4), f(np.roll(x, 4)))", "another order"),
        (CURVE, "ax.scatter(x, f(x))", "expected a line, but got points"),
        (CURVE, "ax.plot(f(x), x)", "x and y are the wrong way round"),
        ("ax.plot(d.x.rolling(3).mean())", "ax.plot(d.x.rolling(3, 1).mean())", "on a line"),
        ("ax.axhline(0.5)", "ax.axvline(0.5)", "wrong way round"),
        (GROUPS, "ax.scatter(d.x, d.y, label='all'); ax.legend()", "expected 2 groups, but got 1"),
        (GROUPS, GROUPS.replace("label=g", "label='g'"), "needs 2 different entries"),
        (GROUPS, GROUPS.replace(", label=g", ""), "a legend with entries"),
        (f"{BAR}; ax.set_xlabel('x'); ax.set_yscale('log')", BAR, "x-axis label; it lacks a log"),
    ],
)
@pytest.mark.filterwarnings("ignore:No artists with labels")
def test_another_picture(solution, answer, says):
    found = verdict(answer, solution)
    assert found.credit == 0 and says in found.message


def test_bars_can_be_held_to_their_order():
    found = verdict("s.sort_index().plot.bar(ax=ax)", BAR, order="required")
    assert "drawn in another order" in found.message


@pytest.mark.parametrize(
    "code", ["ax.pie(s)", "ax.contourf(m)", "ax.fill_between(x, f(x))", "ax.violinplot(d.x)"]
)
def test_what_cannot_be_read_never_passes(code):
    assert verdict(code, code).credit == 0


def test_categories_are_lined_up_without_their_case():
    assert verdict("ax.bar(['b', 'a', 'C'], s)", BAR, ignore_case=True).kind == "right"
